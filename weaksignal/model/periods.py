"""Read the names of periods, such as 2024, 2024-Q2, 2024-05, 2024-W20 and 2024-05-17."""

import re
from datetime import date


def start_of(period: str) -> str:
    if "-W" in period:
        return date.fromisoformat(period).isoformat()
    year, is_quarter, quarter = period.partition("-Q")
    return f"{year}-{3 * int(quarter) - 2:02}" if is_quarter else period


def ordinal(period: str) -> int:
    """Periods that follow each other differ by one."""
    year, _, rest = period.partition("-")
    if not rest:
        return int(year)
    if rest[0] == "Q":
        return 4 * int(year) + int(rest[1:])
    if rest[0] == "W":
        return date.fromisocalendar(int(year), int(rest[1:]), 1).toordinal() // 7
    return date.fromisoformat(period).toordinal() if "-" in rest else 12 * int(year) + int(rest)


def ends_of(window: str) -> tuple[str, str]:
    """The first and last period of "2025", "2022-2024" or "2021-11 to 2021-12"."""
    periods = re.split(r" to |-(?=\d{4}$)", window)
    return periods[0], periods[-1]
