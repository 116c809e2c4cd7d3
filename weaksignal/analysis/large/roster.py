"""All the documents of a large study, with only as much of each as it takes to count it."""

from collections.abc import Iterable
from functools import cached_property
from typing import Self

import numpy as np

from weaksignal.analysis.arrays import marked
from weaksignal.analysis.draws import Hashes
from weaksignal.analysis.emergence.periods import Timeline
from weaksignal.analysis.population import Population
from weaksignal.model.corpus import Integers, Mask
from weaksignal.model.documents import Listed, Reference, version_key
from weaksignal.settings import Analysis

# A document with more sentences takes the memory and the time of several.
_USUAL_SENTENCES = 25
# From this part of a sample on, an update is worth the keeping of a ledger.
_LARGE_PART = 2 / 3


def load_of(documents: int, sentences: int) -> float:
    return max(documents, sentences / _USUAL_SENTENCES)


def is_large(documents: int, sentences: int, settings: Analysis) -> bool:
    return load_of(documents, sentences) > _LARGE_PART * settings.sample


class Roster(Population):
    """In the order of its keys, which stand for a document's id and its digest."""

    def __init__(
        self,
        ids: list[str],
        references: list[Reference],
        keys: Hashes,
        sentences: Integers,
        settings: Analysis,
    ) -> None:
        self._ids, self._references, self.settings = ids, references, settings
        self.keys, self._sentences = keys, sentences
        self.loads = np.maximum(sentences / _USUAL_SENTENCES, 1)

    @classmethod
    def of(cls, listing: Iterable[Listed], settings: Analysis) -> Self:
        ids, references, keys, sentences = [], [], [], []
        for name, digest, size, about in listing:
            ids.append(name)
            references.append(about)
            keys.append(version_key(name, digest))
            sentences.append(size)
        listed = cls(ids, references, np.array(keys, np.uint64), np.array(sentences), settings)
        return listed.only(np.argsort(listed.keys))

    @property
    def ids(self) -> list[str]:
        return self._ids

    @property
    def references(self) -> list[Reference]:
        return self._references

    @property
    def is_large(self) -> bool:
        return is_large(len(self), int(self._sentences.sum()), self.settings)

    @cached_property
    def row_of(self) -> dict[str, int]:
        return dict(zip(self._ids, range(len(self._ids)), strict=True))

    @cached_property
    def timeline(self) -> Timeline | None:
        return Timeline.fitting(self.dates, self.settings.period)

    def only(self, rows: Integers) -> Self:
        references = [*map(self._references.__getitem__, rows.tolist())]
        parts = self.named(rows), references, self.keys[rows], self._sentences[rows]
        return type(self)(*parts, self.settings)

    def first_of(self, rows: Integers, load: float) -> Integers:
        """As many as it takes to make up this load."""
        return rows.compress(np.cumsum(self.loads[rows]) - self.loads[rows] < load)

    def named(self, rows: Integers) -> list[str]:
        return [*map(self._ids.__getitem__, rows.tolist())]

    def rows(self, ids: Iterable[str]) -> Integers:
        """Of those that it has."""
        rows = np.fromiter((self.row_of.get(name, -1) for name in ids), np.int32)
        return rows[rows >= 0]

    def has(self, keys: Hashes) -> Mask:
        places = np.minimum(np.searchsorted(self.keys, keys), len(self) - 1)
        return np.asarray(self.keys[places] == keys)

    def marked(self, ids: Iterable[str]) -> Mask:
        return marked(self.rows(ids), len(self))


def places_among(keys: Hashes, wanted: Hashes) -> Integers:
    """Where each wanted key stands among `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    order = np.argsort(keys)
    places = order[np.minimum(np.searchsorted(keys[order], wanted), len(keys) - 1)]
    return np.where(keys[places] == wanted, places, -1)
