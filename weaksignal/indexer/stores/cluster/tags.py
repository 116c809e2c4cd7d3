"""Kibana has no joins, so each document in a signal gets a row that carries all its signals."""

from collections.abc import Iterable, Iterator
from struct import Struct

from weaksignal.model.documents import Document
from weaksignal.model.tables import RATING, SIGNAL, Row, document_cells, joined

_TAG = Struct("<Id")  # the signal's number here, and the document's impact on it


class Tags:
    """Each document's signals. Those of a million documents take about 200 MB."""

    def __init__(self) -> None:
        self.by_document: dict[str, bytes] = {}
        self._numbers: dict[str, int] = {}
        self._signals: list[Row] = []

    def note(self, assignment: Row) -> Row:
        """It gives the row back, so that it can be called on the way to the index."""
        number = self._numbers.setdefault(assignment["signal_id"], len(self._signals))
        if number == len(self._signals):
            self._signals.append({name: assignment[name] for name in (*SIGNAL, *RATING)})
        document, tag = assignment["document"], _TAG.pack(number, assignment["impact"])
        self.by_document[document] = self.by_document.get(document, b"") + tag
        return assignment

    def rows(self, documents: Iterable[Document], run_id: str | None) -> Iterator[Row]:
        """The highest impact comes first, in whatever order the assignments came."""
        for document in documents:
            packed = _TAG.iter_unpack(self.by_document[document.reference.id])
            tags = [(self._signals[number], impact) for number, impact in packed]
            tags.sort(key=lambda tag: (-tag[1], tag[0]["signal_id"]))
            yield {
                **document_cells(document.reference),
                **joined([signal for signal, _ in tags]),
                "signal_impact": [impact for _, impact in tags],
                "text": document.text,
                "run": run_id,
            }
