"""The analyzers and strict mappings of a study's indices."""

from collections.abc import Iterable, Mapping
from typing import Any

from weaksignal import limits
from weaksignal.indexer.text.analyzers import SHORTEST_TERM, TOKEN_PATTERN, Analyzer, stop_words
from weaksignal.model import tables

# The stemmers that every stock server has. Other languages, Polish among them, are stemmed in
# Python into STEMS, which the server only splits at spaces.
STEMMERS = {
    "en": {"type": "snowball", "language": "English"},
    "de": {"type": "snowball", "language": "German"},
    "fr": {"type": "snowball", "language": "French"},
    "ro": {"type": "snowball", "language": "Romanian"},
    "cs": {"type": "stemmer", "language": "czech"},
}
STEMS = "stems"
# The sentences that may hold a literal, cut into pieces in Python. Format 1 lacks it.
LITERALS = "literals"
# What `listing` gives of a document, in one value that is read without its text. Format 1 lacks it.
LISTED = "listed"
# By date field: its value as it was given, which tells a year from its first day. Likewise.
AS_WRITTEN = {"date": "date_as_written", "collected": "collected_as_written"}
# The steps at which a row of these tables came and went, unless it was there from the start.
STEPPED, CAME, WENT = ("assignments", "tagged"), "step_came", "step_went"

_KEYWORD = {"type": "keyword", "ignore_above": 8000}  # Lucene's limit is 32,766 bytes
_UNSEARCHED = {"type": "text", "index": False}
_TYPES: dict[tables.ColumnType, dict[str, Any]] = {
    "keyword": _KEYWORD,
    "text": {"type": "text", "analyzer": "en"},
    "integer": {"type": "integer"},
    "float": {"type": "double"},
    "boolean": {"type": "boolean"},
    "date": {"type": "date", "format": "strict_date_optional_time"},
}
TAGGED: dict[str, tables.ColumnType] = {
    **tables.SIGNAL,
    **tables.RATING,
    "signal_impact": "float",
    **tables.DOCUMENT,
    "text": "text",
    "run": "keyword",
}


def field_of(language: str) -> str:
    return f"text_{language}" if language in STEMMERS else STEMS


def settings(kind: str) -> dict[str, Any]:
    """An index gets only the analyzers that it uses, since each makes it slower to create."""
    if kind in ("runs", "shelves"):
        return {}
    return {"analysis": _analysis(STEMMERS if kind in ("documents", "sentences") else ["en"])}


def _analysis(languages: Iterable[str]) -> dict[str, Any]:
    pattern = {"pattern": TOKEN_PATTERN, "group": 1, "flags": "UNICODE_CHAR_CLASS"}
    length = {"type": "length", "min": SHORTEST_TERM, "max": limits.WORD_CHARACTERS}
    newer = _newer_english_rules()
    filters: dict[str, Any] = {"term_length": length} | newer
    analyzers = {}
    for language in languages:
        filters[f"stop_{language}"] = {"type": "stop", "stopwords": sorted(stop_words(language))}
        filters[f"stem_{language}"] = STEMMERS[language]
        stemming = [*newer, "stem_en", "lowercase"] if language == "en" else [f"stem_{language}"]
        if language == "ro":
            # Elasticsearch 8 knows the endings only with cedillas. Newer stemmers take either
            # spelling and give commas, so this makes them all agree.
            before, after = _respelling("șț", "şţ"), _respelling("şţ", "șț")
            filters |= before | after
            stemming = [*before, *stemming, *after]
        chain = ["lowercase", "term_length", f"stop_{language}", *stemming]
        analyzers[language] = {"tokenizer": "words", "filter": chain}
    return {
        "tokenizer": {"words": {"type": "pattern"} | pattern},
        "filter": filters,
        "analyzer": analyzers,
        "normalizer": {"folded": {"type": "custom", "filter": ["lowercase"]}},
    }


def mapping(kind: str) -> dict[str, Any]:
    if kind == "documents":
        literals = {LITERALS: {"type": "text", "analyzer": "whitespace"}}
        analysed = _analysed(term_vector="yes") | literals
        names = ("id", "url", "language", "site", "authors", "institutions", "query", "origin")
        stored = {
            **dict.fromkeys((*names, "read_as", "digest"), _KEYWORD),
            **dict.fromkeys(("date", "collected"), _TYPES["date"]),
            **dict.fromkeys(("title", "text"), _UNSEARCHED),
            "source": _KEYWORD | {"fields": {"folded": _KEYWORD | {"normalizer": "folded"}}},
            "sentences": _TYPES["integer"],
            "pages": {"type": "integer", "index": False},
        }
        derived = dict.fromkeys((LISTED, *AS_WRITTEN.values()), _KEYWORD | {"index": False})
        unstored = analysed | derived
        return _strict(stored | unstored) | {"_source": {"excludes": list(unstored)}}
    if kind == "sentences":
        # Few of their term vectors are ever pulled, so the server works those out when asked.
        stored = {"document": _KEYWORD, "position": {"type": "integer", "index": False}}
        return _strict(stored | {"text": _UNSEARCHED} | _analysed(norms=False))
    if kind in ("runs", "shelves"):
        return _strict({"group": _KEYWORD, "name": _UNSEARCHED, "value": _UNSEARCHED})
    columns = TAGGED if kind == "tagged" else tables.COLUMNS[kind]
    steps = dict.fromkeys((CAME, WENT) if kind in STEPPED else (), _TYPES["integer"])
    return _strict({name: _TYPES[column] for name, column in columns.items()} | steps)


def _newer_english_rules() -> dict[str, Any]:
    """Lucene's Snowball is older than PyStemmer's, and takes "international" for "internal".

    The newer one cuts no ending out of certain prefixes. Nor does the older one, once their early
    vowels are capitals, which it reads as consonants.
    """
    words = ["evening", "evenings", "paste", "pasted", "pastes", "pasting", "vying"]
    rules = [f"{a} => {b}" for a, b in zip(words, Analyzer("en").stems(words), strict=True)]
    prefixes = {f"^{new.lower()}": new for new in ("Emerg", "Inter", "lAter", "Organ", "UnIvers")}
    return {"exceptions": {"type": "stemmer_override", "rules": rules}} | {
        f"keep_{new.lower()}": {"type": "pattern_replace", "pattern": old, "replacement": new}
        for old, new in (prefixes | {"ogists?$": "og"}).items()
    }


def _respelling(letters: str, others: str) -> dict[str, Any]:
    return {
        f"respell_{ord(old):x}": {"type": "pattern_replace", "pattern": old, "replacement": new}
        for old, new in zip(letters, others, strict=True)
    }


def _analysed(**options: str | bool) -> dict[str, Any]:
    analyzers = {field_of(language): language for language in STEMMERS} | {STEMS: "whitespace"}
    return {
        name: {"type": "text", "analyzer": analyzer} | options
        for name, analyzer in analyzers.items()
    }


def _strict(properties: Mapping[str, Any]) -> dict[str, Any]:
    # `key` repeats _id, which cannot be sorted on, so that an index can be paged through.
    return {"dynamic": "strict", "properties": {"key": _KEYWORD, **properties}}
