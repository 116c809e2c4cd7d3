"""Cut a sentence into plain and marked pieces, for any medium to show."""

import re
from collections.abc import Iterable


def pieces(sentence: str, words: Iterable[str]) -> list[tuple[str, bool]]:
    """Each piece, and whether it is one of the words."""
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    parts = re.split(rf"(?<!\w)({choices})(?=s?(?!\w))", sentence) if choices else [sentence]
    return [(part, place % 2 == 1) for place, part in enumerate(parts) if part]
