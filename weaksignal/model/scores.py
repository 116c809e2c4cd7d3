"""How well the signals agree with the analyst's own labels."""

from typing import Annotated

from pydantic import Field

from weaksignal.model.record import Record
from weaksignal.model.records import SignalClass


class Score(Record):
    """One of the analyst's labels against one signal, in one language."""

    label: str
    signal: str | None
    signal_class: Annotated[SignalClass | None, Field(alias="class")]
    language: str
    documents: int
    tp: int
    fp: int
    fn: int
    precision: float | None
    recall: float | None
    baseline: float  # the precision of guessing, at any recall
    unjudged: int | None  # the signal's documents that have no label
