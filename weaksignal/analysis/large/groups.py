"""Documents that may be reprints of one another, and must therefore be read together."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from weaksignal.analysis.arrays import marked
from weaksignal.analysis.draws import Hashes, hashes_of
from weaksignal.analysis.large.survey import SKETCH_BINS
from weaksignal.analysis.prepare.reprints import bucket_pairs, components
from weaksignal.model.corpus import Floats, Integers, Mask

# Sketches are compared if they agree in a whole band. Reprints share most terms and pairs, and so
# agree in half the bins or more. Two abstracts of one field agree in one or two.
_BAND, _ALIKE = 3, 14
# Headlines on one subject can form a long chain. It is cut down to those that are nearly the same.
_LARGEST, _NEARLY_THE_SAME = 500, 26


@dataclass(frozen=True)
class Groups:
    """Most have one document. Their order follows from their text, and is as good as random."""

    of_document: Integers  # the place of its group's first document in that order
    is_first: Mask

    @classmethod
    def of(cls, sketches: NDArray[np.uint16]) -> Self:
        order = np.argsort(hashes_of(sketches.view(np.uint64).T), kind="stable")
        ranks = np.argsort(order)
        sketches, total = sketches[order], len(order)
        pairs, agreements = _alike(sketches)
        group = components(pairs, total)
        in_chain = (np.bincount(group) > _LARGEST)[group[pairs[:, 0]]]
        if in_chain.any():
            group = components(pairs[~in_chain | (agreements >= _NEARLY_THE_SAME)], total)
        by_group = np.argsort(group, kind="stable")
        within = np.arange(total) - np.searchsorted(group[by_group], group[by_group])
        first = np.empty(total, np.int32)
        first[by_group] = by_group[np.arange(total) - within % _LARGEST]
        return cls(first[ranks], first[ranks] == ranks)

    def whole(self, is_chosen: Mask) -> Mask:
        """With the other documents of their groups."""
        return marked(self.of_document[is_chosen], len(is_chosen)).take(self.of_document)

    def in_order(self, rows: Integers) -> Integers:
        return rows[np.argsort(self.of_document[rows], kind="stable")]

    def batches(self, is_chosen: Mask, loads: Floats, size: int) -> Iterator[Integers]:
        """The rows of these documents and their groups. No group is divided."""
        rows = self.in_order(np.flatnonzero(self.whole(is_chosen)))
        group, filled = self.of_document[rows], np.cumsum(loads[rows])
        numbers = filled[np.searchsorted(group, group)] // size
        yield from filter(len, np.split(rows, np.flatnonzero(np.diff(numbers)) + 1))

    def situations(self, keys: Hashes) -> Hashes:
        """By document, a hash that changes with it, and with any other of its group."""
        sums = np.zeros(len(keys), np.uint64)
        np.add.at(sums, self.of_document, keys)
        return hashes_of([keys, sums[self.of_document]])


def _alike(sketches: NDArray[np.uint16]) -> tuple[Integers, Integers]:
    """Pairs of rows, and in how many bins each pair agrees."""
    pairs, agreements = [], []
    for start in range(0, SKETCH_BINS - _BAND + 1, _BAND):
        compared = bucket_pairs(hashes_of(sketches[:, start : start + _BAND].T))
        agreeing = (sketches[compared[0]] == sketches[compared[1]]).sum(axis=1)
        pairs.append(compared.T[agreeing >= _ALIKE])
        agreements.append(agreeing[agreeing >= _ALIKE])
    return np.vstack(pairs), np.concatenate(agreements)
