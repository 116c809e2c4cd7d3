"""Make a raw document ready for a store."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import cache

from weaksignal import limits
from weaksignal.indexer.sources import site_of, source_of
from weaksignal.indexer.text import cleaning
from weaksignal.indexer.text.languages import Detector
from weaksignal.indexer.text.numbering import Drafter
from weaksignal.indexer.text.pages import first_sentences
from weaksignal.indexer.text.sentences import Splitter
from weaksignal.model.documents import Document, RawDocument, Skip


def today() -> str:
    return datetime.now(UTC).date().isoformat()


class Preparer:
    def __init__(self, language: str) -> None:
        self._language = language
        self._detector = Detector(language)
        self._splitters: dict[str, Splitter] = {}

    def __call__(self, raw: RawDocument) -> Document | Skip:
        paragraphs = cleaning.paragraphs(raw.text)
        title = cleaning.one_line(raw.reference.title or "") or None
        if title and len(title) > limits.TITLE_CHARACTERS:
            paragraphs, title = [title, *paragraphs], None
        if paragraphs[:1] == [title]:
            del paragraphs[0]
        if not paragraphs and not title:
            return Skip(raw.place, "no text")
        sample = " ".join([title or "", *paragraphs[:200]])
        language = self._detector.language(sample, raw.reference.language)
        read_as = language or self._language
        site = site_of(raw.reference.url)
        reference = replace(
            raw.reference,
            title=title,
            language=language,
            read_as=read_as,
            site=site,
            source=source_of(raw.reference, site),
            collected=raw.reference.collected or today(),
        )
        document = Document(reference, self.split(paragraphs, read_as), raw.digest)
        if len(raw.pages) < 2:
            return document
        # A title is not looked for, since it may come from the file's properties.
        body = document.sentences[bool(title) :]
        starts = first_sentences(raw.pages, body)
        return replace(document, pages=tuple(start + bool(title) for start in starts))

    def split(self, paragraphs: list[str], language: str) -> list[list[str]]:
        if language not in self._splitters:
            self._splitters[language] = Splitter(language)
        return [self._splitters[language].split(paragraph) for paragraph in paragraphs]


def prepare_in_worker(
    language: str, raws: list[RawDocument], *, with_drafts: bool
) -> list[Document | Skip]:
    prepared = list(map(_worker_preparer(language), raws))
    if not with_drafts:
        return prepared
    drafts = iter(_worker_drafter()([one for one in prepared if isinstance(one, Document)]))
    return [one if isinstance(one, Skip) else replace(one, draft=next(drafts)) for one in prepared]


# These last as long as their worker, and so does what they have learnt.
_worker_preparer, _worker_drafter = cache(Preparer), cache(Drafter)
