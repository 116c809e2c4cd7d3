"""Full-text search in the SQLite file."""

from collections.abc import Iterable, Sequence
from functools import cache

from pydantic_core import from_json, to_json
from sqlite_utils import Database

from weaksignal.indexer.stores import Matches, Query
from weaksignal.indexer.text import east_asian
from weaksignal.indexer.text.analyzers import Analyzers, words_of
from weaksignal.indexer.text.literals import Literal, is_literal, telling_pieces

# Two of a phrase's pieces leave few texts to read. More would cost more than they save.
_FILTERING_PIECES = 2


class Search:
    """One query. The search index finds words; for literals, the texts themselves are read."""

    def __init__(self, database: Database, analyzers: Analyzers, query: Query) -> None:
        self._db, self._analyzers, self._query = database, analyzers, query
        self._languages = [
            row[0] for row in database.execute("SELECT DISTINCT read_as FROM documents")
        ]
        self._values: dict[str, str | int] = {}

    def matches(self) -> Matches:
        query, matching = self._query, self._matching()
        sql = (
            f"SELECT id, count(*) OVER () FROM {matching} "
            f"ORDER BY {'score, id' if query.groups else 'id'} "
            f"LIMIT {self._bound(query.limit)} OFFSET {self._bound(query.offset)}"
        )
        if rows := self._db.execute(sql, self._values).fetchall():
            return Matches([name for name, _ in rows], rows[0][1])
        return Matches([], sum(self.count_by_date().values()) if query.offset else 0)

    def count_by_date(self) -> dict[str | None, int]:
        sql = f"SELECT {self._query.date_field}, count(*) FROM {self._matching()} GROUP BY 1"
        return dict(self._db.execute(sql, self._values).fetchall())

    def _matching(self) -> str:
        """The tables and conditions that give the matching documents."""
        query, literal = self._query, cache(Literal)

        def uses(phrase: str, title: str | None, paragraphs: str) -> int:
            sentences = (text for paragraph in from_json(paragraphs) for text in paragraph)
            return sum(map(literal(phrase).is_in, [title or "", *sentences]))

        self._db.conn.create_function("uses", 3, uses)
        self._db.conn.create_function("fold", 1, lambda text: text and text.lower())
        conditions = [
            f"number NOT IN (SELECT number FROM ({self._hits([phrase])}))"
            for phrase in query.excluded
        ]
        if query.language is not None:
            conditions.append(f"language = {self._bound(query.language)}")
        if query.source is not None:
            conditions.append(f"fold({self._bound(query.source)}) IN (fold(source), site)")
        if query.ids is not None:
            ids = self._bound(to_json(list(query.ids)).decode())
            conditions.append(f"id IN (SELECT value FROM json_each({ids}))")
        first_day = f"substr({query.date_field} || '-01-01', 1, 10)"
        if query.since:
            conditions.append(f"{first_day} >= {self._bound(query.since)}")
        if query.until:
            conditions.append(f"{first_day} <= {self._bound(query.until)}")
        tables = "documents"
        if query.groups:
            tables = f"({self._with_all(query.groups)}) CROSS JOIN documents USING (number)"
        return f"{tables} WHERE {' AND '.join(conditions) or 1}"

    def _with_all(self, groups: Sequence[Sequence[str]]) -> str:
        """The documents that have a phrase of every group. The lowest score is the best."""
        indexed = [group for group in groups if all(map(self._index_suffices, group))]
        parts = [self._hits(group) for group in groups if group not in indexed]
        parts += [self._from_index(indexed)] if indexed else []
        if len(parts) == 1:
            return parts[0]
        return (
            f"SELECT number, sum(score) AS score FROM ({' UNION ALL '.join(parts)}) "
            f"GROUP BY number HAVING count(*) = {len(parts)}"
        )

    def _index_suffices(self, phrase: str) -> bool:
        """To the index, 使用GPU加速 is one word, so it cannot find the GPU in such documents."""
        return not is_literal(phrase) and set(self._languages).isdisjoint(east_asian.LANGUAGES)

    def _hits(self, phrases: Sequence[str]) -> str:
        """The documents that have any of the phrases."""
        parts = [part for phrase in phrases for part in self._ways_to_find(phrase)]
        if len(parts) == 1:
            return parts[0]
        either = " UNION ALL ".join(parts)
        return f"SELECT number, min(score) AS score FROM ({either}) GROUP BY number"

    def _ways_to_find(self, phrase: str) -> list[str]:
        if self._index_suffices(phrase):
            return [self._from_index([[phrase]])]
        if is_literal(phrase):
            return [self._from_texts(phrase, "1")]
        languages = ", ".join(map(self._bound, east_asian.LANGUAGES))
        among = f"number IN (SELECT number FROM documents WHERE read_as IN ({languages}))"
        forms = sorted({form.lower() for form in self._forms(phrase, east_asian.LANGUAGES)})
        return [self._from_index([[phrase]]), *(self._from_texts(form, among) for form in forms)]

    def _from_index(self, groups: Iterable[Sequence[str]]) -> str:
        def in_any_form(phrases: Sequence[str]) -> str:
            forms = {form for phrase in phrases for form in self._forms(phrase, self._languages)}
            return " OR ".join('"' + form.replace('"', '""') + '"' for form in sorted(forms))

        match = " AND ".join(f"({in_any_form(group)})" for group in groups)
        return f"SELECT rowid AS number, rank AS score FROM texts_fts({self._bound(match)})"

    def _from_texts(self, phrase: str, condition: str) -> str:
        # LIKE ignores the letter case of ASCII alone, and JSON writes some signs otherwise.
        plain = [
            piece
            for piece in telling_pieces(phrase)
            if is_literal(piece) or piece.isalnum()
            if piece.isascii() or piece == piece.upper()
        ]
        conditions = [condition]
        for piece in sorted(plain, key=len, reverse=True)[:_FILTERING_PIECES]:
            pattern = self._bound(f"%{piece}%")
            conditions.append(f"(paragraphs LIKE {pattern} OR title LIKE {pattern})")
        counted = (
            f"SELECT number, uses({self._bound(phrase)}, title, paragraphs) AS uses FROM texts "
            # With a limit, SQLite does not repeat the call for the outer condition.
            f"WHERE {' AND '.join(conditions)} LIMIT -1"
        )
        return f"SELECT number, -uses / (uses + 1.0) AS score FROM ({counted}) WHERE uses > 0"

    def _forms(self, phrase: str, languages: Iterable[str]) -> set[str]:
        """FTS5 stems English only, so a word is widened to its stored forms instead."""
        forms = {phrase}
        if len(words := words_of(phrase)) == 1 and " " not in phrase:
            for language in set(languages).intersection(self._languages):
                sql = "SELECT spelling FROM words WHERE term = ? AND language = ?"
                rows = self._db.execute(sql, [*self._analyzers.stems(words, language), language])
                forms.update(spelling for (spelling,) in rows)
            forms |= {f"{form}s" for form in forms if form.isupper()}
        return forms

    def _bound(self, value: str | int) -> str:
        """A parameter that stands for the value."""
        name = f"value{len(self._values)}"
        self._values[name] = value
        return f":{name}"
