"""What has happened since the last digest."""

from typing import Annotated, Literal

from pydantic import Field

from weaksignal.model.record import Record
from weaksignal.model.records import SignalClass, Status
from weaksignal.model.written import Quotation, Written

Direction = Literal["up", "down"]


class SignalNews(Record):
    """One signal's part in a digest."""

    signal: str
    name: str
    signal_class: Annotated[SignalClass, Field(alias="class")]
    status: Status | None
    statements: list[int]  # those it bears on, counted from 1
    documents: int  # among the new ones
    expected: float | None  # as many as its earlier share would give
    reason: str  # its counts, in plain words
    quotation: Quotation | None = None
    noted_in: int | None = None  # the digest that had its story as unlike anything before
    class_before: SignalClass | None = None  # if it has crossed a class
    direction: Direction | None = None  # if it has crossed a class, or moved
    written: Written | None = None


class Novelty(Record):
    """New documents on one subject that are unlike every earlier one."""

    terms: list[str]  # what they have and earlier documents lack
    documents: list[str]
    sources: int
    quotation: Quotation


class Silence(Record):
    """A source that has stopped delivering."""

    source: str
    reason: str


class Digest(Record):
    name: str  # of the analysis
    number: int  # counted from 1; one with no news and no documents repeats the last number
    created: str
    since: str | None  # when the previous digest was made; None in the first
    run: str
    documents: int  # the new ones that were analysed
    dates: tuple[str, str] | None = None  # the span of most of those
    entered: list[SignalNews] = []  # the shortlist, the best first
    crossed: list[SignalNews] = []  # a class
    moved: list[SignalNews] = []  # watched topics
    reading: list[SignalNews] = []  # each with the new document that is most worth reading
    novel: list[Novelty] = []
    silent: list[Silence] = []
    sent_to: list[str] = []  # by the call that returned it: mail addresses, and "webhook"

    @property
    def is_quiet(self) -> bool:
        sections = self.entered, self.crossed, self.moved, self.reading, self.novel, self.silent
        return not any(sections)
