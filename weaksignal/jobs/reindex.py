"""Rebuild a study's indices, or copy the study to another store."""

from pathlib import Path

from weaksignal.indexer.stores import open_store
from weaksignal.model.indexing import Reindexed
from weaksignal.progress import Progress, silent
from weaksignal.settings import Study
from weaksignal.study.copying import copy_study
from weaksignal.study.history import abridge_older_runs
from weaksignal.study.publishing import all_tables, names_in


def reindex(
    study: Study, to: str | Path | None = None, *, progress: Progress = silent
) -> Reindexed:
    """Readers see the old indices until the new ones are whole. A copy can be resumed."""
    with open_store(study) as store:
        ids = [about.id for about in store.references()]
        if to is None:
            store.rebuild(progress)
            for name in names_in(store):
                with store.exclusive():
                    if latest := store.latest_run(name):
                        # In today's format. A ledger goes, since it rests on the former terms.
                        details = store.details(latest.id).changed(ledger={}, withdrawn=[])
                        store.revise_run(latest, details)
                        abridge_older_runs(store, latest)
                    store.publish(name, all_tables(store, name))
            store.compact()
        else:
            with open_store(study.model_copy(update={"store": str(to)}), create=True) as target:
                copy_study(store, target, ids, progress)
        return Reindexed(documents=len(ids), runs=len(store.runs()))
