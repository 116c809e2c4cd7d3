"""Which pages hold the details of a run."""

from typing import NamedTuple

from weaksignal.model.record import Record


class Page(NamedTuple):
    name: str
    rows: int


class Contents(Record):
    signals: dict[str, list[Page]] = {}  # each one's assignments, in the order of its documents
    left_out: list[Page] = []
    # Of a large study: what its next update starts from, and what has been removed since.
    ledger: dict[str, list[Page]] = {}
    withdrawn: list[str] = []

    @property
    def names(self) -> set[str]:
        lists = (*self.signals.values(), self.left_out, *self.ledger.values())
        return {page.name for pages in lists for page in pages}
