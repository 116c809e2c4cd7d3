"""Put documents into a study."""

from pathlib import Path
from typing import TYPE_CHECKING

from weaksignal.errors import SettingsError, SourceError
from weaksignal.indexer import readers
from weaksignal.indexer.stores import open_store
from weaksignal.memory import giving_memory_back
from weaksignal.model.documents import Skip
from weaksignal.model.indexing import Indexed
from weaksignal.progress import Progress, silent
from weaksignal.settings import Study
from weaksignal.study.adding import DocumentAdder, in_batches
from weaksignal.study.named_columns import keep_named_columns, with_named_columns
from weaksignal.study.origins import gone_documents, vanished_files
from weaksignal.study.receipts import Receipts
from weaksignal.study.removing import remove_documents
from weaksignal.study.warming import start_workers

if TYPE_CHECKING:
    from weaksignal.indexer.web.services import Search


@giving_memory_back()
def index(
    study: Study, *sources: str | Path, prune: bool = False, progress: Progress = silent
) -> Indexed:
    """Add the given files, folders and URLs, or else the study's own sources and searches.

    With `prune`, the documents that those sources no longer hold are removed.
    """
    locations = [str(source) for source in sources] or study.sources
    searches: list[Search] = []
    if not sources and study.search.services:
        from weaksignal.indexer.web.services import searches_of

        searches = searches_of(study)
    if not locations and not searches:
        raise SettingsError(
            "No source given. Name a folder, file or URL, or set `sources`, or `queries` and "
            "`search.services`, in study.toml."
        )
    urls, paths = readers.sort_sources(locations)
    has_workers = start_workers(paths)
    store_files = {f"{Path(study.store).resolve()}{end}" for end in ("", "-wal", "-shm")}
    files = [path for path in readers.find_files(paths) if str(path) not in store_files]
    read = set(map(readers.origin_of, files))
    folders = {readers.origin_of(Path(path).expanduser().resolve()) for path in paths}
    with open_store(study, create=True) as store:
        adder = DocumentAdder(store, study, read)
        inputs = with_named_columns(store, files, study.input)
        receipts = Receipts(store, adder.catalogue, adder.recogniser)
        batches = in_batches(receipts.read(inputs, progress), has_workers=has_workers)
        for _ in adder.take(batches, has_workers=has_workers):
            progress("Documents indexed", adder.outcomes.total())
        receipts.forget(vanished_files(adder.catalogue, read, folders))
        keep_named_columns(store, inputs, adder)
        visited: set[str] = set()
        dead_pages: set[str] = set()
        if urls or searches:
            from weaksignal.study.crawling import collect

            visited, dead_pages = collect(store, adder, study, (urls, searches), progress)
        adder.record_skips(read | folders | visited)
        gone, caveats = gone_documents(adder.catalogue, read, folders, dead_pages, adder.skipped)
        adder.catalogue.save()
        if split := adder.split_files(gone):
            remove_documents(store, split)
            gone = sorted(set(gone) - set(split))
        if prune:
            remove_documents(store, gone)
    # A scheduled crawl may well find nothing new.
    if not adder.outcomes.total() and not gone and (adder.skipped or adder.catalogue.is_empty):
        first = adder.skipped[0] if adder.skipped else Skip("", "the sources hold none")
        cause = ": ".join(filter(None, [first.place, first.reason, first.detail]))
        raise SourceError(" ".join([f"No document could be read: {cause}.", *adder.warnings[:1]]))
    return Indexed(
        **{outcome: adder.outcomes[outcome] for outcome in ("added", "updated", "unchanged")},
        skipped=adder.skipped,
        warnings=list(dict.fromkeys([*adder.warnings, *(caveat.message for caveat in caveats)])),
        qualified=adder.qualified,
        columns=adder.columns,
        gone=gone,
        pruned=len(gone) if prune else 0,
    )
