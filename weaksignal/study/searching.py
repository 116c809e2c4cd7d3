"""What a typed query asks for, and the sentence of a document that answers it best."""

import re
from collections.abc import Sequence

from weaksignal import limits
from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import Query
from weaksignal.indexer.text import cleaning, east_asian
from weaksignal.indexer.text.analyzers import Analyzers, words_of
from weaksignal.indexer.text.literals import Literal, is_literal
from weaksignal.model.documents import Document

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
    required: list[str] = []
    excluded: list[str] = []
    for minus, phrase, word in _PART.findall(query):
        if is_literal(phrase or word) or any(analyzers.stems(words_of(phrase or word), language)):
            (excluded if minus else required).append(phrase or word)
    if query and not required and not excluded:
        raise SettingsError("The query holds only stop words, numbers or signs. Add a word.")
    return Query(required, excluded)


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
