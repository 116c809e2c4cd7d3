"""PDF, Word, RTF and PowerPoint files."""

import re
from collections.abc import Iterator
from typing import IO, Any

from weaksignal import limits
from weaksignal.decoding import Unreadable, decode, too_large
from weaksignal.indexer.readers.archives import check_expansion
from weaksignal.indexer.readers.press import articles_in, read_articles
from weaksignal.indexer.readers.prose import one_document
from weaksignal.indexer.readers.stated_dates import stated_date
from weaksignal.indexer.text.notices import without_references
from weaksignal.model.documents import Reading
from weaksignal.settings import Input

_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
# How PDFium marks a hyphen at the end of a line.
_LINE_END_HYPHEN = re.compile("[\x02\ufffe](?:\r\n)?")


def read_pdf(stream: IO[bytes], origin: str, settings: Input) -> Iterator[Reading]:
    return _read(_whole_pdf(stream.read(), origin), origin, settings)


def pdf_fields(data: bytes, url: str) -> dict[str, Any]:
    return _without_list(_whole_pdf(data, url))


def _whole_pdf(data: bytes, origin: str) -> dict[str, Any]:
    import pypdfium2

    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        is_locked = "password" in str(error)
        raise Unreadable("encrypted file" if is_locked else "corrupt file", str(error)) from None
    with pdf:
        pages = [page.get_textpage().get_text_range() for page in pdf]
        title = pdf.get_metadata_value("Title")
    text = _LINE_END_HYPHEN.sub("-\n", "\n".join(pages))
    if not text.strip():
        raise Unreadable("no text", "the PDF is a scan; run OCR on it first")
    if len(text) > limits.DOCUMENT_BYTES:
        raise too_large(limits.DOCUMENT_BYTES)
    is_real_title = " " in title and not title.startswith("Microsoft ")
    return {
        "text": text,
        "pages": tuple(pages),
        "title": title if is_real_title else None,
        "date": stated_date(next(filter(str.strip, pages), ""), origin),
    }


def read_docx(stream: IO[bytes], origin: str, settings: Input) -> Iterator[Reading]:
    import docx

    _check_package(stream, ".docx")
    document = docx.Document(stream)
    # Unlike `paragraphs`, this reaches tables and tracked insertions too.
    paragraphs = [
        "".join(run.text for run in paragraph.xpath("./w:r | ./*/w:r"))
        for paragraph in document.element.body.xpath(".//w:p")
    ]
    styled = document.element.body.xpath("(./w:p[w:pPr/w:pStyle/@w:val='Title'])[1]//w:t")
    title = document.core_properties.title or "".join(run.text or "" for run in styled)
    return _read(_word_fields(paragraphs, title, origin), origin, settings)


def read_rtf(stream: IO[bytes], origin: str, settings: Input) -> Iterator[Reading]:
    from striprtf.striprtf import rtf_to_text

    # It would write a bar after each cell of a table.
    source = re.sub(r"\\cell\b", r"\\par", decode(stream.read()))
    text = rtf_to_text(source, errors="replace")
    return _read(_word_fields(text.splitlines(), None, origin), origin, settings)


def read_pptx(stream: IO[bytes], origin: str, settings: Input) -> Iterator[Reading]:
    import pptx

    _check_package(stream, ".pptx")
    slides = list(pptx.Presentation(stream).slides)
    texts = [_slide_paragraphs(slide) for slide in slides]
    heading = slides[0].shapes.title if slides else None
    record = {
        "text": [paragraph for paragraphs in texts for paragraph in paragraphs],
        "title": heading.text_frame.text if heading is not None else None,
        "date": stated_date("\n".join(texts[0] if texts else []), origin),
    }
    return one_document(origin, settings, record, tuple(map(" ".join, texts)))


def _slide_paragraphs(slide: Any) -> list[str]:
    """With those in groups, tables and notes. Footers, slide numbers and today's date are left."""
    parts = [slide, slide.notes_slide] if slide.has_notes_slide else [slide]
    margin = "ancestor::p:sp//p:ph[@type='ftr' or @type='hdr' or @type='sldNum' or @type='dt']"
    return [
        paragraph.text.replace("\v", " ")
        for part in parts
        for paragraph in part.element.xpath(f".//a:p[a:r][not({margin})]")
    ]


def _check_package(stream: IO[bytes], suffix: str) -> None:
    if stream.read(4) == _OLE_SIGNATURE:
        raise Unreadable("encrypted file", f"save it as {suffix} without a password")
    check_expansion(stream)


def _word_fields(paragraphs: list[str], title: str | None, origin: str) -> dict[str, Any]:
    text = "\n\n".join(paragraph for paragraph in paragraphs if paragraph.strip())
    return {"text": text, "title": title, "date": stated_date(text, origin)}


def _read(record: dict[str, Any], origin: str, settings: Input) -> Iterator[Reading]:
    if articles := articles_in(record["text"]):
        return read_articles(articles, origin, settings)
    pages = record.pop("pages", ())
    return one_document(origin, settings, _without_list(record), pages)


def _without_list(record: dict[str, Any]) -> dict[str, Any]:
    return record | {"text": without_references(record["text"])}
