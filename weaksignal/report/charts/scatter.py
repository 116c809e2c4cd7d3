"""Maps: dots by size and growth, each with its name where there is room."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal
from unicodedata import east_asian_width

from weaksignal.model.records import Keyword, Pattern
from weaksignal.report import wording
from weaksignal.report.charts.axes import Axis

# In pixels, as `base.css` draws them. A layout is made for its least width: what does not collide
# there does not collide when it is stretched.
SIZES = {"wide": (580, 370), "narrow": (270, 370)}
_SIGNAL_RADIUS, _WORD_RADIUS, _LETTER, _LINE = 10, 5, 6.3, 14
# A share or a growth of nothing has no place on a logarithmic axis.
_LEAST_SHARE = 0.0001
_LEAST_GROWTH = 0.01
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
    x: float
    y: float
    name: Name | None


@dataclass(frozen=True)
class Map:
    dots: list[Dot]  # in the order given. The first get the true places and the names
    across: Axis
    up: Axis


def placeable(signals: Sequence[Pattern]) -> list[Pattern]:
    return [signal for signal in signals if wording.present_share(signal)]


def signal_map(signals: Sequence[Pattern], layout: str) -> Map:
    values = [
        (signal.name, wording.present_share(signal), signal.growth.ratio if signal.growth else 1)
        for signal in signals
    ]
    return _map(values, SIZES[layout], _SIGNAL_RADIUS)


def keyword_map(
    words: Sequence[Keyword], measure: Literal["diffusion", "visibility"], layout: str
) -> Map:
    values = [(w.term, getattr(w, measure), getattr(w, f"{measure}_growth")) for w in words]
    return _map(values, SIZES[layout], _WORD_RADIUS)


def _map(values: Sequence[tuple[str, float, float]], size: tuple[int, int], radius: int) -> Map:
    width, height = size
    shares = [max(share, _LEAST_SHARE) for _, share, _ in values]
    ratios = [max(ratio, _LEAST_GROWTH) for _, _, ratio in values]
    across = Axis.logarithmic(min(shares) / _MARGIN, max(shares) * _MARGIN**2, width // 55)
    up = Axis.logarithmic(min(1, *ratios) / _MARGIN, max(2, *ratios) * _MARGIN, height // 40)
    centres: list[tuple[float, float]] = []
    for share, ratio in zip(shares, ratios, strict=True):
        true = across.place(share) * width / 100, (100 - up.place(ratio)) * height / 100
        # A dot that would hide another moves to the nearest free place.
        free = (
            spot
            for spot in _around(*true, radius)
            if _is_inside(_box_of(*spot, radius), size)
            and all(math.dist(spot, other) >= 2 * radius for other in centres)
        )
        centres.append(next(free, true))
    taken, dots = [_box_of(x, y, radius) for x, y in centres], []
    for (text, _, _), (x, y) in zip(values, centres, strict=True):
        name = None
        for side, box in _sides(text, x, y, radius):
            if _is_inside(box, size) and not any(_overlap(box, other) for other in taken):
                name = side
                taken.append(box)
                break
        dots.append(Dot(round(100 * x / width, 2), round(100 * y / height, 2), name))
    return Map(dots, across, up)


def _around(x: float, y: float, radius: int) -> Iterator[tuple[float, float]]:
    yield x, y
    for distance in range(radius // 2, 8 * radius, radius // 2):
        for turn in range(12):
            angle = turn * math.pi / 6
            yield x + distance * math.cos(angle), y + distance * math.sin(angle)


def _sides(text: str, x: float, y: float, radius: int) -> Iterator[tuple[Name, Box]]:
    """Where a name could stand, the best first. It is whole, or else left to the key."""
    length = _LETTER * sum(
        2 if east_asian_width(letter) in "WF" else 1.3 if letter.isupper() else 1 for letter in text
    )
    beside, above = radius + 3, radius + _LINE / 2
    names = [Name(beside, 0, "start"), Name(-beside, 0, "end")] + [
        Name(shift, rise, anchor)
        for shift, anchor in ((0, "middle"), (-radius, "start"), (radius, "end"))
        for rise in (-above, above)
    ]
    for name in names:
        left = x + name.x - length * {"start": 0, "middle": 0.5, "end": 1}[name.anchor]
        yield name, (left, y + name.y - _LINE / 2, left + length, y + name.y + _LINE / 2)


def _box_of(x: float, y: float, radius: int) -> Box:
    reach = radius - 1
    return x - reach, y - reach, x + reach, y + reach


def _is_inside(box: Box, size: tuple[int, int]) -> bool:
    return box[0] >= 0 and box[1] >= 0 and box[2] <= size[0] and box[3] <= size[1]


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
