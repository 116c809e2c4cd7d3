"""Write results back as flat, searchable tables."""

from weaksignal.indexer.stores import Store
from weaksignal.records import Run, RunDetails
from weaksignal.tables import Tables, run_tables


def tables_of(store: Store, run: Run, details: RunDetails) -> Tables:
    return run_tables(run, details.assignments)


def republish(store: Store, name: str) -> None:
    if run := store.latest_run(name):
        store.publish(name, tables_of(store, run, store.details(run.id)))


def names_in(store: Store) -> list[str]:
    return sorted({summary.name for summary in store.runs()})
