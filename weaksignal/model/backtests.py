"""What became of the signals that a study would have shortlisted in the past."""

from typing import Literal

from weaksignal.model.record import Record
from weaksignal.model.records import Period, Status

Fate = Literal["grew", "held", "faded"]
# How the shortlist has done, against the base rate.
Judgement = Literal["better", "no better", "worse"]


class Outcome(Record):
    """One signal of one past shortlist."""

    place: int  # on that shortlist, counted from 1
    name: str
    phrases: list[str]  # as stems, if it was found by them
    status: Status | None  # its trend at the time
    documents: int  # of that period
    share: float
    later_documents: int
    later_share: float
    fate: Fate
    base_rate: float  # the part of that period's themes of its size that grew
    fading_rate: float  # and the part that faded
    listed_before: str | None  # the period whose shortlist had it first, if an earlier one did


class Tally(Record):
    signals: int
    grew: int
    held: int
    faded: int
    # How many would have, at the base rates.
    expected_to_grow: float
    expected_to_fade: float


class PastPeriod(Record):
    period: str
    documents: int
    later: str  # the periods in which its signals were looked up
    later_documents: int
    shortlist: list[Outcome]
    tally: Tally


class Backtest(Record):
    period: Period
    periods: list[PastPeriod]
    growth: float  # how many times its share a signal must reach to have grown
    tally: Tally  # each signal counts once, when it was first shortlisted
    by_trend: dict[Status, Tally]  # the same, by the trend that it had then
    chance: float  # that at least so many would grow at the base rate
    judgement: Judgement
    fades_more: bool  # whether more have also faded than luck would give
    notes: list[str]
