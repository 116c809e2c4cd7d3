"""The LSI space, in which passages on one subject lie close together."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from weaksignal.analysis.arrays import TINY, product, unit
from weaksignal.analysis.methods.stable import tuning
from weaksignal.analysis.prepare.passages import Passages
from weaksignal.analysis.prepare.weighting import log_tf_idf, term_weights
from weaksignal.analysis.svd import term_vectors
from weaksignal.model.corpus import Floats, Integers, Matrix


@dataclass(frozen=True)
class Points:
    """Three readings of one SVD, as passages by dimensions. Each row has length 1."""

    rare: Floats  # rare terms count for more
    plain: Floats
    centred: Floats  # all dimensions, without the direction that the passages share

    @property
    def views(self) -> tuple[Floats, Floats]:
        """Those in which the runs of k-means take turns."""
        return self.rare, self.plain


@dataclass(frozen=True)
class Space:
    """It is fitted on a sample, and can place any passage."""

    columns: Integers  # the terms that the sample's passages share. No others count
    term_weights: Floats
    axes: Floats  # terms by dimensions: the rare view's, and then those of the SVD
    rare_dimensions: int
    plain_dimensions: int
    rare_mean: Floats
    mean: Floats

    @classmethod
    def fit(cls, sample: Passages) -> tuple[Self, Matrix, Points]:
        """Also the sample's weights, and its points."""
        by_term = term_weights(sample.counts)
        columns = np.flatnonzero(by_term)
        by_term = by_term[columns]
        weights = log_tf_idf(sample.counts[:, columns], by_term)
        room = min(np.median(sample.sizes) ** 0.5, tuning.MOST_ROOM)
        most = round(room * tuning.DIMENSIONS)
        dimensions = min(most, len(sample) // tuning.PASSAGES_PER_DIMENSION)
        terms = term_vectors(weights, dimensions, sample.keys)
        leading = terms[:, : round(room * tuning.RARE_VIEW_DIMENSIONS)]
        lengths = np.maximum(np.linalg.norm(leading, axis=1, keepdims=True), TINY)
        axes = np.hstack([leading / np.sqrt(lengths), terms])
        places = product(weights, axes)
        means = (unit(part).mean(axis=0) for part in np.hsplit(places, [leading.shape[1]]))
        space = cls(
            columns,
            by_term,
            axes,
            leading.shape[1],
            round(room * tuning.PLAIN_VIEW_DIMENSIONS),
            *means,
        )
        return space, weights, space._points(places)

    def place(self, counts: Matrix) -> Points:
        return self._points(log_tf_idf(counts[:, self.columns], self.term_weights) @ self.axes)

    def _points(self, places: Floats) -> Points:
        rare, plain = np.hsplit(places, [self.rare_dimensions])
        return Points(
            rare=unit(unit(rare) - self.rare_mean),
            plain=unit(plain[:, : self.plain_dimensions]),
            centred=unit(unit(plain) - self.mean),
        )
