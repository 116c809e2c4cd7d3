"""Sort documents into periods, and choose the periods that are compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date as Day
from functools import cached_property
from typing import Self

import numpy as np

from weaksignal.model.corpus import Integers, Mask
from weaksignal.model.records import PERIODS, Period

UNDATED = -1
# A period is thin with fewer documents, or with under this part of the usual number.
FEWEST_DOCUMENTS, _THIN = 30, 0.25
# The present is compared with so many windows before it. One alone is too noisy.
BASELINE_WINDOWS = 3
# A period is long enough to show a trend if the dates fill so many windows...
_ENOUGH_WINDOWS = 3
# ...not counting one with under this part of the latest window's documents.
_SLIVER = 0.05
# A short period is of no use if it leaves out more than this part of the dated documents.
_MOST_TOO_VAGUE = 0.5


def period_of(date: str | None, period: Period) -> str | None:
    """None if the date is not known so precisely."""
    length = {"year": 4, "quarter": 7, "month": 7, "week": 10, "day": 10}[period]
    if not date or len(date) < length:
        return None
    if period == "week":
        year, week, _ = Day.fromisoformat(date).isocalendar()
        return f"{year}-W{week:02}"
    return f"{date[:4]}-Q{(int(date[5:7]) + 2) // 3}" if period == "quarter" else date[:length]


@dataclass(frozen=True)
class Timeline:
    """A window is a run of periods that is judged as one. Periods without documents are gaps."""

    period: Period
    periods: list[str]  # those with documents
    of_document: Integers  # its period's place, or UNDATED
    sizes: Integers

    @classmethod
    def of(cls, dates: Sequence[str | None], period: Period) -> Self:
        names = {date: period_of(date, period) for date in set(dates)}
        periods = sorted(set(filter(None, names.values())))
        place = {name: number for number, name in enumerate(periods)}
        places = np.array([place.get(names[date] or "", UNDATED) for date in dates], int)
        sizes = np.bincount(places[places != UNDATED], minlength=len(periods))
        return cls(period, periods, places, sizes)

    @classmethod
    def fitting(cls, dates: Sequence[str | None], period: Period | None = None) -> Self | None:
        """In this period, or else the longest that gives three windows, or else two.

        None if the dates allow no comparison.
        """
        needed = 0 if period else (1 - _MOST_TOO_VAGUE) * sum(map(bool, dates))
        usable = []
        for line in (cls.of(dates, each) for each in ([period] if period else PERIODS)):
            if len(line.windows) > 1 and line.sizes.sum() >= needed:
                sizes = np.array([line.sizes[window].sum() for window in line.windows])
                if (sizes >= _SLIVER * sizes[0]).sum() >= _ENOUGH_WINDOWS:
                    return line
                usable.append(line)
        return usable[0] if usable else None

    @cached_property
    def enough(self) -> list[float]:
        """The documents that each period needs to be judged alone. Later periods have no say."""
        earlier = (
            self.sizes[max(0, place - 2 * BASELINE_WINDOWS) : place]
            for place in range(len(self.periods))
        )
        usual = (float(np.median(sizes)) if len(sizes) else 0 for sizes in earlier)
        return [max(FEWEST_DOCUMENTS, _THIN * size) for size in usual]

    @cached_property
    def windows(self) -> list[slice]:
        """Going back from the last period. A thin period joins the one before it."""
        windows = []
        end, held = len(self.periods), 0
        for start in reversed(range(end)):
            held += self.sizes[start]
            if held >= self.enough[end - 1]:
                windows.append(slice(start, end))
                end, held = start, 0
        return windows

    @property
    def now(self) -> slice:
        return self.windows[0]

    @property
    def baseline(self) -> slice:
        return slice(self.windows[: 1 + BASELINE_WINDOWS][-1].start, self.now.start)

    def within(self, window: slice) -> Mask:
        return np.asarray((self.of_document >= window.start) & (self.of_document < window.stop))

    def name(self, window: slice) -> str:
        first, last = self.periods[window.start], self.periods[window.stop - 1]
        return first if first == last else (" to " if "-" in first else "-").join([first, last])

    def counts(self, members: Integers) -> Integers:
        """How many of these documents each period has."""
        places = self.of_document[members]
        return np.bincount(places[places != UNDATED], minlength=len(self.periods))


@dataclass(frozen=True)
class SampledTimeline(Timeline):
    """A sample's documents in the periods and the windows of the whole study."""

    whole: Timeline

    @classmethod
    def within_whole(cls, dates: Sequence[str | None], whole: Timeline) -> Self | None:
        """None if the sample does not fill the two windows that are compared."""
        apart, place = Timeline.of(dates, whole.period), {p: n for n, p in enumerate(whole.periods)}
        places = np.array([*map(place.__getitem__, apart.periods), UNDATED])[apart.of_document]
        sizes = np.bincount(places[places != UNDATED], minlength=len(place))
        is_filled = min(sizes[whole.now].sum(), sizes[whole.baseline].sum()) >= FEWEST_DOCUMENTS
        return cls(whole.period, whole.periods, places, sizes, whole) if is_filled else None

    @cached_property
    def windows(self) -> list[slice]:
        return self.whole.windows
