"""The map: numbered dots by share and growth, each with its name where there is room."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

from weaksignal.model.records import Pattern
from weaksignal.report import wording
from weaksignal.report.charts.axes import Axis

# In pixels, as `base.css` draws them. A layout is made for its least width: what does not collide
# there does not collide when it is stretched.
SIZES = {"wide": (580, 340), "narrow": (270, 340)}
_RADIUS, _LETTER, _LINE = 10, 6.3, 14
# A share of nothing has no place on a logarithmic axis.
_LEAST_SHARE = 0.001
# How far the axes reach beyond the outermost dots.
_MARGIN = 1.45

Box = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True)
class Name:
    """Where a name stands, in pixels from its dot."""

    x: float
    y: float
    anchor: str


@dataclass(frozen=True)
class Dot:
    signal: Pattern
    x: float
    y: float
    name: Name | None


@dataclass(frozen=True)
class Map:
    dots: list[Dot]
    across: Axis
    up: Axis


def signal_map(signals: Sequence[Pattern], layout: str) -> Map:
    """Of those that have a growth. The first get the true places and the names."""
    size = SIZES[layout]
    growths = {s.id: s.growth.ratio for s in signals if s.growth}
    signals = [signal for signal in signals if signal.id in growths]
    shares = [max(wording.present_share(signal), _LEAST_SHARE) for signal in signals]
    ratios = [max(ratio, 0.01) for ratio in growths.values()]
    across = Axis.logarithmic(min(shares) / _MARGIN, max(shares) * _MARGIN**2, size[0] // 55)
    up = Axis.logarithmic(min(1, *ratios) / _MARGIN, max(2, *ratios) * _MARGIN, size[1] // 40)
    places = [(across.place(x), 100 - up.place(y)) for x, y in zip(shares, ratios, strict=True)]
    return Map(dots(signals, places, size), across, up)


def dots(
    signals: Sequence[Pattern], places: Sequence[tuple[float, float]], size: tuple[int, int]
) -> list[Dot]:
    """A dot that would hide another moves to the nearest free place."""
    width, height = size
    centres: list[tuple[float, float]] = []
    for x, y in places:
        true = x * width / 100, y * height / 100
        free = (
            spot
            for spot in _around(*true)
            if _is_inside(_box_of(*spot), size)
            and all(math.dist(spot, other) >= 2 * _RADIUS for other in centres)
        )
        centres.append(next(free, true))
    taken = [_box_of(x, y) for x, y in centres]
    return [
        Dot(s, round(100 * x / width, 2), round(100 * y / height, 2), _name(s, x, y, taken, size))
        for s, (x, y) in zip(signals, centres, strict=True)
    ]


def _around(x: float, y: float) -> Iterator[tuple[float, float]]:
    yield x, y
    for distance in range(4, 8 * _RADIUS, 4):
        for turn in range(12):
            angle = turn * math.pi / 6
            yield x + distance * math.cos(angle), y + distance * math.sin(angle)


def _name(
    signal: Pattern, x: float, y: float, taken: list[Box], size: tuple[int, int]
) -> Name | None:
    """The first free side of the dot, which is then taken. A name is whole, or left to the key."""
    length = _LETTER * sum(
        2 if east_asian_width(letter) in "WF" else 1.3 if letter.isupper() else 1
        for letter in signal.name
    )
    beside, above = _RADIUS + 3, _RADIUS + _LINE / 2
    sides = [(beside, 0.0, "start"), (-beside, 0, "end")] + [
        (shift, rise, anchor)
        for shift, anchor in ((0, "middle"), (-_RADIUS, "start"), (_RADIUS, "end"))
        for rise in (-above, above)
    ]
    for shift, rise, anchor in sides:
        left = x + shift - length * {"start": 0, "middle": 0.5, "end": 1}[anchor]
        box = left, y + rise - _LINE / 2, left + length, y + rise + _LINE / 2
        if _is_inside(box, size) and not any(_overlap(box, other) for other in taken):
            taken.append(box)
            return Name(shift, rise, anchor)
    return None


def _box_of(x: float, y: float) -> Box:
    reach = _RADIUS - 1
    return x - reach, y - reach, x + reach, y + reach


def _is_inside(box: Box, size: tuple[int, int]) -> bool:
    return box[0] >= 0 and box[1] >= 0 and box[2] <= size[0] and box[3] <= size[1]


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
