"""The latest period's documents in an LSI space of their own, and how sets of them hang together.

A set of documents is given as a row over all analysed documents, recent or not.
"""

from collections.abc import Collection

import numpy as np
from scipy.sparse import vstack

from weaksignal.analysis.arrays import centred, indicator, rows_of
from weaksignal.analysis.draws import Hashes, draws
from weaksignal.analysis.kmeans import nearest, spherical_k_means
from weaksignal.analysis.prepare.weighting import document_frequencies, log_tf_idf, unit_rows
from weaksignal.analysis.svd import term_vectors
from weaksignal.model.corpus import Floats, Integers, Mask, Matrix

# As in the stable method. The space is fitted on a sample, to bound the time.
_DIMENSIONS, _DOCUMENTS_A_DIMENSION, _FITTED_DOCUMENTS = 150, 4, 4000
# Cohesion looks at so many neighbours of each of at most so many members.
_NEIGHBOURS, _PROBES = 8, 60
# The mean size of a cluster in each run of the sweep, down to a dozen documents.
_CLUSTER_SIZES = (12, 20, 35, 60)
# Clusters only propose, so they need not settle.
_MOST_CLUSTERS, _ROUNDS = 400, 6
# Cells of the table of similarities that are held at once.
_BLOCK_CELLS = 4_000_000


class RecentSpace:
    def __init__(self, counts: Matrix, keys: Hashes, is_recent: Mask) -> None:
        self.rows = np.flatnonzero(is_recent)
        self._weights = log_tf_idf(counts[self.rows])
        used, keys = self._weights[:, np.unique(self._weights.indices)], keys[self.rows]
        self._sample = np.sort(np.argsort(keys, kind="stable")[:_FITTED_DOCUMENTS])
        self._keys = keys[self._sample]
        dimensions = min(_DIMENSIONS, len(self._sample) // _DOCUMENTS_A_DIMENSION)
        self.points = centred(used @ term_vectors(used[self._sample], dimensions, self._keys))
        self._neighbours = np.full((len(self.rows), _NEIGHBOURS), -1)

    def places(self, members: Matrix) -> list[Integers]:
        """For each row, the places of its recent members among the points."""
        return rows_of(members[:, self.rows])

    def cohesion(self, members: Matrix) -> Floats:
        """For each row, the part of its recent members' nearest neighbours that are members too."""
        groups = self.places(members)
        probes = [group[:: 1 + len(group) // _PROBES] for group in groups]
        self._find_neighbours(np.unique(np.concatenate([self.rows[:0], *probes])))
        return np.array(
            [
                np.isin(self._neighbours[probed], group).mean()
                for probed, group in zip(probes, groups, strict=True)
            ]
        )

    def context(self, places: Integers, without: Collection[int]) -> tuple[Floats, float]:
        """What these documents say apart from some terms: its mean, and how alike they say it."""
        weights = self._apart_from(places, without)
        total, count = weights.sum(axis=0), len(places)
        return total / count, float(total @ total - weights.data @ weights.data) / max(
            count**2 - count, 1
        )

    def linked_pairs(self, places: Integers, without: Collection[int]) -> float:
        """The part of the pairs of these documents that share any other term."""
        weights = self._apart_from(places[:_PROBES], without)
        is_linked = (weights @ weights.T).toarray() > 0
        return float(is_linked[np.triu_indices_from(is_linked, 1)].mean())

    def usual_context(self) -> Floats:
        return np.asarray(self._weights.mean(axis=0))

    def terms_of_over(self, share: float) -> set[int]:
        is_common = document_frequencies(self._weights) > share * len(self.rows)
        return set(np.flatnonzero(is_common).tolist())

    def clusters(self) -> Matrix:
        """Clusters by recent documents, from a sweep of k."""
        fitted, runs = self.points[self._sample], []
        lots = draws(self._keys, len(_CLUSTER_SIZES), purpose=1)
        for size, order in zip(_CLUSTER_SIZES, np.argsort(lots.T, kind="stable"), strict=True):
            k = int(np.clip(len(self.rows) // size, 2, _MOST_CLUSTERS))
            centres = spherical_k_means(fitted, fitted[order[:k]], _ROUNDS)
            runs.append(indicator(nearest(self.points, centres)[:, None], k))
        return vstack(runs, format="csr")

    def _apart_from(self, places: Integers, terms: Collection[int]) -> Matrix:
        weights = self._weights[places]
        weights.data[np.isin(weights.indices, list(terms))] = 0
        return unit_rows(weights)

    def _find_neighbours(self, wanted: Integers) -> None:
        wanted = wanted[self._neighbours[wanted, 0] < 0]
        step = max(1, _BLOCK_CELLS // len(self.rows))
        for block in (wanted[start : start + step] for start in range(0, len(wanted), step)):
            similarity, each = self.points[block] @ self.points.T, np.arange(len(block))
            similarity[each, block] = -np.inf
            for rank in range(_NEIGHBOURS):  # for so few, this is quicker than a partition
                self._neighbours[block, rank] = closest = similarity.argmax(axis=1)
                similarity[each, closest] = -np.inf
