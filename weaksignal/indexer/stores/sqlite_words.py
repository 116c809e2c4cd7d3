"""Number the words of documents in SQLite, without holding a large vocabulary in memory."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

import numpy as np
from numpy.typing import NDArray
from sqlite_utils import Database

from weaksignal.indexer.stores.sqlite_rows import insert
from weaksignal.indexer.text.numbering import Drafter, Stem, stems_of
from weaksignal.model.documents import Document, DraftWords, WordList
from weaksignal.model.packed import FIRST_WORD, WORD_ID_TYPE

# About 25 MB, and the words of 100,000 abstracts. A smaller study's first scan needs no index.
_REMEMBERED_WORDS = 200_000
# Twice as many as there are workers at most, each of which has one list at a time.
_REMEMBERED_LISTS = 16
_UNKNOWN = -1


class StoredWords:
    """Use it in a write's transaction, and drop it if that is rolled back."""

    def __init__(self, database: Database, stem: Stem) -> None:
        self._db, self._stem = database, stem
        self._drafter = Drafter()
        self._stored_ids: dict[str, NDArray[np.int32]] = {}  # by a list's key, and its word ids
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
        drafts = [document.draft for document in documents if document.draft]
        if len(drafts) < len(documents):
            drafts = self._drafter(documents)
        streams: list[bytes] = []
        for words, group in groupby(drafts, lambda draft: draft.words):
            streams += self._renumbered(list(group), words)
        new, self._new = self._new, []
        rows = zip(range(first_new, self._next_id), new, stems_of(new, self._stem), strict=True)
        insert(self._db, "words", ((number, *word, stem) for number, word, stem in rows))
        return streams

    def _renumbered(self, drafts: list[DraftWords], words: WordList) -> Iterator[bytes]:
        """New words are numbered as they occur, so it does not matter which worker had a batch."""
        listed = [*[""] * FIRST_WORD, *words.lines.split("\n")]
        stored_ids = self._stored_ids_of(words.key, len(listed))
        uses = np.frombuffer(b"".join(draft.stream for draft in drafts), WORD_ID_TYPE)
        unknown = list(dict.fromkeys(uses[stored_ids[uses] == _UNKNOWN].tolist()))
        stored_ids[unknown] = [self._number(listed[word]) for word in unknown]
        packed = stored_ids[uses].tobytes()
        ends = accumulate((len(draft.stream) for draft in drafts), initial=0)
        return (packed[start:end] for start, end in pairwise(ends))

    def _stored_ids_of(self, key: str, length: int) -> NDArray[np.int32]:
        known = self._stored_ids.pop(key, np.arange(FIRST_WORD, dtype=WORD_ID_TYPE))
        if len(self._stored_ids) >= _REMEMBERED_LISTS:
            del self._stored_ids[next(iter(self._stored_ids))]  # the one that was used longest ago
        more = max(length - len(known), 0)
        self._stored_ids[key] = np.pad(known, (0, more), constant_values=_UNKNOWN)
        return self._stored_ids[key]

    def _number(self, line: str) -> int:
        if line not in self._remembered:
            language, _, spelling = line.partition(" ")
            self._remembered[line] = self._stored(language, spelling) or self._add(
                language, spelling
            )
        return self._remembered[line]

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
