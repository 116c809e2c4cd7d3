"""List a theme's leading terms, each in the phrase in which its documents use it."""

from collections.abc import Iterator

import numpy as np

from weaksignal import limits
from weaksignal.analysis.arrays import commonest
from weaksignal.analysis.describe.wording import usual_spelling
from weaksignal.model.corpus import NO_TERM, SENTENCE_END, Corpus, Integers, Mask, Words

PHRASES = 10
_LONGEST_PHRASE = 4
# Enough text to see how a theme's terms are written.
_SAMPLE_DOCUMENTS, _SAMPLE_WORDS, _SPELLED_USES = 150, 600, 300
# A phrase grows by a word when this part of the documents that use it write it so...
_DOCUMENT_SHARE = 0.45
# ...and this part of its uses, by its length so far: few real terms have four words.
_USE_SHARES = {1: 0.3, 2: 0.5, 3: 0.8}
_JOINING = frozenset({"of", "-of", "and", "-and"})


def joining_words(words: Words) -> Mask:
    """By word id: whether it is a stop word that may stand inside a phrase."""
    return np.fromiter(map(_JOINING.__contains__, words.spellings), bool, len(words.spellings))


def _around(corpus: Corpus, sentence: int) -> Integers:
    document = corpus.sentences.document[sentence]
    stream: Integers = corpus.words.streams[document]
    if len(stream) <= _SAMPLE_WORDS:
        return stream
    end = np.flatnonzero(stream == SENTENCE_END)[sentence - corpus.sentences.starts[document]]
    return stream[max(end - _SAMPLE_WORDS // 2, 0) :][:_SAMPLE_WORDS]


class Sample:
    """The running text of a theme's most typical documents, around their best sentences."""

    def __init__(self, corpus: Corpus, sentences: Integers, joining: Mask) -> None:
        margin = np.full(_LONGEST_PHRASE, SENTENCE_END, np.int32)
        streams = [_around(corpus, sentence) for sentence in sentences[:_SAMPLE_DOCUMENTS].tolist()]
        self._words = words = corpus.words
        self._ids = np.concatenate([margin, *(part for each in streams for part in (each, margin))])
        self._columns = words.columns.take(self._ids)
        self._joining = joining
        self._ends = np.cumsum([len(margin) + size for size in (0, *map(len, streams))])

    def phrases(self, terms: Integers, count: int = PHRASES) -> list[str]:
        """Each term within its usual phrase, leaving out those that an earlier phrase holds."""
        phrases: list[str] = []
        used: set[int] = set()
        for term in terms.tolist():
            if term in used:
                continue
            starts: Integers = np.flatnonzero(self._columns == term)
            if len(starts):
                starts, length = self._grow(starts)
                inside = set(self._columns[starts[0] : starts[0] + length].tolist()) - {NO_TERM}
                if len(inside & used) < 2:
                    phrases.append(self._spelling(starts, length))
                    used |= inside
            elif term in self._words.labels:  # only translated documents have it
                phrases.append(self._words.labels[term])
            if len(phrases) == count:
                break
        return phrases

    def _grow(self, starts: Integers) -> tuple[Integers, int]:
        length = 1
        while length < _LONGEST_PHRASE:
            needed = max(_DOCUMENT_SHARE * self._documents(starts), limits.PATTERN_DOCUMENTS)
            longer, added = max(
                self._extended(starts, length, needed),
                key=lambda choice: self._documents(choice[0]),
                default=(starts[:0], 0),
            )
            if len(longer) < _USE_SHARES[length] * len(starts) or self._documents(longer) < needed:
                break
            starts, length = longer, length + added
        return starts, length

    def _extended(
        self, starts: Integers, length: int, fewest: float
    ) -> Iterator[tuple[Integers, int]]:
        """Where each longer phrase with so many uses starts, and how many words it adds."""
        before, after = (starts[self._joining[self._ids[starts + step]]] for step in (-1, length))
        # The last two are as in "chain of thought".
        ways = (starts, -1, 1), (starts, length, 1), (before, -2, 2), (after, length + 1, 2)
        for uses, step, added in ways:
            if len(uses) >= fewest and len(found := commonest(self._columns[uses + step], fewest)):
                yield uses[found] + min(step, 0), added

    def _documents(self, places: Integers) -> int:
        return len(set(self._ends.searchsorted(places, side="right").tolist()))

    def _spelling(self, starts: Integers, length: int) -> str:
        uses = self._ids[starts[:_SPELLED_USES, None] + np.arange(length)]
        return usual_spelling(self._words.wordings(uses.tolist()))
