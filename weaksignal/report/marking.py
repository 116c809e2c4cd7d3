"""Cut a sentence into plain and marked pieces, for any medium to show."""

from collections.abc import Iterable

from weaksignal.model.scripts import EAST_ASIAN

# Where a word may start or end: anywhere but between two letters of an alphabet.
_LETTER = rf"[^\W{EAST_ASIAN}]"
_EDGE = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"


def pieces(sentence: str, words: Iterable[str]) -> list[tuple[str, bool]]:
    """Each piece, and whether it is one of the words."""
    # Every sentence has a pattern of its own, and `re` is slow to compile such large classes.
    import regex

    choices = "|".join(map(regex.escape, sorted(words, key=len, reverse=True)))
    parts = regex.split(rf"{_EDGE}({choices})(?=s?{_EDGE})", sentence) if choices else [sentence]
    return [(part, place % 2 == 1) for place, part in enumerate(parts) if part]
