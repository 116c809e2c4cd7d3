"""Change a corpus's terms without indexing it again."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from weaksignal.analysis.weighting import with_values
from weaksignal.corpus import NO_TERM, Corpus, Matrix


def without_terms(corpus: Corpus, terms: Collection[str]) -> Corpus:
    if not terms:
        return corpus
    kept = np.array([term not in terms for term in corpus.words.terms] + [False])

    def cleared(counts: Matrix) -> Matrix:
        remaining = with_values(counts, counts.data * kept[counts.indices]).copy()
        remaining.eliminate_zeros()
        return remaining

    columns = corpus.words.columns
    return replace(
        corpus,
        words=replace(corpus.words, columns=np.where(kept[columns], columns, NO_TERM)),
        counts=cleared(corpus.counts),
        sentence_counts=lambda wanted: cleared(corpus.sentence_counts(wanted)),
    )
