"""The slow steps of an analysis, in their order."""

from weaksignal.analysis.searching import search
from weaksignal.indexer.stores import Store
from weaksignal.model.corpus import Corpus
from weaksignal.progress import Progress
from weaksignal.study.basis import fingerprint_of
from weaksignal.study.drafts import Computed
from weaksignal.study.findings import inputs_of, kept_findings
from weaksignal.study.preparation import documents_to_analyse, prepare
from weaksignal.study.tasks import Task

# The last step is the caller's, who makes a run of the result.
STEP, STEPS = "Analysing", 4


def compute(store: Store, task: Task, stored: Corpus, progress: Progress) -> Computed:
    study, is_present = task.study, task.request.until is None
    progress(STEP, 0, STEPS)
    corpus = task.narrowed(stored)
    prepared = prepare(store, study, corpus, study.hypothesis, progress, keep_glossary=is_present)
    progress(STEP, 1, STEPS)
    analysed = documents_to_analyse(store, study, prepared)
    progress(STEP, 2, STEPS)
    inputs = inputs_of(study, analysed, fingerprint_of(corpus))
    # A run is repeated for the sake of a merge, which changes no theme.
    is_repeat = is_present and task.request.same_settings
    if is_repeat and (kept := kept_findings(store, study.name, inputs, analysed)):
        found, outlook = kept
    else:
        found, outlook = search(analysed)
    progress(STEP, 3, STEPS)
    return Computed(prepared, analysed, found, outlook, inputs)
