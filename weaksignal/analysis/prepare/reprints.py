"""Text that is only repeated: reprinted documents, and sentences such as footers and quotes."""

from collections.abc import Sequence

import numpy as np

from weaksignal.analysis.draws import Hashes
from weaksignal.analysis.prepare import tuning
from weaksignal.analysis.prepare.weighting import binary, document_frequencies
from weaksignal.batches import batched, in_parallel
from weaksignal.model.corpus import Floats, Integers, Mask, Matrix, Sentences

# 2**64 over the golden ratio, the usual multiplier for mixing several hashes into one.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def find_originals(counts: Matrix, known: Sequence[tuple[int, int]] = ()) -> Integers:
    """For each document, the row of the longest one that it nearly repeats, or its own.

    `known` holds pairs of rows that are reprints for another reason.
    """
    total = counts.shape[0]
    rarity = np.log((total + 1) / np.maximum(document_frequencies(counts), 1)).astype(np.float32)
    left, right = candidate_pairs(counts, rarity)
    same = _overlap_enough(counts, rarity, left, right)
    pairs = np.vstack([np.stack([left[same], right[same]], 1), np.array(known, int).reshape(-1, 2)])
    group = components(pairs, total)
    longest_first = np.argsort(-np.diff(counts.indptr), kind="stable")
    _, firsts = np.unique(group[longest_first], return_index=True)
    return np.asarray(longest_first[firsts][group])


def components(pairs: Integers, total: int) -> Integers:
    """For each of so many rows, the number of the group that these pairs link it with."""
    if not len(pairs):
        return np.arange(total)
    # It brings all of SciPy's linear algebra along, which takes longer than a small search.
    from scipy.sparse.csgraph import connected_components

    links = Matrix((np.ones(len(pairs)), (pairs[:, 0], pairs[:, 1])), shape=(total, total))
    return np.asarray(connected_components(links, directed=False)[1])


def bucket_pairs(buckets: Hashes) -> Integers:
    """As two rows: each place with the first of its bucket, and with the one before it there."""
    order = np.argsort(buckets, kind="stable")
    later = np.flatnonzero(np.diff(buckets[order]) == 0) + 1
    heads = np.searchsorted(buckets[order], buckets[order][later])
    return order.take(np.hstack([np.stack([other, later]) for other in (heads, later - 1)]))


def _overlap_enough(counts: Matrix, rarity: Floats, left: Integers, right: Integers) -> Mask:
    """Whether the weighted Jaccard coefficient of each pair of rows makes them one document."""

    def of_block(at: slice) -> Mask:
        ours, theirs = binary(counts[left[at]]), binary(counts[right[at]])
        shared = ours.multiply(theirs) @ rarity
        return np.asarray(
            shared >= tuning.SAME_DOCUMENT * (ours @ rarity + theirs @ rarity - shared)
        )

    step = tuning.BLOCK_PAIRS
    blocks = (slice(start, start + step) for start in range(0, len(left) + 1, step))
    return np.concatenate(list(in_parallel(of_block, blocks)))


def candidate_pairs(counts: Matrix, rarity: Floats) -> tuple[Integers, Integers]:
    """The pairs of rows that are worth comparing, by weighted MinHash.

    For each hash, every term arrives after a random time, a rare term sooner. Two documents have
    the same first arrival with a chance equal to their overlap. A pair is a candidate if it agrees
    on every hash of a band. A bucket of n such documents gives 2n pairs, not n squared.

    On 2,000 abstracts this takes 0.007 s, and datasketch's weighted MinHash and LSH take 0.1 s.
    """
    rows = np.flatnonzero(np.diff(counts.indptr))
    used = np.flatnonzero(document_frequencies(counts))
    arrivals = np.zeros((tuning.BANDS * tuning.HASHES_IN_BAND, len(rarity)), np.float32)
    draws = np.random.default_rng(0).exponential(size=(len(arrivals), len(used)))
    arrivals[:, used] = draws / rarity[used]
    pairs = [np.zeros((2, 0), int)]
    for hashes in np.split(_first_arrivals(counts, rows, arrivals), tuning.BANDS):
        band = np.zeros(len(rows), np.uint64)
        for first in hashes:
            band = band * _MIXER + first.view(np.uint32)
        pairs.append(rows[bucket_pairs(band)])
    left, right = np.concatenate(pairs, axis=1)
    left, right = np.divmod(np.unique(left * counts.shape[0] + right), counts.shape[0])
    return left, right


def _first_arrivals(counts: Matrix, rows: Integers, arrivals: Floats) -> Floats:
    """Hashes by `rows`: the least value among each row's terms."""

    def of_block(block_rows: list[int]) -> Floats:
        block = counts[block_rows]
        terms, starts = block.indices.astype(np.intp), block.indptr[:-1]
        return np.stack([np.minimum.reduceat(values.take(terms), starts) for values in arrivals])

    blocks = in_parallel(of_block, batched(rows.tolist(), tuning.BLOCK_DOCUMENTS))
    return np.hstack([arrivals[:, :0], *blocks])


def repeated_sentences(sentences: Sentences, considered: Mask) -> Mask:
    """Those that stand in several of the considered documents, except in the first of them."""
    rows = np.flatnonzero(considered[sentences.document])
    rows = rows[np.argsort(sentences.fingerprint[rows], kind="stable")]
    fingerprints, documents = sentences.fingerprint[rows], sentences.document[rows]
    is_new_text = np.insert(fingerprints[1:] != fingerprints[:-1], 0, True)[: len(rows)]
    text = np.cumsum(is_new_text) - 1
    spread = np.bincount(text, is_new_text | (np.diff(documents, prepend=-1) != 0))
    repeated = np.zeros(len(sentences.document), bool)
    repeated[rows] = (spread[text] >= tuning.REPEATED_IN) & ~is_new_text
    return repeated
