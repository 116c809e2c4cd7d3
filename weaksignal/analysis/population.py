"""The documents that a run counts, as far as counting needs to know them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

from weaksignal.analysis.signals.independence import Independence
from weaksignal.model.documents import Reference
from weaksignal.settings import Analysis


class Population(ABC):
    """A theme's members are places in these lists."""

    settings: Analysis

    @property
    @abstractmethod
    def ids(self) -> Sequence[str]: ...

    @property
    @abstractmethod
    def references(self) -> Sequence[Reference]:
        """They may hold no more than `counted_as` leaves."""

    def __len__(self) -> int:
        return len(self.references)

    @cached_property
    def dates(self) -> list[str | None]:
        return [about.date_by(self.settings.dated_by) for about in self.references]

    @cached_property
    def independence(self) -> Independence:
        return Independence(self.references, self.settings)
