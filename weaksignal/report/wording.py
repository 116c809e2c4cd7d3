"""Numbers, dates and trends in the words of a reader who does not know the method."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from weaksignal.model.periods import ends_of
from weaksignal.model.records import Keyword, Pattern, Point, Run

if TYPE_CHECKING:
    from babel import Locale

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
# With fewer documents in the present, five of them are no longer a faint theme.
_AMPLE_PERIOD = 250
NO_THEME = "No theme stands out beyond chance. More documents may show some."

# By `Pattern.trend_word`: what a page calls it, and what that means.
TRENDS = {
    "new": (
        "New",
        "It was rare before, and its share has multiplied, beyond what chance explains.",
    ),
    "growing": ("Growing", "Its share has risen by more than chance would explain."),
    "tentative": ("Early sign", "Its share has risen, but that could still be chance."),
    "steady": ("Steady", "Its share has not clearly moved."),
    "unclear": (
        "Trend unclear",
        "There are too few documents to tell whether its share is moving.",
    ),
    "fading": ("Fading", "Its share has fallen by more than chance would explain."),
    "gone": ("Gone", "The latest documents hardly mention it any more."),
}
TREND_NAMES = {word: called for word, (called, _) in TRENDS.items()}


def percent(share: float) -> str:
    """A share that is not nothing never reads as 0%."""
    if 0 < share < 0.0005:
        return "under 0.1%"
    digits = 0 if not share or share >= 0.0995 else 1
    return f"{share + 1e-9:.{digits}%}"  # a half is rounded up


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


def span(window: str) -> str:
    """A year that both ends share is said once."""
    first, last = map(date, ends_of(window))
    if first == last:
        return first
    start = re.sub(rf"(?: of)? {last[-4:]}$", "", first)
    return f"{first}–{last}" if first.isdigit() else f"{start} to {last}"


def language(code: str) -> str:
    return str(_english().languages.get(code, code))


def country(code: str) -> str:
    return str(_english().territories.get(code, code))


@cache
def _english() -> "Locale":
    from babel import Locale  # only where a page needs it

    return Locale("en")


def present_share(signal: Pattern) -> float:
    return signal.share if signal.share_now is None else signal.share_now


def why_none(run: Run) -> str:
    """For an empty shortlist: what the study lacks, if that can be told."""
    if run.looks_ahead and run.compared:
        cause = "A rise takes five documents, so a small theme needs a larger study to show."
        return cause if run.compared.now_documents < _AMPLE_PERIOD else ""
    return "" if run.patterns else NO_THEME


def of_period(point: Point) -> str:
    said = f"{date(point.period)}: {counted(point.documents, 'document')} ({percent(point.share)})"
    return f"{said}, in a period with too few documents to judge" if point.thin else said


def of_signal(signal: Pattern) -> str:
    """Its name and value, for a dot or a bar."""
    share = percent(present_share(signal))
    if not signal.growth or signal.share_now is None:
        return f"{signal.name}: {counted(len(signal.documents), 'document')} ({share})"
    growth = times(signal.growth.ratio)
    return f"{signal.name}: {share} of the latest documents, about {growth} times its earlier share"


def of_keyword(word: Keyword, measure: str) -> str:
    if measure == "visibility":
        mentions, growth = f"{100 * word.visibility:,.3g}", times(word.visibility_growth)
        return f"{word.term}: {mentions} mentions in 100 documents, about {growth} times as many"
    documents = f"{counted(word.documents, 'document')} ({percent(word.diffusion)})"
    return f"{word.term}: {documents}, about {times(word.diffusion_growth)} times its earlier share"
