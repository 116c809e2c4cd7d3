"""Pull the engine's term vectors into sparse matrices."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from operator import itemgetter
from typing import TypeVar

import numpy as np

from weaksignal.batches import batched, in_parallel
from weaksignal.errors import OutdatedError, StoreError
from weaksignal.indexer.stores.cluster.mappings import field_of
from weaksignal.indexer.stores.cluster.rows import Query, Rows, key_of
from weaksignal.indexer.stores.cluster.texts import Texts, document_from, sentence_key
from weaksignal.indexer.text import east_asian
from weaksignal.indexer.text.lexicon import Lexicon
from weaksignal.model.corpus import (
    FIRST_WORD,
    WORD_ID,
    Corpus,
    Entry,
    Integers,
    Mask,
    Matrix,
    Sentences,
    Streams,
    Words,
    renumbered,
    sum_rows,
)
from weaksignal.model.documents import Document, Reference

_DOCUMENTS_A_CALL, _SENTENCES_A_CALL = 250, 2000
_ENCODED_AT_ONCE = 1000
# About 100 MB. The common words, which save the most, are soon learnt again.
_REMEMBERED_WORDS = 200_000
# Also about 100 MB, and more than a sample of abstracts has.
_KEPT_WORDS = 6_000_000
_FREQUENCIES_ONLY = dict.fromkeys(
    ("positions", "offsets", "payloads", "term_statistics", "field_statistics"), "false"
)


Value = TypeVar("Value")
# By term: what the engine says of it.
Vector = dict[str, dict[str, int]]


class _Numbering(dict[str, int]):
    def __missing__(self, term: str) -> int:
        self[term] = len(self)
        return self[term]


class Vectors:
    """Term frequencies, with the terms numbered as they came."""

    def __init__(self) -> None:
        self.terms, self._lengths = _Numbering(), [0]
        self._numbers, self._frequencies = [np.zeros(0, np.int32)], [np.zeros(0, np.float32)]

    def extend(self, vectors: Sequence[Vector]) -> None:
        numbers = map(self.terms.__getitem__, chain.from_iterable(vectors))
        counts = map(itemgetter("term_freq"), chain.from_iterable(map(dict.values, vectors)))
        self._numbers.append(np.fromiter(numbers, np.int32))
        self._frequencies.append(np.fromiter(counts, np.float32))
        self._lengths += map(len, vectors)

    def matrix(self, column: Mapping[str, int]) -> Matrix:
        """A row for each vector."""
        columns = np.array([column[term] for term in self.terms], np.int32)
        cells = (
            np.concatenate(self._frequencies),
            columns[np.concatenate(self._numbers)],
            np.cumsum(self._lengths, dtype=np.int32),
        )
        matrix = Matrix(cells, shape=(len(self._lengths) - 1, len(column)))
        matrix.sort_indices()
        return matrix


def pull(rows: Rows, wanted: Sequence[tuple[str, Reference]]) -> list[Vector]:
    """The vectors of these keys, each given with its document, in one request."""
    fields = ",".join({field_of(about.read_as) for _, about in wanted})
    keys, parts = [key for key, _ in wanted], "docs.term_vectors.*.terms"
    answers = rows.each("_mtermvectors", keys, parts, fields=fields, **_FREQUENCIES_ONLY)
    vectors = []
    for key, about in wanted:
        if not answers[key]["found"]:
            raise OutdatedError(_missing_vector(about, rows))
        field = answers[key].get("term_vectors", {}).get(field_of(about.read_as), {})
        vectors.append(field.get("terms", {}))
    return vectors


def pull_documents(texts: Texts, references: Iterable[Reference]) -> Iterator[list[Vector]]:
    wanted = ((key_of(about.id), about) for about in references)
    batches = batched(wanted, _DOCUMENTS_A_CALL)
    return in_parallel(lambda batch: pull(texts.document_rows, batch), batches)


def pull_sentences(texts: Texts, places: Iterable[tuple[Entry, int]]) -> Iterator[list[Vector]]:
    wanted = (
        (sentence_key(key_of(entry.reference.id), entry.digest, position), entry.reference)
        for entry, position in places
    )
    batches = batched(wanted, _SENTENCES_A_CALL)
    return in_parallel(lambda batch: pull(texts.sentence_rows, batch), batches)


class Loader:
    """It remembers words from one call to the next, so that batches do not stem them again."""

    def __init__(self, texts: Texts) -> None:
        self._texts, self._spare = texts, list[Lexicon]()

    def streams(self, ids: Sequence[str]) -> Streams:
        names, digests, packed = [], [], []
        with self._lexicon() as lexicon:
            for batch in batched(self._texts.documents(ids), _ENCODED_AT_ONCE):
                names += [document.reference.id for document in batch]
                digests += [document.digest for document in batch]
                packed += lexicon.encode(batch)
            streams, word_ids = renumbered(packed)
            return Streams(names, digests, streams, _of_words(lexicon.stems, word_ids))

    def corpus(self, ids: Sequence[str] | None, kept: dict[str, Document]) -> Corpus:
        """The counts are the engine's. The words as written, for names and evidence, are not.

        The documents go into `kept`, unless they are too many to hold.
        """
        entries: list[Entry] = []
        packed: list[bytes] = []
        vectors, size = Vectors(), 0
        with self._lexicon() as lexicon:
            for documents, pulled in self._with_vectors(ids):
                entries += map(Entry.of, documents)
                encoded = lexicon.encode(documents)
                packed += encoded
                if (size := size + sum(map(len, encoded))) <= _KEPT_WORDS * WORD_ID.itemsize:
                    kept |= {document.reference.id: document for document in documents}
                else:
                    kept.clear()
                vectors.extend(pulled)
            order = sorted(range(len(entries)), key=lambda row: entries[row].order)
            streams, word_ids = renumbered([packed[row] for row in order])
            del packed
            words = Words.of(
                streams,
                _of_words(lexicon.spellings, word_ids),
                _of_words(lexicon.languages, word_ids),
                _of_words(lexicon.stems, word_ids),
                list(vectors.terms),
            )
        counts = vectors.matrix(words.column_of)[np.array(order, int)]
        return _corpus(self._texts, [entries[row] for row in order], words, counts)

    def _with_vectors(
        self, ids: Sequence[str] | None
    ) -> Iterator[tuple[list[Document], list[Vector]]]:
        """The engine works on the next batches while one is cut into words."""
        rows = self._texts.document_rows

        def of_slice(query: Query) -> list[Document]:
            return [document_from(hit["_source"]) for hit in rows.slice(query, _DOCUMENTS_A_CALL)]

        def with_vectors(documents: list[Document]) -> tuple[list[Document], list[Vector]]:
            pulled = iter(pull(rows, [(key_of(about.id), about) for about in _uncut(documents)]))
            return documents, [{} if _is_cut(d.reference) else next(pulled) for d in documents]

        if ids is None:
            rows.refresh()
            parts = rows.slices(_DOCUMENTS_A_CALL)
            return in_parallel(lambda query: with_vectors(of_slice(query)), parts)
        batches = batched(dict.fromkeys(ids), _DOCUMENTS_A_CALL)
        return in_parallel(lambda batch: with_vectors(self._texts.fetch(batch)), batches)

    @contextmanager
    def _lexicon(self) -> Iterator[Lexicon]:
        """No two threads get the same one, and one whose stemming has failed is not used again."""
        try:
            lexicon = self._spare.pop()
        except IndexError:
            lexicon = Lexicon(self._texts.stems)
        yield lexicon
        if len(lexicon.spellings) <= _REMEMBERED_WORDS:
            self._spare.append(lexicon)


def _corpus(texts: Texts, entries: Sequence[Entry], words: Words, pulled: Matrix) -> Corpus:
    sentences, from_words = Sentences.of(entries), words.sentence_counts
    is_cut = np.array([_is_cut(entry.reference) for entry in entries], bool)
    expected = sentences.by_document(from_words)
    if len(lacking := np.flatnonzero(_is_filled(expected) & ~_is_filled(pulled) & ~is_cut)):
        raise StoreError(_missing_vector(entries[lacking[0]].reference, texts.document_rows))
    counts = pulled
    if is_cut.any():
        counts = pulled + sentences.by_document(from_words, is_cut[sentences.document])
        counts.sort_indices()
    # Where a document's words add up to the engine's vector, they give its sentences' vectors too.
    is_in_doubt = _is_filled(counts - expected)[sentences.document] & _is_filled(from_words)

    def sentence_counts(wanted: Mask) -> Matrix:
        if not len(rows := np.flatnonzero(wanted & is_in_doubt)):
            return from_words
        owners, vectors = sentences.document[rows], Vectors()
        positions = (rows - sentences.starts[owners]).tolist()
        places = zip((entries[row] for row in owners.tolist()), positions, strict=True)
        for batch in pull_sentences(texts, places):
            vectors.extend(batch)
        change = vectors.matrix(words.column_of) - from_words[rows]
        corrected: Matrix = from_words + sum_rows(change, np.arange(len(rows)), rows, len(wanted))
        corrected.sort_indices()
        return corrected

    return Corpus(entries, sentences, words, counts, sentence_counts)


def _is_cut(about: Reference) -> bool:
    """Its words are cut here in any case, and a study of format 1 has whole clauses instead."""
    return about.read_as in east_asian.LANGUAGES


def _uncut(documents: Iterable[Document]) -> Iterator[Reference]:
    return (document.reference for document in documents if not _is_cut(document.reference))


def _is_filled(matrix: Matrix) -> Mask:
    """By row."""
    return np.diff(matrix.indptr) > 0


def _of_words(values: list[Value], word_ids: Integers) -> list[Value]:
    """By the ids that `renumbered` has given."""
    return values[:FIRST_WORD] + [values[word] for word in word_ids.tolist()]


def _missing_vector(about: Reference, rows: Rows) -> str:
    return (
        f"{rows.alias} has no term vector for document {about.id}. If it changed "
        "meanwhile, analyse again; otherwise run `weaksignal reindex`."
    )
