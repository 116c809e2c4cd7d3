"""The lists of signals that an analyst goes down, and what a page shows beside one of them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from weaksignal.model.labels import heir
from weaksignal.model.records import Label, Pattern, Run

Listing = Literal["shortlist", "kept", "watched", "all", "dismissed"]


def listings(run: Run, also_watched: Collection[str]) -> dict[Listing, list[Pattern]]:
    """Each has the shortlisted signals first, in their order."""
    ranked = [*run.shortlisted, *(p for p in run.patterns if p.id not in run.shortlist)]
    # A merge shows at once, though its analysis takes a while.
    separate = [p for p in ranked if not (p.label and p.label.merged_into)]
    shown = [p for p in separate if not p.is_dismissed]
    return {
        "shortlist": [p for p in shown if p.id in run.shortlist],
        "kept": [p for p in shown if p.label and p.label.pinned],
        "watched": [p for p in shown if p.watched or p.id in also_watched],
        "all": shown,
        "dismissed": [p for p in separate if p.is_dismissed],
    }


def is_used_up(run: Run) -> bool:
    """Whether the analyst has dismissed or merged something that belongs on a shortlist."""
    return bool(run.shortlist) or any(
        p.status in ("new", "growing", "tentative") if run.looks_ahead else p.signal_class == "weak"
        for p in run.patterns
        if p.is_dismissed
    )


def listing_of(signal: str, lists: Mapping[Listing, Sequence[Pattern]], asked: Listing) -> Listing:
    """The list that was asked for, unless only another has the signal."""
    order: tuple[Listing, ...] = (asked, "shortlist", "watched", "all", "dismissed")
    return next((name for name in order if any(p.id == signal for p in lists[name])), asked)


def choices_for(chosen: Sequence[str], lists: Mapping[Listing, Sequence[Pattern]]) -> list[Pattern]:
    """What is offered for the briefing: the chosen signals in order, and then the likely ones."""
    by_id = {pattern.id: pattern for pattern in lists["all"]}
    likely = [pattern.id for pattern in (*lists["kept"], *lists["watched"], *lists["shortlist"])]
    return [by_id[signal] for signal in dict.fromkeys([*chosen, *likely]) if signal in by_id]


def overlaps(signal: Pattern, others: Sequence[Pattern]) -> list[tuple[Pattern, int]]:
    """The others, with how many documents each shares with it. The most alike come first."""
    documents = set(signal.documents)
    shared = [(p, len(documents.intersection(p.documents))) for p in others if p.id != signal.id]
    return sorted(
        shared, key=lambda pair: -pair[1] / (len(documents) + len(pair[0].documents) or 1)
    )


def merged_with(signal: str, labels: Mapping[str, Label]) -> list[str]:
    return [other for other in labels if other != signal and heir(other, labels) == signal]
