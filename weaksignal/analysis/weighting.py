"""From term counts to weights."""

import numpy as np

from weaksignal.corpus import Floats, Integers, Matrix
from weaksignal.errors import AnalysisError

_FEWEST_TERMS = 4


def document_frequencies(counts: Matrix) -> Integers:
    return np.bincount(counts.indices, minlength=counts.shape[1])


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
    if len(kept) < _FEWEST_TERMS:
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
    return with_values(matrix, matrix.data / np.repeat(lengths, np.diff(matrix.indptr)))


def tf_idf(counts: Matrix) -> Matrix:
    """The paper's formula 1: tf * log(n / df), with each document scaled to length 1."""
    return unit_rows(with_values(counts, counts.data * inverse_frequencies(counts)[counts.indices]))
