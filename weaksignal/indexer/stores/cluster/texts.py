"""A cluster's documents and sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import accumulate, chain
from typing import Any

from weaksignal.batches import batched, in_parallel
from weaksignal.indexer.stores import Matches, Query, Version
from weaksignal.indexer.stores.cluster.connection import Connection
from weaksignal.indexer.stores.cluster.mappings import LITERALS, STEMMERS, STEMS, field_of
from weaksignal.indexer.stores.cluster.rows import Change, Rows, key_of
from weaksignal.indexer.text import literals
from weaksignal.indexer.text.analyzers import Analyzers, words_of
from weaksignal.model.documents import Document, Listed, Reference, counted_as

_FIELDS = [field.name for field in fields(Reference)]
_VERSION = ["id", "digest", "origin", "collected"]
# The server's own limits are 10,000 tokens for _analyze and 65,536 values for a filter.
_ANALYZED_WORDS, _FILTER_VALUES = 8000, 60_000


def sentence_key(document_key: str, digest: str, position: int) -> str:
    """Holds the digest, so that two versions of a document never mix."""
    return f"{document_key}.{digest[:8]}.{position}"


class Texts:
    def __init__(self, connection: Connection, documents: Rows, sentences: Rows) -> None:
        self._connection, self.document_rows, self.sentence_rows = connection, documents, sentences
        self._analyzers = Analyzers()
        self._is_fresh = True

    def versions(self, ids: Sequence[str] | None = None) -> dict[str, Version]:
        if ids is None:
            return {row[0]: Version(*row[1:]) for row in self.all_versions()}
        rows = self._heads(map(key_of, ids), ",".join(_VERSION)).values()
        return {row["id"]: Version(row["digest"], row["origin"], row["collected"]) for row in rows}

    def all_versions(self) -> Iterator[tuple[str, str, str, str | None]]:
        self.document_rows.refresh()  # a killed command may have left rows unseen
        rows = (hit["_source"] for hit in self.document_rows.scan(_source=_VERSION))
        return ((row["id"], row["digest"], row["origin"], row["collected"]) for row in rows)

    def add(self, documents: Sequence[Document]) -> None:
        """A document is written after its sentences, so one that can be seen is whole."""
        by_key = {key_of(document.reference.id): document for document in documents}
        outdated = self._sentence_keys(by_key)
        sentences = dict(chain.from_iterable(self._sentences(*pair) for pair in by_key.items()))
        self._is_fresh = False
        self.sentence_rows.write(sentences.items())
        self.document_rows.write((key, self._row(key, d)) for key, d in by_key.items())
        self.sentence_rows.write((key, None) for key in outdated if key not in sentences)

    def remove(self, ids: Sequence[str]) -> None:
        self.remove_keys([key_of(name) for name in ids])

    def remove_keys(self, keys: Sequence[str]) -> None:
        sentences = self._sentence_keys(keys)
        self._is_fresh = False
        self.document_rows.write((key, None) for key in keys)
        self.sentence_rows.write((key, None) for key in sentences)

    def make_visible(self) -> None:
        """Searches see a write only after a refresh."""
        if not self._is_fresh:
            self.document_rows.refresh()
            self.sentence_rows.refresh()
            self._is_fresh = True

    def references(self) -> Iterator[Reference]:
        self.make_visible()
        return (_reference(hit["_source"]) for hit in self.document_rows.scan(_source=_FIELDS))

    def count(self) -> tuple[int, int]:
        self.document_rows.refresh()
        body = {
            "size": 0,
            "track_total_hits": True,
            "aggs": {"all": {"sum": {"field": "sentences"}}},
        }
        reply = self.document_rows.search(body)
        return reply["hits"]["total"]["value"], round(reply["aggregations"]["all"]["value"])

    def listing(self) -> Iterator[Listed]:
        self.document_rows.refresh()
        kinds: dict[Reference, Reference] = {}
        for hit in self.document_rows.scan(_source=[*_FIELDS, "digest", "sentences"]):
            row = hit["_source"]
            about = counted_as(_reference(row))
            yield Listed(row["id"], row["digest"], row["sentences"], kinds.setdefault(about, about))

    def documents(self, ids: Iterable[str]) -> Iterator[Document]:
        def fetch(keys: list[str]) -> list[Document]:
            rows = self.document_rows.get(keys)
            return [document_from(rows[key]) for key in keys if key in rows]

        return chain.from_iterable(in_parallel(fetch, batched(map(key_of, ids), 200)))

    def search(self, query: Query) -> Matches:
        body = {"query": self._matching(query), "sort": ["_score", "id"], "_source": ["id"]}
        page = {"from": query.offset, "size": query.limit, "track_total_hits": True}
        found = self.document_rows.search(body | page)["hits"]
        return Matches([hit["_source"]["id"] for hit in found["hits"]], found["total"]["value"])

    def count_by_date(self, query: Query) -> dict[str | None, int]:
        """An aggregation would take a document of 2021 for one of its first of January."""
        hits = self.document_rows.scan(
            query=self._matching(query), _source=[query.date_field], page=5000
        )
        return Counter(hit["_source"].get(query.date_field) for hit in hits)

    def _matching(self, query: Query) -> dict[str, Any]:
        self.make_visible()
        filters: list[Any] = []
        if query.language:
            filters.append({"term": {"language": query.language}})
        if query.source:
            names = ("source.folded", "site")
            filters.append(_any({"term": {name: query.source.lower()}} for name in names))
        if query.ids is not None:
            batches = batched(map(key_of, query.ids), _FILTER_VALUES)
            filters.append(_any({"ids": {"values": keys}} for keys in batches))
        if days := {k: day for k, day in (("gte", query.since), ("lte", query.until)) if day}:
            filters.append({"range": {query.date_field: days}})
        others = [language for language in self._languages() if language not in STEMMERS]
        clauses = {
            "must": [_any(self._match(p, others) for p in group) for group in query.groups],
            "must_not": [self._match(phrase, others) for phrase in query.excluded],
            "filter": filters,
        }
        return {"bool": clauses}

    def stems(self, words: Sequence[str], language: str) -> list[str | None]:
        if language not in STEMMERS:
            return self._analyzers.stems(words, language)

        def analyze(batch: list[str]) -> list[str | None]:
            reply = self._connection.call(
                "POST",
                f"/{self.document_rows.alias}/_analyze",
                {"analyzer": language, "text": " ".join(batch)},
                filter_path="tokens.token,tokens.start_offset",
            )
            stems = {token["start_offset"]: token["token"] for token in reply.get("tokens", [])}
            # Java counts offsets in UTF-16 units.
            lengths = (len(word.encode("utf-16-le")) // 2 + 1 for word in batch[:-1])
            return [stems.get(offset) for offset in accumulate(lengths, initial=0)]

        return list(chain.from_iterable(in_parallel(analyze, batched(words, _ANALYZED_WORDS))))

    def _heads(self, keys: Iterable[str], names: str) -> dict[str, Any]:
        batches = (
            self.document_rows.get(part, _source_includes=names) for part in batched(keys, 5000)
        )
        return {key: row for batch in batches for key, row in batch.items()}

    def _sentence_keys(self, keys: Iterable[str]) -> list[str]:
        return [
            sentence_key(key, row["digest"], position)
            for key, row in self._heads(keys, "digest,sentences").items()
            for position in range(row["sentences"])
        ]

    def _analysed(self, text: str, language: str) -> dict[str, str]:
        if (field := field_of(language)) != STEMS:
            return {field: text}
        return {STEMS: " ".join(filter(None, self.stems(words_of(text, language), language)))}

    def _row(self, key: str, document: Document) -> dict[str, Any]:
        about, sentences = document.reference, document.sentences
        return {
            **{name: getattr(about, name) for name in _FIELDS},
            **self._analysed("\n".join(sentences), about.read_as),
            # Never empty, since a document without it is taken for one of format 1.
            LITERALS: literals.sentences_to_index(sentences) or [""],
            "key": key,
            "digest": document.digest,
            "sentences": len(sentences),
            **({"pages": list(document.pages)} if document.pages else {}),
            "text": "\n\n".join("\n".join(paragraph) for paragraph in document.paragraphs),
        }

    def _sentences(self, key: str, document: Document) -> Iterator[Change]:
        about = document.reference
        for position, sentence in enumerate(document.sentences):
            row = self._analysed(sentence, about.read_as)
            plain = {"text": sentence} if STEMS in row else {}
            yield (
                sentence_key(key, document.digest, position),
                {"document": about.id, "position": position, **row, **plain},
            )

    def _languages(self) -> list[str]:
        body = {"size": 0, "aggs": {"all": {"terms": {"field": "read_as", "size": 500}}}}
        return [b["key"] for b in self.document_rows.search(body)["aggregations"]["all"]["buckets"]]

    def _match(self, phrase: str, other_languages: list[str]) -> dict[str, Any]:
        languages = [*STEMMERS, *other_languages]
        by_terms = _any({"match_phrase": self._analysed(phrase, code)} for code in languages)
        if not literals.is_literal(phrase):
            return by_terms
        as_written = {"match_phrase": {LITERALS: " ".join(literals.pieces_of(phrase))}}
        in_format_1 = {"bool": {"must": by_terms, "must_not": {"exists": {"field": LITERALS}}}}
        return _any([as_written, in_format_1])


def document_from(row: Mapping[str, Any]) -> Document:
    paragraphs = [paragraph.split("\n") for paragraph in row["text"].split("\n\n") if paragraph]
    return Document(_reference(row), paragraphs, row["digest"], tuple(row.get("pages", ())))


def _reference(row: Mapping[str, Any]) -> Reference:
    # A filtered source leaves out empty lists.
    values = {name: row[name] for name in _FIELDS if name in row}
    lists: dict[str, Any] = {name: tuple(row.get(name, ())) for name in ("authors", "institutions")}
    return Reference(**values | lists)


def _any(clauses: Iterable[Any]) -> dict[str, Any]:
    return {"bool": {"should": list(clauses) or [{"match_none": {}}], "minimum_should_match": 1}}
