"""Spherical k-means, which groups rows of length 1 by their cosine.

scikit-learn has only the Euclidean kind. A sweep of 2,000 documents takes 0.15 s with either,
but importing scikit-learn would add 0.5 s to every analysis.
"""

from collections.abc import Sequence

import numpy as np

from weaksignal.analysis.arrays import indicator, unit
from weaksignal.model.corpus import Floats, Integers, Matrix


def spherical_k_means(points: Floats | Matrix, centres: Floats, rounds: int) -> Floats:
    """The centres after so many rounds from the given ones. `nearest` then gives the clusters."""
    for _ in range(rounds):
        centres = centres_of(points, nearest(points, centres), len(centres))
    return centres


def soft_k_means(
    points: Floats, runs: Sequence[Floats], rounds: int, sharpness: float
) -> list[Floats]:
    """As `spherical_k_means`, but a point pulls on every centre, and far more on a near one.

    A point that lies between two centres then tips neither, so a small change in the points makes
    only a small change in the result. Each of the `runs` gives its first centres and gets its last.
    They are independent, but one wide product is quicker than several narrow ones.
    """
    centres, ends = np.vstack(runs), np.cumsum([len(run) for run in runs])[:-1]
    pulls = np.empty((len(centres), len(points)), points.dtype)
    pulls_by_run = np.split(pulls, ends)
    for _ in range(rounds):
        np.exp(np.matmul(sharpness * centres, points.T, out=pulls), out=pulls)
        for in_run in pulls_by_run:
            in_run /= in_run.sum(axis=0)
        centres = unit(pulls @ points)
    return np.split(centres, ends)


def nearest(points: Floats | Matrix, centres: Floats) -> Integers:
    """For each point, the number of the centre with which it has the greatest cosine."""
    return np.asarray((points @ centres.T).argmax(axis=1))


def centres_of(points: Floats | Matrix, labels: Integers, k: int) -> Floats:
    """The mean direction of each of k clusters. That of an empty cluster is all zeros."""
    clusters = indicator(labels[:, None], k)
    if isinstance(points, np.ndarray):
        return unit(clusters @ points)
    return unit((clusters @ points).toarray())
