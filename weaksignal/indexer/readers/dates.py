"""Dates as people write them, to ISO 8601 at the precision that is known."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import Literal

Order = Literal["DMY", "MDY"]

_YEAR_FIRST = re.compile(
    r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?/*(?:[T ]+\d\d?[:.]\d.*|/\D.*)?"
)
_COMPACT = re.compile(r"([12]\d{3})(\d\d)(\d\d)(?:T?\d{4,6}Z?)?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?:[T, ]+\d\d?[:.]\d.*)?")
_LEADING_WEEKDAY = re.compile(r"^[^\W\d]{2,10}\.?,\s*(?=\d\d?\b)")
_LANGUAGES = ["en", "de", "fr", "pl", "cs", "ro", "es", "it", "nl", "pt"]
_SPREADSHEET_EPOCH = date(1899, 12, 30)


class AmbiguousDate(ValueError):
    """Such as 01/02/2024, where the order of day and month is not known."""


def order_shown_by(text: str) -> Order | None:
    """13/02/2024 shows that its file puts the day first."""
    if not (parts := _YEAR_LAST.fullmatch(text)):
        return None
    first, second = int(parts[1]), int(parts[3])
    return "DMY" if first > 12 >= second else "MDY" if second > 12 >= first else None


def parse_date(text: str, order: Order | None = None) -> str:
    """Raises ValueError for what is not a date."""
    text = text.strip()
    if parts := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        return _iso(*(int(part) for part in parts.groups() if part))
    if parts := _YEAR_LAST.fullmatch(text):
        first, second, year = int(parts[1]), int(parts[3]), parts[4]
        # Those who write dots put the day first.
        order = order_shown_by(text) or order or ("DMY" if parts[2] == "." else None)
        if order is None and first != second:
            raise AmbiguousDate(text)
        day, month = (first, second) if order == "DMY" else (second, first)
        return _iso(datetime.strptime(year, "%Y" if len(year) == 4 else "%y").year, month, day)
    if re.fullmatch(r"\d{9,10}(\d{3})?(\.\d+)?", text):
        seconds = float(text) / (1000 if float(text) > 1e11 else 1)
        return datetime.fromtimestamp(seconds, UTC).date().isoformat()
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text):
        return (_SPREADSHEET_EPOCH + timedelta(days=int(float(text)))).isoformat()
    return _spelled_out(text)


def _iso(year: int, *rest: int) -> str:
    if not 1000 <= year <= 2200:
        raise ValueError(year)
    return date(year, *(*rest, 1, 1)[:2]).isoformat()[: 4 + 3 * len(rest)]


def _spelled_out(text: str) -> str:
    from dateparser.date import DateDataParser

    # One short number, as in "MAR 15", may be a day or a year.
    if len(text) > 60 or not re.search(r"\d{4}|\d\D+\d", text):
        raise ValueError(text)
    parser = DateDataParser(
        languages=_LANGUAGES,
        settings={"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["year", "month"]},
    )
    found = parser.get_date_data(_LEADING_WEEKDAY.sub("", text))
    if found.date_obj is None:
        raise ValueError(text)
    day = found.date_obj
    return _iso(day.year, day.month) if found.period == "month" else _iso(*day.timetuple()[:3])
