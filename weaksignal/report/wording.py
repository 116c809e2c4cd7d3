"""Numbers, dates and trends in the words of a reader who does not know the method."""

import re
from collections.abc import Sequence

from weaksignal.model.records import Pattern, Point

_MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]
_PERIOD = re.compile(r"\b(\d{4})-(?:Q(\d)|W(\d\d)|(\d\d)(?:-(\d\d))?)\b")

# By `Pattern.trend_word`: what a page calls it, and what that means.
TRENDS = {
    "new": ("New", "It was hardly mentioned before, and its rise is too large to be chance."),
    "growing": ("Growing", "Its share has risen by more than chance would explain."),
    "tentative": ("Early sign", "Its share has risen, but that could still be chance."),
    "steady": ("Steady", "Its share has not clearly moved."),
    "unclear": ("Unclear", "There are too few documents to tell whether its share is moving."),
    "fading": ("Fading", "Its share has fallen by more than chance would explain."),
    "gone": ("Gone", "The latest documents hardly mention it any more."),
}


def percent(share: float) -> str:
    """A share that is not nothing never reads as 0%."""
    if 0 < share < 0.0005:
        return "under 0.1%"
    return f"{share:.0%}" if not share or share >= 0.0995 else f"{share:.1%}"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}" if ratio >= 9.95 else f"{ratio:.2g}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str]) -> str:
    """Semicolons keep names apart that have a comma or an "and" of their own."""
    if any("," in name or " and " in name for name in names):
        return "; ".join(names)
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def date(text: str, short: bool = False) -> str:
    """Writes out each ISO date or period in a text: 2024-05 as "May 2024"."""

    def written(found: re.Match[str]) -> str:
        year, quarter, week, month, day = found.groups()
        if quarter:
            return f"Q{quarter} {year}"
        if week:
            return f"week {int(week)} of {year}"
        if not 1 <= int(month) <= len(_MONTHS):
            return found[0]
        name = _MONTHS[int(month) - 1][: 3 if short else None]
        return f"{int(day)} {name} {year}" if day else f"{name} {year}"

    return _PERIOD.sub(written, text)


def present_share(signal: Pattern) -> float:
    return signal.share if signal.share_now is None else signal.share_now


def of_period(point: Point) -> str:
    said = f"{date(point.period)}: {counted(point.documents, 'document')} ({percent(point.share)})"
    return f"{said}, in a period with too few documents to judge" if point.thin else said


def of_signal(signal: Pattern) -> str:
    """Its name and value, for a dot or a bar."""
    share = percent(present_share(signal))
    if not signal.growth:
        return f"{signal.name}: {counted(len(signal.documents), 'document')} ({share})"
    growth = times(signal.growth.ratio)
    return f"{signal.name}: {share} of the latest documents, about {growth} times its earlier share"
