"""Tell a theme inside a larger one from a mere slice of it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from weaksignal.analysis.arrays import TINY, product
from weaksignal.analysis.prepare.weighting import with_values
from weaksignal.model.corpus import Floats, Mask, Matrix

# One set is inside another if over this part of it is, and the other is so many times as large.
# Both leave room for ragged edges. Tuned on the planted benchmark.
_INSIDE_PART, _OUTER_SIZE = 2 / 3, 1.25
# The likeness from which a set is a slice. Slices of one vocabulary have about 0.9, and real
# themes within a larger one about 0.4.
_SLICE_LIKENESS = 0.65


@dataclass(frozen=True)
class Containment:
    """Both are inner sets of documents by outer ones."""

    inside: Mask
    # The inner members' similarity to the outer set's other documents. It is 0 if they are like
    # any outsiders, and 1 if they are as like the members as these are like one another.
    likeness: Floats

    @classmethod
    def of(cls, inner: Matrix, outer: Matrix, weights: Matrix) -> Self:
        is_member, is_outer = inner.toarray(), outer.toarray()
        sizes, outer_sizes, shared = (
            is_member.sum(axis=1),
            is_outer.sum(axis=1),
            is_member @ is_outer.T,
        )
        # Sets by documents: the sum of the document's cosines with the members.
        cosines = product(weights, (inner @ weights).toarray().T).T
        with_selves = inner @ with_values(weights, weights.data**2).sum(axis=1)
        within = ((cosines * is_member).sum(axis=1) - with_selves) / (sizes * (sizes - 1))
        outward = cosines * (1 - is_member) / sizes[:, None]
        usual = outward.sum(axis=1) / np.maximum(is_member.shape[1] - sizes, 1)
        across = outward @ is_outer.T / np.maximum(outer_sizes - shared, 1)
        likeness = (across - usual[:, None]) / np.maximum(within - usual, TINY)[:, None]
        is_held = shared > _INSIDE_PART * sizes[:, None]
        return cls(is_held & (outer_sizes >= _OUTER_SIZE * sizes[:, None]), likeness)

    @property
    def is_slice(self) -> Mask:
        """Where the inner set hardly differs from the rest of the outer one."""
        return np.asarray(self.inside & (self.likeness >= _SLICE_LIKENESS))
