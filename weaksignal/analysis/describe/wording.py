"""How documents write a phrase, and whether they use it as a noun."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from weaksignal.analysis.arrays import commonest
from weaksignal.analysis.prepare.running_text import Phrase, RunningText
from weaksignal.model.corpus import NUMBER, Integers, Mask, Words

# A spelling in small letters is the real one if it has this part of the uses. Headings and first
# words are capitalised whatever they are.
_LOWER_CASE = 0.15
# A phrase is completed by a neighbouring word that this part of its uses have...
_USUAL_NEIGHBOUR = 0.6
# ...or, if it does not end as a noun does, this part.
_NEEDED_NEIGHBOUR = 0.25
_LONGEST_NAME = 5
# A noun ends its phrase in at least this part of its uses. An adjective hardly ever does.
_NOUN_ENDINGS = 0.35
# It opens one in at least this part. A verb follows its subject.
_NOUN_OPENINGS = 0.3
# What follows these English words, or ends in "ed", is taken for a verb.
_BEFORE_A_VERB = frozenset(
    {"to", "will", "would", "could", "can", "may", "should", "we", "be", "been"}
)
# From this part of its uses as a verb, a unit or the end of a compound, a phrase is no name at all.
_MISUSE = 0.7
# What a phrase that is surely no noun still counts for, in case a theme has no other.
_LAST_RESORT = 0.1


@dataclass(frozen=True)
class Wording:
    phrase: Phrase  # as it was completed
    text: str
    coverage: float  # the part of the uses that have the completion
    nouniness: float  # up to 1


def wording_of(phrase: Phrase, text: RunningText, words: Words) -> Wording | None:
    """None if the text has it only in another language."""
    places = text.places(phrase)
    starts, length = _completed(places, len(phrase), text, words)
    ends = _ends(starts + length, text)
    # Where it ends a phrase it is written as a noun: "captioning" rather than "caption".
    uses = text.written(starts[ends], length, words) or text.written(starts, length, words)
    if not uses:
        return None
    spelling = usual_spelling(uses)
    is_headline = length > 1 and spelling.isupper() and spelling.replace(" ", "").isalpha()
    before, firsts = text.words[starts - 1].tolist(), text.words[starts].tolist()
    misused = np.mean(
        [
            word == NUMBER
            or words.spellings[word].lower() in _BEFORE_A_VERB
            or words.spellings[first][:1] == "-"
            for word, first in zip(before, firsts, strict=True)
        ]
    )
    as_noun = _enough(ends, _NOUN_ENDINGS) * _enough(_ends(starts - 1, text), _NOUN_OPENINGS)
    is_participle = spelling.endswith("ed") and not spelling.endswith("eed")
    nouniness = 0 if is_participle or is_headline else as_noun * (1 - misused / _MISUSE)
    completed = tuple(text.tokens[starts[0] : starts[0] + length].tolist())
    return Wording(
        completed,
        spelling.lower() if is_headline else spelling,
        len(starts) / len(places),
        max(float(nouniness), _LAST_RESORT),
    )


def usual_spelling(written: Counter[str]) -> str:
    """The commonest wording, in the letter case that it has inside a sentence."""
    folded: Counter[str] = Counter()
    for phrase, count in written.items():
        folded[phrase.lower()] += count
    wording = min(folded, key=lambda phrase: (-folded[phrase], phrase))
    cased = {phrase: count for phrase, count in written.items() if phrase.lower() == wording}
    if written[wording] >= _LOWER_CASE * folded[wording]:
        return wording
    return min(
        cased, key=lambda phrase: (" " in phrase and phrase.isupper(), -cased[phrase], phrase)
    )


def _ends(places: Integers, text: RunningText) -> Mask:
    """Whether no word of a phrase stands at each of these places."""
    return np.asarray(~(text.can_start[places] | text.can_end[places]))


def _enough(seen: Mask, needed: float) -> float:
    """Up to 1, where the needed part is seen. A few uses count for less against a phrase."""
    return min(1, float(seen.sum() + needed) / (len(seen) + 1) / needed)


def _completed(
    starts: Integers, length: int, text: RunningText, words: Words
) -> tuple[Integers, int]:
    """As "tolerant computation" is by "fault", and "mutually unbiased" by "bases"."""
    while len(starts) > 1 and length < _LONGEST_NAME:
        is_open = _ends(starts + length, text).mean() < _NOUN_ENDINGS / 2
        usual, needed = (
            max(2, part * len(starts)) for part in (_USUAL_NEIGHBOUR, _NEEDED_NEIGHBOUR)
        )
        if len(
            found := _same_word(starts + length, text.can_end, text, needed if is_open else usual)
        ):
            starts = found - length
        elif len(found := _same_word(starts - 1, text.can_start, text, usual)):
            starts = found
        elif len(found := _after_and(starts, text, words, usual)):
            starts, length = found, length + 1
        else:
            break
        length += 1
    return starts, length


def _after_and(starts: Integers, text: RunningText, words: Words, fewest: float) -> Integers:
    """Where the commonest longer form starts that has "and", as "oils and fats" has."""
    follows_and = [words.spellings[word] == "and" for word in text.words[starts - 1].tolist()]
    return _same_word(starts[follows_and] - 2, text.can_start, text, fewest)


def _same_word(places: Integers, may_stand: Mask, text: RunningText, fewest: float) -> Integers:
    """Those of these places that hold their commonest token, if there are so many."""
    places = places[may_stand[places]]
    return places[commonest(text.tokens[places], fewest)] if len(places) >= fewest else places[:0]
