"""Bars: one signal's share of each period, or the shares of several signals."""

from collections.abc import Sequence
from dataclasses import dataclass

from weaksignal.model.periods import ordinal
from weaksignal.model.records import Pattern, Point
from weaksignal.report import wording
from weaksignal.report.charts.axes import Axis

# Of the room that a period has, and of the whole width, in percent.
_BAR_PART, _WIDEST_BAR, _NARROWEST_BAR = 0.76, 14, 0.4
# So that one document among thousands still shows, in percent of the height.
_LOWEST_BAR = 3
# Labels are spaced for the narrowest chart, which holds about so many letters.
_LETTERS_ACROSS = 36


@dataclass(frozen=True)
class Bar:
    point: Point
    start: float  # of its period
    room: float
    x: float
    width: float
    height: float


@dataclass(frozen=True)
class History:
    bars: list[Bar]
    axis: Axis
    labels: list[tuple[float, str, str]]  # place, anchor and text


def history(points: Sequence[Point]) -> History:
    axis = Axis.from_zero(_highest(points), most_steps=3)
    bars = _bars(points, axis)
    return History(bars, axis, _labels(bars))


def trend(points: Sequence[Point], latest: int) -> History:
    """The latest periods, without axes: the highest bar fills the height."""
    end = ordinal(points[-1].period)
    shown = [point for point in points if end - ordinal(point.period) < latest]
    axis = Axis(0, _highest(shown) or 1, [])
    return History(_bars(shown, axis), axis, [])


def _highest(points: Sequence[Point]) -> float:
    """One document in a period of two would flatten every other bar, so it is cut off."""
    sound = [point.share for point in points if not point.thin and point.share]
    return max([*sound, points[-1].share] if sound else [point.share for point in points])


def _bars(points: Sequence[Point], axis: Axis) -> list[Bar]:
    """Time runs evenly, so that a period without documents is a gap."""
    first = ordinal(points[0].period)
    room = 100 / (ordinal(points[-1].period) - first + 1)
    width = max(min(_BAR_PART * room, _WIDEST_BAR), _NARROWEST_BAR)
    bars = []
    for point in points:
        start = room * (ordinal(point.period) - first)
        height = max(axis.place(point.share), _LOWEST_BAR) if point.documents else 0
        sizes = start, room, start + (room - width) / 2, width, height
        bars.append(Bar(point, *(round(size, 2) for size in sizes)))
    return bars


def have_gaps(histories: Sequence[Sequence[Point]]) -> bool:
    return any(ordinal(h[-1].period) - ordinal(h[0].period) >= len(h) for h in histories)


def shares(signals: Sequence[Pattern]) -> Axis:
    return Axis.from_zero(max(map(wording.present_share, signals), default=0), most_steps=4)


def _labels(bars: Sequence[Bar]) -> list[tuple[float, str, str]]:
    """The last period and the first, and those between for which there is room."""
    labels, taken = [], list[tuple[float, float]]()
    for bar in [bars[-1], bars[0], *reversed(bars[1:-1])]:
        text = wording.date(bar.point.period, short=True)
        half, middle = 50 * (len(text) + 1) / _LETTERS_ACROSS, bar.start + bar.room / 2
        centre = min(max(middle, half), 100 - half)
        if all(abs(centre - other) >= half + reach for other, reach in taken):
            taken.append((centre, half))
            if centre == middle:
                labels.append((round(middle, 2), "middle", text))
            elif centre > middle:
                labels.append((bar.x, "start", text))
            else:
                labels.append((round(bar.x + bar.width, 2), "end", text))
    return sorted(labels)
