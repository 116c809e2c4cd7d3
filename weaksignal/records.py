"""The results that jobs return and stores keep. `model_dump()` gives the documented JSON."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from weaksignal.documents import Reference, Skip

SignalClass = Literal["weak", "strong", "faint", "known", "noise"]
CLASSES: tuple[SignalClass, ...] = ("weak", "strong", "faint", "known", "noise")


class Record(BaseModel):
    model_config = ConfigDict(
        frozen=True, serialize_by_alias=True, validate_by_name=True, defer_build=True
    )


class Assignment(Record):
    """One document in one pattern, with the sentence that shows best why."""

    signal: str
    document: Reference
    impact: float
    evidence: str
    # In a pattern's best evidence: the words that match, each with its gloss if it is foreign.
    marks: dict[str, str | None] = {}
    reprints: list[str] = []


class Slice(Record):
    """One language or source: its part of a pattern, against its part of the collection."""

    value: str
    documents: int
    share: float
    overall: float
    deviation: Literal["over", "under"] | None = None  # only where it is beyond chance


class Pattern(Record):
    id: str
    signal_class: Annotated[SignalClass, Field(alias="class")]
    name: str
    share: float
    terms: list[str]
    confidence: float | None = None
    parent: str | None = None  # the larger theme that it is part of
    objection: str | None = None  # why it counts as noise
    related: bool | None
    relatedness: list[float]  # to each statement of the hypothesis
    statements: list[int]  # those it bears on, counted from 1, the closest first
    documents: list[str]
    reprints: list[str]
    evidence: list[Assignment]
    languages: list[Slice]
    countries: list[Slice]
    sources: list[Slice]
    organisations: list[Slice] = []  # the institutions of its papers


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


class Run(RunSummary):
    """One analysis. It never changes once it is stored."""

    language: str
    statements: list[str]
    within: str | None = None  # the pattern whose documents alone were analysed
    funnel: Funnel
    sweep: list[SweepPoint]
    chosen: dict[str, float]
    notes: list[str]
    settings: dict[str, Any]
    versions: dict[str, str]
    patterns: list[Pattern]

    def of_class(self, *classes: SignalClass) -> list[Pattern]:
        return [pattern for pattern in self.patterns if pattern.signal_class in classes]


class RunDetails(Record):
    """The bulky part of a run, which is loaded only when it is needed."""

    assignments: list[Assignment]
    left_out: list[Skip]


class Indexed(Record):
    """What one `index` did."""

    added: int
    updated: int
    unchanged: int
    skipped: list[Skip]
    warnings: list[str]


class Visit(Record):
    """What became of one address or search, and what the next crawl needs to know of it."""

    url: str
    outcome: str
    detail: str = ""
    failed: bool = False
    kind: str | None = None  # page, feed, sitemap or search
    checked: float  # seconds since 1970
    query: str | None = None
    document: str | None = None
    final_url: str = ""  # after redirects
    validators: dict[str, str] = {}  # the headers that ask whether it has changed
    links: list[str] | None = None
    host: str | None = None  # if it asked us to stay away...
    not_before: float | None = None  # ...until then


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


class GlossaryEntry(Record):
    language: str
    word: str
    translation: str
    documents: int
    corrected: bool


class Reindexed(Record):
    documents: int
    runs: int


class Scan(Record):
    indexed: Indexed
    run: Run


class Tag(Record):
    id: str
    signal_class: Annotated[SignalClass, Field(alias="class")]
    name: str


class Hit(Record):
    document: Reference
    sentence: str
    signals: list[Tag]


class SourceCount(Record):
    source: str
    documents: int
