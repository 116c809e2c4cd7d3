"""What `watch` answers."""

from typing import Literal

from weaksignal.model.record import Record
from weaksignal.model.records import Pattern

Kind = Literal["spelling", "acronym", "long form", "other form", "words apart", "related"]


class Proposal(Record):
    """Other words in which the collection speaks of a watched topic."""

    query: str  # as `watch` takes it
    kind: Kind
    documents: int  # that have it
    added: int  # of those, the ones that the topic lacks


class Watched(Record):
    signal: Pattern
    proposals: list[Proposal]
    notes: list[str]
