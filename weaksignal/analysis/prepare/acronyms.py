"""The acronyms that documents define, as in "neural radiance fields (NeRF)"."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from weaksignal.batches import batched, in_parallel
from weaksignal.model.corpus import (
    FIRST_WORD,
    NO_TERM,
    PUNCTUATION,
    SENTENCE_END,
    WORD_ID,
    Integers,
    Mask,
    Words,
)

Definition = tuple[int, tuple[int, ...]]  # the word ids of an acronym and of its long form

# Two letters stand for too many things to count as a mention of one.
_SHORTEST_UNAMBIGUOUS, _LONGEST_ACRONYM = 3, 8
# A long form has at most so many more words than its acronym has letters.
_MORE_WORDS = 2
_WORDS_READ = _LONGEST_ACRONYM + _MORE_WORDS
# The part of its uses in which an acronym must have its capitals.
_CAPITALISED = 0.7
_ENOUGH_DEFINITIONS = 12
# What each word costs a long form, where each initial in the acronym earns it 1.
_SPARE_WORD = 0.3
_BLOCK_WORDS = 1_000_000
# An acronym is passed over unless this part of its definitions agree.
_AGREEMENT = 0.6
# Two long forms with this part of their letters in common are spellings of one.
_SAME_SPELLING = 0.85
# But more differing letters than this are another word, however long the rest is.
_RESPELT_LETTERS = 6


@dataclass(frozen=True)
class Acronym:
    term: int
    spelling: str
    long_forms: list[tuple[int, ...]]  # word ids, the commonest first
    definitions: int
    is_capitalised: bool  # and so not also an ordinary word, as "CAT" is

    @property
    def is_ambiguous(self) -> bool:
        return len(self.spelling) < _SHORTEST_UNAMBIGUOUS


class AcronymFinder:
    """It finds where acronyms stand in brackets at once, and reads their long forms when asked."""

    def __init__(self, words: Words, documents: Sequence[int]) -> None:
        self._words = words
        is_short = np.zeros(len(words.columns), bool)
        used = np.flatnonzero((words.uses > 0) & (words.columns != NO_TERM)).tolist()
        is_short[used] = [_is_short(words.spellings[word]) for word in used]
        blocks = batched((words.streams[row] for row in documents), _BLOCK_WORDS, len)
        parts = in_parallel(lambda block: _in_brackets(block, is_short), blocks)
        found = np.vstack([_in_brackets([], is_short), *parts])
        found = found[np.argsort(words.columns[found[:, -1]], kind="stable")]
        terms, firsts = np.unique(words.columns[found[:, -1]], return_index=True)
        self._places = dict(zip(terms.tolist(), np.split(found, firsts)[1:], strict=True))
        capitals, uses = (
            np.bincount(words.columns + 1, each)[1:] for each in (words.uses * is_short, words.uses)
        )
        self._is_capitalised = capitals >= _CAPITALISED * uses
        self._read: dict[int, Acronym | None] = {}

    def among(self, terms: Iterable[int] | None = None) -> list[Acronym]:
        """Those of these terms, or of all, that are acronyms. They come in the order of terms."""
        wanted = sorted(self._places if terms is None else self._places.keys() & terms)
        self._read |= {term: self._acronym(term) for term in wanted if term not in self._read}
        return [acronym for term in wanted if (acronym := self._read[term])]

    def _acronym(self, term: int) -> Acronym | None:
        words, found, count = self._words, Counter[Definition](), 0
        for *before, _, word in map(np.ndarray.tolist, self._places[term]):
            if long_form := _long_form(words.spellings[word], before, words):
                found[word, long_form] += 1
                if (count := count + 1) == _ENOUGH_DEFINITIONS:
                    break
        if not found or not (agreed := _agreed(words, found)):
            return None
        return Acronym(term, *agreed, count, bool(self._is_capitalised[term]))


def _in_brackets(streams: Sequence[Integers], is_short: Mask) -> Integers:
    """A row for each short word between signs: the words before it, the sign and the word."""
    margin = np.full(_WORDS_READ + 1, SENTENCE_END, WORD_ID)
    stream = np.concatenate([margin, *streams, margin])
    places = np.flatnonzero(stream == PUNCTUATION) + 1
    places = places[is_short[stream[places]]]
    # The tokeniser reads "(LLMs)" as a sign, "LLM", "s" and a sign.
    places = places[(stream[places + 1] == PUNCTUATION) | (stream[places + 2] == PUNCTUATION)]
    return np.asarray(stream[places[:, None] + np.arange(-len(margin), 1)])


def _is_short(spelling: str) -> bool:
    return 1 < len(spelling) <= _LONGEST_ACRONYM and spelling[1:] != spelling[1:].lower()


def _long_form(acronym: str, before: list[int], words: Words) -> tuple[int, ...] | None:
    """The last words that hold its letters in order, after Schwartz and Hearst (2003).

    Of several such runs, the one in which most words begin with one of its letters.
    """
    letters = [letter for letter in acronym.removesuffix("s").lower() if letter.isalpha()]
    spellings, best, best_fit = words.spellings, None, 0.0
    for length in range(1, min(len(before), len(letters) + _MORE_WORDS) + 1):
        if before[-length] < FIRST_WORD:
            break
        if length == 1 or spellings[before[-length]][0].lower() != letters[0]:  # or is a hyphen
            continue
        is_bound = spellings[before[1 - length]][0] == "-"
        if not is_bound and words.columns[before[-length]] == NO_TERM:
            continue
        parts = [spellings[word].lstrip("-").lower() for word in before[-length:]]
        text = iter("".join(parts))
        if all(letter in text for letter in letters):
            fit = _in_order([part[0] for part in parts], letters) - _SPARE_WORD * length
            if fit > best_fit:
                best, best_fit = tuple(before[-length:]), fit
    return best


def _in_order(initials: Sequence[str], letters: Sequence[str]) -> int:
    """How many of the initials follow one another among the letters."""
    count = place = 0
    for initial in initials:
        if initial in letters[place:]:
            count, place = count + 1, letters.index(initial, place) + 1
    return count


def _agreed(words: Words, found: Counter[Definition]) -> tuple[str, list[tuple[int, ...]]] | None:
    """The acronym's spelling, and the spellings of its usual long form."""
    written = {
        key: "".join(words.spellings[w].lstrip("-").lower() for w in key[1]) for key in found
    }
    ranked = sorted(found, key=lambda key: (-found[key], written[key], words.spellings[key[0]]))
    usual = written[ranked[0]]
    variants = [key for key in ranked if written[key] == usual or _is_respelt(usual, written[key])]
    if sum(found[key] for key in variants) < _AGREEMENT * found.total():
        return None
    spelling = words.spellings[ranked[0][0]].removesuffix("s")
    return spelling, [long_form for _, long_form in variants]


def _is_respelt(left: str, right: str) -> bool:
    def is_enough(alike: float) -> bool:
        differing = round((1 - alike) * len(left + right))
        return alike >= _SAME_SPELLING and differing <= _RESPELT_LETTERS

    # The quick ratio is never the smaller one.
    matcher = SequenceMatcher(None, left, right)
    return is_enough(matcher.quick_ratio()) and is_enough(matcher.ratio())
