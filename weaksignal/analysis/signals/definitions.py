"""A signal is a definition that can be applied to any document.

One that was found by its phrases holds every document that has one of them. One that was found by
clustering holds its first documents, and every later one with a passage that passes a rule over
weighted terms.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.arrays import TINY, rows_of
from weaksignal.analysis.prepare.weighting import (
    binary,
    inverse_frequencies,
    unit_rows,
    with_values,
)
from weaksignal.analysis.signals.profiling import strongest_passages
from weaksignal.analysis.themes import Theme
from weaksignal.model.corpus import Floats, Integers, Matrix
from weaksignal.model.records import Definition

_RULE_TERMS = 60
# A term of a rule stands in this part of the signal's documents, and in at least two.
_LEAST_SPREAD = 0.05
# Synonyms join a definition only while it keeps this F1 with its first documents.
_KEPT_MEANING = 0.7


class Definer:
    """Makes definitions from the analysed documents, and applies definitions to them."""

    def __init__(self, analysed: Analysed) -> None:
        self._analysed, self._terms = analysed, analysed.corpus.words.terms
        self._column, self._passages = analysed.corpus.words.column_of, analysed.passages
        self._row = {document: row for row, document in enumerate(analysed.ids)}

    def define(self, theme: Theme) -> Definition:
        ids = self._analysed.ids
        weights = zip(theme.terms.tolist(), theme.weights.tolist(), strict=True)
        definition = Definition(
            documents=[ids[row] for row in theme.members.tolist()],
            terms={self._terms[column]: round(weight, 4) for column, weight in weights},
            phrases=list(theme.phrases),
            until=max(filter(None, self._analysed.dates), default=None) if theme.phrases else None,
            score=float(theme.score),
            confidence=theme.confidence,
        )
        if theme.phrases:
            return definition
        definition = self.with_rule(definition)
        passing = np.setdiff1d(self._passing(definition), theme.members)
        return definition.model_copy(update={"exceptions": [ids[row] for row in passing.tolist()]})

    def with_rule(self, definition: Definition) -> Definition:
        """With a rule that passes about as many of these documents as the signal has."""
        members = self.rows(definition.documents)
        if definition.rule or definition.phrases or len(members) < 2:
            return definition
        strongest = strongest_passages(self._analysed, members, *self.columns(definition.terms))
        inside, rarity = self._features[strongest], self._rarity
        excess = (inside.sum(axis=0) / len(members) - self._usual) * rarity
        excess *= binary(inside).sum(axis=0) >= max(2, _LEAST_SPREAD * len(members))
        terms = np.flatnonzero(excess > 0)
        terms = terms[np.argsort(-excess[terms], kind="stable")[:_RULE_TERMS]]
        weights = (excess * rarity)[terms]
        scores = self._by_term[terms].T @ weights
        # A member is scored as if it had no part in the rule, as a later document has none.
        scores[strongest] -= inside[:, terms].power(2) @ rarity[terms] ** 2 / len(members)
        scores = self._by_document(scores)
        around_the_last = -np.sort(-scores)[len(members) - 1 : len(members) + 1]
        rule = {
            self._terms[term]: round(float(w), 5)
            for term, w in zip(terms.tolist(), weights, strict=True)
        }
        cut = max(float(around_the_last.mean()), TINY)
        return definition.model_copy(update={"rule": rule, "cut": cut})

    def apply(self, definitions: Sequence[Definition]) -> list[Integers]:
        """Each definition's members."""
        by_phrase = self._holders([*chain.from_iterable(each.phrases for each in definitions)])

        def members(definition: Definition) -> Integers:
            if definition.phrases:
                return np.unique(np.concatenate([by_phrase[p] for p in definition.phrases]))
            later = np.setdiff1d(self._passing(definition), self.rows(definition.exceptions))
            return np.union1d(self.rows(definition.documents), later)

        return [members(definition) for definition in definitions]

    def widened(
        self, definition: Definition, phrases: Sequence[str], members: Integers
    ) -> Definition | None:
        """With more phrases, and so these members, unless it would then mean something else."""
        first, dates = self.rows(definition.documents), self._analysed.dates
        then = [row for row in members.tolist() if (dates[row] or "") <= (definition.until or "")]
        if 2 * np.isin(first, then).sum() < _KEPT_MEANING * (len(first) + len(then)):
            return None
        return definition.model_copy(
            update={"phrases": list(dict.fromkeys([*definition.phrases, *phrases]))}
        )

    def likeness(self, members: Integers, terms: dict[str, float]) -> Floats:
        """How much of these weighted terms each one's best passage has, in any study alike."""
        columns, weights = self.columns(terms)
        return np.maximum.reduceat(self._by_term[columns].T @ weights, self._passages.starts)[
            members
        ]

    def rows(self, ids: Sequence[str]) -> Integers:
        """Of those that are analysed."""
        return np.array([self._row[name] for name in ids if name in self._row], int)

    def columns(self, weights: dict[str, float]) -> tuple[Integers, Floats]:
        """Of those terms that the corpus has."""
        known = [term for term in weights if term in self._column]
        columns = np.array([self._column[term] for term in known], int)
        return columns, np.array([weights[term] for term in known])

    def _passing(self, definition: Definition) -> Integers:
        terms, weights = self.columns(definition.rule)
        scores = self._by_document(self._by_term[terms].T @ weights)
        return np.flatnonzero((scores > 0) & (scores >= definition.cut))

    def _by_document(self, scores: Floats) -> Floats:
        """That of its best passage, which must be clearer in a long document."""
        passages = self._passages
        return np.maximum.reduceat(scores, passages.starts) / passages.strictness

    def _holders(self, phrases: Sequence[str]) -> dict[str, Integers]:
        holders: dict[str, Integers] = dict.fromkeys(phrases, np.zeros(0, int))
        index = self._analysed.phrases
        known = {stems: phrase for stems in holders if (phrase := index.phrase(stems))}
        if known:
            found = index.mentions(list(known.values())).members
            holders |= dict(zip(known, rows_of(found), strict=True))
        return holders

    @cached_property
    def _features(self) -> Matrix:
        """A row depends on its passage alone, so a rule means the same in any study."""
        counts = self._passages.counts
        return unit_rows(with_values(counts, 1 + np.log(counts.data)))

    @cached_property
    def _by_term(self) -> Matrix:
        return self._features.T.tocsr()

    @cached_property
    def _usual(self) -> Floats:
        return np.asarray(self._features.mean(axis=0))

    @cached_property
    def _rarity(self) -> Floats:
        return inverse_frequencies(self._features)
