"""A run's details as named pages of JSON, so that a reader loads only those that it needs."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from weaksignal.model.documents import Skip
from weaksignal.model.record import Record
from weaksignal.model.records import Assignment, RunDetails

# About 100 KB, which is read in a few milliseconds.
_PAGE_ROWS = 200
_CONTENTS, _ASSIGNMENTS, _LEFT_OUT = "contents", "assignments", "left out"


class _Contents(Record):
    signals: dict[str, tuple[int, int]]  # where each one's assignments start and stop
    assignments: int
    left_out: int


@cache
def _adapter(kind: str) -> TypeAdapter[Any]:
    return TypeAdapter(list[Assignment] if kind == _ASSIGNMENTS else list[Skip])


def pages_of(details: RunDetails) -> Iterator[tuple[str, str]]:
    by_signal, places = defaultdict(list), {}
    for row in details.assignments:
        by_signal[row.signal].append(row)
    rows: list[Assignment] = []
    for signal, its_rows in by_signal.items():
        places[signal] = (len(rows), len(rows) + len(its_rows))
        rows += its_rows
    contents = _Contents(signals=places, assignments=len(rows), left_out=len(details.left_out))
    yield _CONTENTS, contents.model_dump_json()
    lists: dict[str, Sequence[object]] = {_ASSIGNMENTS: rows, _LEFT_OUT: details.left_out}
    for kind, every in lists.items():
        for start in range(0, len(every), _PAGE_ROWS):
            page = _adapter(kind).dump_json(every[start : start + _PAGE_ROWS])
            yield f"{kind} {start}", page.decode()


class StoredDetails:
    """`read` gives pages by their names."""

    def __init__(self, read: Callable[[Sequence[str]], Mapping[str, str]]) -> None:
        self._read = read
        self._contents = _Contents.model_validate_json(read([_CONTENTS])[_CONTENTS])

    @classmethod
    def of_format_1(cls, record: str) -> "StoredDetails":
        """It kept them in one piece."""
        pages = dict(pages_of(RunDetails.model_validate_json(record)))
        return cls(lambda _: pages)

    def whole(self) -> RunDetails:
        return RunDetails(assignments=self.assignments(None, 0, None), left_out=self.left_out())

    def assignments(self, signal: str | None, offset: int, limit: int | None) -> list[Assignment]:
        contents = self._contents
        start, stop = contents.signals.get(signal, (0, 0)) if signal else (0, contents.assignments)
        return self._rows(_ASSIGNMENTS, range(start, stop)[offset:][:limit])

    def left_out(self) -> list[Skip]:
        return self._rows(_LEFT_OUT, range(self._contents.left_out))

    def _rows(self, kind: str, wanted: range) -> list[Any]:
        if not wanted:
            return []
        skipped = wanted.start % _PAGE_ROWS
        names = [f"{kind} {n}" for n in range(wanted.start - skipped, wanted.stop, _PAGE_ROWS)]
        pages = self._read(names)
        rows = [row for name in names for row in _adapter(kind).validate_json(pages[name])]
        return rows[skipped : skipped + len(wanted)]
