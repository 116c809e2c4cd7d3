"""What the search of a large study's sample leaves for counting all its documents."""

from weaksignal.model.record import Record
from weaksignal.model.records import Keyword, SweepPoint


class Account(Record):
    """What a run tells of its search, beside the signals."""

    language: str
    statements: list[str]
    k: int
    sweep: list[SweepPoint]
    chosen: dict[str, int | float]
    notes: list[str]
    versions: dict[str, str]
    keywords: list[Keyword]


class Fields(Record):
    """The use of everyday terms in groups of relevant passages, and in groups of the others."""

    terms: list[str]
    kept: list[list[int]]
    dropped: list[list[int]]


class Rendering(Record):
    """How documents are brought into one language."""

    language: str
    meanings: dict[str, dict[str, str]] = {}  # by language and term
    markers: list[str] = []  # terms that would only show a document's language
    refusal: str = "too few to fetch a model for"  # why others are left out, without meanings


class Sieve(Record):
    """What the sample has shown of the text, so that every batch is read alike."""

    rendering: Rendering
    variants: dict[str, str]  # by a term, that of its other spelling
    repeated: list[int]  # the fingerprints of footers and the like
    fields: Fields | None
    chosen: dict[str, float]
    notes: list[str]
    company: list[str]  # documents that each batch is read with, to show what is usual


class Outline(Record):
    """One signal, apart from its documents."""

    parts: list[str]  # the ids whose definitions give its documents: more than one after a merge
    stamp: str  # of those definitions
    terms: dict[str, float]  # they choose the evidence, and give the impact...
    typical: float  # ...as a part of this
    needs: list[list[str]] | None  # a member has all the terms of one of these, if that is known
    # What the sample has shown of it.
    phrases: list[str]
    synonyms: int
    promise: float
    score: float
    is_seasonal: bool
    is_noise: bool  # to the method, whatever its sources


class Plan(Record):
    question: str  # a hash of the hypothesis, the settings and all else that decides what counts
    sieve: Sieve
    outlines: dict[str, Outline]
    promises: dict[str, float]  # by signal, as the last search has left them for merges to come
    cuts: list[float]  # the relatedness from which a signal bears on each statement
    rise_level: float | None
    windows: list[str]  # those that were compared
    account: Account
    present: int  # the documents that its keywords were counted in
    # The documents that have come, changed or gone since the sample was searched, and since all
    # were counted.
    since_search: int = 0
    since_count: int = 0
