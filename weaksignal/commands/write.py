"""`weaksignal write`."""

from typing import Annotated

from typer import Argument, Option

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import output_of, takes_study


@takes_study("--as", "--set")
def write(
    study: "weaksignal.Study",
    signals: Annotated[
        list[str] | None, Argument(metavar="[SIGNAL]...", help="Default: the shortlist.")
    ] = None,
    again: Annotated[
        bool, Option("--again", help="Ask even where the evidence has not changed.")
    ] = False,
    clear: Annotated[
        bool, Option("--clear", help="Delete what a model has written, and send nothing.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Have a language model name, sum up and judge signals.

    Example: weaksignal write s3 s7
    """
    from weaksignal.report import console, terminal_written

    if clear:
        cleared = weaksignal.clear_written(study, *signals or ())
        message = f"Deleted what a model had written of {len(cleared)} signal(s)."
        output_of({"cleared": cleared}, as_json, lambda _: console.say(message))
        return
    with console.progress_bars() as progress:
        asked = weaksignal.write(study, *signals or (), again=again, progress=progress)
    output_of(asked, as_json, terminal_written.print_asked)
