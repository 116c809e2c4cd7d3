"""Recognise the rows that a changed file still has, so that they need not be read again."""

from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from typing import TypeAlias, TypeVar

from weaksignal.model.documents import NO_MARK, Unchanged
from weaksignal.model.places import ShortPlace

Item = TypeVar("Item")
# By a row's mark: the stored document that it is.
KnownRows: TypeAlias = Mapping[int, str]
# Rows are handed on in lists of this length, so that what is made of each list is small.
_ROWS_AT_ONCE = 1000


class RowMarks:
    """A row's mark is a hash of its content, and of what the rows before it have settled.

    So rows with the same mark give the same document, wherever they stand in their file.
    """

    def __init__(self, origin: str, known: KnownRows) -> None:
        self._origin, self._known = origin, known
        self._passed: list[Unchanged] = []
        self.settled = _hash(origin.encode(errors="backslashreplace"))
        self.latest = NO_MARK  # the mark of the last row that was asked about

    def settle(self, fact: object) -> None:
        """Something on which the reading of later rows depends, such as the order of dates."""
        self.settled ^= _hash(ascii(fact).encode())

    def passes_over(self, content: bytes, place: ShortPlace) -> bool:
        self.latest = mark = _hash(content) ^ self.settled
        if (name := self._known.get(mark)) is None:
            return False
        if not self._passed or len(self._passed[-1].ids) == _ROWS_AT_ONCE:
            self._passed.append(Unchanged(self._origin))
        self._passed[-1].append(name, place, mark)
        return True

    def among(self, rows: Iterable[Item]) -> Iterator[Item | Unchanged]:
        """The rows that were not passed over, and in their places those that were."""
        try:
            for row in rows:
                if self._passed:
                    yield from self._take_passed()
                yield row
        except Exception:
            yield from self._take_passed()  # a file that breaks off has still given these
            raise
        yield from self._take_passed()

    def _take_passed(self) -> list[Unchanged]:
        passed, self._passed = self._passed, []
        return passed


def _hash(content: bytes) -> int:
    # Most processors compute SHA-256 themselves. Of 64 bits, a million rows share none by chance.
    return int.from_bytes(sha256(content).digest()[:8])
