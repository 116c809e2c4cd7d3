"""Results as flat tables: what is written back for SQL, Kibana and spreadsheets."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from weaksignal.model.documents import Reference
from weaksignal.model.ideas import Mined
from weaksignal.model.periods import start_of
from weaksignal.model.records import Assignment, Label, Pattern, Run

Row = dict[str, Any]
Tables = Mapping[str, Iterable[Row]]  # each can be gone through once
# Named as in Elasticsearch. A keyword may hold a list.
ColumnType = Literal["keyword", "text", "integer", "float", "boolean", "date"]

# A problem may fill pages, and each of its ideas' rows repeats it.
_PROBLEM_CHARACTERS = 1000

SIGNAL: dict[str, ColumnType] = {
    "signal_id": "keyword",
    "signal_name": "keyword",
    "signal_class": "keyword",
    "signal_status": "keyword",
    "signal_verdict": "keyword",
}
# Last in each table, so that the older columns keep their places.
RATING: dict[str, ColumnType] = {"rated_impact": "keyword", "rated_horizon": "keyword"}
# These cells of an assignment change with every run.
OF_THE_RUN = ("share", "run")
DOCUMENT: dict[str, ColumnType] = {
    "document": "keyword",
    "title": "text",
    "url": "keyword",
    "date": "date",
    "language": "keyword",
    "country": "keyword",
    "site": "keyword",
    "source": "keyword",
}
COLUMNS: dict[str, dict[str, ColumnType]] = {
    "patterns": {
        **SIGNAL,
        "rank": "integer",
        "share": "float",
        "documents": "integer",
        "terms": "text",
        "confidence": "float",
        "parent": "keyword",
        "related": "boolean",
        "statements": "keyword",
        "growth": "float",
        "pinned": "boolean",
        "note": "text",
        "run": "keyword",
        "share_now": "float",
        "shortlist": "integer",
        "reason": "keyword",
        "watched": "boolean",
        **RATING,
    },
    "assignments": {
        **SIGNAL,
        "share": "float",
        "impact": "float",
        "evidence": "text",
        "place": "keyword",
        **DOCUMENT,
        "reprints": "keyword",
        "run": "keyword",
        **RATING,
    },
    "ideas": {
        "score": "float",
        "text": "text",
        "known": "keyword",
        "new": "keyword",
        "answers": "text",
        "sources": "integer",
        **DOCUMENT,
        **SIGNAL,
        "problem_number": "integer",
        "problem": "keyword",
        "rank": "integer",
        "approach": "keyword",
        "measure": "float",
        "repeats": "keyword",
        "other_field": "boolean",
        "emerging": "keyword",
        **RATING,
    },
    "history": {
        **SIGNAL,
        "period": "keyword",
        "date": "date",
        "share": "float",
        "documents": "integer",
        "period_class": "keyword",
        **RATING,
    },
    "actors": {
        **SIGNAL,
        "shortlist": "integer",
        "actor": "keyword",
        "roles": "keyword",
        "standings": "keyword",
        "documents": "integer",
        "documents_now": "integer",
        "date": "date",
        "document": "keyword",
        **RATING,
    },
}


@dataclass(frozen=True)
class Amendment:
    """New cells for the rows that some signals have in one table."""

    table: str
    signals: list[str]
    cells: dict[str, Row]  # of every signal, since a row of ideas may list several

    @property
    def columns(self) -> list[str]:
        return list(self.cells[self.signals[0]])


@dataclass(frozen=True)
class Supplement:
    """How a run's assignments differ from the published ones, so that the others can stay."""

    documents: Collection[str] = ()  # their rows go
    signals: Collection[str] = ()  # and so do theirs
    amendment: Amendment | None = None  # to the rows that are left
    rows: Iterable[Row] = ()  # then these are added


def label_amendments(before: Run, after: Run) -> list[Amendment]:
    """What turns the tables of a run into those of the same run with other labels."""
    shared = {*SIGNAL, *RATING, "shortlist"}
    old, new = _by_signal(before), _by_signal(after)
    amendments = (
        _amendment(table, [c for c in columns if table == "patterns" or c in shared], old, new)
        for table, columns in COLUMNS.items()
    )
    return [*filter(None, amendments)]


def assignment_amendment(before: Run, after: Run) -> Amendment | None:
    """For the rows that go on from one run to the next."""
    columns = [*SIGNAL, *RATING, *OF_THE_RUN]
    return _amendment("assignments", columns, _by_signal(before), _by_signal(after))


def _by_signal(run: Run) -> dict[str, Row]:
    return {row["signal_id"]: row for row in pattern_rows(run)}


def _amendment(
    table: str, columns: Sequence[str], old: Mapping[str, Row], new: Mapping[str, Row]
) -> Amendment | None:
    changes = [
        (s, name) for s in new if s in old for name in columns if old[s][name] != new[s][name]
    ]
    cells = {signal: {name: new[signal][name] for _, name in changes} for signal in new}
    return Amendment(table, sorted({signal for signal, _ in changes}), cells) if changes else None


def assignment_rows(run: Run, assignments: Iterable[Assignment]) -> Iterator[Row]:
    signals = {
        pattern.id: signal_cells(pattern) | {"share": pattern.share, "run": run.id}
        for pattern in run.patterns
    }
    return (
        {
            **signals[row.signal],
            **document_cells(row.document),
            "impact": row.impact,
            "evidence": row.evidence,
            "place": row.place,
            "reprints": row.reprints,
        }
        for row in assignments
    )


def run_tables(run: Run, assignments: Iterable[Assignment]) -> dict[str, Iterable[Row]]:
    places = {signal: place for place, signal in enumerate(run.shortlist, 1)}
    return {
        "patterns": pattern_rows(run),
        "assignments": assignment_rows(run, assignments),
        "actors": [
            signal_cells(pattern)
            | actor.model_dump(include={"roles", "standings", "documents_now"})
            | {"actor": actor.name, "documents": len(actor.documents)}
            | {"date": actor.since, "document": actor.documents[0]}
            | {"shortlist": places.get(pattern.id)}
            for pattern in run.patterns
            for actor in pattern.actors
        ],
    }


def pattern_rows(run: Run) -> list[Row]:
    places = {signal: place for place, signal in enumerate(run.shortlist, 1)}
    return [
        signal_cells(pattern)
        | {
            "share": pattern.share,
            "run": run.id,
            "rank": rank,
            "documents": len(pattern.documents),
            "terms": ", ".join(pattern.terms),
            "confidence": pattern.confidence,
            "parent": pattern.parent,
            "related": pattern.related,
            "growth": pattern.growth.ratio if pattern.growth else None,
            "pinned": bool(pattern.label and pattern.label.pinned),
            "note": pattern.label.note if pattern.label else "",
            "statements": [str(number) for number in pattern.statements],
            "share_now": pattern.share_now,
            "shortlist": places.get(pattern.id),
            "reason": pattern.reason,
            "watched": pattern.watched is not None,
        }
        for rank, pattern in enumerate(run.patterns, 1)
    ]


def idea_rows(problems: Iterable[Mined], patterns: Iterable[Pattern]) -> list[Row]:
    signals = {pattern.id: signal_cells(pattern) for pattern in patterns}
    return [
        idea.model_dump(include=COLUMNS["ideas"].keys() - {"problem"})
        | {"problem_number": mined.number, "problem": mined.problem.strip()[:_PROBLEM_CHARACTERS]}
        | {"rank": rank, "approach": idea.name}
        | document_cells(idea.reference)
        | joined([signals[signal] for signal in idea.signals])
        for mined in problems
        for rank, idea in enumerate(mined.ideas, 1)
    ]


def history_rows(patterns: Iterable[Pattern]) -> list[Row]:
    signals = ((signal_cells(pattern), pattern.history) for pattern in patterns)
    return [
        {
            **cells,
            "period": point.period,
            "documents": point.documents,
            "share": point.share,
            "date": start_of(point.period),
            "period_class": point.signal_class,
        }
        for cells, history in signals
        for point in history
    ]


def joined(rows: Sequence[Row], columns: Iterable[str] = (*SIGNAL, *RATING)) -> Row:
    """The signal cells of several rows, as lists."""
    return {name: [row[name] for row in rows if row[name]] for name in columns}


def signal_cells(pattern: Pattern) -> Row:
    label = pattern.label or Label()
    return {
        "signal_id": pattern.id,
        "signal_name": pattern.name,
        "signal_class": "dismissed" if pattern.is_dismissed else pattern.signal_class,
        "signal_status": pattern.trend_word or None,
        "signal_verdict": "; ".join(sorted(set(label.verdicts.values()))) or None,
        "rated_impact": label.impact,
        "rated_horizon": label.horizon,
    }


def document_cells(about: Reference) -> Row:
    return {
        "document": about.id,
        "title": about.title,
        "url": about.link,
        "date": about.date,
        "language": about.language,
        "country": about.country,
        "site": about.site,
        "source": about.source,
    }
