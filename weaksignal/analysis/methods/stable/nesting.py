"""Candidates inside candidates: slices, parts of a larger theme, and catch-alls.

Any slice of a real theme stands far above shuffled terms, and so does any union of real themes.
What gives them away is how like the rest of the larger candidate the smaller one's members are.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from weaksignal.analysis.methods.stable import tuning
from weaksignal.analysis.slices import Containment
from weaksignal.model.corpus import Integers, Mask, Matrix


@dataclass(frozen=True)
class Nesting(Containment):
    members: Matrix  # candidates by documents

    @classmethod
    def among(cls, members: Matrix, weights: Matrix) -> Self:
        found = Containment.of(members, members, weights)
        return cls(found.inside, found.likeness, members)

    def are_slices(self) -> Mask:
        """Those that hardly differ from the rest of a larger candidate."""
        return np.asarray(self.is_slice.any(axis=1))

    def are_catch_alls(self) -> Mask:
        """Those mostly made of parts that are unrelated to the rest of them."""
        strangers = (self.inside & (self.likeness < tuning.UNRELATED_LIKENESS)).T.astype(np.float32)
        estranged = (self.members * (strangers @ self.members > 0)).sum(axis=1)
        return np.asarray(estranged > tuning.CATCH_ALL_PART * self.members.sum(axis=1))

    def parents(self, rows: Integers) -> list[int | None]:
        """Among `rows`, the place of the smallest related candidate that holds each."""
        sizes = self.members.sum(axis=1)[rows]
        holds = (self.inside & (self.likeness >= tuning.UNRELATED_LIKENESS))[np.ix_(rows, rows)]
        return [int(np.where(row, sizes, np.inf).argmin()) if row.any() else None for row in holds]
