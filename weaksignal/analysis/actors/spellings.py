"""One key for all the spellings of an organisation's name."""

import re
import unicodedata

from weaksignal.analysis.actors import cues

_SIGNS = re.compile(r"[\W_]+")
_BETWEEN_WORDS = re.compile(r"[\s,/-]+")
# OpenAlex adds the country, as in "Example (France)", and others add the acronym.
_AFTERTHOUGHT = re.compile(r"\s+\([^()]*\)$")
_ENDINGS = "|".join(sorted(cues.LEGAL_FORMS | cues.SHORT_LEGAL_FORMS | {"group", "holdings"}))
_ENDING = re.compile(rf" (?<=\w )(?: *(?:{_ENDINGS})\b)+ *$", re.MULTILINE)
# What a plain word adds to a key, where that is not the word itself.
KEY_PARTS = cues.ABBREVIATIONS | dict.fromkeys(cues.PREPOSITIONS | {"the", "and"}, "")


def plain(word: str) -> str:
    """In small letters, without accents and signs."""
    if word.isascii() and word.isalnum():
        return word.lower()
    return _SIGNS.sub("", unicodedata.normalize("NFKD", word.casefold()))


def keys_of_lines(lines: str) -> list[str]:
    """Each line holds one name's key parts, with spaces between them.

    A key has no spaces, so "Exxon Mobil", "ExxonMobil" and a domain agree. The order counts,
    since Washington University is not the University of Washington.
    """
    return _ENDING.sub("", lines).replace(" ", "").split("\n")


def key_of(name: str) -> str:
    words = map(plain, _BETWEEN_WORDS.split(_AFTERTHOUGHT.sub("", name)))
    return keys_of_lines(" ".join(KEY_PARTS.get(word, word) for word in words))[0]
