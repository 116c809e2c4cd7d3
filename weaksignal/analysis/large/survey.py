"""A quick look at each document: a sketch to find its reprints by, and what it is about.

It takes a twentieth of the time of reading the document for an analysis, and is done only once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from weaksignal.analysis.arrays import marked, runs_from
from weaksignal.analysis.draws import Hashes
from weaksignal.analysis.prepare.phrases import TERMS_A_MENTION
from weaksignal.model.corpus import SENTENCE_END, Integers, Mask, Streams
from weaksignal.model.documents import version_key

Subjects = NDArray[np.uint32]

SKETCH_BINS = 32
_EMPTY = 0xFFFF
# 2**32 over the golden ratio, and a multiplier of MurmurHash3.
_MIXERS = np.uint32(0x9E3779B1), np.uint32(0x85EBCA6B)


@dataclass(frozen=True)
class Survey:
    keys: Hashes
    sketches: NDArray[np.uint16]  # documents by bins: a one-permutation MinHash
    # Hashes of the terms and pairs of terms that a document repeats or has in its first sentence.
    subjects: Subjects
    sizes: Integers  # how many of those each one has

    @classmethod
    def of(cls, read: Streams) -> Self:
        keys = np.array([*map(version_key, read.ids, read.digests)], np.uint64)
        documents, hashes, leads = _terms_and_pairs(read)
        least = np.full(len(keys) * SKETCH_BINS, _EMPTY, np.uint16)
        np.minimum.at(
            least, documents * SKETCH_BINS + hashes % SKETCH_BINS, (hashes >> 16).astype(np.uint16)
        )
        needed = np.maximum(np.bincount(documents, minlength=len(keys)) / 2 / TERMS_A_MENTION, 2)
        cells = documents.astype(np.uint64) << np.uint64(32) | hashes
        distinct, counts = np.unique(cells, return_counts=True)
        repeated = distinct[counts >= needed[(distinct >> np.uint64(32)).astype(np.int32)]]
        about = np.unique(np.append(repeated, cells[leads]), return_counts=True)[0]
        sizes = np.bincount((about >> np.uint64(32)).astype(np.int32), minlength=len(keys))
        sketches = _filled(least.reshape(-1, SKETCH_BINS))
        return cls(keys, sketches, about.astype(np.uint32), sizes.astype(np.int32))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def only(self, is_wanted: Mask) -> Self:
        subjects = self.subjects[np.repeat(is_wanted, self.sizes)]
        return type(self)(
            self.keys[is_wanted], self.sketches[is_wanted], subjects, self.sizes[is_wanted]
        )

    def subjects_of(self, places: Integers) -> Subjects:
        is_wanted = marked(places, len(self.keys))
        return self.subjects[np.repeat(is_wanted, self.sizes)]

    def holders(self, subjects: Subjects) -> list[Integers]:
        """The places of the documents that are about each."""
        # A table of the last bits rules out nearly all cells, far quicker than a search would.
        is_possible = np.zeros(1 << 16, bool)
        is_possible[subjects.astype(np.uint16)] = True
        cells = np.flatnonzero(is_possible[self.subjects.astype(np.uint16)])
        cells = cells[np.argsort(self.subjects[cells], kind="stable")]
        found, places = self.subjects[cells], np.searchsorted(np.cumsum(self.sizes), cells, "right")
        starts, stops = (np.searchsorted(found, subjects, side) for side in ("left", "right"))
        return [places[start:stop] for start, stop in zip(starts, stops, strict=True)]


def with_terms(read: Streams, needs: Sequence[Sequence[set[str]]]) -> list[str]:
    """The ids of the documents that meet any need, by having a term of each of its sets."""
    wanted = {term for need in needs for terms in need for term in terms}
    words, documents = _words_and_documents(read)
    cells = np.flatnonzero(np.array([stem in wanted for stem in read.stems])[words])
    stems, documents = np.array(read.stems, object)[words[cells]], documents[cells]
    found: set[int] = set()
    for need in needs:
        holders = (documents[np.isin(stems, [*terms])].tolist() for terms in need)
        found |= set.intersection(*map(set, holders))
    return [read.ids[row] for row in found]


def _words_and_documents(read: Streams) -> tuple[Integers, Integers]:
    documents = np.repeat(np.arange(len(read.ids), dtype=np.int32), [*map(len, read.streams)])
    return np.concatenate([np.zeros(0, np.int32), *read.streams]), documents


def _terms_and_pairs(read: Streams) -> tuple[Integers, Subjects, Mask]:
    """For each use: its document, its hash, and whether it is in the first sentence."""
    by_word = np.array([crc32(stem.encode()) if stem else 0 for stem in read.stems], np.uint32)
    words, documents = _words_and_documents(read)
    hashes, ends = by_word[words], np.append(np.flatnonzero(words == SENTENCE_END), len(words))
    starts = np.searchsorted(documents, np.arange(len(read.ids)))
    leads = np.zeros(len(words), bool)
    leads[runs_from(starts, ends[np.searchsorted(ends, starts)] - starts)] = True
    terms = np.flatnonzero(hashes)
    pairs = terms[:-1][np.diff(terms) == 1]
    places = np.append(terms, pairs)
    mixed = np.append(hashes[terms], hashes[pairs] * _MIXERS[0] + hashes[pairs + 1]) * _MIXERS[1]
    return documents[places], np.asarray(mixed ^ (mixed >> 15), np.uint32), leads[places]


def _filled(sketches: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """An empty bin takes the value of the next, or short documents would all be alike."""
    for _ in range(SKETCH_BINS):
        if not len(rows := np.flatnonzero((sketches == _EMPTY).any(axis=1))):
            break
        short = sketches[rows]
        sketches[rows] = np.where(short == _EMPTY, np.roll(short, -1, axis=1), short)
    return sketches
