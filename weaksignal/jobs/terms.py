"""What the analyst typed, as the terms that the store would make of it."""

from collections.abc import Iterable

from weaksignal.indexer import cleaning
from weaksignal.indexer.analyzers import words_of
from weaksignal.indexer.stores import Store


def terms_of(store: Store, text: str, languages: Iterable[str]) -> set[str]:
    words = words_of(cleaning.normalise(text))
    return {stem for language in languages for stem in store.stems(words, language) if stem}
