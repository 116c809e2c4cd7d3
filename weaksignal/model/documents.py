"""A document on its way from a source to a store."""

from array import array
from collections.abc import Iterable, MutableSequence, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from operator import attrgetter
from pathlib import PurePath
from sys import intern
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from weaksignal.addresses import is_url
from weaksignal.model.places import ShortPlace

if TYPE_CHECKING:
    from weaksignal.settings import DatedBy

# What an id was taken from. An accession number is a database's, and so the same in every file.
NamedBy = Literal["id", "accession", "url", "path", "text"]

NO_MARK = 0

_GENERIC_ENDINGS = {"ai", "cc", "co", "fm", "gg", "io", "ly", "me", "sh", "so", "to", "tv", "ws"}
_COUNTRIES = {"uk": "GB", "gov": "US", "edu": "US", "mil": "US"}


@dataclass(frozen=True, slots=True)
class Reference:
    """All that is known of a document, but its text."""

    id: str
    title: str | None = None
    url: str | None = None
    date: str | None = None  # ISO 8601, as precise as is known: 2024, 2024-05 or 2024-05-17
    language: str | None = None  # ISO 639-1
    site: str | None = None  # the URL's registered domain
    source: str | None = None  # who is speaking
    authors: tuple[str, ...] = ()
    institutions: tuple[str, ...] = ()
    query: str | None = None  # the search that found it
    origin: str = ""  # the file or address it was read from
    collected: str | None = None  # the day it was first indexed
    read_as: str = "en"  # the language of its stemming, even where its own is unknown

    def __reduce__(self) -> tuple[Any, ...]:
        """A frozen class with slots is otherwise slow to send to a worker."""
        return Reference, attrgetter(*self.__match_args__)(self)

    @property
    def country(self) -> str | None:
        """From the site's ending, unless that is sold as a generic one."""
        ending = (self.site or "").rpartition(".")[2]
        is_national = len(ending) == 2 and ending.isalpha() and ending not in _GENERIC_ENDINGS
        return _COUNTRIES.get(ending) or (ending.upper() if is_national else None)

    def date_by(self, dated_by: "DatedBy") -> str | None:
        return self.collected if dated_by == "crawl" else self.date

    @property
    def file(self) -> str | None:
        """Where a document that is a whole file now lies. Its id is the path that it had first."""
        first, now = PurePath(self.id), PurePath(self.origin)
        was_file = first.is_absolute() and first.suffix.partition("~")[0] == now.suffix
        return self.origin if was_file or self.id == self.origin else None

    @property
    def link(self) -> str | None:
        """The URL, if it is safe to offer as a link."""
        return self.url if self.url and is_url(self.url) else None


class Listed(NamedTuple):
    """As much of a stored document as it takes to count it. A million of them fit in memory."""

    id: str
    digest: str
    sentences: int
    about: Reference  # from `counted_as`, and so shared with others


def version_key(name: str, digest: str) -> int:
    """A hash of 64 bits, which stands for one version of one document."""
    return int.from_bytes(blake2b(f"{name} {digest}".encode(), digest_size=8).digest())


COUNTED = ("date", "language", "site", "source", "origin", "collected", "read_as")


def counted_as(
    values: Iterable[str | None], authors: Sequence[str], institutions: Sequence[str]
) -> Reference:
    """From its `COUNTED` values: without what tells one document from another.

    A site's first authors show if it is a host. Most of a large study's references differ in
    something, but few of their strings do, and those are shared.
    """
    date, language, site, source, origin, collected, read_as = [v and intern(v) for v in values]
    first = (intern(authors[0]),) if authors and source == site else ()
    about = date, language, site, source, first, tuple(map(intern, institutions))
    return Reference("", None, None, *about, None, origin or "", collected, read_as or "")


@dataclass(frozen=True)
class RawDocument:
    """A document as a reader found it."""

    reference: Reference
    text: str
    place: str  # file and line, for messages
    named_by: NamedBy = "id"
    address: str | None = None  # where a page was served, if its id is a canonical link elsewhere
    pages: tuple[str, ...] = ()  # the text of each page or slide, if it has any
    mark: int = field(default=NO_MARK, compare=False)  # by which its row will be known again

    @cached_property
    def digest(self) -> str:
        """Changes with the document, but not with where or when it was found."""
        about = self.reference
        parts = [about.title, about.url, about.date, about.language, about.source, self.text]
        joined = "\0".join([part or "" for part in [*parts, *about.authors, *about.institutions]])
        return blake2b(joined.encode(errors="replace"), digest_size=16).hexdigest()

    def at_own_address(self) -> "RawDocument":
        about = replace(self.reference, id=self.address or self.reference.id, url=self.address)
        return replace(self, reference=about, address=None) if self.address else self


class WordList(NamedTuple):
    key: str  # a later list with the same key begins with this one
    lines: str  # each has a language, a space and a spelling


class DraftWords(NamedTuple):
    """A document's packed word ids, by a list of its own and not yet by its store's."""

    stream: bytes
    words: WordList


@dataclass(frozen=True)
class Document:
    """A document as it is stored: cleaned, and split into paragraphs of sentences."""

    reference: Reference
    paragraphs: list[list[str]]
    digest: str  # of the raw document, to tell whether it has changed
    pages: tuple[int, ...] = ()  # for each page or slide, the place of its first sentence
    draft: DraftWords | None = field(default=None, compare=False, repr=False)  # from a worker

    @property
    def paragraphs_with_title(self) -> list[list[str]]:
        """The paragraphs, after the title as a paragraph of its own."""
        title = self.reference.title
        return [[title], *self.paragraphs] if title else self.paragraphs

    @property
    def sentences(self) -> list[str]:
        return [sentence for paragraph in self.paragraphs_with_title for sentence in paragraph]

    @property
    def text(self) -> str:
        return "\n\n".join(" ".join(paragraph) for paragraph in self.paragraphs)


@dataclass(frozen=True, slots=True)
class Skip:
    """Something that was not indexed or not analysed. Skips are counted by `reason`."""

    place: str
    reason: str
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Caveat:
    """Something was indexed, but not all of it could be understood."""

    message: str


@dataclass(frozen=True, slots=True)
class AbsentColumn(Caveat):
    """A file lacks the column that the analyst has named for a field."""

    origin: str
    field: str


@dataclass(frozen=True, slots=True)
class ColumnsRead:
    """Which column of a table was read as what."""

    place: str
    layout: str | None  # the database whose export it is
    fields: dict[str, list[str]]  # of each field's columns, the first that is filled is taken
    unused_dates: list[str]  # other columns that hold dates


@dataclass(frozen=True, slots=True)
class Unchanged:
    """Documents that follow one another in a file, and are stored as they stand there."""

    origin: str
    ids: list[str] = field(default_factory=list)
    places: list[ShortPlace] = field(default_factory=list)
    marks: MutableSequence[int] = field(default_factory=lambda: array("Q"))

    def append(self, name: str, place: ShortPlace, mark: int) -> None:
        self.ids.append(name)
        self.places.append(place)
        self.marks.append(mark)


Reading = RawDocument | Unchanged | Skip | Caveat | ColumnsRead
