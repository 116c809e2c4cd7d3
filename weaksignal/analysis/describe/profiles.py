"""Where a pattern is talked about, against the whole collection: the paper's Table 1."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import Literal, Self

import numpy as np
import scipy  # it loads `scipy.special` at the first use

from weaksignal.analysis.analysed import Analysed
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
    def of(cls, analysed: Analysed, themes: Iterable[Theme]) -> Self:
        words = analysed.corpus.words
        translated = sorted({words.languages[word] for word in words.meanings})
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
        self._values = values
        self._overall = Counter(chain.from_iterable(values))
        self._placed = _Population(values, placement.is_placed)
        self._untranslated = _Population(values, ~placement.is_translated)

    @classmethod
    def of_single(cls, values: Iterable[str | None], placement: Placement) -> Self:
        return cls([[value or UNKNOWN] for value in values], placement)

    def __call__(self, theme: Theme) -> list[Slice]:
        members = theme.members
        if not len(members):
            return []
        counts = _counts(self._values, members)
        # With few values, one that the pattern lacks is a finding too.
        values = {*counts, *(self._placed.overall if len(self._overall) <= _SHOWN else ())}
        shown = sorted(values, key=lambda value: (-counts[value], value))[:_SHOWN]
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
                overall=round(self._overall[value] / len(self._values), 4),
                deviation=deviations.get(value),
            )
            for value in shown
        ]


class _Population:
    """The documents among which a difference is tested."""

    def __init__(self, values: Sequence[Sequence[str]], included: Mask) -> None:
        self._values, self._included, self._size = values, included, int(included.sum())
        self.overall = Counter(chain.from_iterable(compress(values, included.tolist())))

    def deviations(self, values: Iterable[str], members: Integers) -> dict[str, Deviation]:
        """For those values that occur here."""
        members = members[self._included[members]]
        counts = _counts(self._values, members)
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


def _counts(values: Sequence[Sequence[str]], members: Integers) -> Counter[str]:
    return Counter(value for row in members.tolist() for value in values[row])
