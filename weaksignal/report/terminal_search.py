"""What a search has found, in a terminal."""

from collections.abc import Sequence

from weaksignal.model.hits import PeriodShare, SearchPage
from weaksignal.report.console import citation, say, table

_BAR_CHARACTERS = 30


def print_search(found: SearchPage) -> None:
    for hit in found.hits:
        say(", ".join(filter(None, [citation(hit.document), hit.place])), style="bold")
        say(f"  {hit.sentence}")
        for tag in hit.signals:
            say(f"  {tag.id} ({tag.signal_class}): {tag.name}", style="cyan")
        if others := len(hit.signals_elsewhere):
            say(f"  {others:,} signal(s) elsewhere in this document", style="dim")
        say("")
    if found.trend:
        _print_trend(found.trend)
    if not found.total:
        say("No document matches.")
    elif not found.hits:
        say(f"{found.total:,} document(s) match, and the last page is {found.pages:,}.")
    else:
        last = found.first + len(found.hits) - 1
        more = f" --page {found.page + 1} has the next." if found.page < found.pages else ""
        say(f"{found.first:,} to {last:,} of {found.total:,} document(s).{more}", style="dim")


def _print_trend(trend: Sequence[PeriodShare]) -> None:
    # A thin period's share may be wild, and would flatten the others.
    highest = max((point.share for point in trend if not point.thin), default=0) or 1
    rows = (
        [
            point.period + "?" * point.thin,
            f"{point.documents:,}",
            f"{point.of:,}",
            f"{point.share:.1%}",
            "█" * round(_BAR_CHARACTERS * min(point.share / highest, 1)),
        ]
        for point in trend
    )
    say(table(["Period", ">Matches", ">Of", ">Share", ""], rows), "")
    if any(point.thin for point in trend):
        say("? marks a period with too few documents to judge alone.", style="dim")
