"""`weaksignal watch` and `weaksignal unwatch`."""

from typing import Annotated

from typer import Argument, Option

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import output_of, takes_study


@takes_study("--as")
def watch(
    study: "weaksignal.Study",
    topic: Annotated[
        str | None,
        Argument(metavar="[TOPIC]", help="A phrase, a query, or the id of a topic to change."),
    ] = None,
    add: Annotated[
        list[str] | None, Option(metavar="WORDS", help="Another phrase or query that counts.")
    ] = None,
    like: Annotated[
        list[str] | None, Option(metavar="DOCUMENT", help="An example's id, URL or file.")
    ] = None,
    drop: Annotated[
        list[str] | None, Option(metavar="WORDS", help="Take out a phrase, query or example.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Follow a topic of your own as a signal. Without one, list those that are watched.

    Example: weaksignal watch "humanoid robots" --add android
    """
    from weaksignal.report import console, terminal_watches

    if topic is None and not (add or like or drop):
        output_of(weaksignal.list_watched(study), as_json, terminal_watches.print_watched_topics)
        return
    with console.progress_bars() as progress:
        watched = weaksignal.watch(
            study, topic or "", add=add or (), like=like or (), drop=drop or (), progress=progress
        )
    output_of(
        watched,
        as_json,
        lambda _: terminal_watches.print_watched(
            watched, weaksignal.list_statements(study), study.name
        ),
    )


@takes_study("--as")
def unwatch(
    study: "weaksignal.Study",
    topic: Annotated[str, Argument(metavar="TOPIC", help="Its id, name or words.")],
    as_json: options.Json = False,
) -> None:
    """Stop following a watched topic.

    Example: weaksignal unwatch s12
    """
    from weaksignal.report.console import say

    signal = weaksignal.unwatch(study, topic)
    output_of({"unwatched": signal}, as_json, lambda _: say(f"{signal} is no longer watched."))
