"""Candidates: the groups of passages that keep coming back in the sweep."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from weaksignal.analysis.arrays import as_sets, as_sparse, distinct, jaccard
from weaksignal.analysis.methods.stable import tuning
from weaksignal.analysis.methods.stable.sweep import Sweep, clusters_of
from weaksignal.model.corpus import Floats, Integers, Matrix
from weaksignal.settings import Analysis


@dataclass(frozen=True)
class Candidates:
    """Each array has a row for each candidate."""

    sweep: Sweep
    cut: float  # the impact of a member
    impacts: Floats  # by sampled passage
    agreement: Floats  # by run: Jaccard with the best match in that run
    say: Matrix  # by cluster: its part in the votes
    regression: Floats  # by dimension, and then the intercept: predicts the votes

    def only(self, rows: Integers) -> "Candidates":
        arrays = self.impacts[rows], self.agreement[rows], self.say[rows], self.regression[rows]
        return Candidates(self.sweep, self.cut, *arrays)

    @cached_property
    def members(self) -> Matrix:
        """Candidates by sampled passages."""
        return as_sets(self.impacts >= self.cut)

    @cached_property
    def voices(self) -> Matrix:
        """The members, but only the strongest of each document."""
        sample = self.sweep.sample
        if len(sample) == len(sample.sizes):
            return self.members
        strongest = np.maximum.reduceat(self.impacts, sample.starts, axis=1)
        return as_sets(self.impacts >= np.maximum(strongest, self.cut)[:, sample.documents])

    def impacts_of(self, counts: Matrix) -> Floats:
        """Candidates by passages that are not in the sample."""
        points = self.sweep.space.place(counts)
        votes = (self.say @ clusters_of(points, self.sweep.centres)).toarray()
        return _impacts(votes, self.regression[:, :-1] @ points.centred.T + self.regression[:, -1:])


def propose(sweep: Sweep, settings: Analysis) -> Candidates:
    say, agreement = _consensus(sweep)
    votes = (say @ sweep.clusters).toarray()
    predicted, regression = _predicted_votes(votes, sweep.points.centred)
    cut = settings.impact_cut or tuning.IMPACT_CUT
    candidates = Candidates(sweep, cut, _impacts(votes, predicted), agreement, say, regression)
    return candidates.only(np.flatnonzero(candidates.voices.sum(axis=1) >= tuning.FEWEST_MEMBERS))


def _impacts(votes: Floats, predicted: Floats) -> Floats:
    return tuning.PREDICTED_PART * predicted + (1 - tuning.PREDICTED_PART) * votes


def _consensus(sweep: Sweep) -> tuple[Matrix, Floats]:
    """Each cluster's say in each candidate, and a candidate's Jaccard with its match in each run.

    A candidate starts as one cluster. Its best match in every run then votes for its passages.
    """
    overlap = jaccard(sweep.clusters, sweep.clusters)
    matches = np.stack(
        [overlap[:, start:end].argmax(axis=1) + start for start, end in pairwise(sweep.starts)], 1
    )
    agreement = np.take_along_axis(overlap, matches, axis=1)
    order = np.argsort(-agreement.mean(axis=1), kind="stable")
    large_enough = sweep.clusters.sum(axis=1)[order] >= tuning.FEWEST_MEMBERS
    seeds = distinct(order[large_enough], overlap > tuning.SAME_DOCUMENTS)
    seeds = seeds[: max(tuning.MOST_CANDIDATES, tuning.CANDIDATES_A_CLUSTER * sweep.ks[-1])]
    say = np.zeros((len(seeds), len(overlap)), np.float32)
    np.put_along_axis(say, matches[seeds], agreement[seeds] ** tuning.VOTE_POWER, axis=1)
    return as_sparse(say / say.sum(axis=1, keepdims=True), say > 0), agreement[seeds]


def _predicted_votes(votes: Floats, points: Floats) -> tuple[Floats, Floats]:
    """What a ridge regression on the other passages expects of each, and that regression.

    k-means must put every passage somewhere. One that only landed in a cluster for want of a
    better one has the votes, but not the prediction. A typical member gets 1.
    """
    penalty = tuning.RIDGE_PENALTY * np.eye(points.shape[1], dtype=np.float32)
    solver = points @ np.linalg.inv(points.T @ points + penalty)
    leverage = np.einsum("ij,ij->i", points, solver)
    mean = votes.mean(axis=1, keepdims=True)
    target = votes - mean
    slopes = target @ solver
    predicted = (slopes @ points.T - leverage * target) / (1 - leverage) + mean
    typical = (predicted * votes).sum(axis=1, keepdims=True) / votes.sum(axis=1, keepdims=True)
    typical = np.maximum(typical, tuning.LEAST_TYPICAL_PREDICTION)
    return predicted / typical, np.hstack([slopes, mean]) / typical
