"""Where a pattern is talked about, against the whole collection: the paper's Table 1."""

from collections import Counter
from collections.abc import Sequence

from weaksignal.corpus import Integers
from weaksignal.records import Slice

UNKNOWN = "unknown"
_SHOWN = 12


class Profiler:
    def __init__(self, values: Sequence[str | None]) -> None:
        """`values` holds one language or source for each analysed document."""
        self._values = [value or UNKNOWN for value in values]
        self._overall = Counter(self._values)

    def __call__(self, members: Integers) -> list[Slice]:
        if not len(members):
            return []
        counts = Counter(self._values[row] for row in members.tolist())
        # With few values, one that the pattern lacks is a finding too.
        values = self._overall if len(self._overall) <= _SHOWN else counts
        return [
            Slice(
                value=value,
                documents=counts[value],
                share=round(counts[value] / len(members), 4),
                overall=round(self._overall[value] / len(self._values), 4),
            )
            for value in sorted(values, key=lambda value: (-counts[value], value))[:_SHOWN]
        ]
