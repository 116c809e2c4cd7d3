"""Outline the signals of a sample, and find their documents in any batch."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.arrays import TINY
from weaksignal.analysis.emergence.trends import TrendTest
from weaksignal.analysis.signals.definitions import Definer
from weaksignal.analysis.signals.topics import Topic, TopicFinder
from weaksignal.analysis.themes import Theme
from weaksignal.model.corpus import Integers, Mask
from weaksignal.model.labels import heir
from weaksignal.model.ledgers import Outline
from weaksignal.model.records import Definition, Label

_DECISIVE = {"documents", "phrases", "rule", "cut", "exceptions", "watch"}


@dataclass(frozen=True)
class Rules:
    """All that decides which documents a signal has."""

    definitions: Mapping[str, Definition]
    labels: Mapping[str, Label]
    topics: Mapping[str, Topic]  # those that are watched

    @cached_property
    def parts(self) -> dict[str, list[str]]:
        """By signal: itself, and those that were merged into it."""
        parts: dict[str, list[str]] = {}
        for signal, definition in self.definitions.items():
            if not definition.is_unwatched:
                parts.setdefault(heir(signal, self.labels), []).append(signal)
        return parts

    @cached_property
    def asked_for(self) -> set[str]:
        """The signals that the analyst has labelled or watches, which every run must have."""
        return {heir(signal, self.labels) for signal in (*self.labels, *self.topics)} & {
            *self.parts
        }

    def stamp(self, signal: str) -> str:
        parts = sorted(self.parts.get(signal, ()))
        text = "".join(self.definitions[part].model_dump_json(include=_DECISIVE) for part in parts)
        return blake2b(text.encode(), digest_size=12).hexdigest()


def outlines_of(
    sample: Analysed, themes: Mapping[str, Theme], rules: Rules, test: TrendTest | None
) -> dict[str, Outline]:
    definer, stems = Definer(sample), sample.corpus.words.terms

    def outline(signal: str, theme: Theme) -> Outline:
        weights = zip(theme.terms.tolist(), theme.weights.tolist(), strict=True)
        terms = {stems[column]: round(weight, 4) for column, weight in weights}
        likeness = definer.likeness(theme.members, terms)
        return Outline(
            parts=rules.parts[signal],
            stamp=rules.stamp(signal),
            terms=terms,
            typical=max(float(np.median(likeness)) if len(likeness) else 1, TINY),
            needs=_needs(sample, rules, signal),
            phrases=list(theme.phrases),
            synonyms=theme.synonyms,
            promise=theme.promise,
            score=theme.score,
            is_seasonal=bool(test and test.follows_calendar(theme.members)),
            is_noise=theme.signal_class == "noise" and not theme.objection,
        )

    return {signal: outline(signal, theme) for signal, theme in themes.items()}


def themes_in(
    batch: Analysed, outlines: Mapping[str, Outline], rules: Rules, is_counted: Mask
) -> dict[str, Theme]:
    """With their documents and terms, and nothing that would need the whole study."""
    definer, parts = Definer(batch), [part for signal in outlines for part in rules.parts[signal]]
    members = dict(zip(parts, definer.apply([rules.definitions[p] for p in parts]), strict=True))
    watched = [part for part in parts if part in rules.topics]
    meetings: dict[str, Integers] = {}
    if watched:
        found = TopicFinder(batch).passages([rules.topics[part] for part in watched])
        meetings = dict(zip(watched, found, strict=True))
    for part, passages in meetings.items():
        members[part] = np.union1d(members[part], batch.passages.documents[passages])

    def theme(signal: str, outline: Outline) -> Theme:
        rows = np.unique(np.concatenate([members[part] for part in rules.parts[signal]]))
        rows, (terms, weights) = rows[is_counted[rows]], definer.columns(outline.terms)
        impacts = definer.likeness(rows, outline.terms) / outline.typical
        order = np.argsort(-impacts, kind="stable")
        return Theme(
            key=0,
            signal_class="faint",
            score=0,
            members=rows[order],
            impacts=impacts[order],
            terms=terms,
            weights=weights,
            relatedness=np.zeros(0),
            phrases=tuple(outline.phrases),
            is_watched=signal in meetings,
            passages=meetings.get(signal),
        )

    return {signal: theme(signal, outline) for signal, outline in outlines.items()}


def _needs(sample: Analysed, rules: Rules, signal: str) -> list[list[str]] | None:
    """None if any document may belong, as by a rule, or by a word that is first translated."""
    words, needs = sample.corpus.words, []
    for part in rules.parts[signal]:
        definition = rules.definitions[part]
        if words.meanings or (not definition.phrases and definition.documents):
            return None
        # A phrase may have stop words too, which are no terms.
        needs += [
            [s for s in phrase.split() if s in words.column_of] for phrase in definition.phrases
        ]
        needs += [
            [word.stem for word in phrase if word.stem]
            for condition in rules.topics.get(part, ())
            for phrase in condition.groups[0]
        ]
    return needs if all(needs) else None
