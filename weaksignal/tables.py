"""Results as flat tables: what is written back for SQL, Kibana and spreadsheets."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from weaksignal.documents import Reference
from weaksignal.records import Assignment, Pattern, Run

Row = dict[str, Any]
Tables = Mapping[str, Sequence[Row]]
# Named as in Elasticsearch. A keyword may hold a list.
ColumnType = Literal["keyword", "text", "integer", "float", "boolean", "date"]

SIGNAL: dict[str, ColumnType] = {
    "signal_id": "keyword",
    "signal_name": "keyword",
    "signal_class": "keyword",
}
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
        "run": "keyword",
    },
    "assignments": {
        **SIGNAL,
        "share": "float",
        "impact": "float",
        "evidence": "text",
        **DOCUMENT,
        "reprints": "keyword",
        "run": "keyword",
    },
}


def run_tables(run: Run, assignments: Iterable[Assignment]) -> dict[str, list[Row]]:
    signals = {
        pattern.id: signal_cells(pattern) | {"share": pattern.share, "run": run.id}
        for pattern in run.patterns
    }
    return {
        "patterns": [
            signals[pattern.id]
            | {
                "rank": rank,
                "documents": len(pattern.documents),
                "terms": ", ".join(pattern.terms),
                "confidence": pattern.confidence,
                "parent": pattern.parent,
                "related": pattern.related,
                "statements": [str(number) for number in pattern.statements],
            }
            for rank, pattern in enumerate(run.patterns, 1)
        ],
        "assignments": [
            signals[row.signal]
            | document_cells(row.document)
            | {"impact": row.impact, "evidence": row.evidence, "reprints": row.reprints}
            for row in assignments
        ],
    }


def signal_cells(pattern: Pattern) -> Row:
    return {
        "signal_id": pattern.id,
        "signal_name": pattern.name,
        "signal_class": pattern.signal_class,
    }


def document_cells(about: Reference) -> Row:
    cells = {name: getattr(about, "id" if name == "document" else name) for name in DOCUMENT}
    return cells | {"url": about.link}
