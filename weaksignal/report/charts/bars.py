"""Bars: one signal's share of each period, or the shares of several signals."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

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


def history(points: Sequence[Point], latest: int | None = None) -> History:
    """Time runs evenly, so that a period without documents is a gap."""
    end = _ordinal(points[-1].period)
    shown = [point for point in points if not latest or end - _ordinal(point.period) < latest]
    first = _ordinal(shown[0].period)
    room = 100 / (end - first + 1)
    width = max(min(_BAR_PART * room, _WIDEST_BAR), _NARROWEST_BAR)
    # One document in a period of two would flatten every other bar.
    sound = [point.share for point in shown if not point.thin and point.share]
    axis = Axis.from_zero(max(sound or [point.share for point in shown]), most_steps=3)
    bars = []
    for point in shown:
        start = room * (_ordinal(point.period) - first)
        height = max(axis.place(point.share), _LOWEST_BAR) if point.documents else 0
        sizes = start, room, start + (room - width) / 2, width, height
        bars.append(Bar(point, *(round(size, 2) for size in sizes)))
    return History(bars, axis, _labels(bars))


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


def _ordinal(period: str) -> int:
    """Periods that follow each other differ by one."""
    year, _, rest = period.partition("-")
    if not rest:
        return int(year)
    if rest[0] == "Q":
        return 4 * int(year) + int(rest[1:])
    if rest[0] == "W":
        return date.fromisocalendar(int(year), int(rest[1:]), 1).toordinal() // 7
    return date.fromisoformat(period).toordinal() if "-" in rest else 12 * int(year) + int(rest)
