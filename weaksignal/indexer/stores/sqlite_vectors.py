"""Read SQLite's documents as arrays. NumPy is loaded only here, since most commands need none."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from pydantic_core import from_json
from sqlite_utils import Database

from weaksignal.indexer.stores.sqlite_rows import AMONG, REFERENCE, as_json, reference_from
from weaksignal.model.documents import COUNTED, Listed, Reference, counted_as

if TYPE_CHECKING:
    from weaksignal.model.corpus import Corpus, Integers, Streams

# An outline has so many bytes for each sentence.
_OUTLINE_BYTES = 12
# In the file's own order, which reads it from start to end.
_CHOSEN = f"WHERE number IN (SELECT number FROM documents WHERE id {AMONG})"
_JOINED = "FROM documents CROSS JOIN term_vectors USING (number)"
_REMEMBERED_KINDS = 50_000


def count(database: Database) -> tuple[int, int]:
    sql = f"SELECT count(*), coalesce(sum(length(outline)), 0) / {_OUTLINE_BYTES} FROM term_vectors"
    documents, sentences = database.execute(sql).fetchone()
    return documents, sentences


def listing(database: Database) -> Iterator[Listed]:
    @lru_cache(_REMEMBERED_KINDS)
    def about(row: tuple[Any, ...]) -> Reference:
        authors, institutions = row[:2]
        return counted_as(
            row[2:],
            from_json(authors) if authors else (),
            from_json(institutions) if institutions else (),
        )

    kind = f"authors, institutions, {', '.join(COUNTED)}"
    sql = f"SELECT id, digest, length(outline) / {_OUTLINE_BYTES}, {kind} {_JOINED}"
    return (Listed(row[0], row[1], row[2], about(row[3:])) for row in database.execute(sql))


def streams(database: Database, ids: Sequence[str]) -> "Streams":
    from weaksignal.model.corpus import Streams, renumbered

    sql = f"SELECT id, digest, words {_JOINED} {_CHOSEN}"
    rows = database.execute(sql, [as_json(ids)]).fetchall()
    names, digests, packed = ([row[column] for row in rows] for column in range(3))
    arrays, word_ids = renumbered(packed)
    return Streams(names, digests, arrays, _words(database, word_ids, "term", None))


def corpus(database: Database, ids: Sequence[str] | None) -> "Corpus":
    """It has only the words that these documents use."""
    from weaksignal.model.corpus import Corpus, Entry, Sentences, Words, renumbered

    where, values = ("", []) if ids is None else (_CHOSEN, [as_json(ids)])
    sql = f"SELECT words, outline, digest, {REFERENCE} {_JOINED} {where}"
    rows = [
        (Entry(reference_from(row), digest, outline), stream)
        for stream, outline, digest, *row in database.execute(sql, values)
    ]
    rows.sort(key=lambda row: row[0].order)
    entries, (arrays, word_ids) = [row[0] for row in rows], renumbered([row[1] for row in rows])
    del rows
    spellings, languages = (_words(database, word_ids, c, "") for c in ("spelling", "language"))
    words = Words.of(arrays, spellings, languages, _words(database, word_ids, "term", None))
    sentences = Sentences.of(entries)
    counts = sentences.by_document(words.sentence_counts)
    return Corpus(entries, sentences, words, counts, lambda _: words.sentence_counts)


def _words(database: Database, word_ids: "Integers", column: str, blank: str | None) -> list[Any]:
    """By their new ids. The first few have a fixed meaning, and no word."""
    from weaksignal.model.corpus import FIRST_WORD

    sql = (
        f"SELECT json_group_array({column}) FROM "
        f"(SELECT {column} FROM words WHERE id {AMONG} ORDER BY id)"
    )
    (values,) = database.execute(sql, [as_json(word_ids.tolist())]).fetchone()
    return [*[blank] * FIRST_WORD, *from_json(values)]
