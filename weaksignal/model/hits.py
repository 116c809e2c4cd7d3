"""What a search finds."""

from typing import Annotated

from pydantic import Field

from weaksignal.model.documents import Reference
from weaksignal.model.record import Record
from weaksignal.model.records import SignalClass


class Tag(Record):
    id: str
    signal_class: Annotated[SignalClass, Field(alias="class")]
    name: str


class Hit(Record):
    document: Reference
    sentence: str
    signals: list[Tag]
