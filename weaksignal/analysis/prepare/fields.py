"""Group passages into fields by their everyday terms, and tell which fields are on topic.

A field is a broad subject with a vocabulary of its own, such as finance or sport. Passages are
clustered into small groups, and groups with much the same vocabulary are merged into fields.
Losing a theme is worse than keeping stray pages, so a doubtful field stays.
"""

import numpy as np

from weaksignal.analysis.arrays import TINY, indicator, unit
from weaksignal.analysis.kmeans import centres_of, nearest, spherical_k_means
from weaksignal.analysis.prepare import tuning
from weaksignal.analysis.prepare.weighting import log_tf_idf
from weaksignal.model.corpus import Floats, Integers, Mask, Matrix


def find_fields(
    present: Matrix, hits: Matrix, lengths: Integers, rng: np.random.Generator
) -> tuple[Matrix, Mask, float]:
    """Fields by passages, those that stay, and the rate of hypothesis terms that was enough.

    `present` holds each passage's everyday terms, and `hits` its terms of the hypothesis.
    """
    groups = group_passages(present, rng)
    overlap, mentions = _overlap(groups, present), _mentions((groups @ hits).toarray())
    group_lengths = groups @ lengths
    is_stray = _stray_groups(overlap, (groups @ present).toarray(), mentions, group_lengths)
    field_of_group = _merge(overlap * (is_stray[:, None] == is_stray), group_lengths)
    fields = indicator(field_of_group[:, None], field_of_group.max() + 1) @ groups
    has_strays = np.bincount(field_of_group, is_stray) > 0
    return fields, *_on_topic(fields, has_strays, hits, present, lengths)


def group_passages(present: Matrix, rng: np.random.Generator) -> Matrix:
    """Groups by passages, with some dozens of passages or more in each."""
    points = log_tf_idf(present)
    passages = points.shape[0]
    k = int(np.clip(passages // tuning.GROUP_PASSAGES, tuning.FEWEST_GROUPS, tuning.MOST_GROUPS))
    start = centres_of(points, rng.integers(k, size=passages), k)
    centres = spherical_k_means(points, start, tuning.GROUP_ROUNDS)
    groups = indicator(nearest(points, centres)[:, None], k)
    sizes = groups.sum(axis=1)
    return groups[np.flatnonzero(sizes >= min(tuning.SMALLEST_GROUP, sizes.max()))]


def _overlap(groups: Matrix, present: Matrix) -> Floats:
    """Bhattacharyya coefficients of the groups' vocabularies.

    Small samples overlap little even with their like, so each group's two halves set its scale.
    """
    even, odd = (unit(np.sqrt((groups[:, at::2] @ present[at::2]).toarray())) for at in (0, 1))
    across = (even @ odd.T + odd @ even.T) / 2
    with_itself = np.maximum(across.diagonal(), tuning.LEAST_SELF_OVERLAP)
    return np.asarray(across / np.sqrt(np.outer(with_itself, with_itself)))


def _stray_groups(overlap: Floats, vocabularies: Floats, mentions: Floats, lengths: Floats) -> Mask:
    """The groups beyond the widest divide in vocabulary, if they are stray pages.

    Pages on every subject blend into any field, so merging by vocabulary alone would keep them.
    """
    shares = lengths / lengths.sum()
    centring = np.sqrt(shares)[:, None] * (np.eye(len(shares)) - shares)
    far = np.linalg.eigh(centring @ overlap @ centring.T)[1][:, -1] > 0
    if not tuning.SMALL_FIELD < shares @ far < 1 - tuning.SMALL_FIELD:
        return np.zeros_like(far)
    # The far side is the one with less than its share of the hypothesis's terms.
    far ^= mentions @ far / mentions.sum() > shares @ far
    sides = np.stack([far, ~far])
    rates, usage = sides @ mentions / (sides @ lengths), unit(sides @ vocabularies)
    commonest = np.argsort(-usage[0], kind="stable")[: tuning.STRAY_TERMS]
    carried = np.median(usage[1, commonest] / np.maximum(usage[0, commonest], TINY))
    if rates[0] >= tuning.STRAY_RATE * rates[1] or carried >= tuning.STRAY_TERM_USE:
        return np.zeros_like(far)
    # A new development is unlike either side, and must not go for that.
    others = sides[:, None] * shares * (1 - np.eye(len(shares)))
    to_far, to_near = (others * overlap).sum(axis=2) / np.maximum(others.sum(axis=2), TINY)
    return np.asarray(far & (to_far > tuning.CLEARLY_NEARER * to_near))


def _mentions(used: Floats) -> Floats:
    """From groups by hypothesis terms to each group's total, in which each term counts alike."""
    return np.asarray(used @ (1 / (used.sum(axis=0) + tuning.MENTIONS_ADDED)))


def _merge(overlap: Floats, lengths: Floats) -> Integers:
    """Each group's field, by average linkage while the vocabularies are alike enough."""
    field = np.arange(len(overlap))
    while len(names := np.unique(field)) > 1:
        weights = (names[:, None] == field) * lengths
        weights /= weights.sum(axis=1, keepdims=True)
        between = np.triu(weights @ overlap @ weights.T, 1)
        if between.max() < tuning.SAME_FIELD:
            break
        first, second = np.unravel_index(between.argmax(), between.shape)
        field[field == names[second]] = names[first]
    return np.unique(field, return_inverse=True)[1]


def _on_topic(
    fields: Matrix, has_strays: Mask, hits: Matrix, present: Matrix, lengths: Integers
) -> tuple[Mask, float]:
    """The fields that stay, and the rate of hypothesis terms that is enough for that."""
    used, shares = (fields @ hits).toarray(), fields @ lengths / lengths.sum()
    found = _mentions(used)
    rates = found / (fields @ lengths)
    cut = tuning.ON_TOPIC_RATE * _typical_rate(rates, found, shares)
    wanted = rates >= cut
    is_subject = used >= tuning.SHARED_SUBJECT * fields.sum(axis=1)[:, None]
    wanted |= is_subject[:, is_subject[wanted].any(axis=0)].any(axis=1)

    overlap, is_large = _overlap(fields, present), shares >= tuning.SMALL_FIELD
    to_wanted = overlap[:, wanted].max(axis=1)
    # A field is as much at home as the large wanted ones are with one another.
    among_wanted = overlap[np.ix_(wanted & is_large, wanted & is_large)].min(initial=1)
    akin = min(tuning.AKIN_FIELD, tuning.AKIN_MARGIN * among_wanted)
    is_surely_low = rates * (1 + tuning.STANDARD_ERRORS / np.sqrt(used.sum(axis=1) + 1)) < cut
    is_unwanted = ~wanted & is_large & is_surely_low
    dropped = is_unwanted & (to_wanted < akin)
    # The others go only if clearly nearer to a dropped one, or if they share nothing at all.
    follows = overlap[:, dropped].max(axis=1, initial=0) > tuning.CLEARLY_NEARER * to_wanted
    is_foreign = (to_wanted < tuning.FOREIGN_FIELD) & (rates < tuning.SILENT_RATE * cut)
    return wanted | ~(dropped | follows | is_foreign | (is_unwanted & has_strays)), cut


def _typical_rate(rates: Floats, found: Floats, shares: Floats) -> float:
    """The rate where hypothesis terms occur, but no more than a fair part of the text reaches.

    A hypothesis often names one small theme, whose rate would put all others off topic.
    """
    order = np.argsort(-rates, kind="stable")
    is_enough_text = np.cumsum(shares[order]) >= tuning.TYPICAL_TEXT * shares.sum()
    reached = rates[order[is_enough_text.argmax()]]
    return float(min(rates @ found / max(found.sum(), TINY), reached))
