"""From term counts to weights."""

from functools import reduce
from operator import add

import numpy as np

from weaksignal.analysis.arrays import unit
from weaksignal.analysis.prepare import tuning
from weaksignal.errors import AnalysisError
from weaksignal.model.corpus import Floats, Integers, Matrix

_BLOCK_CELLS = 250_000


def _in_blocks(matrix: Matrix) -> list[slice]:
    """Its cells. NumPy copies column numbers into wider ones before it counts or looks them up."""
    return [slice(start, start + _BLOCK_CELLS) for start in range(0, matrix.nnz + 1, _BLOCK_CELLS)]


def document_frequencies(counts: Matrix) -> Integers:
    columns, terms = counts.indices, counts.shape[1]
    return reduce(add, (np.bincount(columns[at], minlength=terms) for at in _in_blocks(counts)))


def with_values(matrix: Matrix, values: Floats) -> Matrix:
    """The same cells, holding other values."""
    return Matrix((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def binary(counts: Matrix) -> Matrix:
    return with_values(counts, np.ones(counts.nnz, np.float32))


def zipf_cut(counts: Matrix, fewest: int, largest_share: float) -> Integers:
    """The columns of the terms that are neither too rare nor too common."""
    frequencies = document_frequencies(counts)
    most = largest_share * counts.shape[0]
    kept = np.flatnonzero((frequencies >= fewest) & (frequencies <= most))
    if len(kept) < tuning.FEWEST_TERMS:
        raise AnalysisError(
            f"Only {len(kept)} terms are neither too rare nor too common to form patterns. Add "
            "more varied text, or change analysis.min_term_documents or analysis.max_term_share."
        )
    return kept


def inverse_frequencies(counts: Matrix) -> Floats:
    ratios = counts.shape[0] / np.maximum(document_frequencies(counts), 1)
    return np.asarray(np.log(ratios), counts.dtype)


def unit_rows(matrix: Matrix) -> Matrix:
    lengths = np.sqrt(with_values(matrix, matrix.data**2).sum(axis=1))
    lengths[lengths == 0] = 1
    divisors = np.repeat(lengths, np.diff(matrix.indptr))
    return with_values(matrix, np.divide(matrix.data, divisors, out=divisors))


def tf_idf(counts: Matrix) -> Matrix:
    """The paper's formula 1: tf * log(n / df), with each document scaled to length 1."""
    return unit_rows(with_values(counts, counts.data * inverse_frequencies(counts)[counts.indices]))


def term_weights(counts: Matrix) -> Floats:
    """Rare terms weigh more, and so do those that recur within a document."""
    frequency = document_frequencies(counts)
    seen = np.maximum(frequency, 1)
    sums = (
        np.bincount(counts.indices[at], 1 + np.log(counts.data[at]), counts.shape[1])
        for at in _in_blocks(counts)
    )
    burst = reduce(add, sums) / seen
    rarity = np.log((counts.shape[0] + 1) / seen)
    is_shared = frequency > 1
    return np.asarray(rarity**tuning.RARITY_POWER * burst**tuning.BURSTINESS_POWER * is_shared)


def log_tf_idf(counts: Matrix, by_term: Floats | None = None) -> Matrix:
    """Unit rows of log tf-idf. The terms' weights are those of these counts, unless given."""
    local = np.log(counts.data)
    by_term = (term_weights(counts) if by_term is None else by_term).astype(local.dtype)
    for at in _in_blocks(counts):
        local[at] = (1 + local[at]) * by_term.take(counts.indices[at])
    matrix = with_values(counts, local)
    if not local.all():
        matrix = Matrix((local, counts.indices.copy(), counts.indptr.copy()), counts.shape)
        matrix.eliminate_zeros()
    return unit_rows(matrix)


def term_profiles(members: Matrix, weights: Matrix) -> Floats:
    """Unit rows: the terms that many members use, and use more than other documents do."""
    sizes = np.maximum(members.sum(axis=1), 1)[:, None]
    excess = (members @ weights).toarray() / sizes - weights.mean(axis=0)
    spread = (members @ binary(weights)).toarray() / sizes
    return unit(np.maximum(excess, 0) * spread**tuning.SPREAD_POWER)
