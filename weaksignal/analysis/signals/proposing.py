"""The other words in which a collection speaks of a watched topic."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from weaksignal import limits
from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.describe.wording import wording_of
from weaksignal.analysis.prepare.running_text import Phrase
from weaksignal.analysis.signals.topics import Topic, TopicFinder
from weaksignal.model.corpus import Integers

Kind = Literal["acronym", "long form", "related", "words apart"]

# Phrases are looked for in so many of the topic's documents, and in so many of the nearest others.
_SAMPLE_DOCUMENTS = 300
# A phrase that adds more times the topic's documents is a broader subject.
_BROADER = 2
# A phrase is a subject, and not a fashion of style, if this part of its documents are about it.
_ABOUT_PART = 0.25
# The documents that a phrase adds must be this like the topic's, where 0 is any document, and 1 is
# as like them as they are like one another.
_LIKENESS = 0.6
# So many of the best are looked at in the text. One must be used as a noun, to this degree.
_EXAMINED, _NOUNINESS = 30, 0.5


def other_words(analysed: Analysed, topic: Topic, members: Integers) -> list[tuple[str, Kind]]:
    """As the documents write them, the surest first."""
    finder = TopicFinder(analysed)
    typed = {finder.columns(phrase) for condition in topic for phrase in condition.wanted}
    related: list[tuple[str, Kind]] = [(t, "related") for t in _related(analysed, typed, members)]
    return [*_acronyms(analysed, typed), *related]


def _acronyms(analysed: Analysed, typed: set[Phrase]) -> Iterator[tuple[str, Kind]]:
    index, words = analysed.phrases, analysed.corpus.words
    for acronym in sorted(index.acronyms, key=lambda acronym: -acronym.definitions):
        forms = (map(int, words.columns[list(form)]) for form in acronym.long_forms)
        if (acronym.term,) in typed:
            yield words.spelled(acronym.long_forms[0]), "long form"
        elif any(tuple(column for column in form if column >= 0) in typed for form in forms):
            yield acronym.spelling, "acronym"


def _related(analysed: Analysed, typed: set[Phrase], members: Integers) -> Iterator[str]:
    if len(members) < limits.PATTERN_DOCUMENTS:
        return
    index, weights = analysed.phrases, analysed.weights
    # Without the topic's own words, which the documents that it lacks cannot have.
    context = weights[members].sum(axis=0)
    context[[column for phrase in typed for column in phrase]] = 0
    likeness = weights @ context
    is_member = np.isin(np.arange(len(analysed)), members)
    inside = weights[members][:, np.flatnonzero(context)]
    within = (context @ context - inside.data @ inside.data) / len(members)
    anywhere = likeness.mean()
    if within <= anywhere:
        return
    likeness = (likeness - anywhere) / (within - anywhere)
    order = np.argsort(-likeness, kind="stable")
    sample = [order[side[order]][:_SAMPLE_DOCUMENTS] for side in (is_member, ~is_member)]
    text = index.text(np.concatenate(sample))
    phrases = list(
        filter(analysed.non_subjects.all.isdisjoint, text.frequent(limits.PATTERN_DOCUMENTS))
    )
    if not phrases:
        return
    mentions = index.mentions(phrases)
    shared, added = mentions.members @ is_member, mentions.members @ ~is_member
    alike = mentions.members @ (likeness * ~is_member) / np.maximum(added, 1)
    is_subject = mentions.about.sum(axis=1) >= _ABOUT_PART * (shared + added)
    fits = is_subject & (alike >= _LIKENESS) & (added > 1) & (added <= _BROADER * len(members))
    scores = fits * alike * shared / (shared + added) * np.sqrt(added)
    for row in np.argsort(-scores, kind="stable")[: min(_EXAMINED, np.count_nonzero(scores))]:
        wording = wording_of(phrases[row], text, analysed.corpus.words)
        if wording and wording.nouniness >= _NOUNINESS:
            yield wording.text
