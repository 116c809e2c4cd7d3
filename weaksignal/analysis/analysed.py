"""The documents of one analysis, in the forms that its steps need. Each is worked out once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from weaksignal.analysis.draws import Hashes
from weaksignal.analysis.prepare.dividing import divide
from weaksignal.analysis.prepare.hypothesis import Statements
from weaksignal.analysis.prepare.non_subjects import NonSubjects
from weaksignal.analysis.prepare.passages import Passages
from weaksignal.analysis.prepare.phrases import PhraseIndex
from weaksignal.analysis.prepare.selection import Selection
from weaksignal.analysis.prepare.weighting import log_tf_idf
from weaksignal.analysis.signals.independence import Independence
from weaksignal.model.corpus import Corpus, Floats, Matrix
from weaksignal.model.documents import Reference
from weaksignal.settings import Analysis


@dataclass(frozen=True)
class Analysed:
    """A theme's members are rows of the selection, and its terms are columns of the corpus."""

    corpus: Corpus
    selection: Selection
    statements: Statements
    non_subjects: NonSubjects
    settings: Analysis

    def __len__(self) -> int:
        return len(self.selection.rows)

    @cached_property
    def references(self) -> list[Reference]:
        return [self.corpus.entries[row].reference for row in self.selection.rows.tolist()]

    @cached_property
    def ids(self) -> list[str]:
        return [about.id for about in self.references]

    @cached_property
    def dates(self) -> list[str | None]:
        return [about.date_by(self.settings.dated_by) for about in self.references]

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

    @cached_property
    def independence(self) -> Independence:
        return Independence(self.references, self.settings)
