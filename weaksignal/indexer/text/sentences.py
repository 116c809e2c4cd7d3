"""Split paragraphs into sentences, in time linear in the text."""

import re
from importlib.resources import files

from sentence_splitter import SentenceSplitter

from weaksignal import limits
from weaksignal.indexer.text import cleaning

# A stop that needs no space; or a stop, any closing marks, a space, and the next word up to its
# first letter or digit. One leading set of characters makes the search quick.
_GAP = re.compile(r"""[.?!。！？।](?:(?<![.?!])|(?: ?['")\]»”›]{1,4})?(?= ([^\w\s]{0,4} ?\w)))""")
_WORD = re.compile(r"[\w.-]+")
# Longer than any abbreviation, and short enough that a row of dots costs nothing.
_CONTEXT = 24
_MOST_DECISIONS = 200_000


class Splitter:
    """Asks `sentence-splitter` about each possible sentence end, and remembers the answer.

    The library takes quadratic time on a long paragraph and cubic time on a row of dots. Its
    decision depends only on the words around a stop, so it is shown just those.
    """

    def __init__(self, language: str) -> None:
        lists = files("sentence_splitter") / "non_breaking_prefixes"
        known = language if (lists / f"{language}.txt").is_file() else "en"
        self._library = SentenceSplitter(known)
        self._listed = set(
            _WORD.findall(re.sub("#.*", "", (lists / f"{known}.txt").read_text("utf-8")))
        )
        self._decisions: dict[tuple[str, str], bool] = {}

    def split(self, paragraph: str) -> list[str]:
        sentences = []
        start = 0
        for gap in _GAP.finditer(paragraph):
            stop, end = gap.span()
            earliest = max(start, stop - _CONTEXT)
            word = paragraph[max(earliest, paragraph.rfind(" ", earliest, stop) + 1) : stop]
            if gap[1] is None or self._ends_sentence(word, gap[0], gap[1]):
                sentences.append(paragraph[start:end].strip())
                start = end
        sentences.append(paragraph[start:].strip())
        if max(map(len, sentences)) > limits.SENTENCE_CHARACTERS:
            return [piece for sentence in sentences if sentence for piece in _cut(sentence)]
        return list(filter(None, sentences))

    def _ends_sentence(self, word: str, stop: str, opening: str) -> bool:
        # To the library all words are alike, unless they hold a dot or are in its list.
        pieces = (word,) if word.isalpha() else _WORD.findall(word)
        if "." not in word and self._listed.isdisjoint(pieces):
            word = "ordinary"
        letter = opening[-1]
        kind = "A" if letter.isupper() else "a" if letter.islower() else letter
        key = (word + stop, opening[:-1] + kind)
        if key not in self._decisions:
            if len(self._decisions) > _MOST_DECISIONS:
                self._decisions.clear()
            self._decisions[key] = self._library.split(" ".join(key))[-1] == key[1]
        return self._decisions[key]


def sentences_of(text: str, language: str) -> list[str]:
    splitter = Splitter(language)
    return [sentence for part in cleaning.paragraphs(text) for sentence in splitter.split(part)]


def _cut(sentence: str) -> list[str]:
    width = limits.SENTENCE_CHARACTERS
    pieces = []
    start = 0
    while len(sentence) - start > width:
        space = sentence.rfind(" ", start + 1, start + width + 1)
        end = space if space > 0 else start + width
        pieces.append(sentence[start:end].strip())
        start = end
    return [*pieces, sentence[start:].strip()]
