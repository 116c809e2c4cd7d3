"""Write tables as CSV, XLSX or JSON Lines. Crawled text never becomes a formula."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from weaksignal.errors import SettingsError

Table = tuple[Sequence[str], Iterable[Mapping[str, Any]]]  # its columns, and its rows

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_SHEET_ROWS = 1_048_575
_CELL_UNITS = 32_767  # Excel's limit, in UTF-16
_CUT_MARK = " … [cut here to fit the cell; a .csv export has all of it]"


def files_for(path: Path, tables: Mapping[str, Table]) -> dict[Path, Mapping[str, Table]]:
    """A workbook holds all the tables. Otherwise several tables make several files."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".xlsx", ".jsonl"):
        raise SettingsError(f"Cannot write {path}. End its name with .csv, .xlsx or .jsonl.")
    if suffix == ".xlsx" or len(tables) == 1:
        return {path: tables}
    return {path.with_stem(f"{path.stem}-{name}"): {name: tables[name]} for name in tables}


def write_file(path: Path, suffix: str, tables: Mapping[str, Table]) -> None:
    if suffix.lower() == ".xlsx":
        _write_workbook(path, tables)
        return
    ((columns, rows),) = tables.values()
    if suffix.lower() == ".jsonl":
        with path.open("w", encoding="utf-8") as file:
            file.writelines(
                json.dumps({name: row[name] for name in columns}) + "\n" for row in rows
            )
    else:
        # Without the byte order mark, Excel garbles accents.
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerow(columns)
            writer.writerows(map(_inert, _cells(columns, row)) for row in rows)


def _cells(columns: Sequence[str], row: Mapping[str, Any]) -> Iterable[Any]:
    return ("; ".join(row[name]) if isinstance(row[name], list) else row[name] for name in columns)


def _inert(cell: Any) -> Any:
    return (
        f"'{cell}"
        if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
        else cell
    )


def _fitting_a_cell(text: str) -> str:
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * _CELL_UNITS:
        return text
    return units[: 2 * (_CELL_UNITS - len(_CUT_MARK))].decode("utf-16-le", "ignore") + _CUT_MARK


def _write_workbook(path: Path, tables: Mapping[str, Table]) -> None:
    import xlsxwriter

    sheets = {
        name: (columns, list(islice(rows, _SHEET_ROWS + 1)))
        for name, (columns, rows) in tables.items()
    }
    if any(len(rows) > _SHEET_ROWS for _, rows in sheets.values()):
        raise SettingsError(f"A sheet holds at most {_SHEET_ROWS:,} rows. Write .csv instead.")
    packed = io.BytesIO()  # XlsxWriter would hide a full disk behind an error of its own
    with xlsxwriter.Workbook(packed, {"constant_memory": True}) as workbook:
        bold = workbook.add_format({"bold": True})
        for name, (columns, rows) in sheets.items():
            sheet = workbook.add_worksheet(name)
            sheet.set_column(0, len(columns) - 1, 18)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(rows), len(columns) - 1)
            sheet.write_row(0, 0, columns, bold)
            for number, row in enumerate(rows, 1):
                for place, cell in enumerate(_cells(columns, row)):
                    if isinstance(cell, str):
                        sheet.write_string(number, place, _fitting_a_cell(cell))
                    else:
                        sheet.write(number, place, cell)
    path.write_bytes(packed.getbuffer())
