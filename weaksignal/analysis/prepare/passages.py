"""The passages of the analysed documents, in which themes are found."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from weaksignal.analysis.arrays import runs_from
from weaksignal.analysis.draws import Hashes
from weaksignal.analysis.prepare import tuning
from weaksignal.model.corpus import Floats, Integers, Matrix


@dataclass(frozen=True)
class Passages:
    """A passage is a stretch of one document on one subject. A short document is one passage."""

    counts: Matrix  # passages by terms
    documents: Integers  # by passage, rising. Every document has at least one
    keys: Hashes  # by passage: a hash of its text
    first_sentences: Integers  # by passage, rising, as the corpus numbers them

    def __len__(self) -> int:
        return len(self.documents)

    @cached_property
    def sizes(self) -> Integers:
        """By document, how many passages it has."""
        return np.bincount(self.documents)

    @cached_property
    def starts(self) -> Integers:
        """By document, its first passage."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def strictness(self) -> Floats:
        """By document, the factor on any cut that one of its passages must reach.

        A long document has many chances to be taken for a member, so each must be clearer.
        """
        chances = np.maximum(self.sizes / np.median(self.sizes), 1)
        return np.asarray(np.minimum(chances**tuning.STRICTNESS_POWER, tuning.MOST_STRICTNESS))

    def of_documents(self, documents: Integers) -> Integers:
        return runs_from(self.starts[documents], self.sizes[documents])

    def of_sentences(self, sentences: Integers) -> Integers:
        """The passage of each. They must be analysed sentences."""
        return np.searchsorted(self.first_sentences, sentences, side="right") - 1

    def only(self, rows: Integers) -> "Passages":
        """Their documents are numbered afresh."""
        documents = np.unique(self.documents[rows], return_inverse=True)[1]
        return Passages(self.counts[rows], documents, self.keys[rows], self.first_sentences[rows])

    def within(self, columns: Integers) -> Self:
        return replace(self, counts=self.counts[:, columns])
