"""The embedded store: one SQLite file."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import fields
from importlib.metadata import version
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, Any

from pydantic_core import from_json, to_json
from sqlite_utils import Database

from weaksignal.batches import batched
from weaksignal.indexer.stores import Matches, Query, Version
from weaksignal.indexer.stores.details import StoredDetails, pages_of
from weaksignal.indexer.stores.sqlite_file import (
    open_database,
    rebuild_search_index,
    shrink,
    transaction,
    upgrade,
)
from weaksignal.indexer.stores.sqlite_search import Search
from weaksignal.indexer.text.analyzers import Analyzers
from weaksignal.model.documents import Document, Reference, Skip
from weaksignal.model.records import Assignment, Run, RunDetails, RunSummary
from weaksignal.model.tables import COLUMNS, Amendment, Row, Tables, joined
from weaksignal.progress import Progress

if TYPE_CHECKING:
    from weaksignal.indexer.text.lexicon import Lexicon
    from weaksignal.model.corpus import Corpus

_FIELDS = [field.name for field in fields(Reference)]
_REFERENCE = ", ".join(f"documents.{name}" for name in _FIELDS)
_LISTS = [_FIELDS.index("authors"), _FIELDS.index("institutions")]
_AMONG = "IN (SELECT value FROM json_each(?))"


@contextmanager
def open_sqlite(location: str, *, create: bool) -> Iterator["SqliteStore"]:
    with open_database(location, create=create) as database:
        yield SqliteStore(database)


class SqliteStore:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._analyzers = Analyzers()
        self._lexicon: Lexicon | None = None

    def versions(self, ids: Sequence[str] | None = None) -> dict[str, Version]:
        sql = "SELECT id, digest, origin, collected FROM documents"
        where, values = ("", []) if ids is None else (f" WHERE id {_AMONG}", [_to_json(ids)])
        return {row[0]: Version(*row[1:]) for row in self._db.execute(sql + where, values)}

    def add(self, documents: Sequence[Document]) -> None:
        with self.exclusive():
            self._add(documents)

    def remove(self, ids: Sequence[str]) -> None:
        with self.exclusive():
            self._delete(ids)

    def references(self) -> Iterator[Reference]:
        return map(_reference, self._db.execute(f"SELECT {_REFERENCE} FROM documents"))

    def documents(self, ids: Iterable[str]) -> Iterator[Document]:
        pages = "pages" if "pages" in self._db.table("texts").columns_dict else "NULL"  # format 1
        sql = (
            f"SELECT paragraphs, {pages}, digest, {_REFERENCE} FROM json_each(?) AS wanted "
            "CROSS JOIN documents ON documents.id = wanted.value CROSS JOIN texts USING (number)"
        )
        for batch in batched(ids, 200):
            for text, starts, digest, *row in self._db.execute(sql, [_to_json(batch)]).fetchall():
                paragraphs = from_json(text, cache_strings=False)
                yield Document(
                    _reference(row), paragraphs, digest, tuple(from_json(starts or "[]"))
                )

    def search(self, query: Query) -> Matches:
        return Search(self._db, self._analyzers, query).matches()

    def count_by_date(self, query: Query) -> dict[str | None, int]:
        return Search(self._db, self._analyzers, query).count_by_date()

    def stems(self, words: Sequence[str], language: str) -> list[str | None]:
        return self._analyzers.stems(words, language)

    @contextmanager
    def corpus(self) -> Iterator["Corpus"]:
        from weaksignal.model.corpus import Corpus, Entry, Sentences

        sql = (
            f"SELECT words, outline, digest, {_REFERENCE} FROM documents NATURAL JOIN term_vectors"
        )
        # One snapshot serves the whole analysis, while other commands go on indexing.
        with transaction(self._db, "DEFERRED"):
            rows = [
                (Entry(_reference(row), digest, outline), stream)
                for stream, outline, digest, *row in self._db.execute(sql)
            ]
            rows.sort(key=lambda row: row[0].order)
            entries = [entry for entry, _ in rows]
            words = self._current_lexicon().words(stream for _, stream in rows)
            sentences = Sentences.of(entries)
            counts = sentences.by_document(words.sentence_counts)
            yield Corpus(entries, sentences, words, counts, lambda _: words.sentence_counts)

    def save_run(self, run: Run, details: RunDetails, tables: Tables) -> None:
        with self.exclusive():
            self._db.table("runs").delete_where("id = ?", [run.id])
            self._insert("runs", [(run.id, run.name, None, None, None)])
            self.revise_run(run, details)
            self._replace_tables(run.name, tables)

    def revise_run(self, run: Run, details: RunDetails) -> None:
        summary = run.model_dump_json(include=set(RunSummary.model_fields))
        with self.exclusive():
            sql = "UPDATE runs SET summary = ?, record = ?, details = NULL WHERE id = ?"
            self._db.execute(sql, [summary, run.model_dump_json(), run.id])
            self._db.table("run_pages").delete_where("run = ?", [run.id])
            self._insert("run_pages", ((run.id, *page) for page in pages_of(details)))

    def publish(self, name: str, tables: Tables) -> None:
        with self.exclusive():
            self._replace_tables(name, tables)

    def amend(self, name: str, amendments: Sequence[Amendment]) -> bool:
        with self.exclusive():
            for amendment in amendments:
                self._amend(name, amendment)
        return True

    def compact(self) -> None:
        shrink(self._db)

    def rebuild(self, progress: Progress) -> None:
        """Words keep their numbers, which other commands may be using at this moment."""
        with self.exclusive():
            for (language,) in self._db.execute("SELECT DISTINCT language FROM words").fetchall():
                sql = "SELECT id, ltrim(spelling, '-') FROM words WHERE language = ?"
                ids, words = zip(*self._db.execute(sql, [language]), strict=True)
                terms = zip(self.stems(words, language), ids, strict=True)
                self._db.conn.executemany("UPDATE words SET term = ? WHERE id = ?", terms)
        self._lexicon = None
        every = [about.id for about in self.references()]
        for start in range(0, len(every), 1000):
            with self.exclusive():
                self._add(list(self.documents(every[start : start + 1000])))
            progress("Reindexing", start, len(every))
        with self.exclusive():
            self._db.execute("INSERT INTO texts_fts (texts_fts) VALUES ('optimize')")

    def runs(self) -> list[RunSummary]:
        rows = self._db.execute("SELECT summary FROM runs ORDER BY rowid")
        return [RunSummary.model_validate_json(summary) for (summary,) in rows]

    def latest_run(self, name: str) -> Run | None:
        sql = "SELECT record FROM runs WHERE name = ? ORDER BY rowid DESC LIMIT 1"
        row = self._db.execute(sql, [name]).fetchone()
        return Run.model_validate_json(row[0]) if row else None

    def run(self, run_id: str) -> Run:
        (record,) = self._db.execute("SELECT record FROM runs WHERE id = ?", [run_id]).fetchone()
        return Run.model_validate_json(record)

    def details(self, run_id: str) -> RunDetails:
        with self._details(run_id) as stored:
            return stored.whole()

    def assignments(
        self, run_id: str, signal: str | None = None, offset: int = 0, limit: int | None = None
    ) -> list[Assignment]:
        with self._details(run_id) as stored:
            return stored.assignments(signal, offset, limit)

    def left_out(self, run_id: str) -> list[Skip]:
        with self._details(run_id) as stored:
            return stored.left_out()

    def read_state(self, section: str, keys: Sequence[str] | None = None) -> dict[str, Any]:
        where, values = "shelf = ?", [section]
        if keys is not None:
            where, values = f"shelf = ? AND key {_AMONG}", [section, _to_json(keys)]
        rows = self._db.table("shelves").rows_where(where, values, order_by="key")
        return {row["key"]: json.loads(row["value"]) for row in rows}

    def write_state(self, section: str, values: Mapping[str, Any]) -> None:
        if not values:
            return
        with self.exclusive():
            sql = f"DELETE FROM shelves WHERE shelf = ? AND key {_AMONG}"
            self._db.execute(sql, [section, _to_json(list(values))])
            self._insert(
                "shelves",
                (
                    (section, key, _to_json(value))
                    for key, value in values.items()
                    if value is not None
                ),
            )

    def versions_used(self) -> dict[str, str]:
        return {
            "engine": f"SQLite {sqlite3.sqlite_version}",
            "analyzer": f"PyStemmer {version('PyStemmer')}",
        }

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        if self._db.conn.in_transaction:
            yield
            return
        if self._db.journal_mode != "wal":
            # Fails at once if another command has the file open; that one or the next will do it.
            with suppress(sqlite3.OperationalError):
                self._db.enable_wal()
        try:
            with transaction(self._db):
                upgrade(self._db)
                yield
        except BaseException:
            self._lexicon = None  # it may hold words that were rolled back
            raise

    @contextmanager
    def _details(self, run_id: str) -> Iterator[StoredDetails]:
        """All its pages come from one snapshot."""

        def read(names: Sequence[str]) -> dict[str, str]:
            sql = f"SELECT name, value FROM run_pages WHERE run = ? AND name {_AMONG}"
            return dict(self._db.execute(sql, [run_id, _to_json(names)]).fetchall())

        with nullcontext() if self._db.conn.in_transaction else transaction(self._db, "DEFERRED"):
            (old,) = self._db.execute("SELECT details FROM runs WHERE id = ?", [run_id]).fetchone()
            yield StoredDetails.of_format_1(old) if old else StoredDetails(read)

    def _current_lexicon(self) -> "Lexicon":
        """Brought up to date with the words that other commands have added."""
        from weaksignal.indexer.text.lexicon import Lexicon

        if self._lexicon is None:
            self._lexicon = Lexicon(self.stems)
        sql = "SELECT language, spelling, term FROM words WHERE id >= ? ORDER BY id"
        self._lexicon.extend(self._db.execute(sql, [len(self._lexicon)]))
        return self._lexicon

    def _insert(self, table: str, rows: Iterable[Sequence[Any]]) -> None:
        """Plain tuples go in several times faster than through `insert_all`."""
        marks = ", ".join("?" * len(self._db.table(table).columns))
        self._db.conn.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)

    def _add(self, documents: Sequence[Document]) -> None:
        from weaksignal.model.corpus import Entry

        self._delete([document.reference.id for document in documents])
        lexicon = self._current_lexicon()
        known = len(lexicon)
        streams = lexicon.encode(documents)
        new_words = lexicon.languages[known:], lexicon.spellings[known:], lexicon.stems[known:]
        self._insert("words", zip(range(known, len(lexicon)), *new_words, strict=True))
        (last,) = self._db.execute("SELECT coalesce(max(number), 0) FROM documents").fetchone()
        numbered = list(enumerate(documents, last + 1))
        self._insert("documents", ((n, *_row(d.reference), d.digest) for n, d in numbered))
        self._insert(
            "texts",
            (
                (n, d.reference.title, _to_json(d.paragraphs), _to_json(d.pages))
                for n, d in numbered
            ),
        )
        self._insert(
            "term_vectors",
            ((n, Entry.of(d).outline, s) for (n, d), s in zip(numbered, streams, strict=True)),
        )
        self._db.execute(
            "INSERT INTO texts_fts (rowid, title, paragraphs) "
            "SELECT number, title, paragraphs FROM texts WHERE number > ?",
            [last],
        )

    def _delete(self, ids: Sequence[str]) -> None:
        chosen = f"number IN (SELECT number FROM documents WHERE id {_AMONG})"
        self._db.execute(
            "INSERT INTO texts_fts (texts_fts, rowid, title, paragraphs) "
            f"SELECT 'delete', number, title, paragraphs FROM texts WHERE {chosen}",
            [_to_json(ids)],
        )
        for table in ("texts", "term_vectors", "documents"):
            self._db.table(table).delete_where(chosen, [_to_json(ids)])

    def _replace_tables(self, name: str, tables: Tables) -> None:
        for table, rows in tables.items():
            self._db.table(table).delete_where("analysis = ?", [name])
            # An upgraded table has its newer columns at the end.
            _, *order = self._db.table(table).columns_dict
            columns = (_column(rows, column) for column in order)
            self._insert(table, zip([name] * len(rows), *columns, strict=True))
            rebuild_search_index(self._db, table)

    def _amend(self, name: str, amendment: Amendment) -> None:
        table, cells, columns = amendment.table, amendment.cells, amendment.columns
        if table == "ideas":  # each row lists its signals
            sql = "SELECT DISTINCT signal_id FROM ideas WHERE analysis = ?"
            keys = [key for (key,) in self._db.execute(sql, [name])]
            rows = [joined([cells[signal] for signal in json.loads(key)], columns) for key in keys]
        else:
            keys, rows = amendment.signals, [cells[signal] for signal in amendment.signals]
        settings = ", ".join(f'"{column}" = ?' for column in columns)
        self._db.conn.executemany(
            f"UPDATE {table} SET {settings} WHERE analysis = ? AND signal_id = ?",
            zip(
                *(_column(rows, column) for column in columns),
                [name] * len(keys),
                keys,
                strict=True,
            ),
        )
        if any(COLUMNS[table][column] == "text" for column in columns):
            rebuild_search_index(self._db, table)


def _to_json(value: object) -> str:
    return to_json(value).decode()


def _column(rows: Sequence[Row], name: str) -> Iterable[Any]:
    cells = map(itemgetter(name), rows)
    return map(_to_json, cells) if rows and isinstance(rows[0][name], list) else cells


def _row(reference: Reference) -> list[Any]:
    row = list(attrgetter(*_FIELDS)(reference))
    for position in _LISTS:
        row[position] = _to_json(row[position]) if row[position] else None
    return row


def _reference(row: Sequence[Any]) -> Reference:
    values = list(row)
    for position in _LISTS:
        values[position] = tuple(json.loads(values[position])) if values[position] else ()
    return Reference(*values)
