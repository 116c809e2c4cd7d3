"""The documents of one analysis, in the forms that its steps need. Each is worked out once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from weaksignal.analysis.draws import Hashes
from weaksignal.analysis.emergence.periods import Timeline
from weaksignal.analysis.population import Population
from weaksignal.analysis.prepare.dividing import divide
from weaksignal.analysis.prepare.hypothesis import Statements
from weaksignal.analysis.prepare.non_subjects import NonSubjects
from weaksignal.analysis.prepare.passages import Passages
from weaksignal.analysis.prepare.phrases import PhraseIndex
from weaksignal.analysis.prepare.selection import Selection
from weaksignal.analysis.prepare.weighting import log_tf_idf
from weaksignal.analysis.themes import Theme
from weaksignal.model.corpus import Corpus, Floats, Integers, Mask, Matrix
from weaksignal.model.documents import Reference
from weaksignal.settings import Analysis


@dataclass(frozen=True)
class Analysed(Population):
    """A theme's members are rows of the selection, and its terms are columns of the corpus."""

    corpus: Corpus
    selection: Selection
    statements: Statements
    non_subjects: NonSubjects
    settings: Analysis
    whole: Timeline | None = None  # that of the study, if these documents are a sample of it

    def __len__(self) -> int:
        return len(self.selection.rows)

    @cached_property
    def references(self) -> list[Reference]:
        return [self.corpus.entries[row].reference for row in self.selection.rows.tolist()]

    @cached_property
    def ids(self) -> list[str]:
        return [about.id for about in self.references]

    @cached_property
    def weights(self) -> Matrix:
        return log_tf_idf(self.selection.counts)

    @cached_property
    def keys(self) -> Hashes:
        """By document: a hash of its text."""
        return np.add.reduceat(self.passages.keys, self.passages.starts)

    @cached_property
    def passages(self) -> Passages:
        return divide(self.corpus, self.selection)

    def quotable(self, theme: Theme) -> Mask:
        """By sentence: whether it may be the theme's evidence."""
        kept, passages = self.selection.sentences, self.passages
        if theme.passages is None:
            return kept
        is_allowed = ~np.isin(passages.documents, passages.documents[theme.passages])
        is_allowed[theme.passages] = True
        return np.asarray(kept & is_allowed[passages.of_sentences(np.arange(len(kept)))])

    def passages_around(self, rows: Integers, sentences: Integers) -> dict[str, tuple[int, int]]:
        """By the id of each divided document: where its sentence's passage starts and stops."""
        passages, starts = self.passages, self.corpus.sentences.starts
        is_divided = passages.sizes[rows] > 1
        rows, holding = rows[is_divided], passages.of_sentences(sentences[is_divided])
        stored, firsts = self.selection.rows[rows], np.append(passages.first_sentences, starts[-1])
        bounds = np.c_[firsts[holding], np.minimum(firsts[holding + 1], starts[stored + 1])]
        spans = (bounds - starts[stored, None]).tolist()
        return {self.ids[row]: (a, b) for row, (a, b) in zip(rows.tolist(), spans, strict=True)}

    @cached_property
    def passage_weights(self) -> Matrix:
        is_whole = len(self.passages) == len(self)
        return self.weights if is_whole else log_tf_idf(self.passages.counts)

    @cached_property
    def usual_passage(self) -> Floats:
        return np.asarray(self.passage_weights.mean(axis=0))

    @cached_property
    def phrases(self) -> PhraseIndex:
        return PhraseIndex(self.corpus, self.selection)
