"""The new documents among those analysed, and how alike documents are."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.population import Population
from weaksignal.analysis.prepare.weighting import unit_rows, with_values
from weaksignal.model.corpus import Integers, Mask, Matrix

# New documents are compared with the latest earlier ones: three times as many, or at least these.
_BASELINE_TIMES, _FEWEST_BASELINE = 3, 2000
# A few documents with old or wrong dates must not stretch the span that a digest names.
_STRAY_DATES, _WEEK = 0.05, 7
# A document with fewer terms is a headline or a post, in which any word may stand by chance.
_LONG = 25


@dataclass(frozen=True)
class Influx:
    """As much as counts can tell."""

    analysed: Population
    is_new: Mask

    @cached_property
    def size(self) -> int:
        return int(self.is_new.sum())

    @cached_property
    def days(self) -> list[str]:
        pairs = zip(self.analysed.dates, self.analysed.references, strict=True)
        return [date or about.collected or "" for date, about in pairs]

    @cached_property
    def is_baseline(self) -> Mask:
        """Whole days, since the order within one means nothing."""
        days = np.array(self.days)
        earlier = np.sort(days[~self.is_new])[-max(_BASELINE_TIMES * self.size, _FEWEST_BASELINE) :]
        return np.asarray(~self.is_new & (days >= (earlier[0] if len(earlier) else "")))

    @property
    def dates(self) -> tuple[str, str] | None:
        dates = sorted(filter(None, (self.analysed.dates[row] for row in self.rows.tolist())))
        if not dates:
            return None
        days, strays = np.array(dates, "datetime64[D]").astype(int), int(_STRAY_DATES * len(dates))
        first, last = days[strays], days[-1 - strays]
        reach = max(last - first, _WEEK)
        near = np.flatnonzero((days >= first - reach) & (days <= last + reach))
        return dates[near[0]], dates[near[-1]]

    @cached_property
    def rows(self) -> Integers:
        return np.flatnonzero(self.is_new)

    def rows_of(self, ids: Iterable[str]) -> Integers:
        """Of those that are still analysed."""
        return np.array([self._row_of[name] for name in ids if name in self._row_of], int)

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.analysed.ids)}

    def ids(self, rows: Integers) -> list[str]:
        return [self.analysed.ids[row] for row in rows.tolist()]

    def sources(self, rows: Integers) -> int:
        """How many are known."""
        references = (self.analysed.references[row] for row in rows.tolist())
        return len({about.source or about.site for about in references} - {None})


@dataclass(frozen=True)
class Batch(Influx):
    analysed: Analysed

    @classmethod
    def after(cls, analysed: Analysed, seen: Set[str]) -> Self:
        """A reprint of an earlier document is not new, even if it now stands for that one."""
        reprints = analysed.selection.reprints
        is_new = [seen.isdisjoint([name, *reprints.get(name, ())]) for name in analysed.ids]
        return cls(analysed, np.array(is_new, bool))

    @cached_property
    def is_long(self) -> Mask:
        return np.asarray(np.diff(self.analysed.selection.counts.indptr) >= _LONG)

    def are_long(self, rows: Integers) -> bool:
        return bool(2 * self.is_long[rows].sum() > len(rows))

    def apart_from(self, rows: Integers, terms: Integers) -> Matrix:
        """These documents as unit rows, without some terms."""
        weights = self.analysed.weights[rows]
        return unit_rows(with_values(weights, weights.data * ~np.isin(weights.indices, terms)))
