"""Which of a signal's recent documents are on one subject, and which signals tell one story."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from weaksignal.analysis.arrays import membership
from weaksignal.analysis.news.batch import Batch
from weaksignal.analysis.prepare.weighting import document_frequencies, unit_rows
from weaksignal.analysis.themes import Theme
from weaksignal.model.arrivals import Told
from weaksignal.model.corpus import Integers

Key = TypeVar("Key")
Other = TypeVar("Other")

# With fewer new documents, a signal's latest earlier ones help to say what it is about.
_FEWEST_JUDGED = 5
# Pairs of documents are compared, so their number is bounded.
_MOST_JUDGED = 300
# Two documents are linked from this cosine, apart from the terms that they were picked by.
_LINKED = 0.06
# They are about something if so many of them, and this part, are linked to one.
_FEWEST_IN_STORY, _STORY_PART = 3, 0.4
# Two stories are one if this part of the first is in the second, or from this cosine of their
# centres. Long documents share more words, whatever they are about.
_SAME_DOCUMENTS, _SAME_SHORT, _SAME_LONG = 0.5, 0.3, 0.7


@dataclass(frozen=True)
class Story:
    rows: Integers  # the most typical first
    part: float  # of the documents that were judged

    @property
    def is_coherent(self) -> bool:
        return len(self.rows) >= _FEWEST_IN_STORY and self.part >= _STORY_PART


def story_of(batch: Batch, theme: Theme) -> Story:
    rows = theme.members[batch.is_new[theme.members]]
    if len(rows) < _FEWEST_JUDGED:
        latest = sorted(theme.members.tolist(), key=lambda r: (batch.is_new[r], batch.days[r]))
        rows = np.array(latest[-_FEWEST_JUDGED:], int)
    phrases = filter(None, map(batch.analysed.phrases.phrase, theme.phrases))
    terms = np.array([term for phrase in phrases for term in phrase], int)
    # The shortlist has already asked of long documents that they are about the phrase.
    return story_in(batch, rows, terms, 0 if batch.are_long(rows) else _LINKED)


def story_in(batch: Batch, rows: Integers, terms: Integers, linked: float = _LINKED) -> Story:
    """In headlines, "patient" or "League" can rise on documents that share no other term."""
    if not len(rows := rows[:_MOST_JUDGED]):
        return Story(rows, 0)
    vectors = batch.apart_from(rows, terms)
    shared = vectors[:, np.flatnonzero(document_frequencies(vectors) > 1)].toarray()
    likeness = shared @ shared.T
    np.fill_diagonal(likeness, 0)
    links = (likeness >= linked) | np.eye(len(rows), dtype=bool)
    inside = np.flatnonzero(links[np.lexsort((likeness.sum(axis=1), links.sum(axis=1)))[-1]])
    order = np.argsort(-likeness[np.ix_(inside, inside)].sum(axis=1), kind="stable")
    return Story(rows[inside[order]], len(inside) / len(rows))


def noted_stories(batch: Batch, told: Told) -> dict[tuple[int, int], Integers]:
    """What recent digests had as unlike anything before, by their number and its place there."""
    return {
        (number, place): batch.rows_of(story)
        for number, stories in told.noted.items()
        for place, story in enumerate(stories)
    }


def akin(
    batch: Batch, stories: Mapping[Key, Integers], others: Mapping[Other, Integers]
) -> dict[Key, list[Other]]:
    """For each of `stories`, those of `others` that are the same one."""
    ours, theirs = (membership([*e.values()], len(batch.is_new)) for e in (stories, others))
    centres = [unit_rows(each @ batch.analysed.weights) for each in (ours, theirs)]
    cuts = np.array([_SAME_LONG if batch.are_long(r) else _SAME_SHORT for r in stories.values()])
    is_same = (centres[0] @ centres[1].T).toarray() >= cuts[:, None]
    is_same |= (ours @ theirs.T).toarray() > _SAME_DOCUMENTS * ours.sum(axis=1)[:, None]
    return {
        signal: [other for other, same in zip(others, row, strict=True) if same]
        for signal, row in zip(stories, is_same, strict=True)
    }
