"""Pull the engine's term vectors into sparse matrices."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from weaksignal.batches import batched, in_parallel
from weaksignal.errors import OutdatedError, StoreError
from weaksignal.indexer.stores.cluster.mappings import field_of
from weaksignal.indexer.stores.cluster.rows import Rows, key_of
from weaksignal.indexer.stores.cluster.texts import Texts, document_from, sentence_key
from weaksignal.indexer.text import east_asian
from weaksignal.indexer.text.lexicon import Lexicon
from weaksignal.model.corpus import (
    WORD_ID,
    Corpus,
    Entry,
    Integers,
    Mask,
    Matrix,
    Sentences,
    Streams,
    sum_rows,
)

_DOCUMENTS_A_CALL, _SENTENCES_A_CALL = 250, 2000
_FREQUENCIES_ONLY = dict.fromkeys(
    ("positions", "offsets", "payloads", "term_statistics", "field_statistics"), "false"
)


class _Numbering(dict[str, int]):
    def __missing__(self, term: str) -> int:
        self[term] = len(self)
        return self[term]


@dataclass(frozen=True)
class Vectors:
    """Term frequencies, with the terms numbered as they came."""

    terms: list[str]
    numbers: Integers
    frequencies: Integers
    lengths: Integers

    def matrix(self, column: Mapping[str, int], rows: Integers, row_count: int) -> Matrix:
        """These vectors as the given `rows`, which rise, of a larger matrix."""
        columns = np.array([column[term] for term in self.terms], np.int32)[self.numbers]
        lengths = np.zeros(row_count + 1, np.int32)
        lengths[rows + 1] = self.lengths
        starts = np.cumsum(lengths, dtype=np.int32)
        cells = (self.frequencies.astype(np.float32), columns, starts)
        matrix = Matrix(cells, shape=(row_count, len(column)))
        matrix.sort_indices()
        return matrix


def pull(rows: Rows, wanted: Iterable[tuple[str, Entry]], batch_size: int) -> Vectors:
    def fetch(batch: list[tuple[str, Entry]]) -> list[dict[str, dict[str, int]]]:
        fields = ",".join({field_of(entry.reference.read_as) for _, entry in batch})
        keys = [key for key, _ in batch]
        wanted = "docs.term_vectors.*.terms"
        answers = rows.each("_mtermvectors", keys, wanted, fields=fields, **_FREQUENCIES_ONLY)
        vectors = []
        for key, entry in batch:
            if not answers[key]["found"]:
                raise OutdatedError(_missing_vector(entry, rows))
            field = answers[key].get("term_vectors", {}).get(field_of(entry.reference.read_as), {})
            vectors.append(field.get("terms", {}))
        return vectors

    numbering = _Numbering()
    numbers, frequencies = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
    lengths: list[int] = []
    for vectors in in_parallel(fetch, batched(wanted, batch_size)):
        numbers.append(np.array([numbering[term] for v in vectors for term in v], np.int32))
        counts = [about["term_freq"] for vector in vectors for about in vector.values()]
        frequencies.append(np.array(counts, np.int32))
        lengths += map(len, vectors)
    return Vectors(
        list(numbering),
        np.concatenate(numbers),
        np.concatenate(frequencies),
        np.array(lengths, int),
    )


def pull_documents(texts: Texts, entries: Sequence[Entry]) -> Vectors:
    keys = ((key_of(entry.reference.id), entry) for entry in entries)
    return pull(texts.document_rows, keys, _DOCUMENTS_A_CALL)


def load_streams(texts: Texts, ids: Sequence[str]) -> Streams:
    lexicon, documents = Lexicon(texts.stems), list(texts.documents(ids))
    streams = [np.frombuffer(stream, WORD_ID) for stream in lexicon.encode(documents)]
    names, digests = [d.reference.id for d in documents], [d.digest for d in documents]
    return Streams(names, digests, streams, lexicon.stems)


def load_corpus(texts: Texts, ids: Sequence[str] | None) -> Corpus:
    """The counts are the engine's. The words as written, for names and evidence, come from text."""
    texts.document_rows.refresh()
    lexicon = Lexicon(texts.stems)
    loaded: list[tuple[Entry, bytes]] = []
    every = (document_from(hit["_source"]) for hit in texts.document_rows.scan(page=500))
    documents = every if ids is None else texts.documents(ids)
    for batch in batched(documents, 1000):
        loaded += zip(map(Entry.of, batch), lexicon.encode(batch), strict=True)
    loaded.sort(key=lambda pair: pair[0].order)
    entries = [entry for entry, _ in loaded]
    # Their words are cut here in any case, and a study of format 1 has whole clauses instead.
    is_cut = np.array([entry.reference.read_as in east_asian.LANGUAGES for entry in entries], bool)
    others = np.flatnonzero(~is_cut)
    vectors = pull_documents(texts, [entries[row] for row in others.tolist()])
    words = lexicon.words((stream for _, stream in loaded), vectors.terms)
    sentences = Sentences.of(entries)
    column = {term: number for number, term in enumerate(words.terms)}
    has_terms, in_cut = np.diff(words.sentence_counts.indptr) > 0, is_cut[sentences.document]

    def check(pulled: Vectors, expected: Mask, documents: Integers, rows: Rows) -> None:
        if len(lacking := documents[expected & (pulled.lengths == 0)]):
            raise StoreError(_missing_vector(entries[lacking[0]], rows))

    def with_cut(counts: Matrix, groups: Integers) -> Matrix:
        """Adds each cut sentence's counts to the row that `groups` gives for it."""
        if not len(rows := np.flatnonzero(in_cut)):
            return counts
        counts = counts + sum_rows(words.sentence_counts, rows, groups[rows], counts.shape[0])
        counts.sort_indices()
        return counts

    def sentence_counts(wanted: Mask) -> Matrix:
        rows = np.flatnonzero(wanted & has_terms & ~in_cut)
        owners = sentences.document[rows]
        positions = rows - sentences.starts[owners]
        keys = (
            (sentence_key(key_of(entry.reference.id), entry.digest, position), entry)
            for entry, position in zip(map(entries.__getitem__, owners), positions, strict=True)
        )
        pulled = pull(texts.sentence_rows, keys, _SENTENCES_A_CALL)
        check(pulled, has_terms[rows], owners, texts.sentence_rows)
        return with_cut(pulled.matrix(column, rows, len(wanted)), np.arange(len(wanted)))

    check(vectors, np.isin(others, sentences.document[has_terms]), others, texts.document_rows)
    counts = with_cut(vectors.matrix(column, others, len(entries)), sentences.document)
    return Corpus(entries, sentences, words, counts, sentence_counts)


def _missing_vector(entry: Entry, rows: Rows) -> str:
    return (
        f"{rows.alias} has no term vector for document {entry.reference.id}. If it changed "
        "meanwhile, analyse again; otherwise run `weaksignal reindex`."
    )
