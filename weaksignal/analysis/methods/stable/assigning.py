"""Give each candidate its documents, from all the passages of the collection."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import hstack

from weaksignal.analysis.arrays import as_sparse
from weaksignal.analysis.methods.stable import tuning
from weaksignal.analysis.methods.stable.candidates import Candidates
from weaksignal.analysis.prepare.passages import Passages
from weaksignal.batches import in_parallel
from weaksignal.model.corpus import Floats, Integers, Matrix


@dataclass(frozen=True)
class Members:
    """A candidate's documents, the highest impact first."""

    documents: Integers
    passages: Integers  # the strongest of each
    impacts: Floats


def assign(candidates: Candidates, passages: Passages, sampled: Integers) -> list[Members]:
    """A document belongs if one of its passages does."""
    cuts = candidates.cut * passages.strictness[passages.documents]

    def passing(impacts: Floats, rows: Integers) -> Matrix:
        return as_sparse(impacts, impacts >= cuts[rows])

    others, step = np.delete(np.arange(len(passages)), sampled), tuning.ASSIGNED_AT_ONCE
    blocks = in_parallel(
        lambda rows: passing(candidates.impacts_of(passages.counts[rows]), rows),
        (others[start : start + step] for start in range(0, len(others), step)),
    )
    impacts = hstack([passing(candidates.impacts, sampled), *blocks], format="csr")
    rows, members = np.append(sampled, others)[impacts.indices], []
    for start, end in zip(impacts.indptr[:-1], impacts.indptr[1:], strict=True):
        order = start + np.argsort(-impacts.data[start:end], kind="stable")
        best = order[np.sort(np.unique(passages.documents[rows[order]], return_index=True)[1])]
        members.append(Members(passages.documents[rows[best]], rows[best], impacts.data[best]))
    return members
