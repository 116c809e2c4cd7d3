"""Turn records with named fields, from any kind of file, into documents."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from hashlib import blake2b
from typing import Any

from weaksignal import limits
from weaksignal.documents import Caveat, RawDocument, Reading, Reference, Skip
from weaksignal.indexer.cleaning import one_line
from weaksignal.indexer.languages import language_code
from weaksignal.indexer.readers.dates import AmbiguousDate, order_shown_by, parse_date
from weaksignal.settings import Input

Row = tuple[str, Mapping[str, Any]]  # where it stands, and its fields

# The usual names of each field, the best first, without case, spaces or punctuation.
USUAL_NAMES = {
    "id": "id docid documentid",
    "text": "text fulltext body content abstract description summary",
    "title": "title headline",
    "url": "url link uri",
    "date": "date published publicationdate datepublished publishedat pubdate created year",
    "language": "language lang",
    "source": "source site",
    "authors": "authors author",
    "institutions": "institutions institution affiliations affiliation",
}
# Records that wait for a later one to show whether the day or the month comes first.
_MOST_WAITING = 20_000


def plain_name(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name).lower())


class Fields:
    """Reads the records of one file."""

    def __init__(self, origin: str, settings: Input) -> None:
        self._origin = origin
        self._order = settings.date_order
        self._keys: dict[tuple[str, ...], dict[str, list[str]]] = {}
        self._dates: dict[str, str] = {}
        self._bad_dates: list[str] = []

    def read(self, rows: Iterable[Row | Skip]) -> Iterator[Reading]:
        waiting: list[tuple[RawDocument, str]] = []
        for row in rows:
            found = row if isinstance(row, Skip) else self._document(*row)
            if isinstance(found, Skip):
                yield found
                continue
            raw, written = found
            self._order = self._order or order_shown_by(written)
            try:
                yield self._dated(raw, written, may_wait=len(waiting) < _MOST_WAITING)
            except AmbiguousDate:
                waiting.append(found)
        for raw, written in waiting:
            yield self._dated(raw, written, may_wait=False)
        if self._bad_dates:
            yield Caveat(f"{len(self._bad_dates)} document(s) have no date: {self._bad_dates[0]}")

    def keys_for(self, names: Iterable[str]) -> dict[str, list[str]]:
        """For each field, the names that can hold it, the best first."""
        names = tuple(names)
        if names not in self._keys:
            written = {plain_name(name): name for name in reversed(names)}
            self._keys[names] = {
                field: [written[name] for name in usual.split() if name in written]
                for field, usual in USUAL_NAMES.items()
            }
        return self._keys[names]

    def _document(self, place: str, record: Mapping[str, Any]) -> tuple[RawDocument, str] | Skip:
        keys = self.keys_for(record)
        if not keys["text"]:
            names = ", ".join(map(str, record))[:200] or "none"
            return Skip(place, "no text field", f'name it "text"; the fields are: {names}')

        def values(field: str) -> list[str]:
            return next(filter(None, (_strings(record[key]) for key in keys[field])), [])

        def line(field: str) -> str:
            return one_line(" ".join(values(field)))

        def names_in(field: str) -> tuple[str, ...]:
            parts = (one_line(part) for value in values(field) for part in value.split(";"))
            return tuple(part[: limits.TITLE_CHARACTERS] for part in parts if part)

        text, title, url = "\n\n".join(values("text")), line("title"), line("url")
        identity = line("id") or url or _content_id(title, text)
        if max(len(identity), len(url)) > limits.ID_CHARACTERS:
            return Skip(place, "id or URL too long", f"over {limits.ID_CHARACTERS} characters")
        reference = Reference(
            id=identity,
            title=title or None,
            url=url or None,
            language=language_code(line("language")),
            source=line("source")[: limits.TITLE_CHARACTERS] or None,
            authors=names_in("authors"),
            institutions=names_in("institutions"),
            origin=self._origin,
        )
        return RawDocument(reference, text, place), line("date")

    def _dated(self, raw: RawDocument, written: str, *, may_wait: bool) -> RawDocument:
        if not written:
            return raw
        try:
            if written not in self._dates:
                self._dates[written] = parse_date(written, self._order)
        except AmbiguousDate:
            if may_wait:
                raise
            fix = "can be read day first or month first; set input.date_order to DMY or MDY"
            self._bad_dates.append(f'"{written}" at {raw.place} {fix}.')
            return raw
        except (ValueError, OverflowError):
            self._bad_dates.append(f'"{written[:40]}" at {raw.place} is not one; write 2024-05-17.')
            return raw
        return replace(raw, reference=replace(raw.reference, date=self._dates[written]))


def _strings(value: Any) -> list[str]:
    """A field's text, whether it is a string, a number, a list or a named thing."""
    parts = value if isinstance(value, list) else [value]
    named = (part.get("name") if isinstance(part, dict) else part for part in parts)
    whole = (int(part) if isinstance(part, float) and part.is_integer() else part for part in named)
    texts = (str(part) for part in whole if part is not None and part == part)  # NaN is missing
    return [text for text in texts if text and not text.isspace()]


def _content_id(title: str, text: str) -> str:
    return blake2b(f"{title}\0{one_line(text)}".encode(), digest_size=8).hexdigest()
