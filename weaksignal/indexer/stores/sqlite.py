"""The embedded store: one SQLite file."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from pydantic_core import from_json
from sqlite_utils import Database

from weaksignal.batches import batched
from weaksignal.indexer.stores import Matches, Query, Version, sqlite_tables, sqlite_vectors
from weaksignal.indexer.stores.details import Pages, RunDetails
from weaksignal.indexer.stores.sqlite_file import (
    open_database,
    shrink,
    transaction,
    upgrade,
)
from weaksignal.indexer.stores.sqlite_rows import (
    AMONG,
    REFERENCE,
    as_json,
    insert,
    reference_from,
    row_of,
)
from weaksignal.indexer.text.analyzers import Analyzers
from weaksignal.model.contents import Contents
from weaksignal.model.documents import Document, Listed, Reference
from weaksignal.model.packed import outline_of
from weaksignal.model.records import Run, RunSummary
from weaksignal.model.tables import Amendment, Supplement, Tables
from weaksignal.progress import Progress

if TYPE_CHECKING:
    from weaksignal.indexer.stores.sqlite_search import Search
    from weaksignal.indexer.stores.sqlite_words import StoredWords
    from weaksignal.model.corpus import Corpus, Streams


@contextmanager
def open_sqlite(location: str, *, create: bool) -> Iterator["SqliteStore"]:
    with open_database(location, create=create) as database:
        yield SqliteStore(database)


class SqliteStore:
    def __init__(self, database: Database) -> None:
        self._db = database
        self._analyzers = Analyzers()
        self._words: StoredWords | None = None

    def versions(self, ids: Sequence[str] | None = None) -> dict[str, Version]:
        sql = "SELECT id, digest, origin, collected FROM documents"
        where, values = ("", []) if ids is None else (f" WHERE id {AMONG}", [as_json(ids)])
        return {row[0]: Version(*row[1:]) for row in self._db.execute(sql + where, values)}

    def all_versions(self) -> Iterator[tuple[str, str, str, str | None]]:
        return self._db.execute("SELECT id, digest, origin, collected FROM documents")

    def add(self, documents: Sequence[Document]) -> None:
        with self.exclusive():
            self._add(documents)

    def remove(self, ids: Sequence[str]) -> None:
        with self.exclusive():
            self._delete(ids)

    def references(self) -> Iterator[Reference]:
        return map(reference_from, self._db.execute(f"SELECT {REFERENCE} FROM documents"))

    def documents(self, ids: Iterable[str]) -> Iterator[Document]:
        pages = "pages" if "pages" in self._db.table("texts").columns_dict else "NULL"  # format 1
        sql = (
            f"SELECT paragraphs, {pages}, digest, {REFERENCE} FROM json_each(?) AS wanted "
            "CROSS JOIN documents ON documents.id = wanted.value CROSS JOIN texts USING (number)"
        )
        for batch in batched(ids, 200):
            for text, starts, digest, *row in self._db.execute(sql, [as_json(batch)]).fetchall():
                paragraphs = from_json(text, cache_strings=False)
                yield Document(
                    reference_from(row), paragraphs, digest, tuple(from_json(starts or "[]"))
                )

    def search(self, query: Query) -> Matches:
        return self._search(query).matches()

    def count_by_date(self, query: Query) -> dict[str | None, int]:
        return self._search(query).count_by_date()

    def stems(self, words: Sequence[str], language: str) -> list[str | None]:
        return self._analyzers.stems(words, language)

    def count(self) -> tuple[int, int]:
        return sqlite_vectors.count(self._db)

    def listing(self) -> Iterator[Listed]:
        return sqlite_vectors.listing(self._db)

    def snapshot(self) -> AbstractContextManager[None]:
        return nullcontext() if self._db.conn.in_transaction else transaction(self._db, "DEFERRED")

    def streams(self, ids: Sequence[str]) -> "Streams":
        with self.snapshot():
            return sqlite_vectors.streams(self._db, ids)

    @contextmanager
    def corpus(self, ids: Sequence[str] | None = None) -> Iterator["Corpus"]:
        # One snapshot serves the whole analysis, while other commands go on indexing.
        with self.snapshot():
            yield sqlite_vectors.corpus(self._db, ids)

    def save_run(
        self, run: Run, details: RunDetails, tables: Tables, supplement: Supplement | None = None
    ) -> None:
        with self.exclusive():
            self._db.table("runs").delete_where("id = ?", [run.id])
            self._db.execute("INSERT INTO runs (id, name) VALUES (?, ?)", [run.id, run.name])
            self.revise_run(run, details)
            self.publish(run.name, tables, supplement)

    def revise_run(self, run: Run, details: RunDetails) -> None:
        summary = run.model_dump_json(include=set(RunSummary.model_fields))
        with self.exclusive():
            stored = {name for (name,) in self._db.execute("SELECT name FROM pages")}
            self._insert("pages", details.pages.texts(sorted(details.contents.names - stored)))
            self._db.execute(
                "UPDATE runs SET summary = ?, contents = ?, record = ?, details = NULL "
                "WHERE id = ?",
                [summary, details.contents.model_dump_json(), run.model_dump_json(), run.id],
            )
            for (contents,) in self._db.execute(
                "SELECT contents FROM runs WHERE contents NOT NULL"
            ):
                stored -= Contents.model_validate_json(contents).names
            self._db.table("pages").delete_where(f"name {AMONG}", [as_json(list(stored))])

    def publish(self, name: str, tables: Tables, supplement: Supplement | None = None) -> None:
        with self.exclusive():
            for table, rows in tables.items():
                if supplement and table == "assignments":
                    sqlite_tables.supplement(self._db, name, supplement)
                else:
                    sqlite_tables.replace(self._db, name, table, rows)

    def amend(self, name: str, amendments: Sequence[Amendment]) -> bool:
        with self.exclusive():
            for amendment in amendments:
                sqlite_tables.amend(self._db, name, amendment)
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
        def read(names: Sequence[str]) -> dict[str, str]:
            sql = f"SELECT name, value FROM pages WHERE name {AMONG}"
            return dict(self._db.execute(sql, [as_json(names)]).fetchall())

        with self.snapshot():
            column = "contents" if "contents" in self._db.table("runs").columns_dict else "NULL"
            sql = f"SELECT details, {column} FROM runs WHERE id = ?"
            old, contents = self._db.execute(sql, [run_id]).fetchone()
        if old:
            return RunDetails.of_format_1(old)
        return RunDetails(Contents.model_validate_json(contents), Pages(read))

    def read_state(self, section: str, keys: Sequence[str] | None = None) -> dict[str, Any]:
        where, values = "shelf = ?", [section]
        if keys is not None:
            where, values = f"shelf = ? AND key {AMONG}", [section, as_json(keys)]
        rows = self._db.table("shelves").rows_where(where, values, order_by="key")
        return {row["key"]: json.loads(row["value"]) for row in rows}

    def write_state(self, section: str, values: Mapping[str, Any]) -> None:
        if not values:
            return
        with self.exclusive():
            sql = f"DELETE FROM shelves WHERE shelf = ? AND key {AMONG}"
            self._db.execute(sql, [section, as_json(list(values))])
            self._insert(
                "shelves",
                (
                    (section, key, as_json(value))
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
            self._words = None  # it may hold words that were rolled back
            raise

    def _insert(self, table: str, rows: Iterable[Sequence[Any]]) -> None:
        insert(self._db, table, rows)

    def _search(self, query: Query) -> "Search":
        from weaksignal.indexer.stores.sqlite_search import Search  # its patterns are slow to load

        return Search(self._db, self._analyzers, query)

    def _add(self, documents: Sequence[Document]) -> None:
        from weaksignal.indexer.stores.sqlite_words import StoredWords

        self._delete([document.reference.id for document in documents])
        self._words = self._words or StoredWords(self._db, self._analyzers.stems)
        streams = self._words.encode(documents)
        (last,) = self._db.execute("SELECT coalesce(max(number), 0) FROM documents").fetchone()
        numbered = list(enumerate(documents, last + 1))
        self._insert("documents", ((n, *row_of(d.reference), d.digest) for n, d in numbered))
        self._insert(
            "texts",
            ((n, d.reference.title, as_json(d.paragraphs), as_json(d.pages)) for n, d in numbered),
        )
        self._insert(
            "term_vectors",
            ((n, outline_of(d), s) for (n, d), s in zip(numbered, streams, strict=True)),
        )
        self._db.execute(
            "INSERT INTO texts_fts (rowid, title, paragraphs) "
            "SELECT number, title, paragraphs FROM texts WHERE number > ?",
            [last],
        )

    def _delete(self, ids: Sequence[str]) -> None:
        chosen = f"number IN (SELECT number FROM documents WHERE id {AMONG})"
        self._db.execute(
            "INSERT INTO texts_fts (texts_fts, rowid, title, paragraphs) "
            f"SELECT 'delete', number, title, paragraphs FROM texts WHERE {chosen}",
            [as_json(ids)],
        )
        for table in ("texts", "term_vectors", "documents"):
            self._db.table(table).delete_where(chosen, [as_json(ids)])
