"""The bulky part of a run, as pages of text that are read only when they are needed.

A page is named for its content. So runs share the pages that they have in common, and an update
writes only those that are new.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from hashlib import blake2b
from itertools import accumulate, chain
from tempfile import SpooledTemporaryFile
from typing import Any, Self
from weakref import finalize

from pydantic import TypeAdapter

from weaksignal import limits
from weaksignal.batches import batched
from weaksignal.errors import OutdatedError
from weaksignal.model.contents import Contents, Page
from weaksignal.model.documents import Skip
from weaksignal.model.record import Record
from weaksignal.model.records import Assignment

# About 100 KB, which is read in a few milliseconds.
_PAGE_ROWS = 200
_PAGES_AT_ONCE = 20
# More new pages than this wait on disk.
_WAITING_BYTES = 32 * limits.MEGABYTE

ReadPages = Callable[[Sequence[str]], Mapping[str, str]]


class _Format1(Record):
    assignments: list[Assignment]
    left_out: list[Skip]


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(list[Assignment] if kind is Assignment else list[Skip])


def pages_of(rows: Sequence[Assignment] | Sequence[Skip]) -> Iterator[tuple[bytes, int]]:
    """The text of each page, and its number of rows."""
    for start in range(0, len(rows), _PAGE_ROWS):
        page = rows[start : start + _PAGE_ROWS]
        kind: type = type(page[0])
        yield _adapter(kind).dump_json(page), len(page)


class Pages:
    """New pages, which wait here until their run is saved, in front of those that are stored."""

    def __init__(self, stored: ReadPages = lambda _: {}) -> None:
        self._stored, self._file = stored, SpooledTemporaryFile(_WAITING_BYTES)  # noqa: SIM115
        self._places: dict[str, tuple[int, int]] = {}
        self._parsed: dict[str, Sequence[Any]] = {}
        finalize(self, self._file.close)

    def add_text(self, text: bytes, rows: int = 0) -> Page:
        name = blake2b(text, digest_size=12).hexdigest()
        if name not in self._places:
            self._places[name] = self._file.seek(0, 2), len(text)
            self._file.write(text)
        return Page(name, rows)

    def add(self, rows: Sequence[Assignment] | Sequence[Skip]) -> list[Page]:
        """For rows that are in memory in any case, and so need not be parsed again."""
        pages = [self.add_text(*page) for page in pages_of(rows)]
        for page, start in zip(pages, range(0, len(rows), _PAGE_ROWS), strict=True):
            self._parsed[page.name] = rows[start : start + _PAGE_ROWS]
        return pages

    def texts(self, names: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Each name with its text, in order."""
        for batch in batched(names, _PAGES_AT_ONCE):
            wanted = [name for name in batch if name not in self._places]
            stored = self._stored(wanted) if wanted else {}
            if not stored.keys() >= set(wanted):
                raise OutdatedError("The run was changed while it was read. Run this again.")
            yield from ((name, stored.get(name) or self._waiting(name)) for name in batch)

    def rows(self, pages: Sequence[Page], kind: type) -> Iterator[Any]:
        texts = self.texts([page.name for page in pages if page.name not in self._parsed])
        for page in pages:
            yield from self._parsed.get(page.name) or _adapter(kind).validate_json(next(texts)[1])

    def _waiting(self, name: str) -> str:
        start, length = self._places[name]
        self._file.seek(start)
        return self._file.read(length).decode()


@dataclass(frozen=True)
class RunDetails:
    """One that a store has given can be read only while that store is open."""

    contents: Contents = field(default_factory=Contents)
    pages: Pages = field(default_factory=Pages, compare=False)

    @classmethod
    def of(cls, assignments: Iterable[Assignment], left_out: Sequence[Skip]) -> Self:
        pages, by_signal = Pages(), defaultdict(list)
        for row in assignments:
            by_signal[row.signal].append(row)
        signals = {signal: pages.add(rows) for signal, rows in by_signal.items()}
        return cls(Contents(signals=signals, left_out=pages.add(left_out)), pages)

    @classmethod
    def of_format_1(cls, record: str) -> Self:
        """It kept them in one piece."""
        whole = _Format1.model_validate_json(record)
        return cls.of(whole.assignments, whole.left_out)

    def assignments(
        self, signal: str | None = None, offset: int = 0, limit: int | None = None
    ) -> Iterator[Assignment]:
        """Of one signal, or of all. Only the pages that hold them are read."""
        signals = self.contents.signals
        pages = signals.get(signal, []) if signal else [*chain.from_iterable(signals.values())]
        starts = [*accumulate((page.rows for page in pages), initial=0)]
        wanted = range(starts[-1])[offset:][:limit]
        held = [
            n for n in range(len(pages)) if starts[n] < wanted.stop and wanted.start < starts[n + 1]
        ]
        rows = self.pages.rows([pages[number] for number in held], Assignment)
        return (row for at, row in enumerate(rows, starts[held[0]] if held else 0) if at in wanted)

    def left_out(self) -> Iterator[Skip]:
        return self.pages.rows(self.contents.left_out, Skip)

    def changed(self, **contents: Any) -> Self:
        return replace(self, contents=self.contents.model_copy(update=contents))

    def with_signal(self, signal: str, rows: Sequence[Assignment]) -> Self:
        """These rows take the place of any that it had."""
        others = {name: pages for name, pages in self.contents.signals.items() if name != signal}
        return self.changed(signals=others | ({signal: self.pages.add(rows)} if rows else {}))
