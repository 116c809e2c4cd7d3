"""JSON Lines."""

import json
from collections.abc import Iterator
from typing import IO, Any

from weaksignal import limits
from weaksignal.documents import Reading, Skip
from weaksignal.indexer.readers.decoding import text_stream, too_large
from weaksignal.indexer.readers.fields import Fields, Row
from weaksignal.settings import Input


def read_json_lines(stream: IO[bytes], origin: str, settings: Input) -> Iterator[Reading]:
    return Fields(origin, settings).read(_lines(text_stream(stream), origin))


def _lines(text: IO[str], origin: str) -> Iterator[Row | Skip]:
    limit = limits.DOCUMENT_BYTES
    for number, line in enumerate(iter(lambda: text.readline(limit + 1), ""), 1):
        place = f"{origin}:{number}"
        if len(line) > limit:
            raise too_large(limit)
        if line.isspace():
            continue
        try:
            # Files joined with `cat` have byte order marks on inner lines.
            yield _row(place, json.loads(line.lstrip("\ufeff"), strict=False))
        except json.JSONDecodeError as error:
            yield Skip(place, "broken JSON", f"{error.msg}, column {error.colno}")
        except (RecursionError, ValueError):
            yield Skip(place, "broken JSON", "nested too deeply, or a number too long")


def _row(place: str, record: Any) -> Row | Skip:
    if isinstance(record, dict):
        return place, record
    return Skip(place, "not a record", 'write an object such as {"text": "..."}')
