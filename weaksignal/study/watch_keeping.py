"""Store a watch, and write it into the latest run."""

from collections.abc import Sequence

from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import TRACES
from weaksignal.model.records import CLASSES, Assignment, Definition, Pattern
from weaksignal.study.publishing import tables_of
from weaksignal.study.removing import documents_in, no_longer_stored, run_without
from weaksignal.study.results import definitions_of, keep_definitions
from weaksignal.study.watches import without_signal


def keep_definition(store: Store, name: str, signal: str, definition: Definition) -> None:
    keep_definitions(store, name, definitions_of(store, name) | {signal: definition})


def revise_latest_run(
    store: Store, name: str, signal: str, pattern: Pattern | None, rows: Sequence[Assignment] = ()
) -> None:
    """Put in, replace or take out one signal. Call this under the lock."""
    if not (latest := store.latest_run(name)):
        return
    run, details = without_signal(latest, store.details(latest.id), signal)
    if pattern:
        patterns = sorted([*run.patterns, pattern], key=lambda p: CLASSES.index(p.signal_class))
        run = run.with_patterns(patterns)
        details = details.model_copy(update={"assignments": [*details.assignments, *rows]})
        if gone := no_longer_stored(store, documents_in(details)):
            run, details = run_without(run, details, gone)
    store.write_state(TRACES, {name: None})  # it shows the signals as they were
    store.revise_run(run, details)
    store.publish(name, tables_of(store, run, details))
