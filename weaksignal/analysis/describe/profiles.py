"""Where a pattern is talked about, against the whole collection: the paper's Table 1."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from heapq import nsmallest
from itertools import chain
from typing import Literal, Self

import numpy as np
import scipy  # it loads `scipy.special` at the first use

from weaksignal.analysis.arrays import runs_from
from weaksignal.analysis.population import Population
from weaksignal.analysis.themes import Theme
from weaksignal.model.corpus import Integers, Mask
from weaksignal.model.records import Slice

UNKNOWN = "unknown"
_SHOWN = 12
# The chance of any false mark in one profile.
_SIGNIFICANCE = 0.05
# A translated language is placed if its documents are in a theme at least this often, compared
# with the others. Below that, their absence from a theme says more of the translation than of them.
_PLACED_SHARE = 2 / 3

Deviation = Literal["over", "under"] | None


@dataclass(frozen=True)
class Placement:
    """Which documents can be trusted to be in the themes that they are about."""

    is_translated: Mask
    is_placed: Mask  # its language is
    notes: list[str]

    @classmethod
    def of(cls, analysed: Population, translated: Sequence[str], themes: Iterable[Theme]) -> Self:
        languages = np.array([about.read_as for about in analysed.references])
        in_theme = np.zeros(len(languages), bool)
        for theme in themes:
            in_theme[theme.members] |= theme.signal_class != "noise"
        is_placed, notes = np.ones(len(languages), bool), []
        for language in translated:
            inside, others = in_theme[languages == language], in_theme[languages != language]
            if len(others) and inside.sum() < _PLACED_SHARE * others.mean() * len(inside):
                is_placed[languages == language] = False
                notes.append(
                    f"Only {inside.sum():,} of the {len(inside):,} document(s) in {language} are "
                    "in a theme, so the profiles say nothing of them. Check `weaksignal glossary`."
                )
        return cls(np.isin(languages, translated), is_placed, notes)


class Profiler:
    def __init__(self, values: Sequence[Sequence[str]], placement: Placement) -> None:
        """`values` holds each analysed document's languages, sources or institutions."""
        self._values = _Values(values)
        self._overall = self._values.counts(np.arange(len(values)))
        self._placed = _Compared(self._values, placement.is_placed)
        self._untranslated = _Compared(self._values, ~placement.is_translated)

    @classmethod
    def of_single(cls, values: Iterable[str | None], placement: Placement) -> Self:
        return cls([*map(cache(lambda value: (value or UNKNOWN,)), values)], placement)

    def __call__(self, theme: Theme) -> list[Slice]:
        members = theme.members
        if not len(members):
            return []
        counts = self._values.counts(members)
        # With few values, one that the pattern lacks is a finding too.
        values = {*counts, *(self._placed.overall if len(self._overall) <= _SHOWN else ())}
        shown = nsmallest(_SHOWN, values, key=lambda value: (-counts[value], value))
        deviations = self._placed.deviations(shown, members)
        if theme.phrases or theme.is_watched:
            # A translation easily misses a phrase, so only its presence is a finding.
            excess = {value: mark for value, mark in deviations.items() if mark == "over"}
            deviations = {**excess, **self._untranslated.deviations(shown, members)}
        return [
            Slice(
                value=value,
                documents=counts[value],
                share=round(counts[value] / len(members), 4),
                overall=round(self._overall[value] / self._values.documents, 4),
                deviation=deviations.get(value),
            )
            for value in shown
        ]


class _Values:
    """Each document's values, numbered so that many can be counted at once."""

    def __init__(self, values: Sequence[Sequence[str]]) -> None:
        self.documents, self._names = len(values), [*dict.fromkeys(chain.from_iterable(values))]
        number = {name: place for place, name in enumerate(self._names)}
        self._numbers = np.fromiter(map(number.__getitem__, chain.from_iterable(values)), np.int32)
        self._sizes = np.fromiter(map(len, values), int)
        self._starts = np.cumsum(self._sizes) - self._sizes

    def counts(self, rows: Integers) -> Counter[str]:
        counts = np.bincount(self._numbers[runs_from(self._starts[rows], self._sizes[rows])])
        held = np.flatnonzero(counts)
        names = map(self._names.__getitem__, held.tolist())
        return Counter(dict(zip(names, counts[held].tolist(), strict=True)))


class _Compared:
    """The documents among which a difference is tested."""

    def __init__(self, values: _Values, included: Mask) -> None:
        self._values, self._included, self._size = values, included, int(included.sum())
        self.overall = values.counts(np.flatnonzero(included))

    def deviations(self, values: Iterable[str], members: Integers) -> dict[str, Deviation]:
        """For those values that occur here."""
        members = members[self._included[members]]
        counts = self._values.counts(members)
        present = filter(self.overall.__contains__, values)
        return {value: self._deviation(value, counts[value], len(members)) for value in present}

    def _deviation(self, value: str, count: int, members: int) -> Deviation:
        """A two-sided binomial test, corrected for the number of values."""
        overall = self.overall[value] / self._size
        if overall == 1:  # as the language often is. It needs no test, nor SciPy's module for one
            return None
        level = _SIGNIFICANCE / (2 * len(self.overall))
        if count and scipy.special.bdtrc(count - 1, members, overall) < level:
            return "over"
        return "under" if scipy.special.bdtr(count, members, overall) < level else None
