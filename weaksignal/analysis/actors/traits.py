"""What each word of a corpus can be in a name, or beside one."""

from collections.abc import Callable
from enum import IntEnum
from itertools import compress, repeat

import numpy as np

from weaksignal.analysis.actors import cues
from weaksignal.analysis.actors.spellings import plain
from weaksignal.model.corpus import NO_TERM, PUNCTUATION, SENTENCE_END, Integers, Mask, Words

# A word is ordinary if this part of its uses, in any form, is in small letters.
_ORDINARY_PART = 0.2


class Is(IntEnum):
    """What a word can be. Each is one bit."""

    CAPITALISED = 1 << 0
    SMALL_TERM = 1 << 1
    CAPITALS = 1 << 2
    ORDINARY = 1 << 3
    INITIALS = 1 << 4
    LEGAL_FORM = 1 << 5
    KIND = 1 << 6
    SURE = 1 << 7  # a legal form or a kind that no method has in its name
    OPENING = 1 << 8
    PREPOSITION = 1 << 9
    AND = 1 << 10
    POSSESSIVE = 1 << 11
    THE = 1 << 12
    TITLE = 1 << 13
    BEFORE_COMPANY = 1 << 14
    AFTER_COMPANY = 1 << 15
    REPORTING = 1 << 16
    BEFORE_CHANNEL = 1 << 17
    BEFORE_PLACE = 1 << 18
    SIGN = 1 << 19
    END = 1 << 20


_CUES = {
    Is.LEGAL_FORM: cues.LEGAL_FORMS | cues.SHORT_LEGAL_FORMS,
    Is.KIND: cues.SURE_KINDS | cues.KINDS | cues.OPENING_KINDS,
    Is.SURE: cues.LEGAL_FORMS | cues.SURE_KINDS | cues.OPENING_KINDS,
    Is.OPENING: cues.OPENING_KINDS,
    Is.PREPOSITION: cues.PREPOSITIONS,
    Is.AND: {"and"},
    Is.POSSESSIVE: {"s"},
    Is.THE: {"the"},
    Is.TITLE: cues.TITLES,
    Is.BEFORE_COMPANY: cues.BEFORE_COMPANY,
    Is.AFTER_COMPANY: cues.AFTER_COMPANY,
    Is.REPORTING: cues.REPORTING,
    Is.BEFORE_CHANNEL: cues.BEFORE_CHANNEL,
    Is.BEFORE_PLACE: cues.BEFORE_PLACE,
}


def has(traits: Integers, any_of: int) -> Mask:
    return np.asarray(traits & int(any_of) != 0)


class Traits:
    """What each word of a corpus can be, by word id."""

    def __init__(self, words: Words, calendar: frozenset[int]) -> None:
        self.plain = [plain(spelling.lstrip("-")) for spelling in words.spellings]
        by_word: dict[str, int] = {}
        for bit, listed in _CUES.items():
            for word in listed:
                by_word[word] = by_word.get(word, 0) | bit
        bits = np.fromiter(map(by_word.get, self.plain, repeat(0)), np.int32, len(self.plain))
        is_small = np.fromiter(map(str.islower, words.spellings), bool, len(bits))
        is_capitals = _among(~is_small, words, lambda word: word.isupper() and len(word) > 1)
        is_term = words.columns != NO_TERM
        is_term[list(words.meanings)] = True
        is_calendar = np.isin(words.columns, list(calendar))
        # Scripts without capitals are neither.
        is_capitalised = _among(~is_small, words, lambda word: word != word.lower())
        is_capitalised &= (is_term | is_capitals | has(bits, Is.LEGAL_FORM)) & ~is_calendar
        for bit, holds in {
            Is.CAPITALISED: is_capitalised & ~has(bits, Is.TITLE),
            Is.SMALL_TERM: is_small & is_term,
            Is.CAPITALS: is_capitals,
            Is.ORDINARY: _is_ordinary(words, is_small),
            Is.INITIALS: _among(is_capitals, words, lambda word: "." in word),
        }.items():
            bits[holds] |= bit
        bits[is_small] &= ~(Is.LEGAL_FORM | Is.KIND | Is.SURE | Is.OPENING)
        bits[is_capitals] &= ~Is.SURE  # "LLC" and "PLC" are methods too
        bits[PUNCTUATION], bits[SENTENCE_END] = Is.SIGN, Is.END
        self.bits = bits


def _among(tested: Mask, words: Words, test: Callable[[str], bool]) -> Mask:
    """Which of the `tested` words have a spelling that passes."""
    passes = tested.copy()
    passes[tested] = list(map(test, compress(words.spellings, tested.tolist())))
    return passes


def _is_ordinary(words: Words, is_small: Mask) -> Mask:
    uses, terms = words.uses, words.columns + 1
    is_ordinary = np.bincount(terms, uses * is_small) > _ORDINARY_PART * np.bincount(terms, uses)
    return np.asarray(is_ordinary[terms] & (words.columns != NO_TERM))
