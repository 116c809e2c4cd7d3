"""The other words in which a collection speaks of a watched topic."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np

from weaksignal import limits
from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.describe.wording import wording_of
from weaksignal.analysis.prepare.running_text import Phrase
from weaksignal.analysis.signals.topics import Topic, TopicFinder
from weaksignal.model.corpus import NO_TERM, Floats, Integers
from weaksignal.model.watches import Kind, Proposal

# As many as an analyst will weigh, and so many related phrases are counted to choose them.
_PROPOSED, _COUNTED = 8, 20
# A proposal repeats the better ones if they bring in this part of what it would add.
_REPEATED = 0.7
# With fewer documents, a phrase may simply not be how the collection says it.
_FEW_DOCUMENTS = 10
# Phrases are looked for in so many of the topic's documents, and in so many of the nearest others.
_SAMPLE_DOCUMENTS = 300
# A phrase that adds more documents than the topic has, and than this, is a broader subject.
_BROADER = 30
# A related phrase has this part of its documents in the topic, and at least two.
_SHARED = 0.1
# A phrase is a subject, and not a fashion of style, if this part of its documents are about it.
_ABOUT_PART = 0.25
# The documents that a phrase adds must be this like the topic's. More than the second figure is
# no better: it only shows that they are few.
_LIKENESS, _AMPLE_LIKENESS = 0.85, 2
# A phrase must be used as a noun, to this degree.
_NOUNINESS = 0.5


def other_words(analysed: Analysed, topic: Topic, members: Integers) -> dict[str, Kind]:
    """As queries, the surest first."""
    finder = TopicFinder(analysed)
    phrases = [phrase for condition in topic for phrase in condition.wanted]
    typed = set(map(finder.columns, phrases))
    forms = (form for phrase in phrases if len(phrase) == 1 for form in finder.other_forms(*phrase))
    related = islice(_related(analysed, typed, members), _COUNTED)
    kinds: list[dict[str, Kind]] = [
        dict.fromkeys(_respelled(finder, topic) if not len(members) else [], "spelling"),
        dict(_acronyms(analysed, typed)),
        dict.fromkeys(_words_apart(topic) if len(members) < _FEW_DOCUMENTS else [], "words apart"),
        dict.fromkeys(related, "related"),
        dict.fromkeys(forms, "other form"),
    ]
    offered: dict[str, Kind] = {}
    for each in kinds:
        offered |= {query: kind for query, kind in each.items() if query not in offered}
    return offered


def proposals(
    offered: Mapping[str, Kind], found: Mapping[str, Integers], members: Integers
) -> list[Proposal]:
    """Of the offered queries, given what each has `found`, those that tell something new."""
    counted = [
        Proposal(
            query=query,
            kind=offered[query],
            documents=len(rows),
            added=len(np.setdiff1d(rows, members)),
        )
        for query, rows in found.items()
    ]
    respelled = (each for each in counted if each.kind == "spelling" and each.documents)
    chosen = sorted(respelled, key=lambda each: -each.documents)[:1]
    chosen += [each for each in counted if each.kind in ("acronym", "long form")]
    forms = sorted((each for each in counted if each.kind == "other form"), key=lambda e: -e.added)
    for each in [*forms[:1], *(e for e in counted if e.kind in ("words apart", "related"))]:
        # The word's other form is a wide net, which must not hide the exact phrases inside it.
        covered = [found[other.query] for other in chosen if other.kind != "other form"]
        added = np.setdiff1d(found[each.query], members)
        if np.isin(added, np.concatenate([members, *covered])).sum() < _REPEATED * len(added):
            chosen.append(each)
    return chosen[:_PROPOSED]


def _respelled(finder: TopicFinder, topic: Topic) -> Iterator[str]:
    """Each query, with the words that no document has replaced by like ones."""
    for condition in topic:
        words = {word for phrase in condition.wanted for word in phrase}
        close = {w.spelling: found for w in words if (found := finder.close_spellings(w))}
        for rank in range(max(map(len, close.values()), default=0)):
            query = condition.query
            for typed, found in close.items():
                meant = found[min(rank, len(found) - 1)]
                query = re.sub(rf"(?<!\w){re.escape(typed)}(?!\w)", meant, query)
            yield query


def _acronyms(analysed: Analysed, typed: set[Phrase]) -> Iterator[tuple[str, Kind]]:
    words = analysed.corpus.words
    for acronym in sorted(analysed.phrases.acronyms, key=lambda acronym: -acronym.definitions):
        forms = (words.columns[list(form)] for form in acronym.long_forms)
        if (acronym.term,) in typed:
            yield words.spelled(acronym.long_forms[0]), "long form"
        elif any(tuple(form[form != NO_TERM].tolist()) in typed for form in forms):
            yield acronym.spelling, "acronym"


def _words_apart(topic: Topic) -> list[str]:
    """A phrase's words, anywhere in a document."""
    phrases = [each.wanted[0] for each in topic if len(each.wanted) == 1 and not each.excluded]
    words = ([f'"{word.spelling}"' for word in phrase if word.stem] for phrase in phrases)
    return [" ".join(each) for each in words if len(each) > 1]


def _related(analysed: Analysed, typed: set[Phrase], members: Integers) -> Iterator[str]:
    """Phrases of the topic's documents, whose other documents are much like those."""
    if (likeness := _likeness(analysed, typed, members)) is None:
        return
    index, is_member = analysed.phrases, np.isin(np.arange(len(analysed)), members)
    order = np.argsort(-likeness, kind="stable")
    sample = [order[side[order]][:_SAMPLE_DOCUMENTS] for side in (is_member, ~is_member)]
    text = index.text(np.concatenate(sample))
    frequent = (phrase for phrase in text.frequent(limits.PATTERN_DOCUMENTS) if phrase not in typed)
    if not (phrases := list(filter(analysed.non_subjects.all.isdisjoint, frequent))):
        return
    mentions = index.mentions(phrases)
    shared, added = mentions.members @ is_member, mentions.members @ ~is_member
    held, divisor = np.maximum(shared + added, 1), np.maximum(added, 1)
    alike = mentions.members @ (likeness * ~is_member) / divisor
    fits = (alike >= _LIKENESS) & (shared >= np.maximum(2, _SHARED * held))
    fits &= (added >= limits.PATTERN_DOCUMENTS) & (added <= max(len(members), _BROADER))
    fits &= mentions.about.sum(axis=1) >= _ABOUT_PART * held
    scores = fits * np.minimum(alike, _AMPLE_LIKENESS) * shared / np.sqrt(held) * np.log(divisor)
    for row in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)].tolist():
        wording = wording_of(phrases[row], text, analysed.corpus.words)
        if wording and wording.phrase == phrases[row] and wording.nouniness >= _NOUNINESS:
            yield wording.text


def _likeness(analysed: Analysed, typed: set[Phrase], members: Integers) -> Floats | None:
    """By document: 0 is as like the topic as any, and 1 as its documents are like one another."""
    if len(members) < limits.PATTERN_DOCUMENTS:
        return None
    # Without the topic's own words, which the documents that it lacks cannot have.
    context = analysed.weights[members].sum(axis=0)
    context[[column for phrase in typed for column in phrase]] = 0
    likeness, inside = analysed.weights @ context, analysed.weights[members][:, context > 0]
    within, anywhere = (
        (context @ context - inside.data @ inside.data) / len(members),
        likeness.mean(),
    )
    return (likeness - anywhere) / (within - anywhere) if within > anywhere else None
