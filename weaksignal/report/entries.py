"""A briefing's signals, in its order and with its numbers, and what bears on each statement."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from weaksignal.model.actors import Actor, Standing, by_standing
from weaksignal.model.briefing import Briefing, Introduction
from weaksignal.model.records import Assignment, Bearing, Label, Pattern, Run, Verdict
from weaksignal.model.written import SuggestedVerdict
from weaksignal.report.wording import present_share


@dataclass(frozen=True)
class Entry:
    signal: Pattern  # its id is unique in the briefing, even if it is of a drill-down
    run: Run
    group: str  # `shortlist`, `analyst`, `theme`, or the signal that it lies inside
    number: int | None = None
    introduction: Introduction | None = None

    @property
    def label(self) -> Label:
        return self.signal.label or Label()

    @property
    def verdicts(self) -> dict[int, Verdict]:
        """The analyst's, by the statement's number."""
        said = self.label.verdicts
        return {n: said[text] for n, text in enumerate(self.run.statements, 1) if text in said}

    @property
    def statements(self) -> list[int]:
        """Those that it bears on, by its words or by the analyst's verdict."""
        return sorted({*self.signal.statements, *self.verdicts})

    @property
    def is_rated(self) -> bool:
        return bool(self.label.impact or self.label.horizon)

    @property
    def further_evidence(self) -> list[Assignment]:
        """Without the sentence that introduces it, where a card shows that."""
        is_introduced = self.number and not (self.signal.written and self.signal.written.summary)
        said = self.introduction.sentence if self.introduction and is_introduced else None
        return [row for row in self.signal.evidence if row.evidence != said]

    @property
    def actors(self) -> dict[Standing, list[Actor]]:
        return by_standing(self.signal.actors)

    def suggestion(self, statement: int) -> SuggestedVerdict | None:
        """A language model's, where the analyst has given no verdict."""
        written = None if statement in self.verdicts else self.signal.written
        return (
            next((v for v in written.verdicts if v.statement == statement), None)
            if written
            else None
        )

    def bearing(self, statement: int) -> Bearing | None:
        return next((row for row in self.signal.bearings if row.statement == statement), None)


@dataclass(frozen=True)
class Statement:
    number: int
    text: str
    supporting: list[Entry] = field(default_factory=list)
    contradicting: list[Entry] = field(default_factory=list)
    unjudged: list[Entry] = field(default_factory=list)


def entries_of(briefing: Briefing) -> dict[str, Entry]:
    """By id. The first page, the shortlist and the watched topics are numbered in that order."""
    run = briefing.run
    watched = [signal.id for signal in run.watched if not signal.is_dismissed]
    numbered = dict.fromkeys([*briefing.top, *run.shortlist, *watched])
    numbers = {signal: number for number, signal in enumerate(numbered, 1)}
    entries = [
        Entry(
            signal,
            run,
            "shortlist" if signal.id in run.shortlist else "analyst" if number else "theme",
            number,
            briefing.introductions.get(signal.id) or _first_evidence(signal),
        )
        for signal in _worth_listing(run, list(numbered))
        for number in [numbers.get(signal.id)]
    ]
    for inner in briefing.drill_downs:
        entries += _inside(inner.signal, inner.run)
    return {entry.signal.id: entry for entry in entries}


def statements_of(run: Run, entries: Sequence[Entry]) -> list[Statement]:
    statements = [Statement(number, text) for number, text in enumerate(run.statements, 1)]
    for entry in entries:
        for number in entry.statements if entry.run.statements == run.statements else ():
            statement, verdict = statements[number - 1], entry.verdicts.get(number)
            if verdict:
                is_for = verdict == "supports"
                (statement.supporting if is_for else statement.contradicting).append(entry)
            elif entry.run is run:
                statement.unjudged.append(entry)
    for statement in statements:
        # The closest theme that is still alive, and then the briefing's own signals.
        related, place = statement.unjudged, statement.number - 1
        related.sort(key=lambda e: (e.signal.status == "gone", -e.signal.relatedness[place]))
        related[1:] = sorted(related[1:], key=lambda entry: entry.number or math.inf)
    return statements


def holders_of_keywords(run: Run, entries: Sequence[Entry]) -> dict[str, Pattern]:
    """For each keyword, the signal that has it foremost among its terms, if any has."""
    holders: dict[str, tuple[int, Pattern]] = {}
    for signal in (entry.signal for entry in entries if entry.run is run):
        for place, term in [*((0, phrase) for phrase in signal.phrases), *enumerate(signal.terms)]:
            if term.lower() not in holders or place < holders[term.lower()][0]:
                holders[term.lower()] = place, signal
    return {w.term: holders[w.term.lower()][1] for w in run.keywords if w.term.lower() in holders}


def _worth_listing(run: Run, first: Sequence[str]) -> list[Pattern]:
    """These, and then the others by size: all but noise, unless the analyst has judged that."""
    by_id = {signal.id: signal for signal in run.patterns}
    others = [
        signal
        for signal in run.patterns
        if signal.id not in first and not signal.is_dismissed
        if signal.signal_class != "noise" or signal.label
    ]
    return [*(by_id[signal] for signal in first), *sorted(others, key=present_share, reverse=True)]


def _inside(outer: str, run: Run) -> Iterator[Entry]:
    for signal in _worth_listing(run, run.shortlist):
        parent = f"{outer}-{signal.parent}" if signal.parent else outer
        unique = signal.model_copy(update={"id": f"{outer}-{signal.id}", "parent": parent})
        yield Entry(unique, run, outer, introduction=_first_evidence(signal))


def _first_evidence(signal: Pattern) -> Introduction | None:
    rows = (
        Introduction(sentence=row.evidence, document=row.document, place=row.place)
        for row in signal.evidence
    )
    return next(rows, None)
