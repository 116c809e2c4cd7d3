"""Number the distinct words of a study, so that each is tokenised and stemmed only once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from weaksignal import limits
from weaksignal.indexer.text import east_asian
from weaksignal.indexer.text.analyzers import TOKEN
from weaksignal.model.corpus import FIRST_WORD, NUMBER, PUNCTUATION, SENTENCE_END, WORD_ID, Words
from weaksignal.model.documents import Document

Stem = Callable[[Sequence[str], str], list[str | None]]
# About 40 MB. Those that are common are soon learnt again.
_MOST_CHUNKS = 300_000


def _packed(word_id: int) -> bytes:
    return word_id.to_bytes(WORD_ID.itemsize, "little")


class _Chunks(dict[str, bytes]):
    """The packed word ids of each run of characters between spaces."""

    # Cleaning removes control characters, so this one is free to mark a sentence's end.
    END = "\x03"
    _PUNCTUATION, _NUMBER = _packed(PUNCTUATION), _packed(NUMBER)

    def __init__(self, number: Callable[[str], int]) -> None:
        self._number = number

    def __missing__(self, chunk: str) -> bytes:
        if len(self) > _MOST_CHUNKS:
            self.clear()
        self[chunk] = packed = _packed(SENTENCE_END) if chunk == self.END else self._ids(chunk)
        return packed

    def _ids(self, chunk: str) -> bytes:
        ids = []
        for token in TOKEN.finditer(chunk):
            word, punctuation = token.groups()
            if not word or len(word) > limits.WORD_CHARACTERS:
                ids.append(self._PUNCTUATION if punctuation else self._NUMBER)
                continue
            # The hyphen stays with the spelling, so that "cross-lingual" can be shown whole.
            if (start := token.start()) > 1 and chunk[start - 1] == "-":
                word = "-" + word
            ids.append(_packed(self._number(word)))
        return b"".join(ids)


class Encoder:
    """Gives a document's packed word ids. `number` gives the id of a language's spelling."""

    def __init__(self, number: Callable[[str, str], int]) -> None:
        self._number = number
        self._chunks: dict[str, _Chunks] = {}

    def __call__(self, document: Document) -> bytes:
        language = document.reference.read_as
        if language not in self._chunks:
            self._chunks[language] = _Chunks(partial(self._number, language))
        text = east_asian.cut(f" {_Chunks.END} ".join([*document.sentences, ""]), language)
        return b"".join(map(self._chunks[language].__getitem__, text.split()))


def stems_of(words: Sequence[tuple[str, str]], stem: Stem) -> list[str | None]:
    """Of words that are given as a language and a spelling."""
    spellings = defaultdict(list)
    for language, spelling in words:
        spellings[language].append(spelling.lstrip("-"))
    stems = {language: iter(stem(its, language)) for language, its in spellings.items()}
    return [next(stems[language]) for language, _ in words]


class Lexicon:
    """All the words of some documents, in memory."""

    def __init__(self, stem: Stem) -> None:
        self._stem = stem
        self.spellings = [""] * FIRST_WORD
        self.languages = [""] * FIRST_WORD
        self.stems: list[str | None] = [None] * FIRST_WORD
        self._ids: dict[tuple[str, str], int] = {}
        self._encoder = Encoder(self._number)

    def encode(self, documents: Iterable[Document]) -> list[bytes]:
        """Each document's packed word ids. New words join the lexicon."""
        streams, known = list(map(self._encoder, documents)), len(self.stems)
        new = zip(self.languages[known:], self.spellings[known:], strict=True)
        self.stems += stems_of(list(new), self._stem)
        return streams

    def words(self, streams: Iterable[bytes], more_terms: Sequence[str] = ()) -> Words:
        arrays = [np.frombuffer(stream, WORD_ID) for stream in streams]
        return Words.of(arrays, self.spellings, self.languages, self.stems, more_terms)

    def _number(self, language: str, spelling: str) -> int:
        word_id = self._ids.setdefault((language, spelling), len(self.spellings))
        if word_id == len(self.spellings):
            self.languages.append(language)
            self.spellings.append(spelling)
        return word_id
