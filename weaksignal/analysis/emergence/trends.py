"""A signal's shares period by period, and whether they are moving."""

from dataclasses import dataclass

import numpy as np
import scipy  # it loads `scipy.special` at the first use

from weaksignal.analysis.emergence.comparison import Comparison, growth, rise_chance
from weaksignal.analysis.emergence.periods import Timeline
from weaksignal.analysis.themes import classify
from weaksignal.model.corpus import Integers, Mask
from weaksignal.model.records import RISING, Growth, Point, Status, Trend, shared_point
from weaksignal.settings import Analysis

# The chance that a whole run calls any flat share moving, shared among its signals.
SIGNIFICANCE = 0.025
# However sure, a smaller change of share is no news.
LEAST_CHANGE = 1.5
# So many times up from under half the weak band is new. So many times down is gone.
_NEW_GROWTH, _GONE_SHRINKAGE = 4, 10
# A rise is the calendar's if this part of the recent documents are about a date that has come up.
_SEASONAL_PART = 0.6
# A synonym is taken in partly because it rises, so each asks for so many times less chance. Without
# this, joined phrases raised three of five false alarms on shuffled dates.
_CHOICE, _MOST_CHOICES = 6, 3
_INTERVAL = [0.025, 0.975]


@dataclass(frozen=True)
class TrendTest:
    comparison: Comparison
    bands: Analysis
    # The highest chance at which a rise counts, if shuffled dates have shown it.
    rise_level: float | None = None
    is_seasonal: Mask | None = None  # by document

    def trend(self, members: Integers, tests: int, synonyms: int = 0) -> Trend:
        """`tests` is how many signals are judged together. This one has so many `synonyms`."""
        timeline, counts = self.comparison.timeline, self.comparison.timeline.counts(members)
        now, before = self._now_and_before(members)
        now_of, before_of = self.comparison.sizes
        change = _growth_with_interval(now, now_of, before, before_of)
        level = SIGNIFICANCE / max(tests, 1)
        status: Status = "steady"
        if self.is_rising(
            members, (self.rise_level or level) / _CHOICE ** min(synonyms, _MOST_CHOICES)
        ):
            past = slice(timeline.now.start)
            earlier = max(counts[past].sum() / timeline.sizes[past].sum(), before / before_of)
            is_new = earlier < self.bands.weak_from / 2 and change.ratio >= _NEW_GROWTH
            status = "new" if is_new else "growing"
        elif change.ratio <= 1 / LEAST_CHANGE:
            is_absent = not counts[timeline.now].any()
            if _fall_chance(now, now_of, before, before_of) < level:
                status = "gone" if is_absent or change.ratio < 1 / _GONE_SHRINKAGE else "fading"
            elif _slow_decline_chance(timeline, counts) < level:
                status = "gone" if is_absent else "fading"
        elif counts.any() and not counts[timeline.baseline.start :].any():
            status = "gone"
        return Trend(status=status, growth=change, history=history(timeline, members, self.bands))

    def is_rising(self, members: Integers, level: float) -> bool:
        """Whether the share has grown, with at most this chance, and not with the calendar."""
        (now, before), (now_of, before_of) = self._now_and_before(members), self.comparison.sizes
        return bool(
            growth(now, now_of, before, before_of) >= LEAST_CHANGE
            and rise_chance(now, now_of, before, before_of) < level
            and not self.follows_calendar(members)
        )

    def follows_calendar(self, members: Integers) -> bool:
        recent = members[self.comparison.is_now[members]]
        if self.is_seasonal is None or not len(recent):
            return False
        return bool(self.is_seasonal[recent].mean() >= _SEASONAL_PART)

    def _now_and_before(self, members: Integers) -> tuple[float, float]:
        comparison = self.comparison
        return float(comparison.now[members].sum()), float(comparison.before[members].sum())


def history(timeline: Timeline, members: Integers, bands: Analysis) -> list[Point]:
    counts, sizes = timeline.counts(members).tolist(), np.maximum(timeline.sizes, 1).tolist()
    return [
        shared_point(
            period=period,
            documents=count,
            share=round(count / size, 4),
            signal_class=classify(count, size, bands, "faint" if count else "noise"),
            thin=size < enough,
        )
        for period, count, size, enough in zip(
            timeline.periods, counts, sizes, timeline.enough, strict=True
        )
    ]


def emergence(trend: Trend | None) -> float:
    """Above 0 for what is new or growing: how surely it has grown, and to how much."""
    if trend is None or trend.status not in RISING:
        return 0
    share = next(point.share for point in reversed(trend.history) if point.documents)
    return float(np.log(max(trend.growth.low, 1.01)) * share**0.5)


def _growth_with_interval(now: float, now_of: float, before: float, before_of: float) -> Growth:
    """Jeffreys' interval, which holds for counts down to zero."""
    parts = scipy.special.betaincinv(now + 0.5, before + 0.5, _INTERVAL)
    ratio = float(growth(now, now_of, before, before_of))
    low, high = parts / (1 - parts) * before_of / now_of
    values = {"ratio": ratio, "low": min(low, ratio), "high": max(high, ratio)}
    return Growth(**{name: round(float(value), 3) for name, value in values.items()})


def _fall_chance(now: float, now_of: float, before: float, before_of: float) -> float:
    return float(
        scipy.special.bdtr(round(now), round(now) + round(before), now_of / (now_of + before_of))
    )


def _slow_decline_chance(timeline: Timeline, counts: Integers) -> float:
    """Against the whole history: the chance of so few now, or of so early a mean date."""
    sizes = timeline.sizes
    now, now_of, total = counts[timeline.now].sum(), sizes[timeline.now].sum(), sizes.sum()
    ranks = np.cumsum(sizes) - sizes / 2 - total / 2
    drift = counts @ ranks / np.sqrt(counts.sum() * (sizes @ ranks**2) / total)
    return min(
        _fall_chance(now, now_of, counts.sum() - now, total - now_of),
        float(scipy.special.ndtr(drift)),
    )
