"""Admit readings to a store, and account for each."""

import pickle
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence, Set
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache, partial
from tempfile import SpooledTemporaryFile
from typing import IO

from weaksignal import limits
from weaksignal.batches import batched
from weaksignal.indexer import pool
from weaksignal.indexer.likeness import Wording, is_split_into
from weaksignal.indexer.preparing import Preparer, prepare_in_worker
from weaksignal.indexer.stores import Store, Version
from weaksignal.indexer.stores.state import SKIPPED
from weaksignal.model.documents import (
    AbsentColumn,
    Caveat,
    ColumnsRead,
    Document,
    RawDocument,
    Reading,
    Skip,
    Unchanged,
)
from weaksignal.model.places import ShortPlace, in_full, shortened
from weaksignal.settings import Study, is_url
from weaksignal.study.catalogue import Catalogue
from weaksignal.study.origins import DUPLICATE, EXCLUDED, SHORTER, containers
from weaksignal.study.recognising import Recogniser, Verdict
from weaksignal.study.selecting import Selector

# Each batch is one transaction: large enough to be fast, small enough to lose little on Ctrl-C.
_BATCH_CHARACTERS = 3 * limits.MEGABYTE
# For workers the first are smaller, so that they have work soon, and share a small file.
_FIRST_BATCH_SHARE, _BATCH_GROWTH = 0.1, 1.3
_BATCH_DOCUMENTS = 1000
# What a reading weighs in a batch beside its text, and a document that is only counted.
_RECORD_CHARACTERS, _UNCHANGED_CHARACTERS = 300, 10
# More readings than this wait on disk.
_WAITING_BYTES = 20 * limits.MEGABYTE
# A reading to be stored, and the version that it is meant to replace.
_Change = tuple[Verdict, Version | None]


def in_batches(readings: Iterable[Reading], *, has_workers: bool) -> Iterator[list[Reading]]:
    remaining = iter(readings)
    size = round(_BATCH_CHARACTERS * (_FIRST_BATCH_SHARE if has_workers else 1))
    while batch := next(batched(remaining, size, _characters), None):
        yield batch
        size = min(round(size * _BATCH_GROWTH), _BATCH_CHARACTERS)


def _characters(reading: Reading) -> int:
    if isinstance(reading, Unchanged):
        return _UNCHANGED_CHARACTERS * len(reading.ids)
    return _RECORD_CHARACTERS + (len(reading.text) if isinstance(reading, RawDocument) else 0)


class DocumentAdder:
    """Stores batches of readings, and keeps the account."""

    def __init__(self, store: Store, study: Study, files: Set[str]) -> None:
        self._store = store
        self._language = study.language or "en"
        self._prepare = Preparer(self._language)
        # A cluster finds a document's words by itself.
        self._prepare_in_worker = partial(
            prepare_in_worker, self._language, with_drafts=not is_url(study.store)
        )
        self._excluded = Selector(study.exclude)
        self._unstored: dict[str, Verdict] = {}
        self._overtaken: list[RawDocument] = []
        self.catalogue = Catalogue(store)
        self.recogniser = Recogniser(store, self.catalogue, self._unstored, files)
        self.outcomes: Counter[str] = Counter()
        self.qualified: list[str] = []
        self.skipped: list[Skip] = []
        self.warnings: list[str] = []
        self.columns: list[ColumnsRead] = []
        self.absent_columns: set[tuple[str, str]] = set()  # each as a file and a field

    def take(
        self, batches: Iterable[Sequence[Reading]], *, has_workers: bool = False
    ) -> Iterator[None]:
        """Yields after each batch is stored. What has to be compared with the store comes last."""
        with (
            SpooledTemporaryFile(_WAITING_BYTES) as unclear,
            SpooledTemporaryFile(_WAITING_BYTES) as strangers,
        ):
            plain_cases = (self._plain_cases(batch, unclear) for batch in batches)
            yield from self._store_all(plain_cases, has_workers=has_workers)
            for raws in _waiting_in(unclear):
                pickle.dump([raw for raw in raws if not self._has_moved(raw)], strangers)
            yield from self._store_all(map(self._compared, _waiting_in(strangers)))
        while self._overtaken:
            raws, self._overtaken = self._overtaken, []
            yield from self._store_all([self._compared(raws)])
        self.catalogue.save()

    def split_files(self, gone: Iterable[str]) -> list[str]:
        """Those that were a whole file, whose articles have now been stored one by one."""
        met = cache(self.catalogue.met_in)
        candidates = [name for name in gone if met(self.catalogue.origin_of(name))]
        return [
            whole.reference.id
            for batch in batched(candidates, _BATCH_DOCUMENTS)
            for whole in self._store.documents(batch)
            if (origin := whole.reference.file)
            and is_split_into(
                Wording.of(whole), map(Wording.of, self._store.documents(met(origin)))
            )
        ]

    def record_skips(self, origins: set[str]) -> None:
        """What these origins skipped before is replaced by what they skipped now."""
        before = self._store.read_state(SKIPPED)
        stale = {
            place: None for place in before if not origins.isdisjoint([place, *containers(place)])
        }
        now = {skip.place: asdict(skip) for skip in self.skipped}
        changes = {key: value for key, value in (stale | now).items() if before.get(key) != value}
        self._store.write_state(SKIPPED, changes)

    def _plain_cases(self, readings: Sequence[Reading], unclear: IO[bytes]) -> list[_Change]:
        changes, waiting = [], []
        for reading in readings:
            if isinstance(reading, Unchanged):
                self.recogniser.count_as_known(reading.origin, len(reading.ids))
                self._count_unchanged(reading.origin, zip(reading.ids, reading.places, strict=True))
            elif isinstance(reading, Skip):
                self.skipped.append(reading)
            elif isinstance(reading, Caveat):
                self.warnings.append(reading.message)
                if isinstance(reading, AbsentColumn):
                    self.absent_columns.add((reading.origin, reading.field))
            elif isinstance(reading, ColumnsRead):
                if all(replace(reading, place=seen.place) != seen for seen in self.columns):
                    self.columns.append(reading)
            elif not (verdict := self.recogniser.at_first_sight(reading)):
                waiting.append(reading)
            elif change := self._enter(verdict):
                changes.append(change)
        if waiting:
            pickle.dump(waiting, unclear)
        return changes

    def _has_moved(self, raw: RawDocument) -> bool:
        if verdict := self.recogniser.as_moved(raw):
            self._enter(verdict)
        return verdict is not None

    def _compared(self, raws: list[RawDocument]) -> list[_Change]:
        return list(filter(None, map(self._enter, self.recogniser.by_comparison(raws))))

    def _enter(self, verdict: Verdict) -> _Change | None:
        """Brings the catalogue up to date. Returns what is to be stored, if anything."""
        name, place, origin = verdict.id, verdict.raw.place, verdict.raw.reference.origin
        before = self.catalogue.version(name)
        former = self.recogniser.former_holders(verdict) if before else []
        is_change = verdict.kind in ("new", "version")
        if is_change:
            self.catalogue.put(
                name, Version(verdict.digest, origin, before.collected if before else None)
            )
            self._unstored[name] = verdict
        elif not self.catalogue.has_met(name, origin):
            self.catalogue.hold(name, origin, verdict.digest)
        if verdict.kind in ("known", "copy"):
            self._count_unchanged(origin, [(name, shortened(place, origin))])
        else:
            self.catalogue.meet(name, origin, shortened(place, origin))
        self.catalogue.release(name, former)
        if verdict.kind == "shorter copy":
            self.skipped.append(Skip(place, SHORTER, f"the full text of {name} is kept"))
        return (verdict, before) if is_change else None

    def _count_unchanged(self, origin: str, found: Iterable[tuple[str, ShortPlace]]) -> None:
        """Unless this run has met them before."""
        unchanged, meet = 0, self.catalogue.meet
        for name, place in found:
            if earlier := meet(name, origin, place):
                detail = f"{earlier} is the same document, {name}"
                self.skipped.append(Skip(in_full(place, origin), DUPLICATE, detail))
            else:
                unchanged += 1
        self.outcomes["unchanged"] += unchanged

    def _store_all(
        self, batches: Iterable[list[_Change]], *, has_workers: bool = False
    ) -> Iterator[None]:
        """Workers prepare the next batches while one is stored."""
        pending: deque[tuple[list[_Change], Future[list[Document | Skip]] | None]] = deque()
        for changes in batches:
            job = None
            if has_workers and changes:
                job = pool.submit(partial(self._prepare_in_worker, _named(changes)))
            # Starting the workers is not worth it for a single batch.
            has_workers = has_workers or bool(changes)
            pending.append((changes, job))
            if len(pending) > pool.COUNT:
                self._store_prepared(*pending.popleft())
                yield
        for waiting in pending:
            self._store_prepared(*waiting)
            yield

    def _store_prepared(
        self, changes: list[_Change], job: Future[list[Document | Skip]] | None
    ) -> None:
        if not changes:
            return
        prepared = None
        with suppress(BrokenExecutor):  # a damaged file has crashed the workers
            prepared = job.result() if job else None
        prepared = prepared or list(map(self._prepare, _named(changes)))
        with self._store.exclusive():
            stored = self._store.versions([verdict.id for verdict, _ in changes])
            documents = {}
            for (verdict, before), document in zip(changes, prepared, strict=True):
                if self._admit(verdict, before, stored.get(verdict.id), document):
                    assert isinstance(document, Document)
                    documents[verdict.id] = document
                    about = document.reference
                    stored[about.id] = Version(document.digest, about.origin, about.collected)
                if self._unstored.get(verdict.id) is verdict:
                    del self._unstored[verdict.id]
            if documents:
                self._store.add(list(documents.values()))
            self.catalogue.save(self._unstored)

    def _admit(
        self,
        verdict: Verdict,
        expected: Version | None,
        stored: Version | None,
        document: Document | Skip,
    ) -> bool:
        raw = verdict.raw
        if isinstance(document, Skip):
            self.skipped.append(document)
        elif self._excluded.matches(document.reference):
            self.skipped.append(Skip(raw.place, EXCLUDED, "by the setting `exclude`"))
        elif stored and stored.digest != (expected and expected.digest):
            self._overtaken.append(raw)  # another command has taken its id meanwhile
        else:
            self.outcomes["updated" if stored else "added"] += 1
            if not stored and verdict.id != raw.reference.id:
                self.qualified.append(verdict.id)
            return True
        self.catalogue.take_back(verdict.id, raw.reference.origin, stored)
        return False


def _named(changes: list[_Change]) -> list[RawDocument]:
    """Under their ids in the store. A new version keeps the day of the first."""
    return [
        raw
        if before is None and verdict.id == raw.reference.id
        else replace(
            raw,
            reference=replace(
                raw.reference, id=verdict.id, collected=before.collected if before else None
            ),
        )
        for verdict, before in changes
        for raw in [verdict.raw]
    ]


def _waiting_in(file: IO[bytes]) -> Iterator[list[RawDocument]]:
    end = file.tell()
    file.seek(0)
    while file.tell() < end:
        yield pickle.load(file)
