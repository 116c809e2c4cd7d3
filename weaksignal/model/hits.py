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
    place: str | None = None  # its page, section or paragraph, in a long document
    signals: list[Tag]
    signals_elsewhere: list[Tag] = []  # those whose evidence is in another passage of the document


class PeriodShare(Record):
    period: str
    documents: int  # that match
    of: int  # all of that period
    share: float
    thin: bool  # too few documents to judge alone


class SearchPage(Record):
    total: int  # the documents that match, on all pages
    page: int  # counted from 1
    pages: int  # those that can be asked for
    first: int  # the place of this page's first hit, counted from 1
    hits: list[Hit]
    trend: list[PeriodShare] | None = None  # if it was asked for
