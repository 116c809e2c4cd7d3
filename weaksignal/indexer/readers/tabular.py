"""CSV, TSV and spreadsheets: files with one document in each row."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any

from weaksignal import limits
from weaksignal.decoding import Unreadable, text_stream
from weaksignal.indexer.readers.archives import check_expansion
from weaksignal.indexer.readers.columns import plain_name
from weaksignal.indexer.readers.fields import Fields, Row
from weaksignal.indexer.readers.layouts import SCOPUS
from weaksignal.indexer.readers.row_marks import KnownRows
from weaksignal.model.documents import Reading, Skip
from weaksignal.settings import Input

_SEPARATORS = ",;\t|"
# A title, a date and some notes may stand above the header.
_HEADER_ROWS = 30
# Enough to see what a column holds, even if most of its cells are empty.
_SAMPLE_ROWS = 100
_QUOTED_CELL = re.compile(r'(?<![^\t\n])(?:"(?:[^"]|"")*+"(?![^\t\r\n])|")')
_RULER = re.compile(r"\W+")
_EID = re.compile(r"2-s2\.0-\d+")

_Cells = tuple[str, Sequence[Any]]  # where a row stands, and its cells


def read_csv(
    stream: IO[bytes], origin: str, settings: Input, known: KnownRows | None = None
) -> Iterator[Reading]:
    csv.field_size_limit(limits.DOCUMENT_BYTES)
    text, fields = text_stream(stream), Fields(origin, settings, known=known)
    lines = iter(lambda: text.readline(limits.DOCUMENT_BYTES), "")
    head = list(islice(lines, _HEADER_ROWS))
    # The right separator is the one that brings out column names.
    separator = max(
        _SEPARATORS,
        key=lambda mark: _header(list(csv.reader(head, delimiter=mark)), fields)[0],
    )
    # Web of Science does not quote, so a title may well begin with a quotation mark.
    is_quoted = not any(line.startswith("PT\t") for line in head) or _is_resaved(head)
    reader = csv.reader(
        chain(head, lines),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
    )

    def rows() -> Iterator[tuple[str, list[str]] | Skip]:
        while True:
            place = f"{origin}:{reader.line_num + 1}"
            try:
                yield place, next(reader)
            except csv.Error as error:
                yield Skip(
                    place, "broken row", f"{error}, by line {reader.line_num}; check its quotes"
                )
            except StopIteration:
                return

    return _table(rows(), fields, origin)


def _is_resaved(lines: Sequence[str]) -> bool:
    """By a spreadsheet: every cell that begins with a quotation mark ends with one."""
    cells = _QUOTED_CELL.findall("".join(lines))
    needs_quotes = len(cells) > 1 or any("\t" in cell or "\n" in cell for cell in cells)
    return needs_quotes and all(cell != '"' for cell in cells)


def read_workbook(stream: IO[bytes], origin: str, settings: Input) -> Iterator[Reading]:
    from python_calamine import CalamineWorkbook, PasswordError

    check_expansion(stream)
    try:
        workbook = CalamineWorkbook.from_filelike(stream)
    except PasswordError:
        raise Unreadable("encrypted file", "save it without a password") from None
    for name in workbook.sheet_names:
        cells = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
        rows = ((f"{origin}:{name}:{number}", row) for number, row in enumerate(cells, 1))
        fields = Fields(origin, settings)
        try:
            yield from _table(rows, fields, f"{origin}:{name}")
        except Unreadable as error:
            yield Skip(f"{origin}:{name}", error.reason, error.detail)


def _header(rows: Sequence[Sequence[Any]], fields: Fields) -> tuple[tuple[int, ...], int]:
    """How much the likeliest row looks like a header, and which row that is."""
    widths = Counter(map(len, rows))

    def likeness(row: Sequence[Any]) -> tuple[int, ...]:
        names = [str(cell).strip() for cell in row]
        keys = fields.columns(names).keys
        known = sum(map(bool, keys.values()))
        has_wording = bool(keys["text"] or keys["title"])
        is_regular = len(row) > 1 and widths[len(row)] > 1
        filled = sum(map(bool, names))
        return has_wording, known, bool(keys["text"]), is_regular, filled

    scores = [likeness(row) for row in rows] or [(0,)]
    return max(scores), scores.index(max(scores))


def _table(rows: Iterable[_Cells | Skip], fields: Fields, place: str) -> Iterator[Reading]:
    filled = (r for r in rows if isinstance(r, Skip) or any(str(cell).strip() for cell in r[1]))
    head = list(islice(filled, _HEADER_ROWS))
    cells = [[] if isinstance(row, Skip) else row[1] for row in head] or [[]]
    if {"TITLE", "AUTHOR NAMES"} <= {row[0] for row in cells if row}:
        yield from fields.read(_upright_records(chain(head, filled)))
        return
    _, at = _header(cells, fields)
    names = [str(cell).strip() for cell in cells[at]]
    records = _records(chain(head[at + 1 :], filled), cells[at], fields)
    first = list(islice(records, _SAMPLE_ROWS))
    sample = [row[1] for row in first if not isinstance(row, Skip)]
    judged = [fields.judge(place, sample)] if sample else []
    if head and (problem := fields.missing(dict.fromkeys(names), is_table=True)):
        raise Unreadable(*problem)
    yield from fields.read(fields.unknown(chain(first, records)))
    yield from judged


def _records(
    rows: Iterable[_Cells | Skip], header: Sequence[Any], fields: Fields
) -> Iterator[Row | Skip]:
    names = [str(cell).strip() for cell in header]
    # The first of two like-named columns wins.
    positions = {name: names.index(name) for name in names}
    is_scopus = fields.columns(names).layout is SCOPUS
    for row in rows:
        if isinstance(row, Skip):
            yield row
            continue
        place, cells = row[0], _realigned(row[1], names) if is_scopus else row[1]
        if any(str(cell).strip() for cell in cells[len(names) :]):
            yield Skip(place, "broken row", "more cells than columns; put its text in quotes")
        # Joined exports repeat the header, and a ruler or a fence is no record either.
        elif cells != header and not (
            len(cells) == 1 < len(names) and _RULER.fullmatch(str(cells[0]))
        ):
            cells = [*cells, *[""] * (len(names) - len(cells))]
            yield place, {name: _value(cells[at]) for name, at in positions.items()}


def _upright_records(rows: Iterable[_Cells | Skip]) -> Iterator[Row | Skip]:
    """Embase can give each field a row: its name, and then its values."""
    place = ""
    record: dict[str, list[Any]] = {}
    for row in rows:
        if isinstance(row, Skip):
            yield row
            continue
        name, *values = row[1]
        if name == "TITLE":
            yield from [(place, record)] if place else []
            place, record = row[0], {"PUI": []}  # by which Embase is known
        record[str(name)] = values
    yield place, record


def _value(cell: Any) -> Any:
    """EBSCO writes ="3/15/2021", so that Excel leaves it as it is."""
    return cell[2:-1] if isinstance(cell, str) and cell[:2] == '="' and cell[-1] == '"' else cell


def _realigned(cells: Sequence[Any], names: list[str]) -> Sequence[Any]:
    """Scopus gives a row as many cells of funding text as it needs. Its EID shows the shift."""
    eid = next((at for at in reversed(range(len(cells))) if _EID.fullmatch(str(cells[at]))), None)
    plain = [] if eid is None or names[eid : eid + 1] == ["EID"] else list(map(plain_name, names))
    funding = [at for at, name in enumerate(plain) if name.startswith("funding")]
    if eid is None or not funding:
        return cells
    shift, end = eid - plain.index("eid"), funding[-1] + 1
    if end + shift < funding[0]:
        return cells
    return [*cells[: end + min(shift, 0)], *[""] * -shift, *cells[end + shift :]]
