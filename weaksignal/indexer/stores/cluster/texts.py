"""A cluster's documents and sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import lru_cache, partial
from itertools import accumulate, chain
from typing import Any

from pydantic_core import from_json, to_json

from weaksignal.batches import batched, in_parallel
from weaksignal.indexer.stores import Matches, Query, Version
from weaksignal.indexer.stores.cluster.connection import Connection
from weaksignal.indexer.stores.cluster.mappings import (
    AS_WRITTEN,
    LISTED,
    LITERALS,
    STEMMERS,
    STEMS,
    field_of,
)
from weaksignal.indexer.stores.cluster.rows import FILTER_VALUES, Change, Rows, any_of, key_of
from weaksignal.indexer.text import literals
from weaksignal.indexer.text.analyzers import Analyzers, words_of
from weaksignal.model.documents import COUNTED, Document, Listed, Reference, counted_as

_FIELDS = [field.name for field in fields(Reference)]
_VERSION = ["id", "digest", "origin", "collected"]
# The server's own limits are 10,000 tokens for _analyze and 65,536 buckets for an aggregation.
_ANALYZED_WORDS, _MOST_DATES = 8000, 60_000
_LISTED_A_SLICE, _DOCUMENTS_A_CALL, _HEADS_A_CALL = 5000, 250, 1000
_REMEMBERED_KINDS = 50_000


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
        return ((d.id, d.digest, d.about.origin, d.about.collected) for d in self.listing())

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
        rows, size = self.document_rows, _LISTED_A_SLICE
        parts = in_parallel(lambda part: rows.slice(part, size, _source=_FIELDS), rows.slices(size))
        return (_reference(hit["_source"]) for hits in parts for hit in hits)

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
        rows = self.document_rows

        def read(query: dict[str, Any]) -> list[str]:
            hits = rows.slice(
                query, _LISTED_A_SLICE, stored_fields="_none_", docvalue_fields=[LISTED]
            )
            if all(hit.get("fields", {}).get(LISTED) for hit in hits):
                return [hit["fields"][LISTED][0] for hit in hits]
            # One is of format 1, or has too long a value.
            hits = rows.slice(query, _LISTED_A_SLICE, _source=[*_FIELDS, "digest", "sentences"])
            sources = (hit["_source"] for hit in hits)
            return [_listed(_reference(row), row["digest"], row["sentences"]) for row in sources]

        @lru_cache(_REMEMBERED_KINDS)
        def about(kind: str) -> Reference:
            return counted_as(*from_json(kind))

        rows.refresh()  # a killed command may have left rows unseen
        for value in chain.from_iterable(in_parallel(read, rows.slices(_LISTED_A_SLICE))):
            kind, digest, sentences, name = value.split("\n", 3)
            yield Listed(name, digest, int(sentences), about(kind))

    def documents(self, ids: Iterable[str]) -> Iterator[Document]:
        return chain.from_iterable(in_parallel(self.fetch, batched(ids, _DOCUMENTS_A_CALL)))

    def fetch(self, ids: Sequence[str]) -> list[Document]:
        """In one request."""
        keys = [key_of(name) for name in ids]
        rows = self.document_rows.get(keys)
        return [document_from(rows[key]) for key in keys if key in rows]

    def search(self, query: Query) -> Matches:
        body = {"query": self._matching(query), "sort": ["_score", "id"], "_source": ["id"]}
        page = {"from": query.offset, "size": query.limit, "track_total_hits": True}
        found = self.document_rows.search(body | page)["hits"]
        return Matches([hit["_source"]["id"] for hit in found["hits"]], found["total"]["value"])

    def count_by_date(self, query: Query) -> dict[str | None, int]:
        field, matching = query.date_field, self._matching(query)
        has_date, as_written = ({"exists": {"field": f}} for f in (field, AS_WRITTEN[field]))
        of_format_1 = {"bool": {"filter": [has_date], "must_not": as_written}}
        parts = {
            "dated": {"terms": {"field": AS_WRITTEN[field], "size": _MOST_DATES}},
            "undated": {"missing": {"field": field}},
            "older": {"filter": of_format_1},
        }
        body = {"size": 0, "query": matching, "aggs": parts}
        found = self.document_rows.search(body)["aggregations"]

        def read(chosen: dict[str, Any]) -> Counter[str | None]:
            hits = self.document_rows.scan(query=chosen, _source=[field], page=5000)
            return Counter(hit.get("_source", {}).get(field) for hit in hits)

        if found["dated"]["sum_other_doc_count"]:
            return read(matching)
        counts = Counter({each["key"]: each["doc_count"] for each in found["dated"]["buckets"]})
        counts[None] = found["undated"]["doc_count"]
        if found["older"]["doc_count"]:
            counts += read({"bool": {"filter": [matching, of_format_1]}})
        return +counts

    def _matching(self, query: Query) -> dict[str, Any]:
        self.make_visible()
        filters: list[Any] = []
        if query.language:
            filters.append({"term": {"language": query.language}})
        if query.source:
            names = ("source.folded", "site")
            filters.append(any_of({"term": {name: query.source.lower()}} for name in names))
        if query.ids is not None:
            batches = batched(map(key_of, query.ids), FILTER_VALUES)
            filters.append(any_of({"ids": {"values": keys}} for keys in batches))
        if days := {k: day for k, day in (("gte", query.since), ("lte", query.until)) if day}:
            filters.append({"range": {query.date_field: days}})
        others = [language for language in self._languages() if language not in STEMMERS]
        clauses = {
            "must": [any_of(self._match(p, others) for p in group) for group in query.groups],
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
        read = partial(self.document_rows.get, _source_includes=names)
        batches = in_parallel(read, batched(keys, _HEADS_A_CALL))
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
            LISTED: _listed(about, document.digest, len(sentences)),
            **{copy: getattr(about, field) for field, copy in AS_WRITTEN.items()},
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
        by_terms = any_of({"match_phrase": self._analysed(phrase, code)} for code in languages)
        if not literals.is_literal(phrase):
            return by_terms
        as_written = {"match_phrase": {LITERALS: " ".join(literals.pieces_of(phrase))}}
        in_format_1 = {"bool": {"must": by_terms, "must_not": {"exists": {"field": LITERALS}}}}
        return any_of([as_written, in_format_1])


def document_from(row: Mapping[str, Any]) -> Document:
    paragraphs = [paragraph.split("\n") for paragraph in row["text"].split("\n\n") if paragraph]
    return Document(_reference(row), paragraphs, row["digest"], tuple(row.get("pages", ())))


def _reference(row: Mapping[str, Any]) -> Reference:
    # A filtered source leaves out empty lists.
    values = {name: row[name] for name in _FIELDS if name in row}
    lists: dict[str, Any] = {name: tuple(row.get(name, ())) for name in ("authors", "institutions")}
    return Reference(**values | lists)


def _listed(about: Reference, digest: str, sentences: int) -> str:
    """Only the id can hold a line break."""
    counted = [getattr(about, name) for name in COUNTED]
    values = to_json([counted, about.authors[:1], about.institutions]).decode()
    return f"{values}\n{digest}\n{sentences}\n{about.id}"
