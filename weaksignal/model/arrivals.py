"""What digests are made from: the new documents' figures, and what the reader has been told."""

from weaksignal.model.digests import Direction, Novelty, Silence
from weaksignal.model.record import Record
from weaksignal.model.records import SignalClass
from weaksignal.model.written import Quotation


class SignalArrivals(Record):
    """One signal among the new documents."""

    documents: int = 0
    sources: int = 0
    are_first: bool = False  # no earlier document is in the signal, or has its name
    expected: float | None = None  # as many as its earlier share would give
    # The chances of so many, and of so few, if its share had not changed.
    rise_chance: float = 1
    fall_chance: float = 1
    story: list[str] = []  # its recent documents that are on one subject, the most typical first
    story_part: float = 1  # of the recent documents
    is_coherent: bool = True  # whether those are enough to say that it is about something
    has_typical: bool = True  # whether a new document does more than mention it
    continues: list[str] = []  # the signals under which the same story was announced
    noted_in: int | None = None  # the digest that had it as unlike anything before
    akin: list[str] = []  # those whose new documents tell the same story
    quotations: list[Quotation] = []  # from the new documents, the most worth reading first


class Arrivals(Record):
    """The slow part of a digest. It is worked out with the run, while the matrices are at hand."""

    since: str | None  # the run that the last digest was made from
    documents: int
    dates: tuple[str, str] | None = None
    signals: dict[str, SignalArrivals] = {}
    novel: list[Novelty] = []
    silent: list[Silence] = []

    @property
    def quoted(self) -> set[str]:
        quotations = [quotation for new in self.signals.values() for quotation in new.quotations]
        return {each.document.id for each in (*quotations, *(g.quotation for g in self.novel))}


class Announcement(Record):
    """What the reader has been told of a signal that entered the shortlist."""

    story: list[str]  # as in `SignalArrivals`
    # The last digest at which the story was on the shortlist, and its documents' last date.
    number: int
    date: str | None = None


class Mention(Record):
    direction: Direction
    number: int  # of the last digest at which it held


class Told(Record):
    """What the digests of one analysis have said so far."""

    number: int = 0  # of the last digest
    created: str | None = None
    run: str | None = None
    is_read: bool = True  # False while the last digest was to be sent, and has reached nobody
    announced: dict[str, Announcement] = {}  # by signal
    noted: dict[int, list[list[str]]] = {}  # by recent digest: the documents of each novelty
    classes: dict[str, SignalClass] = {}  # by signal: as the reader knows it
    crossings: dict[str, Mention] = {}  # by signal: the last
    moves: dict[str, Mention] = {}  # by watched topic: the last
    silent: list[str] = []  # the sources that were reported, and have not come back
    arrival_days: list[str] = []  # those of the latest digests that had new documents
