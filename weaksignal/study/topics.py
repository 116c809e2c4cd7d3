"""Read what the analyst has typed for a watched topic."""

import re
from collections.abc import Mapping, Sequence

from weaksignal.analysis.signals.topics import Condition, Topic, TypedPhrase, Word
from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import Query, Store
from weaksignal.indexer.text import east_asian
from weaksignal.indexer.text.analyzers import TOKEN
from weaksignal.model.records import Definition
from weaksignal.study.queries import plain_query, split_query

# Other brackets are part of a phrase, as in "poly(lactic acid) OR pressure swing adsorption (PSA)".
_QUERY_SIGNS = re.compile(r'"|(?:^| )-\S|\b(?:AND|NOT|ANDNOT)[ (]|\([^)]* OR |^\(.*\) OR | OR \(')


def queries_in(typed: str) -> list[str]:
    """Plain words are one phrase, and so OR stands between whole phrases."""
    query = plain_query(typed)
    if _QUERY_SIGNS.search(query):
        return [query]
    return [part.strip() for part in re.split(r"(?<!\S)OR(?!\S)", query) if part.strip()]


def watched_topics(
    store: Store, definitions: Mapping[str, Definition], language: str
) -> dict[str, Topic]:
    """By id. They are stemmed for each run, so they outlast a new language or store."""
    return {
        signal: topic_of(store, watch.queries, language)
        for signal, definition in definitions.items()
        if (watch := definition.active_watch)
    }


def topic_of(store: Store, queries: Sequence[str], language: str) -> Topic:
    conditions = (_condition(store, query, language) for query in queries)
    return [condition for condition in conditions if condition.groups]


def hits_of(store: Store, queries: Sequence[str], most: int) -> list[str]:
    """The ids of the documents that a search finds best for each."""
    searches = (Query(choices=g, excluded=e, limit=most) for g, e in map(_groups, queries))
    return [name for query in searches for name in store.search(query).ids]


def require_subjects(store: Store, queries: Sequence[str], language: str) -> None:
    for query in queries:
        condition = _condition(store, query, language)
        if condition.excluded and not condition.groups:
            raise SettingsError(
                f"`{query}` only says what to leave out. Name the subject too, as in "
                "`battery -vehicle`."
            )
        if not condition.groups:
            raise SettingsError(
                f"`{query}` holds only stop words, numbers or signs. Add a word that names the "
                "subject."
            )


def _groups(query: str) -> tuple[list[list[str]], list[str]]:
    return split_query(query) if _QUERY_SIGNS.search(query) else ([[query]], [])


def _condition(store: Store, query: str, language: str) -> Condition:
    def phrases(texts: Sequence[str]) -> list[TypedPhrase]:
        read = (_phrase(store, text, language) for text in texts)
        return [phrase for phrase in read if any(word.stem for word in phrase)]

    groups, excluded = _groups(query)
    return Condition(list(filter(None, map(phrases, groups))), phrases(excluded), query)


def _phrase(store: Store, text: str, language: str) -> TypedPhrase:
    """Without the punctuation at either end."""
    tokens = list(TOKEN.finditer(east_asian.cut(text)))
    inner = [place for place, token in enumerate(tokens) if not token[2]]
    tokens = tokens[inner[0] : inner[-1] + 1] if inner else []
    words = [token[1] for token in tokens if token[1]]
    stems = dict(zip(words, store.stems(words, language), strict=True))
    return tuple(Word(token[1] or token[0], stems.get(token[1])) for token in tokens)
