"""The days that a date or a period covers."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from weaksignal.errors import SettingsError

_PERIOD = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?|-Q([1-4])|-W(\d\d))?", re.ASCII | re.I)


class Days(NamedTuple):
    first: str
    last: str


def days_of(period: str) -> Days:
    """Of a year, a quarter, a month, a week or a day, written as in a signal's history."""
    if parts := _PERIOD.fullmatch(period.strip()):
        with suppress(ValueError):
            first, last = _span(int(parts[1]), *(int(n) if n else None for n in parts.groups()[1:]))
            return Days(first.isoformat(), last.isoformat())
    raise SettingsError(
        f'"{period}" is not a date. Write it as 2021, 2021-Q3, 2021-06, 2021-W23 or 2021-06-30.'
    )


def _span(
    year: int, month: int | None, day: int | None, quarter: int | None, week: int | None
) -> tuple[date, date]:
    if week is not None:
        return date.fromisocalendar(year, week, 1), date.fromisocalendar(year, week, 7)
    if month is not None and day is not None:
        return date(year, month, day), date(year, month, day)
    first, last = (3 * quarter - 2, 3 * quarter) if quarter else (1, 12)
    if month is not None:
        first = last = month
    return date(year, first, 1), date(year, last, monthrange(year, last)[1])
