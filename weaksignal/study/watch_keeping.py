"""Store a watch, and write it into the latest run."""

from collections.abc import Sequence

from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import TRACES
from weaksignal.model.records import CLASSES, Assignment, Definition, Pattern
from weaksignal.model.tables import Supplement, assignment_rows
from weaksignal.study.publishing import publishing, tables_of
from weaksignal.study.removing import no_longer_stored, run_without
from weaksignal.study.results import definitions_of, keep_definitions, labelled_run
from weaksignal.study.watches import without_signal


def keep_definition(store: Store, name: str, signal: str, definition: Definition) -> None:
    keep_definitions(store, name, definitions_of(store, name) | {signal: definition})


def revise_latest_run(
    store: Store, name: str, signal: str, pattern: Pattern | None, rows: Sequence[Assignment] = ()
) -> None:
    """Put in, replace or take out one signal. Call this under the lock."""
    if not (latest := store.latest_run(name)):
        return
    run, details = (
        without_signal(latest, signal),
        store.details(latest.id).with_signal(signal, rows),
    )
    if pattern:
        patterns = sorted([*run.patterns, pattern], key=lambda p: CLASSES.index(p.signal_class))
        run = run.with_patterns(patterns)
        if gone := no_longer_stored(store, [*pattern.documents, *pattern.reprints]):
            run, details = run_without(run, details, gone)
    store.write_state(TRACES, {name: None})  # it shows the signals as they were
    with publishing(store, [name]) as was_published:
        store.revise_run(run, details)
        added = assignment_rows(labelled_run(store, run), details.assignments(signal))
        supplement = Supplement(signals=[signal], rows=added) if was_published[name] else None
        store.publish(name, tables_of(store, run, details), supplement)
