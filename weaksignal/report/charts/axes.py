"""Axes whose labels are round, and exactly what they say."""

import math
from dataclasses import dataclass
from typing import Self

_ROUND = (1, 2, 5)


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: list[float]
    is_logarithmic: bool = False

    @classmethod
    def from_zero(cls, highest: float, most_steps: int) -> Self:
        """Of shares. It ends at the first tick that is not under `highest`."""
        highest = highest or 0.01
        power = math.floor(math.log10(highest / most_steps))
        steps = (size * 10.0**power for size in (*_ROUND, 10))
        step = next(step for step in steps if round(highest / step, 9) <= most_steps)
        count = math.ceil(round(highest / step, 9))
        return cls(0, count * step, [place * step for place in range(count + 1)])

    @classmethod
    def logarithmic(cls, low: float, high: float, most_ticks: int) -> Self:
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        for sizes in (_ROUND, (1, 3), (1,)):
            ticks = [t for power in powers for s in sizes if low <= (t := s * 10.0**power) <= high]
            if len(ticks) <= most_ticks:
                break
        return cls(low, high, ticks, is_logarithmic=True)

    def place(self, value: float) -> float:
        """From 0 to 100. What lies beyond the axis stands at its end."""
        value = min(max(value, self.low), self.high)
        if self.is_logarithmic:
            return round(100 * math.log(value / self.low) / math.log(self.high / self.low), 2)
        return round(100 * value / self.high, 2)

    @property
    def percentages(self) -> list[tuple[float, str]]:
        """Each tick's place and label."""
        return [(self.place(tick), f"{100 * tick:g}%") for tick in self.ticks]

    @property
    def numbers(self) -> list[tuple[float, str]]:
        return [(self.place(tick), f"{tick:g}") for tick in self.ticks]

    @property
    def multiples(self) -> list[tuple[float, str]]:
        return [(self.place(tick), f"{tick:g}×") for tick in self.ticks]
