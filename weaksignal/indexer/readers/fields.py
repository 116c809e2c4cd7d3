"""Turn records with named fields, from any kind of file, into documents."""

import html
import marshal
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from weaksignal import limits
from weaksignal.indexer.readers import names as naming
from weaksignal.indexer.readers import outputs
from weaksignal.indexer.readers.columns import Columns, date_like, plain_name, sample_of
from weaksignal.indexer.readers.dates import (
    AmbiguousDate,
    Order,
    depends_on_order,
    order_shown_by,
    parse_date,
    with_year,
)
from weaksignal.indexer.readers.layouts import USUAL_NAMES, Layout
from weaksignal.indexer.readers.row_marks import KnownRows, RowMarks
from weaksignal.indexer.text.cleaning import one_line, readable
from weaksignal.indexer.text.languages import language_code
from weaksignal.indexer.text.tex import without_tex
from weaksignal.indexer.urls import address_in
from weaksignal.model.documents import (
    NO_MARK,
    AbsentColumn,
    Caveat,
    ColumnsRead,
    NamedBy,
    RawDocument,
    Reading,
    Reference,
    Skip,
    Unchanged,
)
from weaksignal.model.places import shortened
from weaksignal.settings import Column, Input

Row = tuple[str, Mapping[str, Any]]  # where it stands, and its fields

_NO_ABSTRACT = "[No abstract available]"
_NO_ID = re.compile(r"#?n/a|none|null|nan|[-–—?]*", re.I)
_PRESS = re.compile(r"news|magazine|mgzn", re.I)
_WEB = re.compile(r"web|blog|elec$", re.I)
_INLINE_TAG = re.compile(
    r"</?(?:jats:|mml:)?(?:i|b|em|strong|su[bp]|inf|italic|bold|sc|scp)>", re.I
)
_BLOCK_TAG = re.compile(r"</?(?:p|br|h\d|(?:jats|mml):[\w-]+)(?: [^<>]*)?/?>", re.I)
# Records that wait for a later one to show whether the day or the month comes first.
_MOST_WAITING = 20_000
_speaker = lru_cache(maxsize=10_000)(naming.speaker)


class Fields:
    """Reads the records of one file. Their layout is told by their names, unless it is given."""

    def __init__(
        self,
        origin: str,
        settings: Input,
        query: str | None = None,
        layout: Layout | None = None,
        known: KnownRows | None = None,
    ) -> None:
        self._origin, self._query, self._layout = origin, query, layout
        self._order, self._chosen = settings.date_order, settings.columns
        self._columns: dict[tuple[str, ...], Columns] = {}
        self._is_output: dict[tuple[str, ...], bool] = {}
        self._dates: dict[str, str] = {}
        self._bad_dates: list[str] = []
        self._is_judged = False
        self._guessed_texts: dict[str, None] = {}
        self._usual_order: Order | None = None  # the database's, for a file that shows none
        # Whatever one row changes for the rows after it must be told to `marks.settle`.
        self.marks, self._has_receipt = RowMarks(origin, known or {}), known is not None
        self._used: set[int] = set()  # the identities of those `Columns` that have read a row

    def unknown(self, rows: Iterable[Row | Skip]) -> Iterable[Row | Skip]:
        """For `read`, which accounts for the others. Records must be made of JSON's types."""

        def is_unknown(row: Row | Skip) -> bool:
            if isinstance(row, Skip):
                return True
            # Version 2 gives the same bytes for the same values, and is quicker than `repr`.
            content = marshal.dumps(dict(row[1]), 2)
            return not self.marks.passes_over(content, shortened(row[0], self._origin))

        return filter(is_unknown, rows) if self._has_receipt else rows

    def read(self, rows: Iterable[Row | Skip]) -> Iterator[Reading]:
        waiting: list[tuple[RawDocument, list[str]]] = []
        bad_in_a_row, found = 0, None
        for row in self.marks.among(self._without_output(rows)):
            if isinstance(row, Unchanged):
                bad_in_a_row = 0
                yield row
                continue
            settled = self.marks.settled
            found = row if isinstance(row, Skip) else self._document(*row)
            bad_in_a_row = bad_in_a_row + 1 if isinstance(found, Skip) else 0
            if isinstance(found, Skip):
                yield found
                if bad_in_a_row < limits.BAD_RECORDS:
                    continue
                yield Skip(self._origin, "too many bad records", f"not read past {found.place}")
                break
            raw, dates = found
            if not self._order and (dates[1:] or not raw.reference.date):
                self._learn_order(dates)
            try:
                if dates and not raw.reference.date:
                    raw = self._dated(raw, dates, may_wait=len(waiting) < _MOST_WAITING)
            except AmbiguousDate:
                waiting.append((replace(raw, mark=NO_MARK), dates))
                if len(waiting) == _MOST_WAITING:
                    self.marks.settle("no more can wait")
                continue
            yield raw if self.marks.settled == settled else replace(raw, mark=NO_MARK)
        if found is None:
            yield Skip(self._origin, "no records")
        self._order = self._order or self._usual_order
        for raw, dates in waiting:
            yield self._dated(raw, dates, may_wait=False)
        for name in self._guessed_texts:
            fix = "name another field with --column text=NAME"
            yield Caveat(f'"{name}" was read as the text of {self._origin}; if it is not, {fix}.')
        yield from self._absent_columns()
        if self._bad_dates:
            yield Caveat(f"{len(self._bad_dates)} document(s) have no date: {self._bad_dates[0]}")

    def columns(self, names: Iterable[str]) -> Columns:
        names = tuple(names)
        if names not in self._columns:
            self._columns[names] = Columns.by_names(names, self._chosen, self._layout)
        return self._columns[names]

    def judge(self, place: str, records: Sequence[Mapping[str, Any]]) -> ColumnsRead:
        """Settle the columns of a table by its first rows, before it is read."""
        columns, sample = self.columns(records[0]), sample_of(records, _strings)
        columns.judge(sample, self._chosen)
        self._usual_order, self._is_judged = columns.layout.date_order, True
        fields = {str(field): keys for field, keys in columns.keys.items() if keys}
        unused_dates = date_like(columns.unused(sample))
        return ColumnsRead(place, columns.layout.name or None, fields, unused_dates)

    def unused_dates(self, record: Mapping[str, Any]) -> list[str]:
        """Those of a record that has no date."""
        columns = self.columns(record)
        if columns.keys["date"] or self.missing(record):
            return []
        return date_like(columns.unused(sample_of([record], _strings)))

    def missing(self, names: Collection[str], *, is_table: bool = False) -> tuple[str, str] | None:
        """Why records with these names cannot be read, if they cannot. Titles alone will do."""
        if self._holds_output(names):
            return outputs.REASON, outputs.DETAIL
        columns = self.columns(names)
        keys = columns.keys
        needed: list[Column] = [] if keys["title"] and "text" not in self._chosen else ["text"]
        for field in [*needed, *(self._chosen if is_table else ())]:
            if not (field in columns.named if field in self._chosen else keys[field]):
                named = (
                    f'"{self._chosen[field]}"'
                    if field in self._chosen
                    else "Text, Abstract or Title"
                )
                there = ", ".join(map(str, names))[:300] or "none"
                fix = f"name it with --column {field}=NAME"
                return f"no {field} field", f"{named} is not among: {there}; {fix}"
        return None

    def _absent_columns(self) -> Iterator[AbsentColumn]:
        named = {field for columns in self._columns.values() for field in columns.named}
        for field in self._chosen.keys() - named - {"text"} if self._columns else ():
            absent = f'{self._origin} has no field "{self._chosen[field]}"'
            yield AbsentColumn(f"{absent}, so its usual {field} was read.", self._origin, field)

    def _holds_output(self, names: Iterable[str]) -> bool:
        """An analyst who names one of its special columns as the text means it to be read."""
        names = tuple(names)
        if names not in self._is_output:
            texts = map(plain_name, self.columns(names).keys["text"])
            is_wanted = "text" in self._chosen and not set(texts) <= set(
                USUAL_NAMES["text"].split()
            )
            self._is_output[names] = outputs.is_output_table(names) and not is_wanted
        return self._is_output[names]

    def _without_output(self, rows: Iterable[Row | Skip]) -> Iterator[Row | Skip]:
        """One skip stands for all such rows."""
        is_reported = False
        for row in rows:
            if isinstance(row, Skip) or not self._holds_output(row[1]):
                yield row
            elif not is_reported:
                is_reported = True
                yield Skip(self._origin, outputs.REASON, outputs.DETAIL)

    def _document(
        self, place: str, record: Mapping[str, Any]
    ) -> tuple[RawDocument, list[str]] | Skip:
        columns = self.columns(record)
        keys, layout = columns.keys, columns.layout
        if id(columns) not in self._used:
            self._used.add(id(columns))
            self.marks.settle((list(record), keys))
        if not keys["text"] and not self._find_text(record) and (problem := self.missing(record)):
            return Skip(place, *problem)

        def line(field: Column) -> str:
            return one_line(" ".join(_first(record, keys[field]))) if keys[field] else ""

        text, title = "\n\n".join(_first(record, keys["text"])), line("title")
        if not text and not title:
            return Skip(place, "no text")
        cells = (one_line(cell) for key in keys["url"] for cell in _strings(record[key]))
        url = next(filter(None, map(address_in, cells)), "") if keys["url"] else ""
        stated = "" if _NO_ID.fullmatch(stated := line("id")) else stated
        # Of the text as it is written, so that the id does not change when cleaning improves.
        identity = stated or url or _content_id(title, text)
        if max(len(identity), len(url)) > limits.ID_CHARACTERS:
            return Skip(place, "id or URL too long", f"over {limits.ID_CHARACTERS} characters")
        if layout.is_catalogue:
            title, text = _without_markup(title), _without_markup(text)
        authors, institutions = _authors(record, columns), _institutions(record, columns)
        source = line("source")[: limits.TITLE_CHARACTERS]
        if source and "source" not in columns.named:
            source = _speaker(source)
        elif not source and layout.is_catalogue:
            source = _speaker_in_catalogue(record, columns, () if institutions else authors)
        dates = [one_line(date) for key in keys["date"] for date in _strings(record[key])]
        dates = with_year(dates) if len(dates) > 1 else dates
        reference = Reference(
            id=identity,
            title=without_tex(title) or None,
            url=url or None,
            date=self._dates.get(dates[0]) if dates else None,  # most have been met before
            language=language_code(line("language")) if keys["language"] else None,
            source=source or None,
            authors=authors,
            institutions=institutions,
            query=self._query,
            origin=self._origin,
        )
        named_by: NamedBy = "url" if identity == url else "id" if stated else "text"
        if named_by == "id" and layout.has_accessions and "id" not in columns.named:
            named_by = "accession"
        text = "" if text == _NO_ABSTRACT else readable(text)
        return RawDocument(reference, text, place, named_by, mark=self.marks.latest), dates

    def _find_text(self, record: Mapping[str, Any]) -> bool:
        """A record whose text has an unknown name must not pass for a title alone."""
        if self._is_judged or "text" in self._chosen:
            return False
        found = self.columns(record).guess_text(sample_of([record], _strings))
        self._guessed_texts.update(dict.fromkeys(found))
        if found:
            self.marks.settle((list(record), found))
        return bool(found)

    def _learn_order(self, dates: list[str]) -> None:
        if order := next(filter(None, map(order_shown_by, dates)), None):
            self._order = order
            self.marks.settle(order)

    def _dated(self, raw: RawDocument, dates: list[str], *, may_wait: bool) -> RawDocument:
        """By the first that is a date."""
        problems = []
        for written in dates:
            try:
                if written not in self._dates:
                    self._dates[written] = parse_date(written, self._order)
                    if not self._order and depends_on_order(written):
                        self.marks.settle(written)  # it keeps this meaning, whatever is shown later
                return replace(raw, reference=replace(raw.reference, date=self._dates[written]))
            except AmbiguousDate:
                if may_wait:
                    raise
                fix = "can be read day first or month first; set input.date_order to DMY or MDY"
                problems.append(f'"{written}" at {raw.place} {fix}.')
            except (ValueError, OverflowError):
                problems.append(f'"{written[:40]}" at {raw.place} is not one; write 2024-05-17.')
        self._bad_dates += problems[:1]
        return replace(raw, mark=NO_MARK)  # it must be read again, to be counted again


def _authors(record: Mapping[str, Any], columns: Columns) -> tuple[str, ...]:
    values = _first(record, columns.keys["authors"])
    return naming.people(values, has_commas=columns.layout.has_comma_lists) if values else ()


def _institutions(record: Mapping[str, Any], columns: Columns) -> tuple[str, ...]:
    for key in columns.keys["institutions"]:
        values, has_commas = _strings(record[key]), columns.layout.has_comma_lists
        if found := naming.organisations(values, plain_name(key), has_commas=has_commas):
            return found
    return ()


def _speaker_in_catalogue(
    record: Mapping[str, Any], columns: Columns, authors: Sequence[str]
) -> str:
    """A paper's link leads to a database or a publisher, so its author comes before its site."""
    kind = " ".join(_first(record, columns.kind))
    if _PRESS.search(kind) and (newspaper := _first(record, columns.newspaper)):
        return one_line(newspaper[0])[: limits.TITLE_CHARACTERS]
    return authors[0] if authors and not _WEB.search(kind) else ""


def _without_markup(text: str) -> str:
    """Publishers hand their titles and abstracts to the databases with tags in them."""
    if "<" in text:
        text = _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", text)).strip()
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)


def _first(record: Mapping[str, Any], keys: Iterable[str]) -> list[str]:
    for key in keys:
        if strings := _strings(record[key]):
            return strings
    return []


def _strings(value: Any) -> list[str]:
    """A field's text, whether it is a string, a number, a list or a named thing."""
    if isinstance(value, str):
        return [value] if value and not value.isspace() else []
    parts = value if isinstance(value, list) else [value]
    named = (part.get("name") if isinstance(part, dict) else part for part in parts)
    whole = (int(part) if isinstance(part, float) and part.is_integer() else part for part in named)
    texts = (str(part) for part in whole if part is not None and part == part)  # NaN is missing
    return [text for text in texts if text and not text.isspace()]


def _content_id(title: str, text: str) -> str:
    return blake2b(f"{title}\0{one_line(text)}".encode(), digest_size=8).hexdigest()
