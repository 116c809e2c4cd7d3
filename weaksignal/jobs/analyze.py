"""Find the signals in what is stored."""

from weaksignal.indexer.stores import open_store
from weaksignal.model.records import Run
from weaksignal.progress import Progress, silent
from weaksignal.settings import Study
from weaksignal.study.analysing import drafted
from weaksignal.study.computing import STEP, STEPS
from weaksignal.study.drafts import past_run
from weaksignal.study.restarting import restarted_if_outdated
from weaksignal.study.runs import keep_run
from weaksignal.study.tasks import Request, load_task


@restarted_if_outdated
def analyze(
    study: Study,
    *,
    within: str | None = None,
    until: str | None = None,
    same_settings: bool = False,
    afresh: bool = False,
    progress: Progress = silent,
) -> Run:
    """Find the signals in the stored documents, and store them as the study's latest run.

    `within` looks inside one signal of the latest run. That run gets a name of its own, and
    analysing under that name looks inside the same signal again. `same_settings` takes the
    hypothesis and the settings of the latest run, in place of the study's.

    `until` analyses the study as it stood at the end of that year, month or day. It knows no later
    document, and no earlier signal or label, and its run is not stored.

    A large study is updated with its new documents. `afresh` searches and counts it all again.
    """
    with open_store(study) as store:
        task = load_task(store, Request(study, within, same_settings, until, afresh))
        draft = drafted(store, task, progress)
        run = keep_run(store, draft) if until is None else past_run(draft, until)
    progress(STEP, STEPS, STEPS)
    return run
