"""Admit readings to a store, and account for each."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path

from weaksignal.documents import Caveat, Document, RawDocument, Reading, Reference, Skip
from weaksignal.indexer import readers
from weaksignal.indexer.preparing import Preparer, digest
from weaksignal.indexer.stores import Store, Version
from weaksignal.jobs.shelves import SKIPPED
from weaksignal.settings import Study


class Selector:
    """Picks documents by id, URL, source, site, file or folder."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {name for name in names if name.strip()}
        self._folded = {name.lower() for name in self._names}
        self._paths = tuple(
            readers.origin_of(Path(name).expanduser().resolve() / "_")[:-1] for name in self._names
        )

        self._archives = tuple(f"{path[:-1]}:" for path in self._paths)

    def matches(self, about: Reference) -> bool:
        return bool(self._names) and (
            not self._names.isdisjoint((about.id, about.url, about.origin))
            or not self._folded.isdisjoint((about.site, (about.source or "").lower()))
            or str(Path(about.origin, "_")).startswith(self._paths)
            or about.origin.startswith(self._archives)
        )


class Intake:
    """Stores batches of readings, and keeps the account."""

    def __init__(self, store: Store, study: Study) -> None:
        self._store = store
        self._prepare = Preparer(study.language or "en")
        self._excluded = Selector(study.exclude)
        self._seen: dict[str, str] = {}
        self.outcomes: Counter[str] = Counter()
        self.skipped: list[Skip] = []
        self.warnings: list[str] = []

    def take(self, readings: Sequence[Reading]) -> None:
        stored = self._store.versions(
            [raw.reference.id for raw in readings if isinstance(raw, RawDocument)]
        )
        documents = []
        for reading in readings:
            outcome = (
                self._admit(reading, stored.get(reading.reference.id))
                if isinstance(reading, RawDocument)
                else reading
            )
            if isinstance(outcome, Document):
                documents.append(outcome)
                self.outcomes["updated" if outcome.reference.id in stored else "added"] += 1
            elif isinstance(outcome, Skip):
                self.skipped.append(outcome)
            elif isinstance(outcome, Caveat):
                self.warnings.append(outcome.message)
            else:
                self.outcomes["unchanged"] += 1
        if documents:
            self._store.add(documents)

    def record_skips(self, origins: set[str]) -> None:
        """What these origins skipped before is replaced by what they skipped now."""
        before = self._store.shelf(SKIPPED)
        stale = {
            place: None
            for place in before
            if not origins.isdisjoint(chain([place], _containers(place)))
        }
        now = {skip.place: asdict(skip) for skip in self.skipped}
        changes = {key: value for key, value in (stale | now).items() if before.get(key) != value}
        self._store.shelve(SKIPPED, changes)

    def _admit(self, raw: RawDocument, stored: Version | None) -> Document | Skip | None:
        """None for a document that is stored already."""
        about = raw.reference
        if about.id in self._seen:
            return Skip(raw.place, "duplicate id", f"{self._seen[about.id]} has id {about.id} too")
        self._seen[about.id] = raw.place
        if stored and stored.digest == digest(raw):
            return None
        # Row numbers repeat from file to file, and must not make one file overwrite another.
        if stored and about.id.isdigit() and stored.origin != about.origin:
            fix = "change the ids, or `remove` that file first"
            return Skip(raw.place, "duplicate id", f"{stored.origin} has id {about.id} too; {fix}")
        if stored:
            raw = replace(raw, reference=replace(about, collected=stored.collected))
        document = self._prepare(raw)
        if isinstance(document, Document) and self._excluded.matches(document.reference):
            return Skip(raw.place, "excluded", "by the setting `exclude`")
        return document


def _containers(place: str) -> Iterator[str]:
    """The files that a place such as data.zip:inner.csv:7 may lie in."""
    return (place[:end] for end, character in enumerate(place) if character == ":")
