"""The hypothesis, statement by statement: its terms, and with an encoder its meaning."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from weaksignal.analysis.prepare import tuning
from weaksignal.analysis.prepare.meaning import Meanings
from weaksignal.analysis.prepare.weighting import binary
from weaksignal.model.corpus import Floats, Integers, Matrix


@dataclass(frozen=True)
class Statements:
    terms: Floats  # statements by terms, 1 or 0
    sizes: Integers  # counting the terms that no document has
    sentences: Sequence[str] = ()  # as they are written
    meanings: Meanings | None = None  # without them, words are matched
    notes: Sequence[str] = ()  # why there are none

    @classmethod
    def of(
        cls,
        statements: Sequence[Collection[str]],
        terms: Sequence[str],
        sentences: Sequence[str] = (),
    ) -> Self:
        column = {term: number for number, term in enumerate(terms)} if statements else {}
        matrix = np.zeros((len(statements), len(terms)), np.float32)
        for row, statement in zip(matrix, statements, strict=True):
            row[[column[term] for term in statement if term in column]] = 1
        return cls(matrix, np.array([len(statement) for statement in statements], int), sentences)

    def __len__(self) -> int:
        return len(self.sizes)

    def within(self, columns: Integers) -> "Statements":
        meanings = self.meanings and self.meanings.within(columns)
        return replace(self, terms=self.terms[:, columns], meanings=meanings)

    @property
    def related_cut(self) -> float:
        """The closeness from which a theme is related, unless the analyst has set another."""
        return tuning.RELATED_IN_MEANING if self.meanings else tuning.RELATED_IN_WORDS

    def closeness(self, themes: Sequence[Integers]) -> Floats:
        """Cosines, as themes by statements. A theme is given by its terms, the leading first."""
        shape = len(themes), len(self)
        in_words = np.reshape([*map(self._closeness_in_words, themes)], shape)
        if not self.meanings:
            return in_words
        in_meaning = self.meanings.of_terms(themes)
        shared = np.reshape([self.terms[:, terms].sum(axis=1) for terms in themes], shape)
        is_named = (shared >= tuning.NAMING_TERMS) & (in_words >= tuning.NAMED_IN_WORDS)
        return np.where(is_named, np.maximum(in_meaning, in_words), in_meaning)

    def cuts(self, relatedness: Sequence[Floats], cut: float) -> Floats:
        """By statement, given all themes' closeness. A cut that the analyst has set stays."""
        is_default = self.meanings and cut == self.related_cut
        if not is_default or len(relatedness) < tuning.THEMES_COMPARED:
            return np.full(len(self), cut)
        leading = np.median(relatedness, axis=0) + tuning.RELATED_LEAD
        return np.asarray(np.clip(leading, cut, tuning.PLAINLY_RELATED))

    def borne_on(self, relatedness: Floats, terms: Integers, cuts: Floats) -> list[int]:
        """The places of the statements that a theme bears on, the closest first."""
        if self.meanings:  # a theme is somewhat near to every statement on its wider field
            rivalling = tuning.RIVAL_STATEMENT * float(relatedness.max())
            has_first_term = self.terms[:, terms[:1]].any(axis=1)
            enough = np.where(has_first_term, tuning.NAMED_IN_MEANING, tuning.PLAINLY_RELATED)
            cuts = np.maximum(cuts, np.minimum(rivalling, enough))
        closest = np.argsort(-relatedness, kind="stable").tolist()
        return [place for place in closest if relatedness[place] >= cuts[place]]

    def _closeness_in_words(self, terms: Integers) -> Floats:
        weights = 1 / np.sqrt(np.arange(1, len(terms) + 1))
        lengths = np.sqrt(np.maximum(self.sizes, 1) * max((weights**2).sum(), 1))
        return np.asarray(self.terms[:, terms] @ weights / lengths)

    def jaccard(self, rows: Matrix) -> Floats:
        """Rows by statements."""
        shared = binary(rows) @ self.terms.T
        either = np.diff(rows.indptr)[:, None] + self.sizes - shared
        return np.asarray(shared / np.maximum(either, 1))
