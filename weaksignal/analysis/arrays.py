"""Small operations on rows that the steps of the method share."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil

import numpy as np
from scipy.sparse import csc_array

from weaksignal.batches import in_parallel
from weaksignal.model.corpus import Floats, Integers, Mask, Matrix

# Stands in for a divisor of zero.
TINY = 1e-9
# So few columns stay in the processor's cache.
_COLUMNS_AT_ONCE = 64


def unit(rows: Floats) -> Floats:
    """Each row scaled to length 1. A row of zeros stays as it is."""
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), TINY))


def centred(rows: Floats) -> Floats:
    """Rows of length 1, without the direction that they all share."""
    rows = unit(rows)
    return unit(rows - rows.mean(axis=0))


def standard(values: Floats) -> Floats:
    """Standard scores: the values with a mean of 0 and a standard deviation of 1."""
    return np.asarray((values - values.mean()) / (values.std() + TINY))


def indicator(labels: Integers, clusters: int) -> Matrix:
    """Clusters by documents. Each column of `labels` gives every document one cluster."""
    documents, each = labels.shape
    cells = np.ones(labels.size, np.float32), labels.ravel(), np.arange(documents + 1) * each
    return csc_array(cells, shape=(clusters, documents)).tocsr()


def as_sets(is_member: Mask) -> Matrix:
    """The same table as a sparse matrix of ones, which can be multiplied."""
    return as_sparse(is_member, is_member)


def as_sparse(table: Floats | Mask, is_kept: Mask) -> Matrix:
    """Those cells alone. SciPy's own conversion takes several times as long."""
    cells, (rows, columns) = np.flatnonzero(is_kept), table.shape
    starts = np.searchsorted(cells, np.arange(rows + 1) * columns).astype(np.int32)
    places = np.unravel_index(cells, table.shape)
    values = table[places].astype(np.float32)
    return Matrix((values, places[1].astype(np.int32), starts), table.shape)


def product(matrix: Matrix, columns: Floats) -> Floats:
    """`matrix @ columns`, on several threads."""
    blocks = np.hsplit(columns, range(_COLUMNS_AT_ONCE, columns.shape[1], _COLUMNS_AT_ONCE))
    return np.hstack(list(in_parallel(matrix.__matmul__, blocks)))


def jaccard(left: Matrix, right: Matrix) -> Floats:
    """The overlap of each set in `left` with each in `right`. A set is a row of ones."""
    common = (left @ right.T).toarray()
    return np.asarray(
        common / np.maximum(left.sum(axis=1)[:, None] + right.sum(axis=1) - common, 1)
    )


def distinct(order: Integers, alike: Mask) -> Integers:
    """Those of `order` that are not like an earlier one that was kept."""
    kept, repeated = [], np.zeros(len(alike), bool)
    for index in order:
        if not repeated[index]:
            kept.append(index)
            repeated |= alike[index]
    return np.array(kept, int)


def membership(groups: Sequence[Sequence[int] | Integers], columns: int) -> Matrix:
    """One row for each group, with 1 in the columns that it lists."""
    listed = np.concatenate([np.zeros(0, np.int32), *groups], dtype=np.int32, casting="unsafe")
    starts = np.cumsum([0, *map(len, groups)], dtype=np.int32)
    return Matrix((np.ones(len(listed), np.float32), listed, starts), (len(groups), columns))


def cosine(left: Floats, right: Floats) -> float:
    return float(left @ right) / max(float(np.linalg.norm(left) * np.linalg.norm(right)), TINY)


def rows_of(sets: Matrix) -> list[Integers]:
    """The reverse of `membership`: each row's columns, in order."""
    return [np.sort(sets.indices[start:end]) for start, end in pairwise(sets.indptr)]


def f1(left: Matrix, right: Matrix) -> Floats:
    """The agreement of each set of `left` with each of `right`, from 0 to 1."""
    overlap = jaccard(left, right)
    return np.asarray(2 * overlap / (1 + overlap))


def best_in_runs(scores: Floats, sizes: Integers) -> Integers:
    """The scores stand in runs of these sizes. For each run, the place of its first greatest."""
    starts = np.cumsum(sizes) - sizes
    greatest = np.flatnonzero(scores == np.repeat(np.maximum.reduceat(scores, starts), sizes))
    return np.asarray(greatest[np.searchsorted(greatest, starts)])


def commonest(values: Integers, fewest: float) -> Integers:
    """The places of the commonest value that is not negative, if it has at least so many."""
    ordered, gap = np.sort(values[values >= 0]), ceil(fewest) - 1
    # A value that stands again so far on has enough. Mostly none does.
    ahead = ordered[gap:]
    enough = ahead[ahead == ordered[: len(ahead)]]
    if not len(enough):
        return np.zeros(0, np.intp)
    kinds, counts = np.unique(enough, return_counts=True)
    return np.flatnonzero(values == kinds[counts.argmax()])


def runs_from(starts: Integers, sizes: Integers) -> Integers:
    """So many numbers upwards from each start, one run after another."""
    return np.asarray(
        np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    )


def marked(places: Integers, total: int) -> Mask:
    """For each of so many places, whether it is among these."""
    return np.bincount(places, minlength=total) > 0
