"""Compare the present with the periods before it, discounting a change in the mix of sources."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import scipy  # it loads `scipy.special` at the first use

from weaksignal.analysis.emergence.periods import Timeline
from weaksignal.model.corpus import Floats, Integers, Mask, Matrix
from weaksignal.model.documents import Reference
from weaksignal.model.records import Compared

# Added to the variance of a count, so that five documents out of nothing are not certainty.
_PRIOR_VARIANCE = 1.5
# A source has changed its part of the collection if by so many times, and with at most this chance.
_SOURCE_CHANGE, _SOURCE_CHANCE = 2, 0.001
# With less of a window from steady sources there is nothing to compare, as with one file a year.
_STEADY_PART = 0.2


@dataclass(frozen=True)
class Comparison:
    timeline: Timeline
    is_now: Mask
    is_before: Mask
    # What each document counts for: 0 outside the two, and under 1 if its source has swollen.
    now: Floats
    before: Floats

    @classmethod
    def of(
        cls, timeline: Timeline, references: Sequence[Reference], dates: Sequence[str | None]
    ) -> Self:
        is_now, is_before = timeline.within(timeline.now), timeline.within(timeline.baseline)
        weights = _source_weights(references, dates, is_now, is_before)
        return cls(timeline, is_now, is_before, weights * is_now, weights * is_before)

    @property
    def sizes(self) -> tuple[float, float]:
        return float(self.now.sum()), float(self.before.sum())

    def record(self) -> Compared:
        timeline = self.timeline
        return Compared(
            now=timeline.name(timeline.now),
            now_documents=int(self.is_now.sum()),
            before=timeline.name(timeline.baseline),
            before_documents=int(self.is_before.sum()),
        )

    @property
    def discounted(self) -> int:
        """How many documents count for less than one."""
        return int(((self.is_now | self.is_before) & (self.now + self.before < 1)).sum())

    def counts(self, members: Matrix) -> tuple[Floats, Floats]:
        """Each row's documents now, and as many as its earlier share would give."""
        now_of, before_of = self.sizes
        return members @ self.now, members @ self.before * now_of / before_of

    def excess(self, members: Matrix) -> Floats:
        """By how many standard deviations each row is above its earlier share."""
        (now, expected), (now_of, before_of) = self.counts(members), self.sizes
        variance = expected * (1 + now_of / before_of) + _PRIOR_VARIANCE
        return np.asarray((now - expected) / np.sqrt(variance))

    def chance(self, members: Matrix) -> Floats:
        now_of, before_of = self.sizes
        return rise_chance(members @ self.now, now_of, members @ self.before, before_of)


def rise_chance(now: Any, now_of: float, before: Any, before_of: float) -> Floats:
    """The chance of so many in the present, if the share had not changed."""
    now, before = (np.rint(counts).astype(int) for counts in (now, before))
    chance = scipy.special.bdtrc(
        np.maximum(now - 1, 0), now + before, now_of / (now_of + before_of)
    )
    return np.asarray(np.where(now > 0, chance, 1))


def growth(now: Any, now_of: float, before: Any, before_of: float) -> Floats:
    """The ratio of two shares. One document, shared between the windows, defines it from zero."""
    extra = 1 / (now_of + before_of)
    return np.asarray((now / now_of + extra) / (before / before_of + extra))


def _source_weights(
    references: Sequence[Reference], dates: Sequence[str | None], is_now: Mask, is_before: Mask
) -> Floats:
    """A source that has swollen or shrunk counts, in both windows, as in its smaller one."""
    numbers: dict[str, int] = {}
    names = (about.source or about.site or about.origin for about in references)
    source = np.array([numbers.setdefault(name, len(numbers)) for name in names])
    now, before = (
        np.bincount(source[rows], minlength=len(numbers)) for rows in (is_now, is_before)
    )
    swollen, shrunk = _has_swollen(now, before), _has_swollen(before, now)
    is_steady = ~(swollen | shrunk)
    weights = np.ones(len(source), np.float32)
    steady_now, steady_before = now[is_steady].sum(), before[is_steady].sum()
    if steady_now < _STEADY_PART * now.sum() or steady_before < _STEADY_PART * before.sum():
        return weights
    days = np.array([date or "" for date in dates])
    last_steady = max(days[is_now & is_steady[source]])
    scale = steady_now / steady_before
    for changed in np.flatnonzero(swollen):
        rows = is_now & (source == changed)
        # A file that takes over where the others end is their continuation.
        if min(days[rows]) <= last_steady:
            weights[rows] = min(1, before[changed] * scale / now[changed])
    for changed in np.flatnonzero(shrunk):
        weights[is_before & (source == changed)] = min(1, now[changed] / scale / before[changed])
    return weights


def _has_swollen(after: Integers, before: Integers) -> Mask:
    counts = after, after.sum(), before, before.sum()
    return np.asarray((growth(*counts) >= _SOURCE_CHANGE) & (rise_chance(*counts) < _SOURCE_CHANCE))
