"""Turn raw text into normalised paragraphs."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from weaksignal.indexer.text.notices import without_notices
from weaksignal.indexer.text.tex import without_tex

# Ligatures, subscripts (CO₂), full-width, half-width and mathematical letters. NFKC on all
# text would also turn 10⁶ into 106, and so falsify the evidence.
_STYLED = re.compile("[\ufb00-\ufb06\u2080-\u2089\uff01-\uff5e\uff66-\uff9f\U0001d400-\U0001d7ff]+")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]")
COLOUR_CODE = re.compile("\x1b\\[[0-9;]*m")
_CONTROL = re.compile(f"{COLOUR_CODE.pattern}|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]")
_PLAIN = {"’": "'", "ʼ": "'", "\u2010": "-", "\u2011": "-"}
_PLAIN_BYTES = b"\n" + bytes(range(ord(" "), ord("~") + 1))
_QUOTE_MARKS = re.compile(r"[>\s]*")
_BULLET = re.compile(r"(?:[-*•▪–]|\d{1,2}[.)])\s")
_BROKEN_WORD = re.compile(r"[^\W\d_]{2}-")
_COMPOUND = re.compile(r"\b\w++-\w++")
# No editor or mail program wraps at more columns than this.
_WIDEST_WRAP = 130


def normalise(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
        text = _STYLED.sub(lambda styled: unicodedata.normalize("NFKC", styled[0]), text)
        for fancy, plain in _PLAIN.items():
            text = text.replace(fancy, plain)
    return text if _is_printable(text) else _CONTROL.sub(" ", text)


def _is_printable(text: str) -> bool:
    """But for its line breaks. Deleting bytes is several times quicker than asking of each."""
    if text.isascii():
        return not text.encode().translate(None, _PLAIN_BYTES)
    return text.replace("\n", "").isprintable()


def one_line(text: str) -> str:
    return " ".join(normalise(text).split())


def readable(text: str) -> str:
    """Without TeX and publishers' notices. Any other text comes back as it is."""
    return without_notices(without_tex(text))


def paragraphs(text: str) -> list[str]:
    """Hard-wrapped lines are joined, and the marks of quoted replies removed."""
    text = normalise(text)
    compounds = set(_COMPOUND.findall(text)) if _has_broken_word(text) else set()
    return [paragraph for block in _blocks(text) for paragraph in _unwrap(block, compounds)]


def _has_broken_word(text: str) -> bool:
    # One character is found far sooner than two.
    return any(end in text and f"-{end}" in text for end in "\n\r")


def _blocks(text: str) -> Iterator[list[str]]:
    """Runs of lines between blank lines, at one depth of quotation."""
    block: list[str] = []
    depth, is_printable = 0, _is_printable(text)
    for line in text.splitlines():
        marks = _QUOTE_MARKS.match(line)
        assert marks
        line = line[marks.end() :].rstrip()
        if "  " in line or not (is_printable or line.isprintable()):
            line = " ".join(line.split())
        if block and (not line or marks[0].count(">") != depth):
            yield block
            block = []
        if line:
            block.append(line)
            depth = marks[0].count(">")
    if block:
        yield block


def _unwrap(lines: list[str], compounds: set[str]) -> Iterator[str]:
    width = min(max(map(len, lines)), _WIDEST_WRAP)
    pieces = [lines[0]]
    for before, line in pairwise(lines):
        continues = line[0].islower()
        was_wrapped = max(width * 0.6, 30) <= len(before) <= _WIDEST_WRAP
        if _BULLET.match(line) or not (continues or was_wrapped):
            yield "".join(pieces)
            pieces = [line]
        elif _BROKEN_WORD.fullmatch(before[-3:]):
            whole = before.rsplit(" ", 1)[-1] + line.split(" ", 1)[0].rstrip(".,;:")
            if continues and whole not in compounds:
                pieces[-1] = before[:-1]
            pieces.append(line)
        else:
            pieces += [" ", line]
    yield "".join(pieces)
