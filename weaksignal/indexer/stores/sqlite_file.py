"""The SQLite file: its schema, its format version, and what its errors mean."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

from sqlite_utils import Database

from weaksignal.errors import MissingStudyError, StoreError
from weaksignal.indexer.stores import FORMAT_VERSION, check_format
from weaksignal.model.tables import COLUMNS

APPLICATION_ID = int.from_bytes(b"wsig")
# The longest write is that of a run, which takes a minute or two for a million documents.
BUSY_SECONDS = 600
# A page holds several documents, and the cache a whole batch.
_PAGE_BYTES, _CACHE_KILOBYTES = 16384, 32_000
_WORTH_SHRINKING = 0.02  # the part of the file that is unused

SCHEMA = """
CREATE TABLE documents (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, title TEXT, url TEXT, date TEXT,
    language TEXT, site TEXT, source TEXT, authors TEXT, institutions TEXT, query TEXT,
    origin TEXT, collected TEXT, read_as TEXT, digest TEXT NOT NULL
);
CREATE TABLE texts (number INTEGER PRIMARY KEY, title TEXT, paragraphs TEXT NOT NULL);
CREATE VIEW sentences AS
    SELECT documents.id AS document, paragraph.key AS paragraph, sentence.key AS position,
        sentence.value AS text
    FROM documents JOIN texts USING (number), json_each(texts.paragraphs) AS paragraph,
        json_each(paragraph.value) AS sentence;
CREATE TABLE words (id INTEGER PRIMARY KEY, language TEXT, spelling TEXT, term TEXT);
CREATE TABLE term_vectors (number INTEGER PRIMARY KEY, outline BLOB, words BLOB);
CREATE VIRTUAL TABLE texts_fts USING fts5 (
    title, paragraphs, content=texts, content_rowid=number,
    tokenize='unicode61 remove_diacritics 2'
);
CREATE TABLE runs (id TEXT PRIMARY KEY, name TEXT, summary TEXT, record TEXT, details TEXT);
CREATE TABLE shelves (shelf TEXT, key TEXT, value TEXT, PRIMARY KEY (shelf, key))
"""

_SQL_TYPES = {"integer": "INTEGER", "boolean": "INTEGER", "float": "REAL"}
_NOT_OURS = "is not a weaksignal store. It was left as it is; choose another path with --store"
_CAUSES = {
    "SQLITE_NOTADB": _NOT_OURS,
    "SQLITE_BUSY": "is being written by another command. Try again when that has finished",
    "SQLITE_FULL": "cannot grow, because the disk is full. Free some space and run this again",
    "SQLITE_IOERR": "cannot be written: the disk is full or failing. Check it and run this again",
    "SQLITE_READONLY": "is read-only. Make it and its folder writable, or work on a copy",
    "SQLITE_CANTOPEN": "cannot be opened. Check that it is a file and its folder is writable",
    "SQLITE_CORRUPT": "is damaged. Restore a backup, or index the sources into a new store",
}


@contextmanager
def open_database(location: str, *, create: bool) -> Iterator[Database]:
    path = Path(location).expanduser()
    if not path.exists():
        if not create:
            raise MissingStudyError(
                f"There is no store at {location}. Run `weaksignal scan FOLDER` first, "
                "or name the store with --store."
            )
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(_uri(path), uri=True, timeout=BUSY_SECONDS)) as connection:
            database = Database(connection, execute_plugins=False)
            _check_or_create(database, location)
            # With a write-ahead log this is still safe against a crash or a power cut.
            database.execute("PRAGMA synchronous = NORMAL")
            database.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
            yield database
    except sqlite3.Error as error:
        code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        if code not in _CAUSES:
            raise
        raise StoreError(f"{location} {_CAUSES[code]}.") from error


@contextmanager
def transaction(database: Database, mode: str = "IMMEDIATE") -> Iterator[None]:
    """Writers take the lock at the start: one that upgrades later fails without waiting."""
    database.execute(f"BEGIN {mode}")
    with database.conn:
        yield


def upgrade(database: Database) -> None:
    """Call this inside the transaction of a write, so that a kill leaves the old format whole."""
    # Format 1 has a run's details in the table of runs, and they stay there until it is revised.
    database.execute("CREATE TABLE IF NOT EXISTS pages (name TEXT PRIMARY KEY, value TEXT)")
    if "contents" not in database.table("runs").columns_dict:
        database.execute("ALTER TABLE runs ADD COLUMN contents TEXT")
    for table, columns in COLUMNS.items():
        present = database.table(table).columns_dict
        if not (lacking := [name for name in columns if name not in present]):
            continue
        if not present:
            database.execute(f"CREATE TABLE {table} (analysis TEXT)")
        for name in lacking:
            kind = _SQL_TYPES.get(columns[name], "TEXT")
            database.execute(f'ALTER TABLE {table} ADD COLUMN "{name}" {kind}')
        if any(columns[name] == "text" for name in lacking):
            _create_search_index(database, table)
        if "signal_id" in columns:
            database.execute(
                f"CREATE INDEX IF NOT EXISTS {table}_by_signal ON {table} (analysis, signal_id)"
            )
    if "pages" not in database.table("texts").columns_dict:
        database.execute("ALTER TABLE texts ADD COLUMN pages TEXT")
    if _pragma(database, "user_version") < FORMAT_VERSION:
        database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def shrink(database: Database) -> None:
    """Rewriting the file holds up other writers, so it is done only if it gains much."""
    if _pragma(database, "freelist_count") < _WORTH_SHRINKING * _pragma(database, "page_count"):
        return
    database.execute("VACUUM")
    with transaction(database):
        for table in COLUMNS:
            rebuild_search_index(database, table)  # VACUUM may give the rows other numbers


def rebuild_search_index(database: Database, table: str) -> None:
    if text_columns(table):
        database.execute(f"INSERT INTO {table}_fts ({table}_fts) VALUES ('rebuild')")


def file_uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so the server of a Windows share goes into the path."""
    return (
        "file://"
        + ("" if path.as_posix().startswith("/") else "/")
        + quote(os.fsencode(path.as_posix()), safe="/:")
    )


def _uri(path: Path) -> str:
    # A reader needs files beside the store. Where it cannot make them, no writer can either.
    frozen = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    return file_uri(path.absolute()) + ("?immutable=1" if frozen and path.exists() else "")


def _pragma(database: Database, name: str) -> int:
    return int(database.execute(f"PRAGMA {name}").fetchone()[0])


def _check_or_create(database: Database, location: str) -> None:
    def is_blank() -> bool:
        return not _pragma(database, "schema_version") and not _pragma(database, "application_id")

    if is_blank():
        database.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
        with transaction(database):
            if is_blank():  # another command may have been quicker
                for statement in SCHEMA.split(";"):
                    database.execute(statement)
                _merge_seldom(database, "texts")
                upgrade(database)
                database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    if _pragma(database, "application_id") != APPLICATION_ID:
        raise StoreError(f"{location} {_NOT_OURS}.")
    check_format(_pragma(database, "user_version"), location)


def _create_search_index(database: Database, table: str) -> None:
    """A result table is searchable through TABLE_fts."""
    database.execute(f"DROP TABLE IF EXISTS {table}_fts")
    database.execute(
        f"CREATE VIRTUAL TABLE {table}_fts USING fts5 ({text_columns(table)}, content={table})"
    )
    _merge_seldom(database, table)
    rebuild_search_index(database, table)


def _merge_seldom(database: Database, table: str) -> None:
    """One segment for each batch halves the time that a search index takes to build."""
    database.execute(
        f"INSERT INTO {table}_fts ({table}_fts, rank) "
        "VALUES ('hashsize', 16000000), ('automerge', 16), ('crisismerge', 64)"
    )


def text_columns(table: str) -> str:
    return ", ".join(name for name, kind in COLUMNS[table].items() if kind == "text")
