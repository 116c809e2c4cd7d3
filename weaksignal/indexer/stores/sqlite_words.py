"""Number the words of documents in SQLite, without holding a large vocabulary in memory."""

from collections.abc import Sequence

from sqlite_utils import Database

from weaksignal.indexer.stores.sqlite_rows import insert
from weaksignal.indexer.text.lexicon import Encoder, Stem, stems_of
from weaksignal.model.corpus import FIRST_WORD
from weaksignal.model.documents import Document

# About 25 MB, and the words of 50,000 abstracts. A smaller study's first scan needs no index.
_REMEMBERED_WORDS = 200_000


class StoredWords:
    """Use it in a write's transaction, and drop it if that is rolled back."""

    def __init__(self, database: Database, stem: Stem) -> None:
        self._db, self._stem = database, stem
        self._encoder = Encoder(self._number)
        self._remembered: dict[str, int] = {}
        self._remembers_all = True
        self._next_id = FIRST_WORD
        self._new: list[tuple[str, str]] = []

    def encode(self, documents: Sequence[Document]) -> list[bytes]:
        """Each document's packed word ids. New words are stored."""
        sql = f"SELECT coalesce(max(id) + 1, {FIRST_WORD}) FROM words"
        (first_new,) = self._db.execute(sql).fetchone()
        if first_new != self._next_id or len(self._remembered) > _REMEMBERED_WORDS:
            # The store has words of other commands, or more than are worth remembering.
            self._remembered, self._remembers_all, self._next_id = {}, False, first_new
            self._db.execute("CREATE INDEX IF NOT EXISTS words_by_spelling ON words (spelling)")
        streams = list(map(self._encoder, documents))
        new, self._new = self._new, []
        rows = zip(range(first_new, self._next_id), new, stems_of(new, self._stem), strict=True)
        insert(self._db, "words", ((number, *word, stem) for number, word, stem in rows))
        return streams

    def _number(self, language: str, spelling: str) -> int:
        key = f"{language} {spelling}"
        if key not in self._remembered:
            self._remembered[key] = self._stored(language, spelling) or self._add(
                language, spelling
            )
        return self._remembered[key]

    def _stored(self, language: str, spelling: str) -> int | None:
        if self._remembers_all:
            return None
        sql = "SELECT id FROM words WHERE spelling = ? AND language = ?"
        row = self._db.conn.execute(sql, (spelling, language)).fetchone()
        return row[0] if row else None

    def _add(self, language: str, spelling: str) -> int:
        self._new.append((language, spelling))
        self._next_id += 1
        return self._next_id - 1
