"""Terms that can rise, or be frequent in a theme, without being what it is about."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from weaksignal.model.corpus import NO_TERM, NUMBER, PUNCTUATION, Words

# By language. Each word stands for all its forms.
CALENDAR_WORDS = {
    "en": "january february march april june july august september october november december "
    "jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday "
    "saturday sunday quarter quarterly qtr qtly q1 q2 q3 q4 1st 2nd 3rd 4th "
    "christmas easter thanksgiving halloween",
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember "
    "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag Quartal Halbjahr "
    "Weihnachten Ostern Silvester",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre "
    "lundi mardi mercredi jeudi vendredi samedi dimanche trimestre semestre Noël Pâques",
    "pl": "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października "
    "listopada grudnia poniedziałek wtorek środa czwartek piątek sobota niedziela kwartał "
    "Wielkanoc",
    "cs": "ledna února března dubna května června července srpna září října listopadu prosince "
    "pondělí úterý středa čtvrtek pátek sobota neděle čtvrtletí Vánoce Velikonoce",
    "ro": "ianuarie februarie martie aprilie iunie iulie august septembrie octombrie noiembrie "
    "decembrie luni marți miercuri joi vineri sâmbătă duminică trimestru Crăciun",
}
# An event or a period that is named for its year, such as "Expo2025" or "FY24".
_YEARLY = re.compile(r".*\D(?:19|20)\d\d|fy\d\d")
# A word in small letters is markup, as "\mathbb" is, if a sign precedes this part of its uses.
_MARKUP_PART, _FEWEST_USES = 0.95, 5
# A short one is a unit, as "lbs" is, if a number precedes this part of its uses.
_UNIT_PART, _LONGEST_UNIT = 0.85, 4
# Enough text to tell that.
_SAMPLE_DOCUMENTS = 4000


@dataclass(frozen=True)
class NonSubjects:
    """Both hold columns."""

    calendar: frozenset[int]
    others: frozenset[int]  # markup, units, and another language's function words

    @classmethod
    def of(cls, words: Words, calendar: Collection[str], function_words: Collection[str]) -> Self:
        """The two collections hold terms."""
        columns = list(enumerate(words.terms))
        dates = {
            column
            for column, term in columns
            if term in calendar or (term[-1].isdigit() and _YEARLY.fullmatch(term))
        }
        foreign = {column for column, term in columns if term in function_words}
        return cls(frozenset(dates), frozenset(foreign | _markup_and_units(words)))

    @cached_property
    def all(self) -> frozenset[int]:
        return self.calendar | self.others


def _markup_and_units(words: Words) -> set[int]:
    stream = np.concatenate(words.streams[:: 1 + len(words.streams) // _SAMPLE_DOCUMENTS])
    uses = np.bincount(stream, minlength=len(words.columns))
    term_uses = np.bincount(words.columns + 1, uses)[words.columns + 1]

    def mostly_after(mark: int, part: float) -> list[int]:
        after = np.bincount(stream[1:][stream[:-1] == mark], minlength=len(uses))
        is_found = (after >= np.maximum(part * term_uses, _FEWEST_USES)) & (
            words.columns != NO_TERM
        )
        return [
            word for word in np.flatnonzero(is_found).tolist() if words.spellings[word].islower()
        ]

    units = [
        w for w in mostly_after(NUMBER, _UNIT_PART) if len(words.spellings[w]) <= _LONGEST_UNIT
    ]
    return set(words.columns[mostly_after(PUNCTUATION, _MARKUP_PART) + units].tolist())
