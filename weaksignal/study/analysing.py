"""Analyse a study in the way that suits its size."""

import numpy as np

from weaksignal.analysis.large.roster import Roster, is_large
from weaksignal.indexer.stores import Store
from weaksignal.memory import giving_memory_back
from weaksignal.progress import Progress
from weaksignal.study.basis import fingerprint, fingerprint_of
from weaksignal.study.computing import compute
from weaksignal.study.drafts import RunDraft, draft_run
from weaksignal.study.tasks import Task


@giving_memory_back()
def drafted(store: Store, task: Task, progress: Progress) -> RunDraft:
    with store.snapshot():
        if not is_large(*store.count(), task.study.analysis):
            with store.corpus() as stored:
                computed = compute(store, task, stored, progress)
                return draft_run(store, task, computed, fingerprint_of(stored))
        roster = Roster.of(store.listing(), task.study.analysis)
        stored_as = fingerprint(roster.keys.tolist())
        if (is_wanted := task.wanted(roster.ids, roster.references)) is not None:
            roster = roster.only(np.flatnonzero(is_wanted))
        if roster.is_large:
            from weaksignal.study.large.analysing import draft_large_run

            return draft_large_run(store, task, roster, stored_as, progress)
        with store.corpus(roster.ids) as part:
            return draft_run(store, task, compute(store, task, part, progress), stored_as)
