"""Read what a study holds."""

from collections import Counter

from weaksignal.analysis.identity import heir
from weaksignal.documents import Skip
from weaksignal.indexer.stores import open_store
from weaksignal.jobs.results import (
    all_signals,
    find_pattern,
    labels_of,
    require_run,
    stored_ideas,
    stored_trace,
    with_ideas,
)
from weaksignal.jobs.shelves import SKIPPED, VISITS
from weaksignal.records import Assignment, Pattern, Run, RunSummary, SourceCount, Visit
from weaksignal.settings import Study


def latest_run(study: Study) -> Run:
    with open_store(study) as store:
        return require_run(store, study)


def show(study: Study, signal: str) -> Pattern:
    """One signal of the latest run or trace, with its evidence, profiles and best ideas."""
    with open_store(study) as store:
        signal = heir(signal, labels_of(store, study.name))
        pattern = find_pattern(all_signals(store, study), signal)
        return with_ideas(pattern, stored_ideas(store, study.name, None))


def list_statements(study: Study) -> list[str]:
    """The sentences of the hypothesis, as the latest run or trace has numbered them."""
    with open_store(study) as store:
        result = store.latest_run(study.name) or stored_trace(store, study.name)
        return result.statements if result else []


def list_assignments(study: Study, signal: str | None = None) -> list[Assignment]:
    """Every document of every pattern, or of one, each with its evidence sentence."""
    with open_store(study) as store:
        run = require_run(store, study)
        wanted = signal and find_pattern(run.patterns, signal).id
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
