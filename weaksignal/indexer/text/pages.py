"""Find the pages of a PDF, or the slides of a deck, in its sentences."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from weaksignal.indexer.text.cleaning import normalise

# So many letters tell a sentence from those around it.
_OPENING_LETTERS = 30
# Cleaning leaves out no more than so many letters in one place. This keeps the search linear.
_LONGEST_GAP = 5000
_OTHER_THAN_LETTERS = re.compile(r"[\W\d_]+")


def first_sentences(pages: Sequence[str], sentences: Sequence[str]) -> list[int]:
    """For each page, the number of the first sentence that starts on it or after it.

    Cleaning joins lines and words, and leaves out notices, so only the letters are compared.
    """
    letters = [_letters(normalise(page)) for page in pages]
    text, starts, cursor = "".join(letters), [], 0
    for sentence in sentences:
        opening = _letters(sentence)[:_OPENING_LETTERS]
        found = text.find(opening, cursor, cursor + _LONGEST_GAP)
        starts.append(max(found, cursor))
        cursor = found + len(opening) if found >= 0 else cursor
    return [bisect_left(starts, start) for start in accumulate(map(len, letters[:-1]), initial=0)]


def _letters(text: str) -> str:
    return _OTHER_THAN_LETTERS.sub("", text)
