"""Where a study is kept: one protocol, and a way to open a store by its location."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from weaksignal.errors import StoreError
from weaksignal.indexer.stores.details import RunDetails
from weaksignal.model.documents import Document, Listed, Reference
from weaksignal.model.records import Run, RunSummary
from weaksignal.model.tables import Amendment, Supplement, Tables
from weaksignal.progress import Progress
from weaksignal.settings import DatedBy, Study, is_url

if TYPE_CHECKING:
    from weaksignal.model.corpus import Corpus, Streams

# A store of an older format is read as it is, and upgraded when it is first written to.
FORMAT_VERSION = 2


@dataclass(frozen=True, slots=True)
class Version:
    """Enough of a stored document to tell whether a new reading changes it."""

    digest: str
    origin: str
    collected: str | None


@dataclass(frozen=True)
class Query:
    """A word matches in any of its forms; several words in one string match as a phrase."""

    required: Sequence[str] = ()
    excluded: Sequence[str] = ()
    choices: Sequence[Sequence[str]] = ()  # of each, at least one is required
    language: str | None = None
    source: str | None = None  # a source or a site, in any letter case
    ids: Collection[str] | None = None
    # Days, both included. A document that has only a year or a month counts as of its first day.
    since: str | None = None
    until: str | None = None
    dated_by: DatedBy = "date"
    offset: int = 0
    limit: int = 10

    @property
    def groups(self) -> list[Sequence[str]]:
        """A document must have a phrase of each."""
        return [*([phrase] for phrase in self.required), *self.choices]

    @property
    def date_field(self) -> str:
        return "collected" if self.dated_by == "crawl" else "date"


@dataclass(frozen=True)
class Matches:
    ids: list[str]  # of the page that was asked for, the best first
    total: int


class Store(Protocol):
    def versions(self, ids: Sequence[str] | None = None) -> dict[str, Version]:
        """Of those ids that are stored, or else of all documents."""

    def all_versions(self) -> Iterator[tuple[str, str, str, str | None]]:
        """Each id with the fields of its `Version`, in any order and without holding them all."""

    def add(self, documents: Sequence[Document]) -> None:
        """Store a batch. A document replaces the one with its id."""

    def remove(self, ids: Sequence[str]) -> None: ...

    def references(self) -> Iterator[Reference]: ...

    def documents(self, ids: Iterable[str]) -> Iterator[Document]:
        """In the order asked. Ids that are not stored are passed over."""

    def search(self, query: Query) -> Matches: ...

    def count_by_date(self, query: Query) -> dict[str | None, int]:
        """All the documents that match, by their date as it is stored."""

    def stems(self, words: Sequence[str], language: str) -> list[str | None]:
        """The term that this store makes of each word; None for a stop word."""

    def count(self) -> tuple[int, int]:
        """The documents, and their sentences."""

    def listing(self) -> Iterator[Listed]:
        """Every document, in any order."""

    def snapshot(self) -> AbstractContextManager[None]:
        """What is read inside it is of one moment, if the store can do that. It may be nested."""

    def streams(self, ids: Sequence[str]) -> "Streams":
        """The words of those that are stored, in any order. It is quicker than `corpus`."""

    def corpus(self, ids: Sequence[str] | None = None) -> AbstractContextManager["Corpus"]:
        """These documents, or all, as arrays in the order of `Entry.order`. It is a snapshot."""

    def save_run(
        self, run: Run, details: RunDetails, tables: Tables, supplement: Supplement | None = None
    ) -> None:
        """Store a run and publish its tables, whole or not at all. It becomes the latest.

        A store may apply the `supplement` in place of writing all the assignments again.
        """

    def revise_run(self, run: Run, details: RunDetails) -> None:
        """Replace a stored run, whole or not at all. It keeps its place among the runs."""

    def publish(self, name: str, tables: Tables, supplement: Supplement | None = None) -> None:
        """Replace some tables of one analysis, all at once."""

    def amend(self, name: str, amendments: Sequence[Amendment]) -> bool:
        """Change published cells in place. False if the tables must be published again instead."""

    def compact(self) -> None:
        """Give back the space of what has been deleted."""

    def rebuild(self, progress: Progress) -> None:
        """Analyse the stored documents again, with no gap for readers."""

    def runs(self) -> list[RunSummary]:
        """The oldest first."""

    def latest_run(self, name: str) -> Run | None: ...

    def run(self, run_id: str) -> Run: ...

    def details(self, run_id: str) -> RunDetails:
        """Its pages are read later, and raise OutdatedError if the run was revised meanwhile."""

    def read_state(self, section: str, keys: Sequence[str] | None = None) -> dict[str, Any]:
        """A section of the state holds small JSON values by key, such as what was skipped."""

    def write_state(self, section: str, values: Mapping[str, Any]) -> None:
        """None deletes a key."""

    def exclusive(self) -> AbstractContextManager[None]:
        """Keep other commands from changing labels and results meanwhile. It may be nested."""

    def versions_used(self) -> dict[str, str]:
        """The engine and the analyzer, for the run's record."""


def check_format(version: int, what: str) -> None:
    if version > FORMAT_VERSION:
        raise StoreError(
            f"{what} has format {version}, and this version reads up to {FORMAT_VERSION}. "
            "Upgrade weaksignal to open it."
        )


def open_store(study: Study, *, create: bool = False) -> AbstractContextManager[Store]:
    if is_url(study.store):
        from weaksignal.indexer.stores.cluster.store import open_cluster

        return open_cluster(study.store, study.cluster, create=create)
    from weaksignal.indexer.stores.sqlite import open_sqlite

    return open_sqlite(study.store, create=create)
