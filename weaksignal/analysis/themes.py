"""What a method finds, before it is put into words."""

from dataclasses import dataclass, field

from weaksignal import limits
from weaksignal.corpus import Floats, Integers
from weaksignal.records import SignalClass, SweepPoint
from weaksignal.settings import Analysis


@dataclass(frozen=True)
class Theme:
    signal_class: SignalClass
    members: Integers  # rows of the matrix, the highest impact first
    impacts: Floats
    terms: Integers  # columns of the matrix, the most telling first
    weights: Floats
    relatedness: Floats  # to each statement


@dataclass(frozen=True)
class Findings:
    themes: list[Theme]  # within a class, the most worth reading first
    k: int
    sweep: list[SweepPoint]
    related_cut: float
    chosen: dict[str, float]
    notes: list[str] = field(default_factory=list)


def classify(members: int, documents: int, bands: Analysis) -> SignalClass:
    share = members / documents
    if share < bands.weak_from or members < limits.PATTERN_DOCUMENTS:
        return "noise"
    if share < bands.strong_from:
        return "weak"
    return "strong" if share <= bands.known_from else "known"
