"""Number the distinct words of some documents, so that each is stemmed only once."""

from collections.abc import Iterable

from weaksignal.indexer.text.numbering import Encoder, Stem, stems_of
from weaksignal.model.corpus import FIRST_WORD
from weaksignal.model.documents import Document


class Lexicon:
    def __init__(self, stem: Stem) -> None:
        self._stem = stem
        self.spellings = [""] * FIRST_WORD
        self.languages = [""] * FIRST_WORD
        self.stems: list[str | None] = [None] * FIRST_WORD
        self._ids: dict[tuple[str, str], int] = {}
        self._encoder = Encoder(self._number)

    def __len__(self) -> int:
        return len(self.spellings)

    def encode(self, documents: Iterable[Document]) -> list[bytes]:
        """Each document's packed word ids. New words join the lexicon."""
        streams, known = list(map(self._encoder, documents)), len(self.stems)
        new = zip(self.languages[known:], self.spellings[known:], strict=True)
        self.stems += stems_of(list(new), self._stem)
        return streams

    def _number(self, language: str, spelling: str) -> int:
        word_id = self._ids.setdefault((language, spelling), len(self.spellings))
        if word_id == len(self.spellings):
            self.languages.append(language)
            self.spellings.append(spelling)
        return word_id
