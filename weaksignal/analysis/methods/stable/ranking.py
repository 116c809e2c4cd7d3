"""Put small themes that stand apart before the fragments of large ones."""

from collections.abc import Sequence

import numpy as np

from weaksignal.analysis.arrays import distinct, jaccard, standard
from weaksignal.analysis.methods.stable import tuning
from weaksignal.analysis.methods.stable.candidates import Candidates
from weaksignal.analysis.methods.stable.sweep import Sweep
from weaksignal.analysis.prepare.weighting import term_profiles
from weaksignal.model.corpus import Floats, Integers, Mask, Matrix
from weaksignal.model.records import CLASSES, SignalClass
from weaksignal.settings import Analysis


def best_first(
    candidates: Candidates,
    classes: Sequence[SignalClass],
    strengths: Floats,
    bands: Analysis,
) -> tuple[Integers, Floats]:
    """The rows to list, by class and then by merit, and their merits.

    Both scores compare a candidate with the others of its class. Of the variants of one theme,
    only the firmest is listed.
    """
    order = np.array([CLASSES.index(name) for name in classes], int)
    merits, firmness = np.zeros((2, len(order)))
    for number in np.unique(order):
        rows = np.flatnonzero(order == number)
        peers = candidates.only(rows)
        merits[rows] = _merit(peers, bands)
        firmness[rows] = standard(_persistence(peers.agreement)) + standard(np.log(strengths[rows]))
    same = np.where(order[:, None] == order, tuning.SAME_IN_CLASS, tuning.SAME_DOCUMENTS)
    repeats = jaccard(candidates.members, candidates.members) > same
    listed = distinct(np.lexsort((-firmness, order)), repeats)
    listed = listed[_at_one_size(candidates.only(listed), order[listed] == CLASSES.index("weak"))]
    listed = listed[np.lexsort((-merits[listed], order[listed]))]
    return listed, merits[listed]


def _at_one_size(candidates: Candidates, is_weak: Mask) -> Integers:
    """Of those with the same terms and a similar size, the one that some runs match best."""
    profiles = term_profiles(candidates.voices, candidates.sweep.weights)
    sizes = np.log(candidates.voices.sum(axis=1))
    is_near = np.abs(sizes[:, None] - sizes) < np.log(tuning.SIMILAR_SIZE)
    closest = np.sort(candidates.agreement, axis=1)[:, -tuning.CLOSEST_RUNS :].mean(axis=1)
    order = np.argsort(-closest - tuning.WEAK_LEAD * is_weak, kind="stable")
    return distinct(order, is_near & (profiles @ profiles.T > tuning.SAME_TERMS))


def related_bonus(relatedness: Floats, related_cut: float, *, by_meaning: bool) -> float:
    """What a theme gains in merit, from its cosine with each statement of the hypothesis."""
    closest = relatedness.max(initial=0)
    if closest < related_cut:
        return 0
    bonuses = tuning.RELATED_BONUSES_BY_MEANING if by_meaning else tuning.RELATED_BONUSES
    return float(np.interp(closest, tuning.BONUS_COSINES, bonuses))


def _merit(peers: Candidates, bands: Analysis) -> Floats:
    """A sum of standard scores."""
    members, sweep = peers.members, peers.sweep
    return np.asarray(
        tuning.PERSISTENCE_WEIGHT * standard(_persistence(peers.agreement))
        - tuning.LEAKAGE_WEIGHT * standard(_leakage(members, sweep, bands))
        - tuning.ECHO_WEIGHT * standard(_echo(members, sweep.weights, bands))
    )


def _persistence(agreement: Floats) -> Floats:
    """How closely a cluster matches the candidate, on average over the middle of the sweep."""
    first, last = (round(part * agreement.shape[1]) for part in tuning.PERSISTENCE_RUNS)
    return np.asarray(agreement[:, first:last].mean(axis=1))


def _leakage(members: Matrix, sweep: Sweep, bands: Analysis) -> Floats:
    """How often, at small k, the members share a cluster with a large theme's worth of others."""
    coarse = sweep.clusters[: sweep.starts[int(tuning.LEAKAGE_RUNS * len(sweep.ks))]]
    together = (members @ coarse.T).toarray() @ coarse
    is_member = members.toarray()
    typical = (together * is_member).sum(axis=1) / is_member.sum(axis=1)
    outsiders = np.sort(together * (1 - is_member), axis=1)[:, ::-1]
    # The nearest outsiders are passed over, since they may be one more weak theme.
    nearest = int((bands.weak_from + bands.strong_from) / 2 * len(sweep.sample.sizes))
    farthest = int(bands.known_from * len(sweep.sample.sizes))
    return np.asarray(outsiders[:, nearest : farthest + 1].mean(axis=1) / typical)


def _echo(members: Matrix, weights: Matrix, bands: Analysis) -> Floats:
    """How strongly the members' everyday terms show in more outsiders than a weak theme holds."""
    common = weights[:, np.argsort(-weights.sum(axis=0), kind="stable")[: tuning.ECHO_TERMS]]
    profiles = (members @ common).toarray() / members.sum(axis=1)[:, None] - common.mean(axis=0)
    outsiders = np.sort(np.where(members.toarray() > 0, -1, profiles @ common.T), axis=1)[:, ::-1]
    last = weights.shape[0] - 1
    over_median = outsiders[:, int(bands.strong_from * last)] - outsiders[:, last // 2]
    return np.asarray(np.log(np.maximum(over_median, tuning.LEAST_ECHO)))
