"""The acronyms that documents define, as in "neural radiance fields (NeRF)"."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from weaksignal.batches import batched
from weaksignal.model.corpus import FIRST_WORD, NO_TERM, PUNCTUATION, SENTENCE_END, Words

Definition = tuple[int, tuple[int, ...]]  # the word ids of an acronym and of its long form

# Two letters stand for too many things to count as a mention of one.
_SHORTEST_UNAMBIGUOUS, _LONGEST_ACRONYM = 3, 8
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


def find_acronyms(words: Words, documents: Sequence[int]) -> list[Acronym]:
    definitions: dict[int, Counter[Definition]] = defaultdict(Counter)
    uses = np.zeros(len(words.columns), int)
    is_short = np.array([_is_short(spelling) for spelling in words.spellings])
    is_short &= words.columns != NO_TERM
    for block in batched((words.streams[row] for row in documents), _BLOCK_WORDS, len):
        stream = np.concatenate([*block, [SENTENCE_END]])
        uses += np.bincount(stream, minlength=len(uses))
        # The tokeniser reads "(LLMs)" as a sign, "LLM", "s" and a sign.
        is_closed = (stream[2:-1] == PUNCTUATION) | (stream[3:] == PUNCTUATION)
        is_enclosed = (stream[:-3] == PUNCTUATION) & is_short[stream[1:-2]] & is_closed
        for place in (np.flatnonzero(is_enclosed) + 1).tolist():
            word = int(stream[place])
            found = definitions[int(words.columns[word])]
            if found.total() < _ENOUGH_DEFINITIONS:
                before = stream[max(0, place - 3 - _LONGEST_ACRONYM) : place - 1].tolist()
                if long_form := _long_form(words.spellings[word], before, words):
                    found[word, long_form] += 1
    capitals, all_uses = (np.bincount(words.columns + 1, n)[1:] for n in (uses * is_short, uses))
    return [
        Acronym(
            term,
            *agreed,
            definitions=found.total(),
            is_capitalised=capitals[term] >= _CAPITALISED * all_uses[term],
        )
        for term, found in sorted(definitions.items())
        if found and (agreed := _agreed(words, found))
    ]


def _is_short(spelling: str) -> bool:
    return 1 < len(spelling) <= _LONGEST_ACRONYM and spelling[1:] != spelling[1:].lower()


def _long_form(acronym: str, before: list[int], words: Words) -> tuple[int, ...] | None:
    """The last words that hold its letters in order, after Schwartz and Hearst (2003).

    Of several such runs, the one in which most words begin with one of its letters.
    """
    letters = [letter for letter in acronym.removesuffix("s").lower() if letter.isalpha()]
    spellings, best, best_fit = words.spellings, None, 0.0
    for length in range(1, min(len(before), len(letters) + 2) + 1):
        if before[-length] < FIRST_WORD:
            break
        is_start = spellings[before[-length]][0].lower() == letters[0]  # and not a hyphen
        is_bound = length > 1 and spellings[before[1 - length]][0] == "-"
        is_start &= is_bound or words.columns[before[-length]] != NO_TERM
        if length == 1 or not is_start:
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
    alike = SequenceMatcher(None, left, right).ratio()
    return alike >= _SAME_SPELLING and round((1 - alike) * len(left + right)) <= _RESPELT_LETTERS
