"""Text, Markdown and HTML: one document each, unless it is a download of many articles."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import IO, Any

from weaksignal.decoding import decode, read_bytes
from weaksignal.indexer.readers.dates import LAST_YEAR
from weaksignal.indexer.readers.fields import Fields
from weaksignal.indexer.readers.outputs import refuse_digest, refuse_report
from weaksignal.indexer.readers.press import articles_in, read_articles
from weaksignal.indexer.readers.press_pages import articles_in_page
from weaksignal.indexer.readers.stated_dates import stated_date
from weaksignal.indexer.urls import joined_url
from weaksignal.model.documents import RawDocument, Reading
from weaksignal.settings import Input, is_url


def one_document(
    origin: str, settings: Input, record: dict[str, Any], pages: tuple[str, ...] = ()
) -> Iterator[Reading]:
    settings = settings.model_copy(update={"columns": {}})  # those are for tables
    for reading in Fields(origin, settings).read([(origin, {"id": origin} | record)]):
        yield (
            replace(reading, named_by="path", pages=pages)
            if isinstance(reading, RawDocument)
            else reading
        )


def read_plain(stream: IO[bytes], origin: str, settings: Input) -> Iterator[Reading]:
    text = decode(read_bytes(stream))
    if articles := articles_in(text):
        return read_articles(articles, origin, settings)
    return one_document(origin, settings, {"text": text})


def read_markdown(stream: IO[bytes], origin: str, settings: Input) -> Iterator[Reading]:
    import frontmatter
    import yaml
    from markdown_it import MarkdownIt

    text = decode(read_bytes(stream))
    refuse_digest(text)
    try:
        header, text = frontmatter.parse(text)
    except (yaml.YAMLError, ValueError):
        header = {}  # The dashes were a ruler, not front matter.
    record: dict[str, Any] = {str(key).lower(): value for key, value in header.items()}
    # Note-taking tools give the same short id to files in different folders.
    record.pop("id", None)
    tokens = MarkdownIt().enable("table").parse(text)
    blocks = [
        "".join(
            " " if part.type.endswith("break") else part.content
            for part in token.children
            if part.type in ("text", "code_inline", "softbreak", "hardbreak")
        )
        for token in tokens
        if token.children
    ]
    if blocks and tokens[0].type == "heading_open":
        record.setdefault("title", blocks[0])
    if not header:
        record["date"] = stated_date("\n".join(blocks), origin)
    return one_document(origin, settings, record | {"text": blocks})


def read_html(stream: IO[bytes], origin: str, settings: Input) -> Iterator[Reading]:
    html = decode(read_bytes(stream))
    if articles := articles_in_page(html):
        return read_articles(articles, origin, settings)
    tree = parse_html(html)
    return one_document(origin, settings, {"text": ""} if tree is None else page_fields(tree))


def parse_html(html: str) -> Any:
    import trafilatura

    # A fragment without <html> is not taken for a page.
    return trafilatura.load_html(html if "<html" in html[:4096].lower() else f"<html>{html}")


def page_fields(tree: Any, url: str | None = None) -> dict[str, Any]:
    """A web page's main text, title, date, language and canonical address."""
    import trafilatura
    from lxml import etree

    def first(*paths: str) -> str | None:
        return next(filter(None, (tree.xpath(f"normalize-space({path})") for path in paths)), None)

    refuse_report(tree)
    # trafilatura's own metadata would add half to the time, mostly for fields that are not kept.
    title = first('//meta[@property="og:title"]/@content', "//h1[count(//h1) = 1]", "//title")
    canonical = first('//link[@rel="canonical"]/@href', '//meta[@property="og:url"]/@content')
    language = tree.get("lang")
    etree.strip_elements(tree, "nav", "style", "svg", with_tail=False)
    date = _page_date(tree, url or canonical)
    etree.strip_elements(tree, "head", "footer", "script", with_tail=False)
    page = trafilatura.bare_extraction(tree, fast=True, include_comments=False)
    text = page.text if isinstance(page, trafilatura.settings.Document) else None
    if not text:
        return {"text": ""}
    address = joined_url(url or "", canonical) if canonical else None
    is_absolute = address and is_url(address)
    return {
        "text": text.splitlines(),
        "title": title,
        "url": address if is_absolute else None,
        "date": date,
        "language": language,
    }


def _page_date(tree: Any, url: str | None) -> str | None:
    """Left alone, htmldate completes "2024-05" with today's day, and refuses dates after today."""
    from htmldate import extractors, find_date

    # It has no setting for the first. Pages are parsed in workers, so no caller is touched.
    names = vars(extractors)
    names["dateutil_parse"] = partial(names["dateutil_parse"], default=datetime(2000, 1, 1))
    # The extensive search takes "Copyright 2019" for the date of publication.
    return find_date(
        tree, extensive_search=False, original_date=True, url=url, max_date=f"{LAST_YEAR}-12-31"
    )
