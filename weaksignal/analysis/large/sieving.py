"""Learn from the sample which text is left out, so that each batch can leave out the same."""

import numpy as np

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.arrays import marked
from weaksignal.analysis.prepare.relevance import learn_fields
from weaksignal.analysis.prepare.reprints import repeated_sentences
from weaksignal.model.ledgers import Rendering, Sieve

# Enough text beside a handful of new documents to tell a name from an everyday word.
_COMPANY_SENTENCES = 2500


def sieve_of(sample: Analysed, rendering: Rendering) -> Sieve:
    corpus, selection, words = sample.corpus, sample.selection, sample.corpus.words
    is_analysed = marked(selection.rows, len(corpus.entries))
    repeated = corpus.sentences.fingerprint[repeated_sentences(corpus.sentences, is_analysed)]
    sizes = np.diff(corpus.sentences.starts)[selection.rows]
    company = np.argsort(sample.keys, kind="stable")
    company = company[np.cumsum(sizes[company]) <= _COMPANY_SENTENCES]
    return Sieve(
        rendering=rendering,
        variants={term: words.terms[column] for term, column in words.variants.items()},
        repeated=np.unique(repeated).tolist(),
        fields=learn_fields(corpus, selection.sentences, selection.off_topic)
        if "relevance_cut" in selection.chosen and selection.off_topic is not None
        else None,
        chosen=selection.chosen,
        notes=selection.notes,
        company=[sample.ids[row] for row in company.tolist()],
    )
