"""The sentences that show best why documents belong to a theme."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache

import numpy as np

from weaksignal.analysis.arrays import best_in_runs, runs_from
from weaksignal.analysis.prepare.weighting import binary
from weaksignal.errors import OutdatedError
from weaksignal.model.corpus import Corpus, Floats, Integers, Mask
from weaksignal.model.documents import Document, Reference

SHOWN = 5
# A sentence of about this many terms says something, and can still be read at a glance.
_READABLE_TERMS = 12
_SAME_WORDING = 0.5
_CANDIDATES = 100
_FAIR_PART = 0.15


def best_sentences(
    corpus: Corpus, kept: Mask, documents: Integers, terms: Integers, weights: Floats
) -> tuple[Integers, Floats]:
    """Each document's most telling sentence, and its score."""
    if not len(documents):
        return documents, weights[:0]
    starts = corpus.sentences.starts
    sizes = starts[documents + 1] - starts[documents]
    sentences = runs_from(starts[documents], sizes)
    counts = corpus.words.sentence_counts[sentences]
    theme = np.zeros(counts.shape[1], np.float32)
    theme[terms] = weights
    lengths = np.diff(counts.indptr) / _READABLE_TERMS
    # Long sentences hold more terms by chance; headings and fragments state nothing.
    scores = (binary(counts) @ theme) * np.minimum(lengths, 1 / np.maximum(lengths, 1)) ** 0.7
    scores = np.where(kept[sentences], scores, -1)
    best = best_in_runs(scores, sizes)
    return sentences[best], scores[best]


def varied(
    corpus: Corpus, sentences: Integers, scores: Floats, references: Sequence[Reference]
) -> list[int]:
    """Places in `sentences` of the best that differ in wording and, if possible, in source.

    Each language that holds a fair part of the documents gets one.
    """
    order = np.argsort(-scores, kind="stable").tolist()
    counts = corpus.words.sentence_counts

    @cache
    def terms(place: int) -> set[int]:
        row = sentences[place]
        return set(counts.indices[counts.indptr[row] : counts.indptr[row + 1]].tolist())

    def repeats(place: int, other: int, *, by_source: bool) -> bool:
        shorter = min(len(terms(place)), len(terms(other)))
        if len(terms(place) & terms(other)) >= _SAME_WORDING * shorter:
            return True
        source = references[place].source
        return by_source and source is not None and source == references[other].source

    languages = Counter(about.read_as for about in references)
    best = {references[place].read_as: place for place in reversed(order)}
    chosen = [
        best[language]
        for language, count in languages.most_common(SHOWN)
        if count >= _FAIR_PART * len(order)
    ]
    for by_source in (True, False):
        for place in order[:_CANDIDATES]:
            if len(chosen) < SHOWN and not any(
                repeats(place, other, by_source=by_source) for other in chosen
            ):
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
            raise OutdatedError(f"Document {entry.reference.id} changed meanwhile. Run this again.")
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
