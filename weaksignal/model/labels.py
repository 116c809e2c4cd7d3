"""Follow the analyst's merges, and take labels back."""

from collections.abc import Mapping

from weaksignal.model.record import Record
from weaksignal.model.records import Label


class EarlierLabel(Record):
    """A signal's label as it was before a change. Undoing the change puts it back."""

    signal: str
    label: Label
    undone: Label | None = None  # what it has replaced, once it is put back


def heir(signal: str, labels: Mapping[str, Label]) -> str:
    """The signal at the end of a chain of merges."""
    chain: list[str] = []
    while signal not in chain:
        chain.append(signal)
        signal = labels.get(signal, Label()).merged_into or signal
    # Format 1 could hold a circle of merges. Its oldest signal stands for it, wherever one starts.
    return min(chain[chain.index(signal) :], key=lambda name: (len(name), name))
