"""What a web server sent: a page, a PDF or plain text, live or from a WARC archive."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import IO, Any
from urllib.parse import urlsplit

from weaksignal.decoding import Unreadable, decode, read_bytes
from weaksignal.indexer.readers.fields import Fields
from weaksignal.indexer.readers.office import pdf_fields
from weaksignal.indexer.readers.prose import page_fields, parse_html
from weaksignal.indexer.readers.workers import Job
from weaksignal.indexer.urls import clean_url
from weaksignal.model.documents import RawDocument, Reading, Skip
from weaksignal.settings import Input

_PAGE_TYPES = ("text/html", "application/xhtml+xml", "")
DOCUMENT_TYPES = (*_PAGE_TYPES, "text/plain", "text/markdown", "application/pdf")
# Such as /, /en/, /de-ch/home and /index.html.
_HOME = re.compile(r"(/[a-z]{2}([-_][a-z]{2})?)?(/(index|default|home|start)(\.\w+)?)?/?", re.I)
# What follows an article's path in another view of it.
_VIEW = re.compile(r"(amp|print|embed|index\.\w+)/?", re.I)


def media_type(content_type: str | None) -> str:
    return (content_type or "").split(";")[0].strip().lower()


def response_fields(data: bytes, media: str, url: str) -> tuple[dict[str, Any], list[str]]:
    """The document's fields, and the page's links."""
    if data.startswith(b"%PDF"):
        return pdf_fields(data, urlsplit(url).path), []
    if media not in DOCUMENT_TYPES:
        raise Unreadable("unsupported file type", media)
    if media not in _PAGE_TYPES:
        return {"text": decode(data)}, []
    tree = parse_html(decode(data))
    if tree is None:
        return {"text": ""}, []
    base = next(iter(tree.xpath("//base/@href")), "")
    links = [str(link) for link in [base, *tree.xpath("//a/@href")]]
    return page_fields(tree, url), links


def web_document(
    fields: Mapping[str, Any], url: str, origin: str, place: str, query: str | None = None
) -> list[Reading]:
    address = _address(url, fields.get("url"))
    record = {**fields, "id": address, "url": address}
    pages = record.pop("pages", ())
    served = None if address == clean_url(url) else clean_url(url)
    return [
        replace(reading, named_by="url", address=served, pages=pages)
        if isinstance(reading, RawDocument)
        else reading
        for reading in Fields(origin, Input(), query).read([(place, record)])
    ]


def read_warc(stream: IO[bytes], origin: str, settings: Input) -> Iterator[Reading | Job]:
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    records = ArchiveIterator(stream)
    try:
        for number, record in enumerate(records, 1):
            if record.format != "warc":
                raise ArchiveLoadFailed("it is not a WARC archive")
            if record.rec_type != "response" or not record.http_headers:
                continue
            url = record.rec_headers.get_header("WARC-Target-URI", "").strip("<>")
            place = f"{origin}:{number}:{clean_url(url)}"
            media = media_type(record.http_headers.get_header("Content-Type"))
            try:
                if (status := record.http_headers.get_statuscode()) != "200":
                    raise Unreadable("HTTP error", status)
                if media not in DOCUMENT_TYPES:
                    raise Unreadable("unsupported file type", media)
                data = read_bytes(record.content_stream())
                yield Job(place, partial(_archived, data, media, url, origin, place))
            except Unreadable as error:
                yield Skip(place, error.reason, error.detail)
    except ArchiveLoadFailed as error:
        raise Unreadable("corrupt file", str(error)[:100]) from None


def _archived(data: bytes, media: str, url: str, origin: str, place: str) -> list[Reading]:
    return web_document(response_fields(data, media, url)[0], url, origin, place)


def _address(url: str, canonical: str | None) -> str:
    """A page may not claim another host's address. Many wrongly claim their home's or section's."""
    url, canonical = clean_url(url), clean_url(canonical or url)
    served, claimed = urlsplit(url), urlsplit(canonical)
    is_same_host = served.netloc.removeprefix("www.") == claimed.netloc.removeprefix("www.")
    if not is_same_host or claimed.scheme not in ("http", "https"):
        return url
    section = claimed.path.rstrip("/") + "/"
    rest = served.path.removeprefix(section) if served.path.startswith(section) else ""
    is_above = _HOME.fullmatch(claimed.path) or (rest and not _VIEW.fullmatch(rest))
    return url if is_above and not claimed.query else canonical
