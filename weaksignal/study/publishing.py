"""Write results back as flat, searchable tables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.details import RunDetails
from weaksignal.indexer.stores.state import TRACES, UNPUBLISHED
from weaksignal.model import tables
from weaksignal.model.records import Label, Run
from weaksignal.model.tables import Row, Tables
from weaksignal.study.problems import analyses_with_problems, has_ideas_from
from weaksignal.study.results import (
    Latest,
    current_run,
    labelled_run,
    stored_ideas,
    stored_trace,
    write_labels,
)


def tables_of(store: Store, run: Run, details: RunDetails) -> Tables:
    run = labelled_run(store, run)
    return {**tables.run_tables(run, details.assignments()), **side_tables(store, run.name, run)}


def side_tables(store: Store, name: str, run: Run | None) -> dict[str, list[Row]]:
    """The history is that of the last `trace`, if it is newer than the run."""
    problems, trace = stored_ideas(store, name, run), stored_trace(store, name)
    patterns = run.patterns if run else []
    is_traced = trace and (not run or trace.created > run.created)
    return {
        "ideas": tables.idea_rows(problems, patterns),
        "history": tables.history_rows(trace.signals if trace and is_traced else patterns),
    }


def publish_side_tables(store: Store, name: str) -> None:
    store.publish(name, side_tables(store, name, current_run(store, name)))


def all_tables(store: Store, name: str) -> Tables:
    run = store.latest_run(name)
    return tables_of(store, run, store.details(run.id)) if run else side_tables(store, name, None)


@contextmanager
def publishing(store: Store, names: Sequence[str]) -> Iterator[dict[str, bool]]:
    """Around a change to these analyses and their tables. Call this under the lock.

    A cluster has no transactions, so a mark in the state tells the next command of a kill. It
    gives for each whether its tables were up to date, and so need only be changed in part.
    """
    interrupted = store.read_state(UNPUBLISHED, names)
    store.write_state(UNPUBLISHED, dict.fromkeys(names, True))
    yield {name: name not in interrupted for name in names}
    store.write_state(UNPUBLISHED, dict.fromkeys(names))


def change_label(store: Store, name: str, latest: Latest, signal: str, label: Label) -> None:
    """Store it, and change only the published rows that show it. Call this under the lock."""
    with publishing(store, [name]) as was_published:
        write_labels(store, name, {signal: label})
        if not was_published[name] or not _amend(store, latest, signal, label):
            store.publish(name, all_tables(store, name))


def is_unpublished(store: Store, name: str) -> bool:
    return bool(store.read_state(UNPUBLISHED, [name]))


def _amend(store: Store, latest: Latest, signal: str, label: Label) -> bool:
    """False if everything must be published again."""
    if not (latest.run and latest.unlabelled):
        return False
    before, name = latest.run, latest.run.name
    pattern = next((each for each in before.patterns if each.id == signal), None)
    if pattern is None:  # a trace of format 1 may have put it in the history
        return not store.read_state(TRACES, [name])
    after = labelled_run(store, latest.unlabelled, latest.labels | {signal: label})
    is_amended = store.amend(name, tables.label_amendments(before, after))
    # An idea's row says which of its signals are on the shortlist.
    if is_amended and before.shortlist != after.shortlist and has_ideas_from(store, name, pattern):
        store.publish(
            name, {"ideas": tables.idea_rows(stored_ideas(store, name, after), after.patterns)}
        )
    return is_amended


def names_in(store: Store) -> list[str]:
    runs = {summary.name for summary in store.runs()}
    return sorted(runs.union(analyses_with_problems(store), store.read_state(TRACES)))
