"""Values as SQLite's rows hold them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any

from pydantic_core import to_json
from sqlite_utils import Database

from weaksignal.model.documents import Reference

_FIELDS = [field.name for field in fields(Reference)]
_LISTS = [_FIELDS.index("authors"), _FIELDS.index("institutions")]
REFERENCE = ", ".join(f"documents.{name}" for name in _FIELDS)
AMONG = "IN (SELECT value FROM json_each(?))"


def insert(database: Database, table: str, rows: Iterable[Sequence[Any]]) -> None:
    """Plain tuples go in several times faster than through `insert_all`."""
    marks = ", ".join("?" * len(database.table(table).columns))
    database.conn.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)


def as_json(value: object) -> str:
    return to_json(value).decode()


def row_of(reference: Reference) -> list[Any]:
    row = list(attrgetter(*_FIELDS)(reference))
    for position in _LISTS:
        row[position] = as_json(row[position]) if row[position] else None
    return row


def reference_from(row: Sequence[Any]) -> Reference:
    values = list(row)
    for position in _LISTS:
        values[position] = tuple(json.loads(values[position])) if values[position] else ()
    return Reference(*values)
