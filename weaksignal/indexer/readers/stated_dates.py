"""The date that a report or a paper states, or that its file's name gives.

The file's own dates are never used: they tell when it was downloaded or last saved.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import PurePath

from weaksignal.indexer.readers.dates import date_in, parse_date

# A date that stands alone is the document's only on its cover or in its letterhead.
_HEAD_LINES = 25
# About a page of a journal, whose dates stand at its foot.
_FIRST_PAGE_CHARACTERS = 6000
_PUBLISHED = re.compile(
    r"(?:\b(?:published(?: online)?|available online|publication date|date of publication"
    r"|veröffentlicht|publié)(?: on| am| le)?\b ?:?(?= ?(?:\d|\w+\.? \d))"
    r"|^(?:date[d:]|datum|stand:|issued|released)|arXiv:\S+ +\[\S+\])",
    re.I,
)
_ACCEPTED = re.compile(r"\baccepted\b", re.I)
_COPYRIGHT = re.compile(
    r"(?:©|^copyright)[^\d\n]{0,30}((?:19|20)\d\d)\b(?! ?[-–] ?\d)", re.I | re.M
)
_OF_THE_COPY = re.compile(
    r"download|access|retriev|printed|export|scan|upload|generated|abgerufen|télécharg|consulté",
    re.I,
)
# Beside its date, a line may name a place or a weekday, as in "Brussels, 15.3.2021".
_BESIDE = re.compile(r"\W*(?:[^\W\d]+(?: [^\W\d]+)?,(?: den| le| am)?|\w+day|[–|].*|.*[–|])?\W*")
_RUNS_ON = re.compile(r".{40}[\w,]$")
_IN_NAME = (
    re.compile(r"(?<!\d)((?:19|20)\d\d)[-_. ]?(\d\d)[-_. ]?(\d\d)(?!\d)"),
    re.compile(r"(?<!\d)((?:19|20)\d\d)[-_](\d\d)(?![\d])"),
)
_ARXIV_NAME = re.compile(r"(\d\d)(0[1-9]|1[0-2])\.\d{4,5}(?:v\d+)?")
_YEAR_IN_NAME = re.compile(r"(?<!\d)(?:19[5-9]|20\d)\d(?!\d)")


def stated_date(first_page: str, origin: str = "") -> str | None:
    page = first_page[:_FIRST_PAGE_CHARACTERS]
    lines = [line.strip() for line in page.splitlines() if line.strip()]
    # A sentence that says when something else was published is no statement of this kind.
    labelled = _after(_PUBLISHED, lines)
    # The last line of a wrapped sentence may be nothing but a date.
    pairs = pairwise(["", *lines[:_HEAD_LINES]])
    unwrapped = (
        line for above, line in pairs if not (line.endswith(".") and _RUNS_ON.search(above))
    )
    alone = filter(None, map(_alone, unwrapped))
    stated = next(iter(labelled), None) or next(alone, None)
    named = _in_name(PurePath(origin.rpartition(":")[2]).stem)
    if stated or (named and len(named) > 4):
        return stated or named
    years = _COPYRIGHT.findall("\n".join(line for line in lines if not _OF_THE_COPY.search(line)))
    return next(iter([*years, *(day[:4] for day in _after(_ACCEPTED, lines))]), named)


def _after(label: re.Pattern[str], lines: Iterable[str]) -> list[str]:
    days = []
    for line in lines:
        found = label.search(line)
        is_in_sentence = (
            found and re.search(r"[a-z,] $", line[: found.start()]) and found[0].islower()
        )
        if found and not is_in_sentence and (day := date_in(line[found.end() :][:30])):
            days.append(day[0])
    return days


def _alone(line: str) -> str | None:
    found = len(line) <= 80 and not _OF_THE_COPY.search(line) and date_in(line)
    # A browser prints the day and the time at the top of each page.
    if not found or re.search(r"\d:\d\d", line) or not _BESIDE.fullmatch(found[1]):
        return None
    return found[0] if _has_come(found[0]) else None


def _in_name(name: str) -> str | None:
    if _OF_THE_COPY.search(name):
        return None
    if arxiv := _ARXIV_NAME.fullmatch(name):
        return f"20{arxiv[1]}-{arxiv[2]}"
    days = []
    for pattern in _IN_NAME:
        with suppress(ValueError):
            days += [parse_date("-".join(parts)) for parts in pattern.findall(name)[:1]]
    if spelled := date_in(re.sub(r"[-_]", " ", name)):
        days.append(spelled[0])
    years = _YEAR_IN_NAME.findall(name)
    # In a publisher's name such as s41467-2019-1234, or in "2020-2030", a year is no date.
    if len(years) == 1 and len(re.findall(r"\d{3,}", name)) == 1:
        days += years
    return next(filter(_has_come, days), None)


def _has_come(day: str) -> bool:
    """ "Vision 2040" was not written then."""
    return int(day[:4]) <= datetime.now(UTC).year
