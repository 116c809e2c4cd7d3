"""Say where in a long document a sentence stands."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from weaksignal.model.documents import Document

# A heading is one short line that does not end as a sentence does, before a longer paragraph.
_HEADING_CHARACTERS = 200
_SENTENCE_END = re.compile(r"(?:(?<!\b[A-Z])\.|[,:;…。])[\"'”’)]*$")  # but "U.S." ends none
_BULLETS = "-*•▪–|"
# A shorter document is taken in at a glance, unless it is on several subjects.
_LONG_SENTENCES = 25


def places_in(
    document: Document, sentences: Sequence[int], *, is_divided: bool
) -> Sequence[str | None]:
    """For each of these sentences, its page, or else its section, or else its paragraph."""
    if document.pages:
        return [f"page {max(bisect_right(document.pages, number), 1)}" for number in sentences]
    paragraphs, first = document.paragraphs, 1 if document.reference.title else 0
    starts = list(accumulate(map(len, paragraphs), initial=first))
    if len(paragraphs) < 2 or not (is_divided or starts[-1] > _LONG_SENTENCES):
        return [None] * len(sentences)
    headings = [n for n in range(len(paragraphs) - 1) if _is_heading(*paragraphs[n : n + 2])]

    def place(paragraph: int) -> str:
        above = bisect_right(headings, paragraph)
        if not above:
            return f"paragraph {paragraph + 1}"
        return f'section "{" ".join(paragraphs[headings[above - 1]])}"'

    return [place(bisect_right(starts, n) - 1) if n >= first else None for n in sentences]


def _is_heading(paragraph: list[str], following: list[str]) -> bool:
    if _SENTENCE_END.search(paragraph[-1][-8:]):
        return False
    text = " ".join(paragraph)
    if len(text) > min(_HEADING_CHARACTERS, sum(map(len, following))):
        return False
    is_worded = sum(map(str.isalpha, text)) > len(text) / 2
    return is_worded and not text[0].islower() and text[0] not in _BULLETS
