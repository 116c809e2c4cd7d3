"""Find many phrases in running text at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from weaksignal.analysis.arrays import marked
from weaksignal.analysis.prepare.running_text import BREAK, Phrase, RunningText
from weaksignal.model.corpus import Integers, Mask, Matrix

_NONE = -1


@dataclass(frozen=True)
class _Level:
    """The distinct beginnings of one length, numbered from 1. Number 0 is that of no phrase."""

    numbers: Matrix  # by the beginning that is one word shorter, and by the last token
    has_token: Mask  # by last token. Most words are ruled out by this alone
    phrase: Integers  # by number: the phrase that ends here, if any
    goes_on: Mask  # by number: whether a longer phrase begins so


class PhraseTree:
    """Phrases by their beginnings, so that a place is dropped as soon as none can start there."""

    def __init__(self, phrases: Sequence[Phrase], tokens: int) -> None:
        lengths = np.fromiter(map(len, phrases), int, len(phrases))
        flat, starts = np.fromiter(chain.from_iterable(phrases), int), np.cumsum(lengths) - lengths
        rows = np.flatnonzero([bool(phrase) and BREAK not in phrase for phrase in phrases])
        numbers, count = np.zeros(len(rows), int), 0
        self._levels: list[_Level] = []
        for step in range(lengths.max(initial=0)):
            keys, numbers = np.unique(
                numbers * tokens + flat[starts[rows] + step], return_inverse=True
            )
            shorter, last = np.array(np.divmod(keys, tokens), np.int32)
            table = Matrix(
                (np.arange(1, len(keys) + 1, dtype=np.int32), (shorter, last)),
                shape=(count + 1, tokens + 1),  # the last column is that of BREAK
            )
            numbers, count, ends = numbers + 1, len(keys), lengths[rows] == step + 1
            phrase = np.full(count + 1, _NONE)
            phrase[numbers[ends]] = rows[ends]
            rows, numbers = rows[~ends], numbers[~ends]
            has_token = marked(last, tokens + 1)
            goes_on = marked(numbers, count + 1)
            self._levels.append(_Level(table, has_token, phrase, goes_on))
        self._first = self._levels[0].numbers.toarray()[0] if self._levels else np.zeros(0, int)

    def find(self, text: RunningText, starts: Integers) -> Iterator[Integers]:
        """Arrays of two rows: the places at which one of the phrases starts, and which one."""
        numbers: Integers = np.zeros(len(starts), np.int32)
        for step, level in enumerate(self._levels):
            tokens = text.tokens.take(starts + step)
            known = np.flatnonzero(level.has_token.take(tokens))
            if not len(known):
                return
            starts, tokens = starts.take(known), tokens.take(known)
            numbers = (
                level.numbers[numbers.take(known), tokens] if step else self._first.take(tokens)
            )
            phrases = level.phrase.take(numbers)
            found = np.flatnonzero((phrases != _NONE) & text.can_end.take(starts + step))
            yield np.stack([starts.take(found), phrases.take(found)])
            longer = np.flatnonzero(level.goes_on.take(numbers))
            starts, numbers = starts.take(longer), numbers.take(longer)
