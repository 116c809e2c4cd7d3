"""Read what a study holds."""

from collections import Counter

from weaksignal.documents import Skip
from weaksignal.errors import SettingsError, StoreError
from weaksignal.indexer.stores import Store, open_store
from weaksignal.jobs.shelves import SKIPPED, VISITS
from weaksignal.records import Assignment, Pattern, Run, RunSummary, SourceCount, Visit
from weaksignal.settings import Study


def latest_run(study: Study) -> Run:
    with open_store(study) as store:
        return require_run(store, study)


def show(study: Study, signal: str) -> Pattern:
    """One pattern of the latest run, with its evidence and profiles."""
    return find_pattern(latest_run(study), signal)


def list_assignments(study: Study, signal: str | None = None) -> list[Assignment]:
    """Every document of every pattern, or of one, each with its evidence sentence."""
    with open_store(study) as store:
        run = require_run(store, study)
        wanted = signal and find_pattern(run, signal).id
        return [row for row in store.details(run.id).assignments if wanted in (None, row.signal)]


def list_runs(study: Study) -> list[RunSummary]:
    with open_store(study) as store:
        return store.runs()


def list_sources(study: Study) -> list[SourceCount]:
    """Documents with no known source or site are counted under the file that they came from."""
    with open_store(study) as store:
        counts = Counter(about.source or about.site or about.origin for about in store.references())
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [SourceCount(source=source, documents=count) for source, count in ranked]


def list_skipped(study: Study) -> list[Skip]:
    """What was not indexed, and then what the latest run left out."""
    with open_store(study) as store:
        skipped = [Skip(**skip) for skip in store.shelf(SKIPPED).values()]
        run = store.latest_run(study.name)
        return skipped + (store.details(run.id).left_out if run else [])


def list_urls(study: Study) -> list[Visit]:
    """The last outcome of every address and search."""
    with open_store(study) as store:
        return [Visit.model_validate(visit) for visit in store.shelf(VISITS).values()]


def require_run(store: Store, study: Study) -> Run:
    if run := store.latest_run(study.name):
        return run
    names = sorted({summary.name for summary in store.runs()})
    choice = f", or choose one with --as: {', '.join(names)}" if names else ""
    raise StoreError(f'No analysis named "{study.name}" yet. Run `weaksignal analyze`{choice}.')


def find_pattern(run: Run, signal: str) -> Pattern:
    for pattern in run.patterns:
        if signal.strip().lower() in (pattern.id, pattern.id[1:], pattern.name.lower()):
            return pattern
    raise SettingsError(f'The latest run has no signal "{signal}". See `weaksignal list signals`.')
