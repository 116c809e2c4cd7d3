"""`weaksignal export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import takes_study


@takes_study("--as")
def export(
    study: "weaksignal.Study",
    output: Annotated[Path, Argument(metavar="FILE", help="Ends with .xlsx, .csv or .jsonl.")],
    tables: Annotated[
        list[str] | None,
        Option(
            "--table",
            metavar="NAME",
            help="signals, assignments, ideas, history or actors. Default: all.",
        ),
    ] = None,
    force: options.Force = False,
) -> None:
    """Write signals, assignments, ideas, history and actors as flat tables.

    Example: weaksignal export oxygen.xlsx
    """
    from weaksignal.report.console import say

    say(*(f"Wrote {path}" for path in weaksignal.export(study, output, tables or (), force=force)))
    options.warn_if_outdated(study)
