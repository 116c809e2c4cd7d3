"""Turn a document's text into word ids, so that each distinct word is tokenised only once."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from weaksignal import limits
from weaksignal.indexer.text import east_asian
from weaksignal.indexer.text.analyzers import TOKEN
from weaksignal.model.documents import Document, DraftWords, WordList
from weaksignal.model.packed import FIRST_WORD, NUMBER, PUNCTUATION, SENTENCE_END, packed_word

Stem = Callable[[Sequence[str], str], list[str | None]]
# About 40 MB. Those that are common are soon learnt again.
_MOST_CHUNKS = 300_000
# A list goes with every batch, so it starts afresh before it outweighs the batch's text.
_MOST_LISTED = 200_000


class _Chunks(dict[str, bytes]):
    """The packed word ids of each run of characters between spaces."""

    # Cleaning removes control characters, so this one is free to mark a sentence's end.
    END = "\x03"
    _PUNCTUATION, _NUMBER = packed_word(PUNCTUATION), packed_word(NUMBER)

    def __init__(self, number: Callable[[str], int]) -> None:
        self._number = number

    def __missing__(self, chunk: str) -> bytes:
        if len(self) > _MOST_CHUNKS:
            self.clear()
        self[chunk] = packed = packed_word(SENTENCE_END) if chunk == self.END else self._ids(chunk)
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
            ids.append(packed_word(self._number(word)))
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


class Drafter:
    """Numbers words without a store, as a worker must."""

    def __init__(self) -> None:
        self._start()

    def __call__(self, documents: Sequence[Document]) -> list[DraftWords]:
        if len(self._ids) > _MOST_LISTED:
            self._start()
        streams = list(map(self._encoder, documents))
        words = WordList(self._key, "\n".join(self._ids))
        return [DraftWords(stream, words) for stream in streams]

    def _start(self) -> None:
        ids: dict[str, int] = {}
        self._key, self._ids = secrets.token_hex(8), ids
        self._encoder = Encoder(
            lambda language, word: ids.setdefault(f"{language} {word}", FIRST_WORD + len(ids))
        )


def stems_of(words: Sequence[tuple[str, str]], stem: Stem) -> list[str | None]:
    """Of words that are given as a language and a spelling."""
    spellings = defaultdict(list)
    for language, spelling in words:
        spellings[language].append(spelling.lstrip("-"))
    stems = {language: iter(stem(its, language)) for language, its in spellings.items()}
    return [next(stems[language]) for language, _ in words]
