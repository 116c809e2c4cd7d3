"""Dates as people write them, to ISO 8601 at the precision that is known."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache
from itertools import takewhile
from operator import eq
from typing import Literal

Order = Literal["DMY", "MDY"]

_YEAR_FIRST = re.compile(
    r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?/*(?:[T ]+\d\d?[:.]\d.*|/\D.*)?"
)
_COMPACT = re.compile(r"([12]\d{3})(\d\d)(\d\d)(?:T?\d{4,6}Z?)?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?:[T, ]+\d\d?[:.]\d.*)?")
_PART = (
    r"(?:(?P<kind>[^\W\d]+)\.? ?(?P<n>[1-4])"
    r"|(?P<nth>[1-4])(?:\.|st|nd|rd|th|er?)? ?(?P<word>[^\W\d]+))"
)
_PARTS_OF_YEARS = (
    re.compile(rf"(?P<year>\d{{4}})[-/. ]*{_PART}", re.I),
    re.compile(rf"{_PART}(?: of)?[-/.,' ]*(?P<year>\d{{4}}|\d\d)", re.I),
)
# The months in a quarter and in a half-year, by their names and initials.
_MONTHS_IN = {
    **dict.fromkeys(("q", "t", "qtr", "quarter", "quartal", "trimestre", "kwartał"), 3),
    **dict.fromkeys(("h", "s", "half", "halbjahr", "semestre"), 6),
}
_WEEK = re.compile(r"(\d{4})-?W(\d\d?)(?:-?([1-7]))?", re.I)
# What a text leaves unsaid, dateparser takes from such a day. These two differ in every part.
_BASE_DAYS = (datetime(2000, 1, 1), datetime(2004, 12, 28))
LAST_YEAR = 2200
_LEADING_WEEKDAY = re.compile(r"^[^\W\d]{2,10}\.?,\s*(?=\d\d?\b)")
_LANGUAGES = ["en", "de", "fr", "pl", "cs", "ro", "es", "it", "nl", "pt"]
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_ENGLISH_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_ENGLISH = {
    name: number
    for number, month in enumerate(_ENGLISH_MONTHS, 1)
    for name in (month, month[:3], month[:4])
}
_SEASON = r"(?:spring|summer|autumn|fall|winter)"
# As journals date their issues: "2021 Mar 15", "2020 Jan-Feb", "Jul2022" and "Spring 2019".
_ISSUES = (
    re.compile(
        r"(?P<year>\d{4}) (?P<month>[a-z]{3,9})\.?(?: (?P<day>\d\d?))?(?: ?[-/][\w ]*)?", re.I
    ),
    re.compile(
        r"(?:(?P<day>\d\d?) )?(?P<month>[a-z]{3,9})(?:[-/][a-z]{3,9})? ?(?P<year>\d{4})", re.I
    ),
    re.compile(r"(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?)(?:-\d\d?)?,? (?P<year>\d{4})", re.I),
)
_YEARLESS = re.compile(r"(?:(\d\d?)[- ])?([a-z]{3,9})\.?(?: (\d\d?))?(?:[-/][a-z\d ]{1,9})?", re.I)
_DAY = r"(?P<day>\d\d?)(?:\.|st|nd|rd|th|er)?"
_MONTH, _YEAR = r"(?P<month>[^\W\d_]{3,12})\.?", r"(?P<year>(?:19|20)\d\d)(?!\d)"
_IN_WORDS = (
    re.compile(rf"\b{_DAY} (?:de |of )?{_MONTH},? (?:de )?{_YEAR}"),
    re.compile(rf"\b{_MONTH} {_DAY},? {_YEAR}"),
    re.compile(rf"\b{_MONTH},? (?:de )?{_YEAR}"),
)
_IN_CHINESE = re.compile(r"(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?日")  # and in Japanese
_IN_DIGITS = re.compile(r"(?<![\d./-])(?:\d{4}-\d\d-\d\d|\d\d?([./])\d\d?\1\d{4})(?![\d/-])")


class AmbiguousDate(ValueError):
    """Such as 01/02/2024, where the order of day and month is not known."""


def order_shown_by(text: str) -> Order | None:
    """13/02/2024 shows that its file puts the day first."""
    if not (parts := _YEAR_LAST.fullmatch(text)):
        return None
    first, second = int(parts[1]), int(parts[3])
    return "DMY" if first > 12 >= second else "MDY" if second > 12 >= first else None


def depends_on_order(text: str) -> bool:
    return bool(_YEAR_LAST.fullmatch(text))


def parse_date(text: str, order: Order | None = None) -> str:
    """Raises ValueError for what is not a date."""
    text = re.sub(r"^(\d{4})\.0$", r"\1", text.strip())  # a year that was saved as a float
    if parts := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        return _iso(*(int(part) for part in parts.groups() if part))
    if parts := _YEAR_LAST.fullmatch(text):
        first, second, year = int(parts[1]), int(parts[3]), parts[4]
        # Those who write dots put the day first.
        order = order_shown_by(text) or order or ("DMY" if parts[2] == "." else None)
        if order is None and first != second:
            raise AmbiguousDate(text)
        day, month = (first, second) if order == "DMY" else (second, first)
        return _iso(_year(year), month, day)
    if re.fullmatch(r"\d{9,10}(\d{3})?(\.\d+)?", text):
        seconds = float(text) / (1000 if float(text) > 1e11 else 1)
        return datetime.fromtimestamp(seconds, UTC).date().isoformat()
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text):
        return (_SPREADSHEET_EPOCH + timedelta(days=int(float(text)))).isoformat()
    if week := _WEEK.fullmatch(text):
        day_in_week = date.fromisocalendar(int(week[1]), int(week[2]), int(week[3] or 1))
        return _iso(*day_in_week.timetuple()[:3])
    if several := re.fullmatch(r"(\d{4}-\d\d-\d\d)(?:[\s;]+\d{4}-\d\d-\d\d)+", text):
        return parse_date(several[1])  # a patent is published more than once
    return _start_of_part(text) or _of_issue(text) or _spelled_out(text)


def with_year(written: Sequence[str]) -> list[str]:
    """Literature databases keep "MAR 15" in one column, and the year in another."""
    year = next((text for text in written if re.fullmatch(r"\d{4}", text)), None)

    def completed(text: str) -> str:
        if year and _YEAR_LAST.fullmatch(text) and text[-2:] == year[2:] and text[-3] in "-/.":
            return text[:-2] + year  # a patent of 21/09/65 is not from 2065
        parts = _YEARLESS.fullmatch(text)
        if not year or not parts or re.search(r"\d{4}|\d-\D+-\d|^\D+-\d", text):
            return text
        is_month = parts[2].lower() in _ENGLISH
        return f"{year} {parts[2]} {parts[1] or parts[3] or ''}".strip() if is_month else text

    return list(map(completed, written))


def date_in(line: str) -> tuple[str, str] | None:
    """The first date that a line holds, and the rest of the line."""
    line = _IN_CHINESE.sub(
        lambda parts: f" {parts[1]}-{parts[2]:0>2}-{parts[3]:0>2} ", " ".join(line.split())
    )
    for pattern in _IN_WORDS:
        for found in pattern.finditer(line):
            name, day = found["month"].lower(), found.groupdict().get("day")
            # Without a day, "set" and "ago" are more likely words than abbreviations.
            month = _ENGLISH.get(name) or (
                (day or name[3:] or name == "mai") and _months().get(name)
            )
            with suppress(ValueError):
                if month:
                    iso = _iso(int(found["year"]), month, *([int(day)] if day else []))
                    return iso, line[: found.start()] + line[found.end() :]
    if digits := _IN_DIGITS.search(line):
        with suppress(ValueError):
            return parse_date(digits[0]), line[: digits.start()] + line[digits.end() :]
    return None


def looks_like_date(text: str) -> bool:
    """Quick, for judging a column. Of bare numbers, only years and 20240517 do."""
    if len(text) > 40 or not re.search(r"\d\d", text):
        return False
    if parts := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        return 1900 <= int(parts[1]) < 2100 and int(parts[2] or 1) <= 12
    if _YEAR_LAST.fullmatch(text):
        return True
    return bool((found := date_in(text)) and len(re.findall(r"[^\W\d]{3,}", found[1])) <= 2)


@cache
def _months() -> dict[str, int]:
    from dateparser.languages.loader import default_loader

    return {
        name.lower(): number
        for language in _LANGUAGES
        for number, month in enumerate(_ENGLISH_MONTHS, 1)
        for name in default_loader.get_locale(language).info[month]
    }


def _of_issue(text: str) -> str | None:
    for pattern in _ISSUES:
        if not (parts := pattern.fullmatch(text)):
            continue
        if month := _ENGLISH.get(parts["month"].lower()):
            return _iso(int(parts["year"]), month, *([int(parts["day"])] if parts["day"] else []))
        if re.fullmatch(_SEASON, parts["month"], re.I):
            return _iso(int(parts["year"]))
    return None


def _year(digits: str) -> int:
    return datetime.strptime(digits, "%Y" if len(digits) == 4 else "%y").year


def _start_of_part(text: str) -> str | None:
    """The first month of a quarter or a half-year."""
    for pattern in _PARTS_OF_YEARS:
        part = pattern.fullmatch(text)
        if part and (months := _MONTHS_IN.get((part["kind"] or part["word"]).lower())):
            return _iso(_year(part["year"]), months * (int(part["n"] or part["nth"]) - 1) + 1)
    return None


def _iso(year: int, *rest: int) -> str:
    if not 1000 <= year <= LAST_YEAR:
        raise ValueError(year)
    return date(year, *(*rest, 1, 1)[:2]).isoformat()[: 4 + 3 * len(rest)]


def _spelled_out(text: str) -> str:
    """Only those parts count that come out the same whatever day it is."""
    # One short number, as in "MAR 15", may be a day or a year.
    if len(text) > 60 or not re.search(r"\d{4}|\d\D+\d", text):
        raise ValueError(text)
    first, second = (_read_on(base, _LEADING_WEEKDAY.sub("", text)) for base in _BASE_DAYS)
    agreed = [a for a, _ in takewhile(lambda pair: eq(*pair), zip(first, second, strict=False))]
    if not agreed:
        raise ValueError(text)
    return _iso(*agreed)


def _read_on(base: datetime, text: str) -> tuple[int, ...]:
    from dateparser.date import DateDataParser

    parser = DateDataParser(
        languages=_LANGUAGES,
        settings={
            "PARSERS": ["absolute-time"],
            "REQUIRE_PARTS": ["year", "month"],
            "RELATIVE_BASE": base,
        },
    )
    found = parser.get_date_data(text)
    if found.date_obj is None:
        raise ValueError(text)
    return found.date_obj.timetuple()[: 2 if found.period == "month" else 3]
