"""Say where in a long document a sentence stands."""

from bisect import bisect_right
from itertools import accumulate, pairwise

from weaksignal.model.documents import Document

# A heading is one short line that does not end as a sentence does, before a longer paragraph.
_HEADING_WORDS = 12
_SENTENCE_ENDS = tuple(".,:;!…。！\"'”)")
# A shorter document is taken in at a glance.
_LONG_CHARACTERS = 3000


class Places:
    def __init__(self, document: Document, *, is_divided: bool) -> None:
        self._pages, paragraphs = document.pages, document.paragraphs
        self._starts: list[int] = []
        self._headings: list[str | None] = []
        if self._pages or not (is_divided or len(document.text) > _LONG_CHARACTERS):
            return
        first = 1 if document.reference.title else 0
        self._starts = list(accumulate(map(len, paragraphs), initial=first))
        heading = None
        for paragraph, following in pairwise([*paragraphs, []]):
            heading = _heading(paragraph, following) or heading
            self._headings.append(heading)

    def __getitem__(self, sentence: int) -> str | None:
        """Its page, or else its section, or else its paragraph."""
        if self._pages:
            return f"page {max(bisect_right(self._pages, sentence), 1)}"
        number = bisect_right(self._starts, sentence)
        if not number or len(self._headings) < 2:
            return None
        heading = self._headings[number - 1]
        return f'section "{heading}"' if heading else f"paragraph {number}"


def _heading(paragraph: list[str], following: list[str]) -> str | None:
    text = " ".join(paragraph)
    is_short = len(text.split()) <= _HEADING_WORDS < sum(len(each.split()) for each in following)
    opens_well = text[:1].isalnum() and not text[:1].islower()
    is_worded = sum(map(str.isalpha, text)) > len(text) / 2
    return (
        text
        if is_short and opens_well and is_worded and not text.endswith(_SENTENCE_ENDS)
        else None
    )
