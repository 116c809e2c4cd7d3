"""Show the signals period by period."""

from weaksignal.indexer.stores import open_store
from weaksignal.jobs.analyze import analyze
from weaksignal.model.records import DatedBy, Period, Trace
from weaksignal.progress import Progress, silent
from weaksignal.settings import Study
from weaksignal.study import tracing


def trace(
    study: Study,
    period: Period | None = None,
    *,
    by: DatedBy | None = None,
    progress: Progress = silent,
) -> Trace:
    """The latest run's signals with their shares in each period, the shortlist first.

    The study is analysed first if its documents, hypothesis or settings have changed since that
    run. `by="crawl"` dates each document by the day on which it was first indexed.
    """
    with open_store(study) as store:
        needed = tracing.analysis_needed(store, study, period, by)
    if isinstance(needed, Study):
        analyze(needed, progress=progress)
    with open_store(study) as store:
        return tracing.keep_trace(
            store, study, period, None if isinstance(needed, Study) else needed
        )
