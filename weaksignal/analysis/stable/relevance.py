"""Which sentences bear on a hypothesis.

Passages are grouped into fields by their everyday terms, and a field stays or goes as a whole.
So a new development that shares no word with the hypothesis stays with its field. Losing a
theme is worse than keeping stray pages, so a doubtful field stays.
"""

import numpy as np

from weaksignal.analysis.hypothesis import Statements
from weaksignal.analysis.stable.arrays import indicator, unit
from weaksignal.analysis.stable.candidates import SAMPLE
from weaksignal.analysis.stable.space import weigh
from weaksignal.analysis.weighting import binary
from weaksignal.corpus import Floats, Integers, Mask, Matrix, sum_rows

# A paragraph stands alone from so many terms: to learn the fields from, and to be judged.
_LEARNED_TERMS, _JUDGED_TERMS = 30, 15
# Overlaps of vocabulary: groups that are one field, fields too close to part, and foreign ones.
_SAME_FIELD, _AKIN, _FOREIGN = 0.55, 0.7, 0.25
# The part of the typical rate of hypothesis terms that is enough for a field.
_ON_TOPIC = 0.55
# Under this part of enough, a field is silent on the hypothesis.
_SILENT = 0.2
# A field with less of the text may be a signal, so it needs more against it than a low rate.
_SMALL_FIELD = 0.15
# A hypothesis term in this part of the passages of two fields is a subject that they share.
_SUBJECT = 1 / 3
# The most that a neighbouring passage adds to the log odds.
_CONTEXT = 4.0
_FEWEST_HITS, _SMALLEST_GROUP = 10, 8


def relevant_sentences(
    counts: Matrix, documents: Integers, paragraphs: Integers, statements: Statements
) -> tuple[Mask, float] | None:
    """The sentences to keep, and the rate of hypothesis terms that a field needed.

    None if the documents say too little of the hypothesis to tell.
    """
    _, present = _passages(counts, documents, paragraphs, _LEARNED_TERMS)
    rng = np.random.default_rng(0)
    sample = present[rng.permutation(np.flatnonzero(np.diff(present.indptr) >= 5))[:SAMPLE]]
    hits = sample[:, np.flatnonzero(statements.terms.any(axis=0))]
    frequency = sample.sum(axis=0)
    everyday = np.argsort(-frequency, kind="stable")[: min(2000, int((frequency >= 5).sum()))]
    if hits.sum() < _FEWEST_HITS or len(everyday) < 20:
        return None
    groups = _cluster(sample[:, everyday], rng)
    overlap = _overlap(groups, sample[:, everyday])
    field = _fields(overlap, groups @ sample.sum(axis=1))
    fields = indicator(field[:, None], field.max() + 1) @ groups
    wanted, cut = _on_topic(fields, hits, sample[:, everyday], sample.sum(axis=1))
    if wanted.all():
        return np.ones(len(documents), bool), cut
    passage, present = _passages(counts, documents, paragraphs, _JUDGED_TERMS)
    owners = documents[np.flatnonzero(np.diff(passage, prepend=-1))]
    vocabularies = (fields @ sample[:, everyday]).toarray()
    odds = _with_context(_log_odds(present[:, everyday], vocabularies, wanted), owners)
    return (odds >= 0)[passage], cut


def _passages(
    counts: Matrix, documents: Integers, paragraphs: Integers, long: int
) -> tuple[Integers, Matrix]:
    """Each sentence's passage (a long paragraph, or a run of short ones), and their terms."""
    new_document = np.diff(documents, prepend=-1) != 0
    new_paragraph = new_document | (np.diff(paragraphs, prepend=-1) != 0)
    paragraph = np.cumsum(new_paragraph) - 1
    is_long = (np.bincount(paragraph, counts.sum(axis=1)) >= long)[paragraph]
    passage = np.cumsum(new_document | (new_paragraph & (is_long | np.roll(is_long, 1)))) - 1
    return passage, binary(sum_rows(counts, np.arange(len(passage)), passage, passage[-1] + 1))


def _cluster(present: Matrix, rng: np.random.Generator) -> Matrix:
    """Groups by passages, with some dozens of passages or more in each."""
    points = weigh(present)
    k = int(np.clip(points.shape[0] // 30, 4, 24))
    groups = indicator(rng.integers(k, size=(points.shape[0], 1)), k)
    for _ in range(15):
        centres = unit((groups @ points).toarray())
        groups = indicator((points @ centres.T).argmax(axis=1)[:, None], k)
    sizes = groups.sum(axis=1)
    return groups[np.flatnonzero(sizes >= min(_SMALLEST_GROUP, sizes.max()))]


def _overlap(groups: Matrix, present: Matrix) -> Floats:
    """Bhattacharyya coefficients of the groups' vocabularies.

    Small samples overlap little even with their like, so each group's two halves set its scale.
    """
    even, odd = (unit(np.sqrt((groups[:, at::2] @ present[at::2]).toarray())) for at in (0, 1))
    across = (even @ odd.T + odd @ even.T) / 2
    own = np.maximum(across.diagonal(), 0.05)
    return np.asarray(across / np.sqrt(np.outer(own, own)))


def _fields(overlap: Floats, lengths: Floats) -> Integers:
    """Each group's field, by average linkage while the vocabularies are alike enough."""
    field = np.arange(len(overlap))
    while len(names := np.unique(field)) > 1:
        weights = (names[:, None] == field) * lengths
        weights /= weights.sum(axis=1, keepdims=True)
        between = np.triu(weights @ overlap @ weights.T, 1)
        if between.max() < _SAME_FIELD:
            break
        first, second = np.unravel_index(between.argmax(), between.shape)
        field[field == names[second]] = names[first]
    return np.unique(field, return_inverse=True)[1]


def _on_topic(
    fields: Matrix, hits: Matrix, present: Matrix, lengths: Integers
) -> tuple[Mask, float]:
    """The fields that stay, and the rate of hypothesis terms that is enough for that."""
    used, shares = (fields @ hits).toarray(), fields @ lengths / lengths.sum()
    found = used @ (1 / (used.sum(axis=0) + 10))  # each term counts alike
    rates = found / (fields @ lengths)
    cut = _ON_TOPIC * _typical(rates, found, shares)
    wanted = rates >= cut
    is_subject = used >= _SUBJECT * fields.sum(axis=1)[:, None]
    wanted |= is_subject[:, is_subject[wanted].any(axis=0)].any(axis=1)

    overlap, is_large = _overlap(fields, present), shares >= _SMALL_FIELD
    to_wanted = overlap[:, wanted].max(axis=1)
    # A field is as much at home as the large wanted ones are with one another.
    akin = min(_AKIN, 0.85 * overlap[np.ix_(wanted & is_large, wanted & is_large)].min(initial=1))
    is_surely_low = rates * (1 + 2 / np.sqrt(used.sum(axis=1) + 1)) < cut
    dropped = ~wanted & is_large & is_surely_low & (to_wanted < akin)
    # The others go only if clearly nearer to a dropped one, or if they share nothing at all.
    follows = overlap[:, dropped].max(axis=1, initial=0) > 1.15 * to_wanted
    is_foreign = (to_wanted < _FOREIGN) & (rates < _SILENT * cut)
    return wanted | ~(dropped | follows | is_foreign), cut


def _typical(rates: Floats, found: Floats, shares: Floats) -> float:
    """The rate where hypothesis terms occur, but no more than a fifth of the text reaches.

    A hypothesis often names one small theme, whose rate would put all others off topic.
    """
    order = np.argsort(-rates, kind="stable")
    reached = rates[order[(np.cumsum(shares[order]) >= shares.sum() / 5).argmax()]]
    return float(min(rates @ found / max(found.sum(), 1e-9), reached))


def _log_odds(present: Matrix, vocabularies: Floats, wanted: Mask) -> Floats:
    """Naive Bayes: each passage's best on-topic field against its best off-topic one."""
    models = vocabularies + 0.1
    fit = present @ np.log(models / models.sum(axis=1, keepdims=True)).T
    return np.asarray(fit[:, wanted].max(axis=1) - fit[:, ~wanted].max(axis=1))


def _with_context(odds: Floats, documents: Integers) -> Floats:
    """Let the passages before and after settle a doubtful one, such as a title."""
    hints, joined = np.clip(odds, -_CONTEXT, _CONTEXT), np.diff(documents) == 0
    return np.asarray(odds + np.append(hints[1:] * joined, 0) + np.append(0, hints[:-1] * joined))
