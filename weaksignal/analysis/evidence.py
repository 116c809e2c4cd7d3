"""The sentences that show best why documents belong to a theme."""

from collections.abc import Iterable, Iterator, Sequence, Set

import numpy as np

from weaksignal.analysis.weighting import binary
from weaksignal.corpus import Corpus, Floats, Integers, Mask
from weaksignal.documents import Document
from weaksignal.errors import StoreError

SHOWN = 5
# A sentence of about this many terms says something, and can still be read at a glance.
_READABLE_TERMS = 12
_SAME_WORDING = 0.5
_CANDIDATES = 100


def best_sentences(
    corpus: Corpus, kept: Mask, documents: Integers, terms: Integers, weights: Floats
) -> tuple[Integers, Floats]:
    """Each document's most telling sentence, and its score."""
    if not len(documents):
        return documents, weights[:0]
    starts = corpus.sentences.starts
    sizes = starts[documents + 1] - starts[documents]
    firsts = np.cumsum(sizes) - sizes
    sentences = np.arange(sizes.sum()) + np.repeat(starts[documents] - firsts, sizes)
    counts = corpus.words.sentence_counts[sentences]
    theme = np.zeros(counts.shape[1], np.float32)
    theme[terms] = weights
    lengths = np.diff(counts.indptr) / _READABLE_TERMS
    # Long sentences hold more terms by chance; headings and fragments state nothing.
    scores = (binary(counts) @ theme) * np.minimum(lengths, 1 / np.maximum(lengths, 1)) ** 0.7
    scores = np.where(kept[sentences], scores, -1)
    best = np.lexsort((-scores, np.repeat(np.arange(len(documents)), sizes)))[firsts]
    return sentences[best], scores[best]


def varied(
    corpus: Corpus, sentences: Integers, scores: Floats, sources: Sequence[str | None]
) -> list[int]:
    """Places in `sentences` of the best that differ in wording and, if possible, in source."""
    candidates = np.argsort(-scores, kind="stable")[:_CANDIDATES].tolist()
    counts = corpus.words.sentence_counts
    terms = {
        place: set(counts.indices[counts.indptr[row] : counts.indptr[row + 1]].tolist())
        for place, row in zip(candidates, sentences[candidates].tolist(), strict=True)
    }

    def repeats(place: int, other: int, *, by_source: bool) -> bool:
        shorter = min(len(terms[place]), len(terms[other]))
        if len(terms[place] & terms[other]) >= _SAME_WORDING * shorter:
            return True
        return by_source and sources[place] is not None and sources[place] == sources[other]

    chosen: list[int] = []
    for by_source in (True, False):
        for place in candidates:
            is_new = not any(repeats(place, other, by_source=by_source) for other in chosen)
            if is_new and len(chosen) < SHOWN:
                chosen.append(place)
    return chosen


def unchanged(
    corpus: Corpus, rows: Iterable[int], fetched: Iterable[Document]
) -> Iterator[Document]:
    """The documents of these rows. A cluster has no snapshot, so they may have changed."""
    documents = iter(fetched)
    for row in rows:
        entry, document = corpus.entries[row], next(documents, None)
        if document is None or document.digest != entry.digest:
            raise StoreError(f"Document {entry.reference.id} changed meanwhile. Run this again.")
        yield document


def marks(corpus: Corpus, sentence: int, wanted: Set[int]) -> dict[str, str | None]:
    """The words of a sentence that stand for a theme's terms, each with its gloss if foreign."""
    words, document = corpus.words, int(corpus.sentences.document[sentence])
    found: dict[str, str | None] = {}
    for word in words.of_sentence(document, sentence - corpus.sentences.starts[document]).tolist():
        meanings, spelling = words.meanings.get(word, ()), words.spellings[word].lstrip("-")
        if words.columns[word] in wanted or not wanted.isdisjoint(meanings):
            gloss = " ".join(words.labels[column] for column in meanings)
            found[spelling] = gloss if gloss and gloss.lower() != spelling.lower() else None
    return found
