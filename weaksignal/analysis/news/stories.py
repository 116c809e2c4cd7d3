"""Which of a signal's recent documents are on one subject, and which signals tell one story."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from weaksignal.analysis.arrays import unit
from weaksignal.analysis.news.batch import Batch
from weaksignal.analysis.themes import Theme
from weaksignal.model.corpus import Integers

# With fewer new documents, a signal's latest earlier ones help to say what it is about.
_FEWEST_JUDGED = 5
# Pairs of documents are compared, so their number is bounded.
_MOST_JUDGED = 300
# Two documents are on one subject from this cosine, apart from the phrases that define the signal.
_LINKED = 0.06
# A signal is about something if so many of its documents, and this part, are linked to one.
_FEWEST_IN_STORY, _STORY_PART = 3, 0.4
# Enough documents to know a story by.
_KEPT = 20
# Two stories are one from this cosine of their centres.
_SAME_STORY = 0.4


@dataclass(frozen=True)
class Story:
    rows: Integers  # the most typical first
    is_coherent: bool


def story_of(batch: Batch, theme: Theme) -> Story:
    """In headlines, "patient" or "Greece" can rise on documents that share nothing else."""
    rows = theme.members[batch.is_new[theme.members]][:_MOST_JUDGED]
    if len(rows) < _FEWEST_JUDGED:
        latest = sorted(theme.members.tolist(), key=lambda r: (batch.is_new[r], batch.days[r]))
        rows = np.array(latest[-_FEWEST_JUDGED:], int)
    if not len(rows):
        return Story(rows, is_coherent=False)
    vectors = batch.apart_from(rows, defining_terms(batch, theme))
    likeness = (vectors @ vectors.T).toarray()
    np.fill_diagonal(likeness, 0)
    links = (likeness >= _LINKED) | np.eye(len(rows), dtype=bool)
    inside = np.flatnonzero(links[np.lexsort((likeness.sum(axis=1), links.sum(axis=1)))[-1]])
    order = np.argsort(-likeness[np.ix_(inside, inside)].sum(axis=1), kind="stable")
    is_coherent = len(inside) >= max(_FEWEST_IN_STORY, _STORY_PART * len(rows))
    return Story(rows[inside[order]][:_KEPT], is_coherent)


def defining_terms(batch: Batch, theme: Theme) -> Integers:
    phrases = filter(None, map(batch.analysed.phrases.phrase, theme.phrases))
    return np.array([token for phrase in phrases for token in phrase], int)


def akin(
    batch: Batch, stories: Mapping[str, Integers], others: Mapping[str, Integers]
) -> dict[str, list[str]]:
    """For each of `stories`, those of `others` that are the same one under another id."""
    left, right = (
        {signal: rows for signal, rows in each.items() if len(rows)} for each in (stories, others)
    )
    if not left or not right:
        return {}
    ours, theirs = (unit(np.array([*map(batch.centre, e.values())])) for e in (left, right))
    return {
        signal: [
            other
            for other, cosine in zip(right, cosines, strict=True)
            if cosine >= _SAME_STORY and other != signal
        ]
        for signal, cosines in zip(left, ours @ theirs.T, strict=True)
    }
