"""What indexing, crawling and translating have done."""

from weaksignal.model.documents import ColumnsRead, Skip
from weaksignal.model.record import Record


class Indexed(Record):
    """What one `index` did."""

    added: int
    updated: int
    unchanged: int
    skipped: list[Skip]
    warnings: list[str]
    qualified: list[str] = []  # the ids of those added whose own id another document had
    gone: list[str] = []  # the ids of stored documents that their sources no longer hold
    pruned: int = 0  # how many of those were removed
    columns: list[ColumnsRead] = []  # one for each kind of table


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
    papers: dict[str, str] = {}  # the date of each paper that a search has given, by its id
    host: str | None = None  # if it asked us to stay away...
    not_before: float | None = None  # ...until then


class Reindexed(Record):
    documents: int
    runs: int


class GlossaryEntry(Record):
    language: str
    word: str
    translation: str
    documents: int
    corrected: bool


class SourceCount(Record):
    source: str
    documents: int
