"""A study as arrays: what a store hands to the analysis."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, get_index_dtype

from weaksignal.batches import batched, in_parallel
from weaksignal.model.documents import Document, Reference
from weaksignal.model.packed import FIRST_WORD as FIRST_WORD
from weaksignal.model.packed import NUMBER as NUMBER
from weaksignal.model.packed import PUNCTUATION as PUNCTUATION
from weaksignal.model.packed import SENTENCE_END as SENTENCE_END
from weaksignal.model.packed import WORD_ID_TYPE, outline_of
from weaksignal.model.scripts import UNSPACED

Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
if TYPE_CHECKING:
    Matrix: TypeAlias = csr_array[Any, tuple[int, int]]
else:
    Matrix = csr_array

NO_TERM = -1

WORD_ID = np.dtype(WORD_ID_TYPE)
OUTLINE = np.dtype([("fingerprint", "<u8"), ("paragraph", "<u4")])
# Words are counted in blocks, since the temporaries are large.
_BLOCK_WORDS = 1_000_000
_UNWRITTEN_SPACE = re.compile(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")


@dataclass(frozen=True, slots=True)
class Entry:
    """A document without its text. The outline has one OUTLINE record for each sentence."""

    reference: Reference
    digest: str
    outline: bytes

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(document.reference, document.digest, outline_of(document))

    @property
    def order(self) -> tuple[bytes, str]:
        """Sorting by content makes results independent of file order, names and ids."""
        return self.outline, self.reference.id


@dataclass(frozen=True)
class Streams:
    """Some documents' words, with no counts."""

    ids: Sequence[str]
    digests: Sequence[str]
    streams: Sequence[Integers]  # word ids, one array for each document
    stems: Sequence[str | None]  # by word id


def renumbered(streams: Sequence[bytes]) -> tuple[list[Integers], Integers]:
    """The streams with only their own words numbered, and the former id of each such word."""
    words = np.frombuffer(b"".join(streams), WORD_ID)
    is_used = np.zeros(words.max(initial=FIRST_WORD) + 1, bool)
    is_used[words], is_used[:FIRST_WORD] = True, True
    words = (np.cumsum(is_used, dtype=WORD_ID) - 1).take(words)
    ends = np.cumsum([0, *map(len, streams)]) // WORD_ID.itemsize
    return [words[a:b] for a, b in pairwise(ends.tolist())], np.flatnonzero(is_used)[FIRST_WORD:]


@dataclass(frozen=True)
class Words:
    """Every document's words, as written and in order."""

    streams: Sequence[Integers]  # word ids, one array for each document
    spellings: Sequence[str]  # by word id
    languages: Sequence[str]  # by word id
    columns: Integers  # by word id: its term's column, or NO_TERM for a stop word
    terms: Sequence[str]  # by column
    sentence_counts: Matrix  # sentences by terms
    # A translated word has no column, since it cannot stand in a phrase. It has these instead.
    meanings: Mapping[int, Sequence[int]] = field(default_factory=dict)
    labels: Mapping[int, str] = field(default_factory=dict)  # by column: how to write a meaning
    # By a term that was joined to another spelling: that one's column.
    variants: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        streams: Sequence[Integers],
        spellings: Sequence[str],
        languages: Sequence[str],
        stems: Sequence[str | None],
        more_terms: Sequence[str] = (),
    ) -> Self:
        terms = sorted({stem for stem in stems if stem}.union(more_terms))
        column = {term: number for number, term in enumerate(terms)}
        columns = np.array([column[stem] if stem else NO_TERM for stem in stems], np.int32)
        blocks = (np.concatenate(block) for block in batched(streams, _BLOCK_WORDS, len))
        counted = in_parallel(lambda ids: _count_terms(ids, columns, len(terms)), blocks)
        counts = _stacked(counted, sum(map(len, streams)), len(terms))
        return cls(streams, spellings, languages, columns, terms, counts)

    @cached_property
    def column_of(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)} | dict(self.variants)

    @cached_property
    def uses(self) -> Integers:
        """By word id."""
        uses = np.zeros(len(self.columns), int)
        for block in batched(self.streams, _BLOCK_WORDS, len):
            uses += np.bincount(np.concatenate(block, dtype=np.intp), minlength=len(uses))
        return uses

    def spelled(self, words: Iterable[int]) -> str:
        """A run of word ids as text."""
        text = " ".join(self.spellings[word] for word in words).replace(" -", "-").lstrip("-")
        return text if text.isascii() else _UNWRITTEN_SPACE.sub("", text)

    def wordings(self, uses: Iterable[Sequence[int]]) -> Counter[str]:
        """How often each of these runs of word ids is written in each way."""
        written: Counter[str] = Counter()
        for use, count in Counter(map(tuple, uses)).items():
            written[self.spelled(use)] += count
        return written

    def of_sentence(self, document: int, position: int) -> Integers:
        stream = self.streams[document]
        ends = np.flatnonzero(stream == SENTENCE_END)
        return stream[ends[position - 1] + 1 if position else 0 : ends[position]]


def _count_terms(ids: Integers, columns: Integers, terms: int) -> Matrix:
    columns = columns.take(ids)
    is_term = columns != NO_TERM
    ends = np.cumsum(is_term, dtype=np.int32)[ids == SENTENCE_END]
    cells = (np.ones(is_term.sum(), np.float32), columns[is_term], np.insert(ends, 0, 0))
    counts = csr_array(cells, shape=(len(ends), terms))
    counts.sum_duplicates()
    return counts


def _stacked(blocks: Iterable[Matrix], most_cells: int, columns: int) -> Matrix:
    """Unlike `vstack`, this never holds the cells twice. Room that stays unused takes no memory."""
    kind = get_index_dtype(maxval=most_cells)
    data, indices = np.empty(most_cells, np.float32), np.empty(most_cells, kind)
    ends, filled = [np.zeros(1, kind)], 0
    for block in blocks:
        data[filled : filled + block.nnz] = block.data
        indices[filled : filled + block.nnz] = block.indices
        ends.append(block.indptr[1:].astype(kind) + filled)
        filled += block.nnz
    starts = np.concatenate(ends)
    return csr_array((data[:filled], indices[:filled], starts), shape=(len(starts) - 1, columns))


@dataclass(frozen=True)
class Sentences:
    """Where each sentence of a corpus stands. Sentences are numbered through all documents."""

    starts: Integers  # by document, with the total at the end
    document: Integers
    paragraph: Integers
    fingerprint: Integers

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> Self:
        outline = np.frombuffer(b"".join(entry.outline for entry in entries), OUTLINE)
        sizes = [len(entry.outline) // OUTLINE.itemsize for entry in entries]
        return cls(
            starts=np.cumsum([0, *sizes]),
            document=np.repeat(np.arange(len(sizes), dtype=np.int32), sizes),
            paragraph=outline["paragraph"].astype(np.int32),
            fingerprint=outline["fingerprint"].copy(),
        )

    def by_document(self, counts: Matrix, kept: Mask | None = None) -> Matrix:
        """Add up each document's sentence rows, or only those kept."""
        rows = np.arange(len(self.document)) if kept is None else np.flatnonzero(kept)
        return sum_rows(counts, rows, self.document[rows], len(self.starts) - 1)


@dataclass(frozen=True)
class Corpus:
    entries: Sequence[Entry]
    sentences: Sentences
    words: Words
    counts: Matrix  # documents by terms
    # Sentences by terms. Only the rows asked for need be filled, since a cluster is slow at it.
    sentence_counts: Callable[[Mask], Matrix]

    @cached_property
    def is_title(self) -> Mask:
        """By sentence."""
        has_title = np.array([bool(entry.reference.title) for entry in self.entries], bool)
        return np.asarray((self.sentences.paragraph == 0) & has_title[self.sentences.document])

    def ids(self, rows: Iterable[int]) -> list[str]:
        return [self.entries[row].reference.id for row in rows]

    def subset(self, documents: Mask) -> "Corpus":
        if documents.all():
            return self
        rows, sentences = np.flatnonzero(documents), documents[self.sentences.document]
        entries = [self.entries[row] for row in rows.tolist()]

        def sentence_counts(wanted: Mask) -> Matrix:
            among_all = sentences.copy()
            among_all[sentences] = wanted
            return self.sentence_counts(among_all)[sentences]

        streams = [self.words.streams[row] for row in rows.tolist()]
        words = replace(
            self.words, streams=streams, sentence_counts=self.words.sentence_counts[sentences]
        )
        return Corpus(entries, Sentences.of(entries), words, self.counts[rows], sentence_counts)


def sum_rows(matrix: Matrix, rows: Integers, groups: Integers, group_count: int) -> Matrix:
    """Row g of the result is the sum of those `rows` whose entry in `groups` is g."""
    places = (groups.astype(np.int32), rows.astype(np.int32))
    picker = csr_array((np.ones(len(rows), np.float32), places), (group_count, matrix.shape[0]))
    return picker @ matrix
