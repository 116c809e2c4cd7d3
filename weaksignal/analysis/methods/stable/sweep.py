"""The sweep: cluster the passages many times, from a few large clusters to many small ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from weaksignal.analysis.arrays import indicator, unit
from weaksignal.analysis.draws import draws
from weaksignal.analysis.kmeans import nearest, soft_k_means
from weaksignal.analysis.methods.stable import tuning
from weaksignal.analysis.methods.stable.space import Points, Space
from weaksignal.analysis.prepare.passages import Passages
from weaksignal.batches import batched, in_parallel
from weaksignal.model.corpus import Floats, Integers, Matrix
from weaksignal.settings import Analysis


@dataclass(frozen=True)
class Sweep:
    """Every cluster of every run, and the sample that they were found on."""

    sample: Passages
    weights: Matrix  # passages by terms
    space: Space
    points: Points
    centres: list[Floats]  # by run
    clusters: Matrix  # clusters by passages

    @property
    def ks(self) -> Integers:
        """By run, rising."""
        return np.array([len(centres) for centres in self.centres])

    @property
    def starts(self) -> Integers:
        """Run r has the clusters from starts[r] up to starts[r + 1]."""
        return np.cumsum([0, *self.ks])


def sweep_k(sample: Passages, runs: int, settings: Analysis) -> Sweep:
    space, weights, points = Space.fit(sample)
    ks, lots = _range_of_k(sample, runs, settings), draws(sample.keys, runs, purpose=1)
    rounds = len(sample) // tuning.PASSAGES_A_ROUND
    rounds = min(max(rounds, tuning.FEWEST_ROUNDS), tuning.MOST_ROUNDS)

    def centres_in(group: list[int]) -> list[Floats]:
        view = points.views[group[0] % len(points.views)]
        firsts = [view[np.argsort(lots[:, run], kind="stable")[: ks[run]]] for run in group]
        found, mean = soft_k_means(view, firsts, rounds, tuning.SHARPNESS), view.mean(axis=0)
        return [_without_twins(centres, mean) for centres in found]

    turns = (range(turn, runs, len(points.views)) for turn in range(len(points.views)))
    groups = [group for turn in turns for group in batched(turn, tuning.CENTRES_AT_ONCE, ks.item)]
    by_run = dict(zip(chain(*groups), chain(*in_parallel(centres_in, groups)), strict=True))
    centres = [by_run[run] for run in range(runs)]
    return Sweep(sample, weights, space, points, centres, clusters_of(points, centres))


def _without_twins(centres: Floats, mean: Floats) -> Floats:
    """Centres that have met would cut one theme in arbitrary halves. The first takes it whole."""
    apart = unit(centres - mean)
    are_twins = (apart @ apart.T > tuning.SAME_CENTRE) | np.eye(len(centres), dtype=bool)
    return np.asarray(centres[are_twins.argmax(axis=1)])


def clusters_of(points: Points, centres: Sequence[Floats]) -> Matrix:
    """Clusters by passages. Each passage is in one cluster of each run."""
    views, starts = points.views, np.cumsum([0, *map(len, centres)])
    labels = [nearest(views[run % len(views)], each) for run, each in enumerate(centres)]
    return indicator(np.stack(labels, axis=1) + starts[:-1], starts[-1])


def _range_of_k(sample: Passages, runs: int, settings: Analysis) -> Integers:
    """From a few large themes to clusters with just too few passages for the weak band."""
    weak_documents = settings.weak_from * len(sample.sizes)
    under_weak_band = round(tuning.K_BEYOND_WEAK * len(sample) / weak_documents)
    natural = min(len(sample) // tuning.FEWEST_MEMBERS, under_weak_band, tuning.K_LIMIT)
    k_min = settings.k_min or tuning.K_MIN
    k_max = min(settings.k_max or max(natural, k_min), len(sample))
    return np.geomspace(min(k_min, k_max), k_max, runs).round().astype(int)
