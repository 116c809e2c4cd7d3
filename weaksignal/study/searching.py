"""What a typed query asks for, and the sentence of a document that answers it best."""

import re
from collections.abc import Sequence
from dataclasses import replace

from weaksignal import limits
from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import Query
from weaksignal.indexer.text import cleaning, east_asian
from weaksignal.indexer.text.analyzers import Analyzers, words_of
from weaksignal.indexer.text.literals import Literal, is_literal
from weaksignal.model.days import days_of
from weaksignal.model.documents import Document
from weaksignal.model.hits import Hit, Tag
from weaksignal.model.records import Pattern, Run
from weaksignal.settings import DatedBy, Study

_PART = re.compile(r'(-?)(?:"([^"]*)"|(\S+))')


def plain_query(query: str) -> str:
    """On one line, and with straight quotes."""
    query = cleaning.one_line(query).replace("“", '"').replace("”", '"')
    if len(east_asian.cut(query).split()) > limits.QUERY_WORDS:
        raise SettingsError(f"The query has over {limits.QUERY_WORDS} words. Shorten it.")
    return query


def split_query(query: str) -> tuple[list[list[str]], list[str]]:
    """Groups of words and phrases, of which one each must occur, and those that must not.

    OR joins its two neighbours, as in the queries of a crawl. Where it has none, it is a word.
    """
    groups: list[list[str]] = []
    excluded: list[str] = []
    parts = _PART.findall(query)
    is_or = [part == ("", "", "OR") for part in parts]
    for place, (minus, phrase, word) in enumerate(parts):
        if is_or[place] and 0 < place < len(parts) - 1:
            if parts[place - 1][0] or parts[place + 1][0]:
                raise SettingsError(
                    "OR cannot stand beside an excluded word. Write it like this: "
                    "`sodium OR lithium -vehicle -phone`."
                )
        elif minus:
            excluded.append(phrase or word)
        elif groups and is_or[place - 1] and place > 1:
            groups[-1].append(phrase or word)
        else:
            groups.append([phrase or word])
    return groups, excluded


def parse_query(query: str, analyzers: Analyzers, language: str) -> Query:
    query = plain_query(query)

    def searchable(phrases: Sequence[str]) -> list[str]:
        return [p for p in phrases if is_literal(p) or any(analyzers.stems(words_of(p), language))]

    groups, excluded = split_query(query)
    groups, excluded = list(filter(None, map(searchable, groups))), searchable(excluded)
    if query and not groups and not excluded:
        raise SettingsError("The query holds only stop words, numbers or signs. Add a word.")
    required = [group[0] for group in groups if len(group) == 1]
    return Query(required, excluded, [group for group in groups if len(group) > 1])


def between(query: Query, since: str | None, until: str | None) -> Query:
    first, last = since and days_of(since).first, until and days_of(until).last
    if first and last and first > last:
        raise SettingsError(f"--since {since} is after --until {until}. Swap the two.")
    return replace(query, since=first or None, until=last or None)


def dating_of(run: Run | None, study: Study) -> DatedBy:
    """A search dates documents as the signals do."""
    recorded = run.settings.get("analysis", {}) if run else {}
    return "crawl" if recorded.get("dated_by") == "crawl" else study.analysis.dated_by


def offset_of(page: int, limit: int) -> int:
    if not 1 <= limit <= limits.SEARCH_HITS:
        raise SettingsError(f"The limit must be from 1 to {limits.SEARCH_HITS}.")
    if page < 1:
        raise SettingsError(f"There is no page {page}. The first is 1.")
    if (offset := (page - 1) * limit) >= limits.SEARCH_HITS:
        raise SettingsError(
            f"Pages reach only the first {limits.SEARCH_HITS:,} hits. Narrow the search, as with "
            "--since and --until."
        )
    return offset


def hits_of(
    documents: Sequence[Document], query: Query, patterns: Sequence[Pattern], analyzers: Analyzers
) -> list[Hit]:
    tags: dict[str, list[Tag]] = {document.reference.id: [] for document in documents}
    for pattern in patterns:
        tag = Tag(id=pattern.id, signal_class=pattern.signal_class, name=pattern.name)
        for name in tags.keys() & pattern.documents:
            tags[name].append(tag)
    phrases = [phrase for group in query.groups for phrase in group]
    return [
        Hit(
            document=document.reference,
            sentence=best_sentence(document, phrases, analyzers),
            signals=tags[document.reference.id],
        )
        for document in documents
    ]


def best_sentence(document: Document, phrases: Sequence[str], analyzers: Analyzers) -> str:
    language = document.reference.read_as

    def terms(text: str) -> set[str | None]:
        return set(analyzers.stems(words_of(text, language), language)) - {None}

    def matches(text: str) -> int:
        return len(terms(text) & wanted) + sum(literal.is_in(text) for literal in literals)

    literals = [Literal(phrase) for phrase in phrases if is_literal(phrase)]
    wanted = terms(" ".join(phrase for phrase in phrases if not is_literal(phrase)))
    body = [sentence for paragraph in document.paragraphs for sentence in paragraph]
    candidates = body + document.sentences[:1]
    return max(candidates, key=matches) if wanted or literals else candidates[0]
