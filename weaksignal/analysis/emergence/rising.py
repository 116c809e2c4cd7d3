"""Find the themes that are small now and on their way up."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.arrays import rows_of
from weaksignal.analysis.emergence import synonyms
from weaksignal.analysis.emergence.comparison import Comparison
from weaksignal.analysis.emergence.phrase_candidates import FEWEST_NOW, PhraseCandidates
from weaksignal.analysis.emergence.promise import Promise
from weaksignal.analysis.emergence.recent import RecentSpace
from weaksignal.analysis.emergence.shuffling import rise_level
from weaksignal.analysis.emergence.trends import TrendTest
from weaksignal.analysis.prepare.non_subjects import NonSubjects
from weaksignal.analysis.prepare.running_text import Phrase
from weaksignal.model.corpus import Floats, Integers, Mask, Matrix

# So many candidates are scored in full. Of those, so many are kept, and so many may be joined.
_SCORED, _KEPT, _JOINED = 300, 80, 40
# A cluster's phrases hang together by construction, which their promise must not be credited for.
_CLUSTER_DISCOUNT = 0.7
# The part of its documents that must be about a phrase that marks a cluster.
_MARK_ABOUT = 0.4
# Joined with its synonyms, a phrase must keep this part of its promise.
_KEPT_PROMISE = 1 / 3
# A rise with a higher chance is not even tentative.
TENTATIVE_LEVEL = 0.05
# A theme repeats a better one if they share more than this part of the smaller one's documents.
REPEAT = 0.5
# A date has come up if it is mentioned so many standard deviations more than before.
_SEASONAL_EXCESS = 3


@dataclass(frozen=True)
class Rise:
    phrases: list[Phrase]  # a document that has any of them is a member
    members: Integers
    promise: float


@dataclass(frozen=True)
class Outlook:
    test: TrendTest
    rises: Sequence[Rise] = ()  # the most promising first
    subjects: frozenset[int] | None = None  # the terms that recent documents are about


def find_rising(analysed: Analysed, comparison: Comparison) -> Outlook:
    counts, non_subjects = analysed.selection.counts, analysed.non_subjects
    phrases = PhraseCandidates.find(analysed.phrases, comparison, non_subjects.all)
    seasonal = _seasonal_documents(counts, comparison, non_subjects)
    test = TrendTest(comparison, analysed.settings, rise_level(phrases, comparison), seasonal)
    subjects = phrases.subjects(comparison.is_now)
    if not len(subjects):
        return Outlook(test, subjects=frozenset())
    space = RecentSpace(counts, analysed.keys, comparison.is_now)
    promise = Promise(analysed, comparison, space, phrases.mentions)

    def best(candidates: PhraseCandidates, count: int) -> tuple[PhraseCandidates, Floats]:
        admitted = [
            test.is_rising(rows, TENTATIVE_LEVEL)
            and not analysed.independence.objection(rows[comparison.is_now[rows]])
            for rows in rows_of(candidates.mentions.members)
        ]
        candidates = candidates.only(np.flatnonzero(admitted))
        scores = promise(candidates)
        order = np.argsort(-scores, kind="stable")[: min(count, np.count_nonzero(scores))]
        return candidates.only(order), scores[order]

    pool = _with_clusters(phrases, subjects, comparison, space)
    pool = pool.only(np.argsort(-promise.rough(pool), kind="stable")[:_SCORED])
    pool, _ = best(pool, _KEPT)
    leading = pool.only(np.arange(len(pool.phrases))[:_JOINED])
    groups = synonyms.synonym_groups(leading, comparison, space)
    groups = _unless_swamped(groups, leading, promise)
    groups += [[row] for row in range(_JOINED, len(pool.phrases))]
    pool, scores = best(promise.with_strays_discounted(pool.joined(groups)), _KEPT)
    members = rows_of(pool.mentions.members)
    kept = unrepeated(pool.mentions.members, comparison.is_now)
    rises = [Rise(pool.phrases[row], members[row], float(scores[row])) for row in kept]
    terms = frozenset(token for row in subjects for token in phrases.tokens(row))
    return Outlook(test, rises, terms)


def unrepeated(members: Matrix, is_now: Mask) -> Integers:
    """The rows whose recent documents are not mostly in earlier rows, nor most of one of them."""
    recent = members[:, is_now]
    sizes, shared = recent.sum(axis=1), (recent @ recent.T).toarray()
    kept: list[int] = []
    is_listed = np.zeros(recent.shape[1], bool)
    for row, documents in enumerate(rows_of(recent)):
        is_inside = is_listed[documents].sum() > REPEAT * len(documents)
        if not is_inside and not (shared[row, kept] > REPEAT * sizes[kept]).any():
            kept.append(row)
            is_listed[documents] = True
    return np.array(kept, int)


def _unless_swamped(
    groups: list[list[int]], candidates: PhraseCandidates, promise: Promise
) -> list[list[int]]:
    """A sharp rise stays alone where its synonyms would make it a theme too large to be news.

    A single word does not, since it would be only a slice of that theme.
    """
    alone, together = promise.rough(candidates), promise.rough(candidates.joined(groups))
    return [
        group
        if candidates.is_word(group[0]) or joined >= _KEPT_PROMISE * alone[group[0]]
        else group[:1]
        for group, joined in zip(groups, together.tolist(), strict=True)
    ]


def _with_clusters(
    phrases: PhraseCandidates, subjects: Integers, comparison: Comparison, space: RecentSpace
) -> PhraseCandidates:
    """The subjects, and the groups of phrases that mark a cluster of the recent documents."""
    marks = phrases.subjects(comparison.is_now, synonyms.FEWEST_IN_CLUSTER, _MARK_ABOUT)
    groups = [
        marks[group].tolist() for group in synonyms.cluster_groups(phrases.only(marks), space)
    ]
    pool = phrases.joined([*([row] for row in subjects.tolist()), *groups])
    pool.discounts[len(subjects) :] = _CLUSTER_DISCOUNT
    return pool.only(np.flatnonzero(pool.mentions.members @ comparison.is_now >= FEWEST_NOW))


def _seasonal_documents(counts: Matrix, comparison: Comparison, non_subjects: NonSubjects) -> Mask:
    """Those that are about a date that has come up. `counts` has a title's words twice."""
    about = Matrix(counts[:, sorted(non_subjects.calendar)].T > 1, dtype=np.float32)
    return np.asarray(about[comparison.excess(about) > _SEASONAL_EXCESS].sum(axis=0) > 0)
