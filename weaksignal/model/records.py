"""Signals and the runs that find them."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from weaksignal.model.actors import Actor
from weaksignal.model.documents import Reference
from weaksignal.model.ideas import Idea
from weaksignal.model.indexing import Indexed
from weaksignal.model.record import Record
from weaksignal.model.written import Written
from weaksignal.settings import DatedBy as DatedBy
from weaksignal.settings import Period as Period

SignalClass = Literal["weak", "strong", "faint", "known", "noise"]
Status = Literal["new", "growing", "tentative", "steady", "fading", "gone"]
Verdict = Literal["supports", "contradicts"]
ImpactRating = Literal["low", "medium", "high"]
Horizon = Literal["short", "medium", "long"]
HORIZON_SPANS: dict[Horizon, str] = {
    "short": "within 2 years",
    "medium": "in 2 to 5 years",
    "long": "in more than 5 years",
}
PERIODS: tuple[Period, ...] = ("year", "quarter", "month", "week", "day")
SHORTLISTED = 25
RISING: tuple[Status, ...] = ("new", "growing")
CLASSES: tuple[SignalClass, ...] = ("weak", "strong", "faint", "known", "noise")


class Assignment(Record):
    """One document in one pattern, with the sentence that shows best why."""

    signal: str
    document: Reference
    impact: float
    evidence: str
    place: str | None = None  # its page, section or paragraph, in a long document
    # In a pattern's best evidence: the words that match, each with its gloss if it is foreign.
    marks: dict[str, str | None]
    reprints: list[str]


class Bearing(Record):
    """The sentence that shows how a signal bears on a statement."""

    statement: int  # counted from 1
    sentence: str
    document: Reference
    place: str | None = None


class Slice(Record):
    """One language or source: its part of a pattern, against its part of the collection."""

    value: str
    documents: int
    share: float
    overall: float
    deviation: Literal["over", "under"] | None = None  # only where it is beyond chance


class Point(Record):
    period: str
    documents: int
    share: float  # of that period's documents
    signal_class: Annotated[SignalClass, Field(alias="class")]
    thin: bool  # too few documents to judge alone


# Day by day, most signals have the same few points. An object for each would cost more memory and
# garbage collection than all else in a run. So many are enough for decades of days.
shared_point = lru_cache(maxsize=65_536)(Point)


def _shared_points(points: Any) -> Any:
    if not isinstance(points, list):
        return points
    return [shared_point(**point) if isinstance(point, dict) else point for point in points]


History = Annotated[list[Point], BeforeValidator(_shared_points)]


class Growth(Record):
    """The current share over the earlier one, with its 95% interval."""

    ratio: float
    low: float
    high: float


class Trend(Record):
    status: Status
    growth: Growth
    history: list[Point]


class Keyword(Record):
    term: str
    documents: int
    diffusion: float  # the share of current documents that use it
    diffusion_growth: float
    visibility: float  # mentions for each current document
    visibility_growth: float
    rising: bool  # beyond chance


class Label(Record):
    """What the analyst has said of a signal."""

    name: str = ""
    note: str = ""
    verdicts: dict[str, Verdict] = {}  # by statement
    impact: ImpactRating | None = None  # how much it would matter
    horizon: Horizon | None = None  # and when
    dismissed: bool = False
    pinned: bool = False
    merged_into: str | None = None


class Watch(Record):
    """A topic of the analyst's own. A document belongs if it fits any query, or the examples."""

    queries: list[str] = []  # as they were typed
    examples: list[str] = []  # ids of documents

    @property
    def in_words(self) -> str:
        like = [f"like {len(self.examples):,} example(s)"] if self.examples else []
        return "; ".join([*self.queries, *like])


def next_id(signals: Iterable[str]) -> str:
    """The first id after all of these."""
    return f"s{1 + max((int(signal[1:]) for signal in signals), default=0)}"


class Definition(Record):
    """What a signal's id stands for. It can be applied to any document."""

    documents: list[str]  # those that it was found with
    terms: dict[str, float]  # and their leading terms
    name: str = ""
    # Either it holds every document that has one of these phrases, which are written as stems...
    phrases: list[str] = []
    until: str | None = None  # the last date of the study in which it was found
    # ...or it holds its first documents, and those whose weighted terms reach the cut.
    rule: dict[str, float] = {}
    cut: float = 0
    exceptions: list[str] = []  # those that reached the cut at first, yet did not belong
    # A watched topic also holds the documents that fit its queries. Its id outlasts the watch.
    watch: Watch | None = None
    is_unwatched: bool = False
    # What the method said of it.
    score: float = 0
    confidence: float | None = None
    relatedness: dict[str, float] = {}  # by statement
    by_meaning: bool = False  # whether that is a cosine of meanings, or of words

    @property
    def active_watch(self) -> Watch | None:
        return None if self.is_unwatched else self.watch


class Basis(Record):
    """The documents that a run rests on."""

    documents: list[str]  # those analysed
    fingerprint: str  # of all that were stored
    since_map: int  # how many have come or gone since the map of established themes was drawn


class Compared(Record):
    """The present, and the periods before it that it is compared with."""

    now: str
    now_documents: int
    before: str
    before_documents: int


class Change(Record):
    signal: str
    name: str
    kind: Literal["appeared", "disappeared", "rising", "reclassified", "split", "merged"]
    before: SignalClass | None
    after: SignalClass | None
    other: str | None = None  # the signal that it split from, or merged into


class Pattern(Record):
    id: str
    signal_class: Annotated[SignalClass, Field(alias="class")]
    name: str
    share: float
    share_now: float | None = None  # of the latest period, where dates allow
    reason: str = ""  # its counts, in plain words
    terms: list[str]
    phrases: list[str] = []  # if it is every document that has one of these
    watched: Watch | None = None  # if the analyst has asked for it, and no method has found it
    found_as: str | None = None  # a found signal that has much the same documents as a watched one
    confidence: float | None = None
    parent: str | None = None  # the larger theme that it is part of
    objection: str | None = None  # why it counts as noise
    related: bool | None
    relatedness: list[float]  # to each statement of the hypothesis
    statements: list[int]  # those it bears on, counted from 1, the closest first
    bearings: list[Bearing] = []
    documents: list[str]
    # By each of them that has several passages: the sentences at which that of its evidence starts
    # and stops, counted from 0.
    passages: dict[str, tuple[int, int]] = {}
    reprints: list[str]
    evidence: list[Assignment]
    languages: list[Slice]
    countries: list[Slice]
    sources: list[Slice]
    organisations: list[Slice] = []  # the institutions of its papers
    actors: list[Actor] = []
    # Where dates allow.
    status: Status | None = None
    growth: Growth | None = None
    history: History = []
    label: Label | None = None
    written: Written | None = None  # by a language model
    ideas: list[Idea] = []  # filled by `show`

    @property
    def trend_word(self) -> str:
        """For people, who take "steady" to mean flat, and not too few documents to tell."""
        if self.status and self.watched and not self.documents:
            return "unclear"
        is_unclear = self.status == "steady" and self.growth and not 0.5 < self.growth.ratio < 2
        return "unclear" if is_unclear else self.status or ""

    @property
    def is_dismissed(self) -> bool:
        return bool(self.label and self.label.dismissed)


class Funnel(Record):
    """Where the documents went, from those read to those analysed."""

    read: int
    skipped: dict[str, int]
    stored: int
    left_out: dict[str, int]
    relevant: int
    analysed: int


class SweepPoint(Record):
    k: int
    weak: int
    related: int | None


class RunSummary(Record):
    id: str
    name: str
    created: str
    method: str
    hypothesis: str | None
    documents: int
    k: int
    classes: dict[SignalClass, int]
    is_abridged: bool = False  # an older run keeps its signals' figures, but not their documents

    @property
    def scope(self) -> tuple[int, str | None]:
        """It is the same if the same documents are merely analysed again."""
        return self.documents, self.hypothesis


class Run(RunSummary):
    """One analysis. Once it is stored, only watches and the removal of documents change it."""

    language: str
    statements: list[str]
    within: str | None = None  # the pattern whose documents alone were analysed
    until: str | None = None  # if it goes back to that date; such a run is never stored
    funnel: Funnel
    sweep: list[SweepPoint]
    chosen: dict[str, int | float]
    notes: list[str]
    settings: dict[str, Any]
    versions: dict[str, str]
    previous: str | None  # the run that `changes` are counted from
    changes: list[Change]
    keywords: list[Keyword]
    period: Period | None = None
    compared: Compared | None = None
    shortlist: list[str]  # the ids to read, the best first
    patterns: list[Pattern]

    @model_validator(mode="before")
    @classmethod
    def _with_shortlist(cls, values: Any) -> Any:
        """A run of format 1 has none, and listed its weak signals first."""
        if isinstance(values, dict) and "shortlist" not in values:
            weak = [pattern["id"] for pattern in values["patterns"] if pattern["class"] == "weak"]
            return values | {"shortlist": weak[:SHORTLISTED]}
        return values

    @property
    def looks_ahead(self) -> bool:
        """Whether the shortlist is what is rising, rather than the weak signals."""
        return self.compared is not None and self.method == "stable"

    @property
    def shortlisted(self) -> list[Pattern]:
        by_id = {pattern.id: pattern for pattern in self.patterns}
        return [by_id[signal] for signal in self.shortlist]

    @property
    def watched(self) -> list[Pattern]:
        """The watched topics, the oldest first."""
        return sorted((p for p in self.patterns if p.watched), key=lambda p: int(p.id[1:]))

    def with_patterns(self, patterns: list[Pattern]) -> "Run":
        classes = dict(Counter(pattern.signal_class for pattern in patterns))
        return self.model_copy(update={"patterns": patterns, "classes": classes})

    def of_class(self, *classes: SignalClass) -> list[Pattern]:
        """Without those that the analyst has dismissed."""
        return [p for p in self.patterns if p.signal_class in classes and not p.is_dismissed]


class Trace(Record):
    created: str
    period: Period
    periods: list[str]
    sizes: list[int]  # each period's documents
    compared: Compared | None = None
    left_out: dict[str, int]
    statements: list[str]
    notes: list[str]
    shortlist: list[str] = []
    signals: list[Pattern]
    keywords: list[Keyword]


class Scan(Record):
    indexed: Indexed
    run: Run
