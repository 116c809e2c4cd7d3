"""The published tables in SQLite, each with its search index."""

import json
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

from sqlite_utils import Database

from weaksignal.batches import batched
from weaksignal.indexer.stores.sqlite_file import rebuild_search_index, text_columns
from weaksignal.indexer.stores.sqlite_rows import AMONG, as_json, insert
from weaksignal.model.tables import COLUMNS, Amendment, Row, Supplement, joined

_ROWS_AT_ONCE = 2000


def replace(database: Database, name: str, table: str, rows: Iterable[Row]) -> None:
    others = f"SELECT 1 FROM {table} WHERE analysis < ?1 OR analysis > ?1 LIMIT 1"
    if database.execute(others, [name]).fetchone():
        _delete(database, table, "analysis = ?", [name])
    else:  # emptying the index is far quicker than taking each row out
        database.execute(f"DELETE FROM {table}")
        rebuild_search_index(database, table)
    _append(database, name, table, rows)


def supplement(database: Database, name: str, change: Supplement) -> None:
    for column, values in (("signal_id", change.signals), ("document", change.documents)):
        if values:
            where = f"analysis = ? AND {column} {AMONG}"
            _delete(database, "assignments", where, [name, as_json(list(values))])
    if change.amendment:
        amend(database, name, change.amendment)
    _append(database, name, "assignments", change.rows)


def amend(database: Database, name: str, amendment: Amendment) -> None:
    table, cells, columns = amendment.table, amendment.cells, amendment.columns
    if table == "ideas":  # each row lists its signals
        sql = "SELECT DISTINCT signal_id FROM ideas WHERE analysis = ?"
        keys = [key for (key,) in database.execute(sql, [name])]
        rows = [joined([cells[signal] for signal in json.loads(key)], columns) for key in keys]
    else:
        keys, rows = amendment.signals, [cells[signal] for signal in amendment.signals]
    settings = ", ".join(f'"{column}" = ?' for column in columns)
    database.conn.executemany(
        f"UPDATE {table} SET {settings} WHERE analysis = ? AND signal_id = ?",
        zip(*(_column(rows, column) for column in columns), [name] * len(keys), keys, strict=True),
    )
    if any(COLUMNS[table][column] == "text" for column in columns):
        rebuild_search_index(database, table)


def _delete(database: Database, table: str, where: str, values: Sequence[Any]) -> None:
    if texts := text_columns(table):
        database.execute(
            f"INSERT INTO {table}_fts ({table}_fts, rowid, {texts}) "
            f"SELECT 'delete', rowid, {texts} FROM {table} WHERE {where} ORDER BY rowid",
            values,
        )
    database.execute(f"DELETE FROM {table} WHERE {where}", values)


def _append(database: Database, name: str, table: str, rows: Iterable[Row]) -> None:
    (last,) = database.execute(f"SELECT coalesce(max(rowid), 0) FROM {table}").fetchone()
    # An upgraded table has its newer columns at the end.
    _, *order = database.table(table).columns_dict
    for batch in batched(rows, _ROWS_AT_ONCE):
        columns = (_column(batch, column) for column in order)
        insert(database, table, zip([name] * len(batch), *columns, strict=True))
    if texts := text_columns(table):
        database.execute(
            f"INSERT INTO {table}_fts (rowid, {texts}) "
            f"SELECT rowid, {texts} FROM {table} WHERE rowid > ?",
            [last],
        )


def _column(rows: Sequence[Row], name: str) -> Iterable[Any]:
    cells = map(itemgetter(name), rows)
    return map(as_json, cells) if rows and isinstance(rows[0][name], list) else cells
