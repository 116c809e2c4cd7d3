"""What a method finds, before it is put into words."""

from dataclasses import dataclass, field

import numpy as np

from weaksignal import limits
from weaksignal.model.corpus import Floats, Integers
from weaksignal.model.records import SignalClass, SweepPoint, Trend
from weaksignal.settings import Analysis

TERMS = 30


@dataclass(frozen=True)
class Theme:
    key: int  # unique among one method's findings
    signal_class: SignalClass
    score: float  # within a class, the highest is the most worth reading
    members: Integers  # rows of the matrix, the highest impact first
    impacts: Floats
    terms: Integers  # columns of the matrix, the most telling first
    weights: Floats
    relatedness: Floats  # to each statement
    confidence: float | None = None
    parent: int | None = None  # the key of the larger theme that holds it
    objection: str | None = None  # why it counts as noise
    trend: Trend | None = None
    share_now: float | None = None
    phrases: tuple[str, ...] = ()  # as stems, if it is every document that has one of them
    synonyms: int = 0  # how many of those were chosen beside the first, and are not its long form
    promise: float = 0  # above 0 if it was found for its rise
    reason: str = ""
    is_watched: bool = False  # it is the analyst's topic, and no method has found it
    passages: Integers | None = None  # those in which a watched topic's words meet


@dataclass(frozen=True)
class Findings:
    themes: list[Theme]
    k: int
    sweep: list[SweepPoint]
    related_cut: float
    chosen: dict[str, float]
    notes: list[str] = field(default_factory=list)


def leading_terms(profile: Floats) -> Integers:
    terms = np.flatnonzero(profile)
    return terms[np.argsort(-profile[terms], kind="stable")[:TERMS]]


def classify(
    members: int, documents: int, bands: Analysis, below: SignalClass = "noise"
) -> SignalClass:
    share = members / documents
    if share < bands.weak_from or members < limits.PATTERN_DOCUMENTS:
        return below
    if share < bands.strong_from:
        return "weak"
    return "strong" if share <= bands.known_from else "known"
