"""The truncated SVD that LSI rests on."""

import numpy as np

from weaksignal.analysis.arrays import product
from weaksignal.analysis.draws import Hashes, draws
from weaksignal.batches import in_parallel
from weaksignal.model.corpus import Floats, Matrix

# Spare dimensions and rounds of the randomised SVD. They keep 98% of what an exact SVD does.
_SPARE_DIMENSIONS = 10
_SVD_ROUNDS = 4
# The SVD multiplies in so many blocks of columns, since narrow ones stay in the processor's cache.
_SVD_BLOCKS = 4
# A direction is empty if, beside the strongest, it is within so many rounding errors of zero.
_ROUNDING_ERRORS = 1000


def term_vectors(matrix: Matrix, dimensions: int, keys: Hashes) -> Floats:
    """The leading right singular vectors, terms by dimensions. `keys` has one for each row.

    Only the space that they span matters here, so a few rounds of subspace iteration do.
    On 2,000 abstracts they take 0.07 s and keep 98% of the variance that SciPy's exact `svds`
    keeps in 0.21 s. scikit-learn's `randomized_svd` takes 0.09 s, but 0.44 s more to import.
    """
    transposed = matrix.T.tocsr()
    basis = draws(keys, dimensions + _SPARE_DIMENSIONS, purpose=0)
    for _ in range(_SVD_ROUNDS):
        blocks = np.array_split(basis, _SVD_BLOCKS, axis=1)
        products = in_parallel(lambda block: matrix @ (transposed @ block), blocks)
        wide = np.hstack(list(products), dtype=np.float64)
        basis = (wide @ _whitener(wide)).astype(np.float32)
    terms = product(transposed, basis)
    return np.asarray(terms @ _whitener(terms)[:, :dimensions])


def _whitener(columns: Floats) -> Floats:
    """The map to orthonormal columns, the strongest first, without the empty directions."""
    values, vectors = np.linalg.eigh(columns.T @ columns)
    empty = _ROUNDING_ERRORS * np.finfo(values.dtype).eps * values.max(initial=0)
    kept = np.flatnonzero(values > empty)[::-1]
    return np.asarray(vectors[:, kept] / np.sqrt(values[kept]))
