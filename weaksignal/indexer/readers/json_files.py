"""JSON and JSON Lines."""

import io
import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import IO, Any

from weaksignal import limits
from weaksignal.decoding import Unreadable, decode, read_bytes, text_stream, too_large
from weaksignal.indexer.readers.fields import Fields, Row
from weaksignal.indexer.readers.openalex import is_work, work_fields
from weaksignal.indexer.readers.row_marks import KnownRows, RowMarks
from weaksignal.model.documents import Caveat, Reading, Skip
from weaksignal.settings import Column, Input

_TOO_DEEP = "nested too deeply, or a number too long"
# With an option, `json.loads` would make a decoder for every line.
_parse_line = json.JSONDecoder(strict=False).decode


def read_json_lines(
    stream: IO[bytes], origin: str, settings: Input, known: KnownRows | None = None
) -> Iterator[Reading]:
    text = text_stream(stream)
    is_one_list = re.match(r"\s*\[\s*\{", text.read(100))
    text.seek(0)
    if is_one_list:
        return read_json(text.detach(), origin, settings, known)
    fields = Fields(origin, settings, known=known)
    return _read(_lines(text, origin, fields.marks), fields, origin)


def read_json(
    stream: IO[bytes], origin: str, settings: Input, known: KnownRows | None = None
) -> Iterator[Reading]:
    """A list of records, one record, or an object that holds the list, as APIs give it."""
    stream.seek(0)
    text, fields = (
        decode(read_bytes(stream, limits.FILE_BYTES)),
        Fields(origin, settings, known=known),
    )
    try:
        content = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            return _read(_lines(io.StringIO(text), origin, fields.marks), fields, origin)
        raise Unreadable("broken JSON", f"{error.msg}, line {error.lineno}") from None
    except (RecursionError, ValueError):
        raise Unreadable("broken JSON", _TOO_DEEP) from None
    if isinstance(content, dict):
        # A record with a text is not given up for a list of titles in it, such as its sections.
        needed: list[Column] = (
            ["text"] if fields.columns(content).keys["text"] else ["text", "title"]
        )
        parts = [] if is_work(content) else content.values()
        lists = [part for part in parts if _holds_records(part, fields, needed)]
        content = max(lists, key=len, default=[content])
    records = content if isinstance(content, list) else [content]
    rows = (_row(f"{origin}:{n}", record) for n, record in enumerate(records, 1))
    return _read(iter(fields.unknown(rows)), fields, origin)


def _read(rows: Iterator[Row | Skip], fields: Fields, origin: str) -> Iterator[Reading]:
    first = list(islice(rows, 1))
    yield from fields.read(chain(first, rows))
    if first and not isinstance(first[0], Skip) and (names := fields.unused_dates(first[0][1])):
        fix = f"to date them by it, add --column date={names[0]}"
        yield Caveat(
            f'The records of {origin} have no date, but "{names[0]}" looks like one; {fix}.'
        )


def _holds_records(part: Any, fields: Fields, needed: list[Column]) -> bool:
    records = [one for one in part[:10] if isinstance(one, dict)] if isinstance(part, list) else []
    return any(
        is_work(record) or any(fields.columns(record).keys[field] for field in needed)
        for record in records
    )


def _lines(text: IO[str], origin: str, marks: RowMarks) -> Iterator[Row | Skip]:
    """A line that is known is not even parsed."""
    limit = limits.DOCUMENT_BYTES
    for number, line in enumerate(iter(partial(text.readline, limit + 1), ""), 1):
        if marks.passes_over(line.encode(errors="surrogatepass"), number):
            continue
        place = f"{origin}:{number}"
        if len(line) > limit:
            while line and not line.endswith("\n"):
                line = text.readline(limit)
            error = too_large(limit)
            yield Skip(place, error.reason, error.detail)
            continue
        if line.isspace():
            continue
        try:
            # Files joined with `cat` have byte order marks on inner lines.
            yield _row(place, _parse_line(line.lstrip("\ufeff")))
        except json.JSONDecodeError as error:
            yield Skip(place, "broken JSON", f"{error.msg}, column {error.colno}")
        except (RecursionError, ValueError):
            yield Skip(place, "broken JSON", _TOO_DEEP)


def _row(place: str, record: Any) -> Row | Skip:
    if isinstance(record, dict):
        try:
            if isinstance(record.get("issued"), dict):
                return place, _citation_fields(record)
            return place, work_fields(record) if is_work(record) else record
        except (AttributeError, LookupError, TypeError, ValueError):
            return place, record  # it only shares a name with OpenAlex's works, or with CSL
    return Skip(place, "not a record", 'write an object such as {"text": "..."}')


def _citation_fields(item: dict[str, Any]) -> dict[str, Any]:
    """CSL JSON, which Zotero exports, has its date and its authors' names in parts."""
    issued = item["issued"]
    parts = issued.get("date-parts", [[]])[0]
    date = "-".join(f"{int(part):02}" for part in parts) or issued.get("raw")
    authors = [
        name.get("literal") or ", ".join(filter(None, [name.get("family"), name.get("given")]))
        for name in item.get("author", [])
    ]
    # Its "source" is the database, and its link leads to a publisher.
    is_press = item.get("type") in ("article-newspaper", "article-magazine")
    source = item.get("container-title") if is_press else next(iter(authors), None)
    return item | {"date": date, "author": authors, "source": source}
