"""`weaksignal report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import takes_study


@takes_study("--as")
def report(
    study: "weaksignal.Study",
    output: Annotated[Path, Argument(metavar="[FILE]")] = Path("report.html"),
    title: Annotated[
        str | None, Option(metavar="TEXT", help='Your title. It is kept, and "" clears it.')
    ] = None,
    summary: Annotated[
        str | None, Option(metavar="TEXT", help='Your summary. It is kept, and "" clears it.')
    ] = None,
    signals: Annotated[
        str | None,
        Option(
            metavar="IDS",
            help='The signals for the first page, in order, as in s3,s1. They are kept, and "" '
            "clears them.",
        ),
    ] = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Write the briefing: one HTML page that needs no network.

    Example: weaksignal report oxygen.html --title "Oxygen in 2030" --signals s3,s1
    """
    from weaksignal.report.console import say, say_json, warn

    chosen = None if signals is None else signals.replace(",", " ").split()
    outline = weaksignal.outline_report(study, title=title, summary=summary, signals=chosen)
    path = weaksignal.write_report(study, output, force=force)
    for warning in weaksignal.list_report_warnings(study):
        warn(warning)
    if as_json:
        say_json({"path": str(path)} | outline.model_dump())
    else:
        say(f"Wrote {path}")
