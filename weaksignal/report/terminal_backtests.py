"""A back-test in a terminal: each period's shortlist, and then the sum of them all."""

from weaksignal.model.backtests import Backtest, PastPeriod, Tally
from weaksignal.report.console import say, table, text

# With fewer signals, even a shortlist that doubles the base rate can seldom be told from luck.
_AMPLE_SIGNALS = 30
_JUDGEMENTS = {
    "better": "On this study, the shortlist has done better than the base rate.",
    "no better": "On this study, the shortlist has done no better than the base rate, within luck.",
    "worse": "On this study, the shortlist has done worse than the base rate.",
}


def print_backtest(tested: Backtest) -> None:
    for past in tested.periods:
        _print_period(past)
    rows = [[past.period, past.later, *_cells(past.tally)] for past in tested.periods]
    rows.append(["Each once", "", *_cells(tested.tally)])
    rows += [[f"  {trend}", "", *_cells(tally)] for trend, tally in tested.by_trend.items()]
    counts = [">Shortlisted", ">Grew", ">Base rate", ">Faded", ">Base rate"]
    say(
        text("All periods", "bold"),
        table(["Period", "Looked up in", *counts], rows),
    )
    say(
        f"A signal grew if its share rose {tested.growth} times, and faded if it fell as far. A "
        "base rate is the part of all themes of the same size and period that did so.",
        "",
        style="dim",
    )
    say(*tested.notes, style="yellow")
    total = tested.tally
    if not total.signals:
        say("Nothing was shortlisted in these periods, so there is nothing to judge.", style="bold")
        return
    chance = "under 0.1%" if tested.chance < 0.001 else f"{tested.chance:.1%}"
    say(
        f"{total.grew:,} of {total.signals:,} signal(s) grew, where the base rate gives "
        f"{total.expected_to_grow:,.1f}. The chance of as many by luck is {chance}."
    )
    say(_JUDGEMENTS[tested.judgement], style="bold")
    if tested.fades_more:
        say(
            f"Its signals have also faded more often than other themes: {total.faded:,} did, where "
            f"the base rate gives {total.expected_to_fade:,.1f}."
        )
    if total.signals < _AMPLE_SIGNALS:
        say("So few signals are weak evidence either way.")


def _print_period(past: PastPeriod) -> None:
    say(
        f"Shortlist at the end of {past.period} ({past.documents:,} documents), looked up in "
        f"{past.later} ({past.later_documents:,})",
        style="bold",
    )
    rows = (
        [
            each.place,
            each.name,
            each.status,
            f"{each.share:.1%}",
            f"{each.later_share:.1%}",
            each.fate,
            f"{each.base_rate:.0%}",
            each.listed_before,
        ]
        for each in past.shortlist
    )
    headers = [">", "Signal", "Trend", ">Then", ">Later", "Fate", ">Base rate", "Listed since"]
    say(table(headers, rows) if past.shortlist else "Nothing was shortlisted.", "")


def _cells(tally: Tally) -> list[object]:
    def part(count: float) -> str:
        return f"{count / tally.signals:.0%}" if tally.signals else "-"

    return [
        tally.signals,
        f"{tally.grew} ({part(tally.grew)})",
        part(tally.expected_to_grow),
        f"{tally.faded} ({part(tally.faded)})",
        part(tally.expected_to_fade),
    ]
