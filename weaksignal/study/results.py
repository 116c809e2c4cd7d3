"""Stored results, with what the analyst has said of them laid on top."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import TypeVar

from weaksignal.errors import LapsedError, SettingsError, StoreError
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import DEFINITIONS, LABELS, TRACES
from weaksignal.model.ideas import Mined
from weaksignal.model.labels import heir
from weaksignal.model.records import Definition, Label, Pattern, Run, Trace
from weaksignal.settings import Study
from weaksignal.study.problems import linked, stored_problems
from weaksignal.study.written import with_written

Named = TypeVar("Named", bound=Pattern)


def labels_of(store: Store, name: str) -> dict[str, Label]:
    stored = store.read_state(LABELS).items()
    prefix = f"{name}/"
    return {
        key.removeprefix(prefix): Label(**said) for key, said in stored if key.startswith(prefix)
    }


def write_labels(store: Store, name: str, labels: Mapping[str, Label]) -> None:
    """An empty label is deleted."""
    values = {
        f"{name}/{signal}": label.model_dump(exclude_defaults=True) or None
        for signal, label in labels.items()
    }
    store.write_state(LABELS, values)


def definitions_of(store: Store, name: str) -> dict[str, Definition]:
    stored = store.read_state(DEFINITIONS, [name]).get(name, {})
    return {signal: Definition(**definition) for signal, definition in stored.items()}


def keep_definitions(store: Store, name: str, definitions: Mapping[str, Definition]) -> None:
    values = {s: each.model_dump(exclude_defaults=True) for s, each in definitions.items()}
    store.write_state(DEFINITIONS, {name: values})


def labelled(patterns: Sequence[Named], labels: Mapping[str, Label]) -> list[Named]:
    """Dismissed signals go last."""
    named = [
        pattern.model_copy(update={"label": label, "name": label.name or pattern.name})
        if (label := labels.get(pattern.id))
        else pattern
        for pattern in patterns
    ]
    return sorted(named, key=lambda pattern: pattern.is_dismissed)


def labelled_run(store: Store, run: Run, labels: Mapping[str, Label] | None = None) -> Run:
    """With the stored labels, unless others are given."""
    labels = labels_of(store, run.name) if labels is None else labels
    changes = [
        change.model_copy(update={"name": label.name or change.name})
        for change in run.changes
        if not (label := labels.get(change.signal, Label())).dismissed
    ]
    patterns, shortlist = labelled(run.patterns, labels), _undismissed(run.shortlist, labels)
    patterns = with_written(store, run.name, patterns, run.statements)
    return run.model_copy(update={"patterns": patterns, "changes": changes, "shortlist": shortlist})


def labelled_trace(store: Store, name: str, trace: Trace) -> Trace:
    labels = labels_of(store, name)
    signals, shortlist = labelled(trace.signals, labels), _undismissed(trace.shortlist, labels)
    signals = with_written(store, name, signals, trace.statements)
    return trace.model_copy(update={"signals": signals, "shortlist": shortlist})


def _undismissed(ids: Sequence[str], labels: Mapping[str, Label]) -> list[str]:
    return [signal for signal in ids if not labels.get(signal, Label()).dismissed]


def current_run(store: Store, name: str) -> Run | None:
    run = store.latest_run(name)
    return labelled_run(store, run) if run else None


def require_run(store: Store, study: Study) -> Run:
    if run := current_run(store, study.name):
        return run
    names = sorted({summary.name for summary in store.runs()})
    choice = f", or choose one with --as: {', '.join(names)}" if names else ""
    raise StoreError(f'No analysis named "{study.name}" yet. Run `weaksignal analyze`{choice}.')


def stored_trace(store: Store, name: str) -> Trace | None:
    if not (stored := store.read_state(TRACES, [name])):
        return None
    return labelled_trace(store, name, Trace.model_validate(stored[name]))


def stored_ideas(store: Store, name: str, run: Run | None) -> list[Mined]:
    """Each problem, with its ideas linked to the signals of this run."""
    return linked(store, stored_problems(store, name), run)


class Latest:
    """An analysis's latest run and its labels, each read once."""

    def __init__(self, store: Store, study: Study) -> None:
        self._store, self._study = store, study
        self.labels = labels_of(store, study.name)
        self.unlabelled = store.latest_run(study.name)
        self.run = self.unlabelled and labelled_run(store, self.unlabelled, self.labels)

    def require_run(self) -> Run:
        return self.run or require_run(self._store, self._study)

    def signal(self, typed: str) -> Pattern:
        """By its id, number or name. A merged signal leads to the one that it is part of."""
        signal = self.id_of(typed)
        # A merge that is still being computed has not reached the run yet.
        for wanted in (heir(signal, self.labels), signal):
            if pattern := next((each for each in self._signals() if each.id == wanted), None):
                return pattern
        definition = definitions_of(self._store, self._study.name).get(signal)
        if definition and definition.watch:
            raise SettingsError(
                f"{signal} is not watched now. `weaksignal watch {signal}` resumes it."
            )
        raise LapsedError(
            f'The latest run has no signal "{typed}". It has lapsed: the map does not have it, and '
            f"it is not on the shortlist. `weaksignal label {signal} --pin` brings it into the "
            "next run."
        )

    def id_of(self, typed: str) -> str:
        """Of a signal of the run, or of one that has lapsed or was merged away."""
        wanted, labels = typed.strip().lower(), self.labels
        heirs = [label.merged_into for label in labels.values() if label.merged_into]
        ids = chain(labels, heirs, (pattern.id for pattern in self._signals()))
        found = chain(
            (signal for signal in ids if wanted in (signal, signal[1:])),
            (pattern.id for pattern in self._signals() if pattern.name.lower() == wanted),
            (signal for signal in labels if wanted and labels[signal].name.lower() == wanted),
        )
        if signal := next(found, None):
            return signal
        if wanted in definitions_of(self._store, self._study.name):
            return wanted
        raise SettingsError(
            f'The latest run has no signal "{typed}". See `weaksignal list signals`.'
        )

    def _signals(self) -> Iterator[Pattern]:
        """The run's, and then those of a trace, which only in format 1 can have others."""
        yield from self.run.patterns if self.run else ()
        yield from self._traced

    @cached_property
    def _traced(self) -> list[Pattern]:
        if trace := stored_trace(self._store, self._study.name):
            return trace.signals
        self.require_run()
        return []


def find_signal(store: Store, study: Study, typed: str) -> Pattern:
    return Latest(store, study).signal(typed)
