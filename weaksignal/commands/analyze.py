"""`weaksignal analyze`."""

from typing import Annotated

from typer import Option

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import output_of, takes_study


@takes_study("--hypothesis", "--method", "--as", "--set")
def analyze(
    study: "weaksignal.Study",
    within: Annotated[
        str | None, Option(metavar="PATTERN", help="Look inside this large theme only.")
    ] = None,
    until: Annotated[
        str | None,
        Option(
            metavar="DATE", help="Go back to the end of this year, month or day. Stores nothing."
        ),
    ] = None,
    afresh: Annotated[
        bool, Option("--afresh", help="Read all of a large study again, and not only what is new.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Find the signals in what is stored.

    Example: weaksignal analyze --as solar --hypothesis "Clinics will run on solar power."
    """
    from weaksignal.report import console, terminal_runs

    with console.progress_bars() as progress:
        run = weaksignal.analyze(
            study, within=within, until=until, afresh=afresh, progress=progress
        )
    output_of(run, as_json, terminal_runs.print_run)
