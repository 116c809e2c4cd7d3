"""Put documents into a study, and take them out."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from weaksignal import limits
from weaksignal.batches import batched
from weaksignal.documents import RawDocument, Reading, Skip
from weaksignal.errors import SettingsError, SourceError
from weaksignal.indexer import readers
from weaksignal.indexer.readers import workers
from weaksignal.indexer.stores import open_store
from weaksignal.jobs.intake import Intake, Selector
from weaksignal.progress import Progress, silent
from weaksignal.records import Indexed
from weaksignal.settings import Study

if TYPE_CHECKING:
    from weaksignal.indexer.web.services import Search

# Each batch is one transaction: large enough to be fast, small enough to lose little on Ctrl-C.
_BATCH_CHARACTERS = 3 * limits.MEGABYTE


def index(study: Study, *sources: str | Path, progress: Progress = silent) -> Indexed:
    """Add the given files, folders and URLs, or else the study's own sources and searches."""
    locations = [str(source) for source in sources] or study.sources
    searches = [] if sources else _searches(study)
    if not locations and not searches:
        raise SettingsError(
            "No source given. Name a folder, file or URL, or set `sources`, or `queries` and "
            "`search.services`, in study.toml."
        )
    urls, paths = readers.sort_sources(locations)
    own_files = {f"{Path(study.store).resolve()}{end}" for end in ("", "-wal", "-shm")}
    files = [path for path in readers.find_files(paths) if str(path) not in own_files]
    with open_store(study, create=True) as store:
        intake = Intake(store, study)
        readings = workers.finish(_read(files, study, progress))
        for _ in intake.take(batched(readings, _BATCH_CHARACTERS, _size)):
            progress("Documents indexed", intake.outcomes.total())
        folders = (Path(path).expanduser().resolve() for path in paths)
        origins = {readers.origin_of(path) for path in [*files, *folders]}
        if urls or searches:
            from weaksignal.jobs.crawling import collect

            origins |= collect(store, intake, study, (urls, searches), progress)
        intake.record_skips(origins)
        is_empty = next(store.references(), None) is None
    # A scheduled crawl may well find nothing new.
    if not intake.outcomes.total() and (intake.skipped or is_empty):
        first = intake.skipped[0] if intake.skipped else Skip("", "the sources hold none")
        cause = ": ".join(filter(None, [first.place, first.reason, first.detail]))
        raise SourceError(" ".join([f"No document could be read: {cause}.", *intake.warnings[:1]]))
    return Indexed(
        **{outcome: intake.outcomes[outcome] for outcome in ("added", "updated", "unchanged")},
        skipped=intake.skipped,
        warnings=list(dict.fromkeys(intake.warnings)),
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


def _read(
    files: Sequence[Path], study: Study, progress: Progress
) -> Iterator[Reading | workers.Job]:
    for done, path in enumerate(files, 1):
        yield from readers.read_file(path, study.input)
        progress("Files read", done, len(files))


def _size(reading: Reading) -> int:
    return 300 + (len(reading.text) if isinstance(reading, RawDocument) else 0)


def _searches(study: Study) -> list["Search"]:
    if not study.search.services:
        return []
    from weaksignal.indexer.web.services import searches_of

    return searches_of(study)
