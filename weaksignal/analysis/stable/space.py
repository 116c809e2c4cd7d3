"""The LSI space."""

import numpy as np

from weaksignal.analysis.stable.arrays import centred, unit
from weaksignal.analysis.weighting import document_frequencies, unit_rows, with_values
from weaksignal.batches import in_parallel
from weaksignal.corpus import Floats, Matrix

DIMENSIONS = 150


def weigh(counts: Matrix) -> Matrix:
    """Unit rows of log tf-idf, favouring terms that recur within a document."""
    frequency = document_frequencies(counts)
    seen = np.maximum(frequency, 1)
    local = 1 + np.log(counts.data)
    burst = np.bincount(counts.indices, local, counts.shape[1]) / seen
    weight = np.log((counts.shape[0] + 1) / seen) ** 1.1 * np.sqrt(burst) * (frequency > 1)
    local *= weight.astype(local.dtype).take(counts.indices)
    matrix = with_values(counts, local)
    if not local.all():
        matrix = matrix.copy()  # it shares its indices with `counts`
        matrix.eliminate_zeros()
    return unit_rows(matrix)


def term_vectors(matrix: Matrix, dimensions: int, rng: np.random.Generator) -> Floats:
    """The leading right singular vectors, terms by dimensions.

    Only the space that they span matters here, so a few rounds of subspace iteration do. They
    take less time than importing scikit-learn.
    """
    transposed = matrix.T.tocsr()
    basis = rng.standard_normal((matrix.shape[0], dimensions + 10), dtype=np.float32)
    for _ in range(4):
        # Narrow blocks stay in the processor's cache.
        blocks = in_parallel(
            lambda block: matrix @ (transposed @ block), np.array_split(basis, 4, 1)
        )
        wide = np.hstack(list(blocks), dtype=np.float64)
        basis = (wide @ _whitener(wide)).astype(np.float32)
    terms = transposed @ basis
    return np.asarray(terms @ _whitener(terms)[:, :dimensions])


def views(matrix: Matrix, terms: Floats, space: Floats) -> list[Floats]:
    """Two readings of one SVD: one in which rare terms count for more, and the usual one."""
    leading = terms[:, :80]
    lengths = np.maximum(np.linalg.norm(leading, axis=1, keepdims=True), 1e-9)
    return [centred(matrix @ (leading / np.sqrt(lengths))), unit(space[:, :100])]


def _whitener(columns: Floats) -> Floats:
    """The map to orthonormal columns, the strongest first, without the empty directions."""
    values, vectors = np.linalg.eigh(columns.T @ columns)
    kept = np.flatnonzero(values > 1000 * np.finfo(values.dtype).eps * values.max(initial=0))[::-1]
    return np.asarray(vectors[:, kept] / np.sqrt(values[kept]))
