"""Put documents into a study, and take them out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path

from weaksignal import limits
from weaksignal.batches import batched
from weaksignal.documents import Caveat, Document, RawDocument, Reading, Reference, Skip
from weaksignal.errors import SettingsError, SourceError
from weaksignal.indexer import readers
from weaksignal.indexer.preparing import Preparer, digest
from weaksignal.indexer.stores import Store, Version, open_store
from weaksignal.jobs.shelves import SKIPPED
from weaksignal.progress import Progress, silent
from weaksignal.records import Indexed
from weaksignal.settings import Study

# Each batch is one transaction: large enough to be fast, small enough to lose little on Ctrl-C.
_BATCH_CHARACTERS = 4 * limits.MEGABYTE


def index(study: Study, *sources: str | Path, progress: Progress = silent) -> Indexed:
    """Add the given sources, or else the study's own. Only new or changed documents are stored."""
    locations = [str(source) for source in sources] or study.sources
    if not locations:
        raise SettingsError("No source given. Name a folder or file, or list some in study.toml.")
    own_files = {f"{Path(study.store).resolve()}{end}" for end in ("", "-wal", "-shm")}
    files = [path for path in readers.find_files(locations) if str(path) not in own_files]
    with open_store(study, create=True) as store:
        intake = Intake(store, study)
        for batch in batched(_read(files, study, progress), _BATCH_CHARACTERS, _size):
            intake.take(batch)
            progress("Documents indexed", intake.outcomes.total())
        intake.record_skips({readers.origin_of(path) for path in files})
    if not intake.outcomes:
        first = intake.skipped[0] if intake.skipped else Skip(locations[0], "it holds no records")
        cause = ": ".join(filter(None, [first.place, first.reason, first.detail]))
        raise SourceError(f"No document could be read. {cause}. Give {readers.KINDS} files.")
    return Indexed(
        **{outcome: intake.outcomes[outcome] for outcome in ("added", "updated", "unchanged")},
        skipped=intake.skipped,
        warnings=intake.warnings,
    )


def remove(study: Study, *names: str | Path) -> list[str]:
    """Take out documents by id, URL, source, site, file or folder. Returns their ids."""
    with open_store(study) as store:
        references = list(store.references())
        found: set[str] = set()
        for name in map(str, names):
            selector = Selector([name])
            ids = [about.id for about in references if about.id == name]
            ids = ids or [about.id for about in references if selector.matches(about)]
            if not ids:
                raise SettingsError(
                    f'"{name}" is no document, source, file or folder of this study, so nothing '
                    "was removed. See `weaksignal list sources`."
                )
            found.update(ids)
        store.remove(sorted(found))
    return sorted(found)


class Selector:
    """Picks documents by id, URL, source, site, file or folder."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {name for name in names if name.strip()}
        self._folded = {name.lower() for name in self._names}
        self._paths = tuple(
            readers.origin_of(Path(name).expanduser().resolve() / "_")[:-1] for name in self._names
        )

    def matches(self, about: Reference) -> bool:
        return bool(self._names) and (
            not self._names.isdisjoint((about.id, about.url, about.origin))
            or not self._folded.isdisjoint((about.site, (about.source or "").lower()))
            or str(Path(about.origin, "_")).startswith(self._paths)
        )


class Intake:
    """Stores batches of readings, and keeps the account."""

    def __init__(self, store: Store, study: Study) -> None:
        self._store = store
        self._prepare = Preparer(study.language)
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


def _read(files: Sequence[Path], study: Study, progress: Progress) -> Iterator[Reading]:
    for done, path in enumerate(files, 1):
        yield from readers.read_file(path, study.input)
        progress("Files read", done, len(files))


def _size(reading: Reading) -> int:
    return 1000 + (len(reading.text) if isinstance(reading, RawDocument) else 0)
