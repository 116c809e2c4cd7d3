"""Read what a study holds."""

from collections import Counter

from weaksignal.indexer.stores import open_store
from weaksignal.indexer.stores.state import SKIPPED, VISITS
from weaksignal.model.documents import Skip
from weaksignal.model.indexing import SourceCount, Visit
from weaksignal.model.records import Label, Run, RunSummary
from weaksignal.settings import Study
from weaksignal.study.restarting import restarted_if_outdated
from weaksignal.study.results import labels_of, require_run


def latest_run(study: Study) -> Run:
    with open_store(study) as store:
        return require_run(store, study)


def list_runs(study: Study) -> list[RunSummary]:
    with open_store(study) as store:
        return store.runs()


def list_labels(study: Study) -> dict[str, Label]:
    """By the signal's id. Those of signals that were merged away are among them."""
    with open_store(study) as store:
        return labels_of(store, study.name)


def list_sources(study: Study) -> list[SourceCount]:
    """Documents with no known source or site are counted under the file that they came from."""
    with open_store(study) as store:
        counts = Counter(about.source or about.site or about.origin for about in store.references())
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [SourceCount(source=source, documents=count) for source, count in ranked]


@restarted_if_outdated
def list_skipped(study: Study) -> list[Skip]:
    """What was not indexed, and then what the latest run left out."""
    with open_store(study) as store:
        skipped = [Skip(**skip) for skip in store.read_state(SKIPPED).values()]
        run = store.latest_run(study.name)
        return skipped + ([*store.details(run.id).left_out()] if run else [])


def list_urls(study: Study) -> list[Visit]:
    """The last outcome of every address and search."""
    with open_store(study) as store:
        return [Visit.model_validate(visit) for visit in store.read_state(VISITS).values()]
