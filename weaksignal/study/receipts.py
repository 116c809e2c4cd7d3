"""Read files, but not what is stored already. A file's receipt lists what it gave last time.

A receipt says nothing of the store. Each document in it is looked up before it is trusted, so it
does not matter what has been removed since, or was never stored because of a kill.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from pydantic_core import to_json

from weaksignal.batches import batched
from weaksignal.indexer import readers
from weaksignal.indexer.readers import fingerprints, workers
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import RECEIPT_PAGES, RECEIPTS
from weaksignal.model.documents import (
    NO_MARK,
    AbsentColumn,
    Caveat,
    ColumnsRead,
    RawDocument,
    Reading,
    Skip,
    Unchanged,
)
from weaksignal.model.places import shortened
from weaksignal.progress import Progress
from weaksignal.settings import Input
from weaksignal.study.catalogue import Catalogue
from weaksignal.study.recognising import Recogniser

# About 80 KB. Rows that are appended to a file leave its earlier pages as they are.
_PAGE_ENTRIES = 1000
# So many go to the store, or come from it, at once. A receipt has up to a page of its own.
_PAGES_AT_ONCE, _FILES_AT_ONCE = 5, 100
# These may be the fault of the disk or of a busy machine, so the file is tried again.
_PASSING_FAULTS = ("unreadable", "corrupt file", "not a file")
_KINDS = {kind.__name__: kind for kind in (Skip, Caveat, AbsentColumn, ColumnsRead)}

# A document, as [id, digest, place, mark]; the origin of those that follow; or another reading.
_Entry: TypeAlias = list[Any] | str | dict[str, str]


class _Receipt(NamedTuple):
    manner: str  # a hash of the program, and of the settings that the file was read by
    content: str | None  # a hash of the file, if the same bytes are sure to give the same
    pages: list[str]  # their keys, which are hashes too
    last_page: list[_Entry]  # the only one of most files


@dataclass
class _Draft:
    """Among the readings, it stands before those of its file and again after them."""

    file: str
    earlier: _Receipt | None
    manner: str
    content: str | None = None
    pages: list[str] = field(default_factory=list)
    last_page: list[_Entry] = field(default_factory=list)
    origin: str | None = None
    has_faults: bool = False

    def turn_to(self, origin: str) -> None:
        if origin != self.origin:
            self.origin = origin
            self.last_page.append(origin)


class Receipts:
    def __init__(self, store: Store, catalogue: Catalogue, recogniser: Recogniser) -> None:
        self._store, self._catalogue, self._recogniser = store, catalogue, recogniser
        self._unsaved: dict[str, dict[str, Any]] = {RECEIPT_PAGES: {}, RECEIPTS: {}}
        self._lost_pages: set[str] = set()  # to a kill, or to another command

    def read(self, files: Mapping[Path, Input], progress: Progress) -> Iterator[Reading]:
        """Each file comes with the settings that it is read by."""
        draft = None
        for item in workers.finish(self._read_all(files, progress)):
            if not isinstance(item, _Draft):
                if draft:
                    self._note(draft, item)
                yield item
            elif draft:
                self._complete(draft)
                draft = None
            else:
                draft = item
        self._save()

    def forget(self, files: Iterable[str]) -> None:
        for batch in batched(files, _FILES_AT_ONCE):
            for file, receipt in self._receipts(batch).items():
                self._replace(file, receipt, None)
        self._save()

    def _read_all(
        self, files: Mapping[Path, Input], progress: Progress
    ) -> Iterator[Reading | workers.Job | _Draft]:
        for batch in batched(enumerate(files, 1), _FILES_AT_ONCE):
            receipts = self._receipts([readers.origin_of(path) for _, path in batch])
            for done, path in batch:
                yield from self._read(path, files[path], receipts.get(readers.origin_of(path)))
                progress("Files read", done, len(files))

    def _read(
        self, path: Path, settings: Input, earlier: _Receipt | None
    ) -> Iterator[Reading | workers.Job | _Draft]:
        file, manner = readers.origin_of(path), fingerprints.of_manner(settings)
        usable = earlier if earlier and earlier.manner == manner else None
        stamp = fingerprints.stamp(path)
        # A file of an unknown kind may be a long video, which is refused sooner than it is hashed.
        is_worth_hashing = stamp and (earlier or readers.is_named_as_readable(path))
        content = fingerprints.of_content(path) if is_worth_hashing else None
        is_same = usable and content and usable.content == content
        if usable and is_same and (readings := self._repeated(usable)) is not None:
            yield from readings
            return
        draft = _Draft(file, earlier, manner)
        yield draft
        yield from readers.read_file(path, settings, self._known_rows(usable))
        if fingerprints.stamp(path) == stamp:  # or it was being written meanwhile
            draft.content = content
        yield draft

    def _repeated(self, receipt: _Receipt) -> list[Reading] | None:
        """What reading the file would give. None if any of its documents needs its text."""
        readings = []
        for reading in self._looked_up(receipt):
            if reading is None:
                return None
            readings.append(reading)
        return readings

    def _known_rows(self, receipt: _Receipt | None) -> dict[int, str]:
        known: dict[int, str] = {}
        for reading in self._looked_up(receipt) if receipt else ():
            if isinstance(reading, Unchanged):
                known.update(zip(reading.marks, reading.ids, strict=True))
        known.pop(NO_MARK, None)
        return known

    def _looked_up(self, receipt: _Receipt) -> Iterator[Reading | None]:
        """None stands for what is lost, or is not stored as the receipt has it."""
        unchanged, recognise = Unchanged(""), self._recogniser.before_reading
        for page in self._pages(receipt):
            if page is None:
                yield None
                return
            for entry in page:
                if isinstance(entry, list):
                    given_id, digest, place, mark = entry
                    if name := recognise(given_id, unchanged.origin, digest):
                        unchanged.append(name, place, mark)
                    else:
                        yield None
                    continue
                yield from [unchanged] if unchanged.ids else []
                unchanged = Unchanged(entry if isinstance(entry, str) else unchanged.origin)
                if isinstance(entry, dict):
                    yield _KINDS[entry["kind"]](**json.loads(entry["fields"]))
            yield from [unchanged] if unchanged.ids else []
            unchanged = Unchanged(unchanged.origin)

    def _pages(self, receipt: _Receipt) -> Iterator[list[_Entry] | None]:
        for keys in batched(receipt.pages, _PAGES_AT_ONCE):
            pages = self._store.read_state(RECEIPT_PAGES, keys)
            self._lost_pages.update(set(keys) - pages.keys())
            yield from map(pages.get, keys)
        yield receipt.last_page

    def _note(self, draft: _Draft, reading: Reading) -> None:
        entries = draft.last_page
        if isinstance(reading, RawDocument):
            about = reading.reference
            draft.turn_to(about.origin)
            entries.append(
                [about.id, reading.digest, shortened(reading.place, about.origin), reading.mark]
            )
        elif isinstance(reading, Unchanged):
            draft.turn_to(reading.origin)
            digests = [self._catalogue.digest_in(reading.origin, name) for name in reading.ids]
            rows = zip(reading.ids, digests, reading.places, reading.marks, strict=True)
            entries += map(list, rows)
        else:
            draft.has_faults |= isinstance(reading, Skip) and reading.reason in _PASSING_FAULTS
            # With escapes, since a message may quote what is not valid Unicode.
            entries.append({"kind": type(reading).__name__, "fields": json.dumps(asdict(reading))})
        while len(entries) >= _PAGE_ENTRIES:
            page = entries[:_PAGE_ENTRIES]
            del entries[:_PAGE_ENTRIES]
            key = sha256(to_json([draft.file, page])).hexdigest()[:32]
            draft.pages.append(key)
            if key in self._lost_pages or not (draft.earlier and key in draft.earlier.pages):
                self._keep(RECEIPT_PAGES, key, page)

    def _complete(self, draft: _Draft) -> None:
        receipt = _Receipt(
            draft.manner, None if draft.has_faults else draft.content, draft.pages, draft.last_page
        )
        # A file that gives no document, and is not hashed, has nothing to be known by.
        self._replace(draft.file, draft.earlier, receipt if draft.content or draft.origin else None)

    def _replace(self, file: str, earlier: _Receipt | None, receipt: _Receipt | None) -> None:
        if receipt != earlier:
            self._keep(RECEIPTS, file, receipt and receipt._asdict())
        for key in set(earlier.pages if earlier else ()) - set(receipt.pages if receipt else ()):
            self._keep(RECEIPT_PAGES, key, None)

    def _receipts(self, files: list[str]) -> dict[str, _Receipt]:
        stored = self._store.read_state(RECEIPTS, files)
        return {file: _Receipt(**fields) for file, fields in stored.items()}

    def _keep(self, section: str, key: str, value: object) -> None:
        self._unsaved[section][key] = value
        most = _PAGES_AT_ONCE if section == RECEIPT_PAGES else _FILES_AT_ONCE
        if len(self._unsaved[section]) >= most:
            self._save()

    def _save(self) -> None:
        for section, values in self._unsaved.items():
            if values:
                self._store.write_state(section, values)
                values.clear()
