"""`weaksignal backtest`."""

from typing import Annotated, Literal

from typer import Option

import weaksignal
from weaksignal.commands import options
from weaksignal.commands.options import output_of, takes_study


@takes_study("--hypothesis", "--method", "--as", "--set")
def backtest(
    study: "weaksignal.Study",
    period: Annotated[
        Literal["year", "quarter", "month", "week", "day"] | None,
        Option(help="Default: that of the trends."),
    ] = None,
    last: Annotated[int, Option(metavar="N", help="Test only so many of the latest.")] = 12,
    as_json: options.Json = False,
) -> None:
    """Show what became of the signals that each past period would have shortlisted.

    Example: weaksignal backtest --period quarter --last 8
    """
    from weaksignal.report import console, terminal_backtests

    with console.progress_bars() as progress:
        tested = weaksignal.backtest(study, period, last=last, progress=progress)
    output_of(tested, as_json, terminal_backtests.print_backtest)
