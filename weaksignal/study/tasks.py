"""What an analysis has been asked to do, and all that it must know before it computes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from weaksignal import limits
from weaksignal.analysis.prepare.past import corpus_until, existed_by
from weaksignal.errors import AnalysisError, SettingsError
from weaksignal.indexer.stores import Store
from weaksignal.model.corpus import Corpus, Mask
from weaksignal.model.days import days_of
from weaksignal.model.documents import Reference
from weaksignal.model.records import Basis, Definition, Label, Pattern, Run
from weaksignal.settings import Study
from weaksignal.study.basis import basis_of
from weaksignal.study.hypothesis import with_hypothesis_of
from weaksignal.study.removing import removals
from weaksignal.study.results import definitions_of, find_signal, labels_of

# A new hypothesis is a new question if it changes this part of the documents that are analysed.
_OTHER_DOCUMENTS = 0.1
# The settings that shape a run, and are stored with it.
RECORDED_SETTINGS = {"language", "stop_words", "analysis", "terms", "translation", "meaning"}
# A name has up to 40 characters, and that of a look inside a signal ends with the signal's id.
_OUTER_NAME_CHARACTERS = 32


@dataclass(frozen=True)
class Request:
    """The arguments of `analyze`."""

    study: Study
    within: str | None = None
    same_settings: bool = False
    until: str | None = None
    afresh: bool = False


@dataclass(frozen=True)
class Past:
    """What decides which themes are signals, and which ids they get."""

    previous: Run | None
    basis: Basis | None
    definitions: Mapping[str, Definition]
    labels: Mapping[str, Label]

    def gives_same_signals(self, other: "Past", apart_from: Collection[str] = ()) -> bool:
        """Labels on the signals `apart_from` do not count, unless they merge."""
        return self._decisive(apart_from) == other._decisive(apart_from)

    def _decisive(self, apart_from: Collection[str]) -> tuple[object, ...]:
        pins = {s: label.pinned for s, label in self.labels.items() if s not in apart_from}
        merges = {s: label.merged_into for s, label in self.labels.items() if label.merged_into}
        return self.previous and self.previous.id, self.definitions, pins, merges


@dataclass(frozen=True)
class Task:
    request: Request
    study: Study  # with the name, hypothesis and settings that apply
    outer: Pattern | None  # the signal to look inside
    past: Past
    removals: int  # their count, before anything else was read

    def reloaded(self, store: Store) -> "Task":
        return load_task(store, self.request)

    def as_of(self, until: str) -> "Task":
        """Runs, definitions and labels all rest on later documents, so it is given none."""
        if self.outer:
            raise SettingsError(
                "A look inside a signal has no past, since later documents have defined that "
                "signal. Go back in the whole analysis instead."
            )
        days_of(until)  # a mistyped date fails before the documents are loaded
        request = replace(self.request, until=until)
        return replace(self, request=request, past=Past(None, None, {}, {}))

    def computes_same(self, other: "Task") -> bool:
        return self._inputs() == other._inputs()

    def _inputs(self) -> tuple[object, ...]:
        settings = self.study.model_dump(include={"name", *RECORDED_SETTINGS})
        return settings, self.study.hypothesis or None, self.outer and set(self.outer.documents)

    @property
    def has_new_settings(self) -> bool:
        """Whether the analyst has changed a setting that shapes the themes."""

        def shaping(study: Study) -> dict[str, Any]:
            return study.model_dump(
                include=RECORDED_SETTINGS - {"translation", "meaning"},
                exclude={"analysis": {"period", "dated_by"}},
            )

        previous = self.past.previous
        return previous is not None and (
            shaping(settings_of(previous, self.study)) != shaping(self.study)
        )

    def asks_for_other_themes(self, analysed: Sequence[str]) -> bool:
        """A reworded hypothesis does not, as long as it leaves much the same documents."""
        previous, basis = self.past.previous, self.past.basis
        if self.has_new_settings:
            return True
        if not previous or previous.hypothesis == (self.study.hypothesis or None):
            return False
        if not basis or self.study.analysis.method == "paper":
            return True
        return len(set(basis.documents) ^ set(analysed)) > _OTHER_DOCUMENTS * len(analysed)

    def narrowed(self, corpus: Corpus) -> Corpus:
        if self.request.until is not None:
            return corpus_until(corpus, self.request.until, self.study.analysis.dated_by)
        references = [entry.reference for entry in corpus.entries]
        is_wanted = self.wanted([about.id for about in references], references)
        return corpus if is_wanted is None else corpus.subset(is_wanted)

    def wanted(self, ids: Sequence[str], references: Sequence[Reference]) -> Mask | None:
        """None if all are."""
        if (until := self.request.until) is not None:
            return existed_by([r.date_by(self.study.analysis.dated_by) for r in references], until)
        if self.outer is None:
            return None
        inner = {*self.outer.documents, *self.outer.reprints}
        return np.array([name in inner for name in ids], bool)


def load_task(store: Store, request: Request) -> Task:
    study, removed = request.study, removals(store)
    previous = store.latest_run(study.name)
    outer = None
    if request.within:
        outer = _large_signal(store, study, request.within)
        name = inner_name(study.name, outer.id)
        # The first look inside a signal starts from the hypothesis of the analysis around it.
        around, previous = previous, store.latest_run(name)
        study = with_hypothesis_of(previous or around, study).model_copy(update={"name": name})
    elif previous and previous.within:
        name = outer_name(store, study.name)
        outer = _large_signal(store, study.model_copy(update={"name": name}), previous.within)
    if previous and request.same_settings:
        study = settings_of(previous, study).model_copy(
            update={"hypothesis": previous.hypothesis or ""}
        )
    study = with_hypothesis_of(previous, study)
    past = Past(
        previous,
        basis_of(store, previous),
        definitions_of(store, study.name),
        labels_of(store, study.name),
    )
    task = Task(request, study, outer, past, removed)
    return task if request.until is None else task.as_of(request.until)


def _large_signal(store: Store, study: Study, typed: str) -> Pattern:
    signal = find_signal(store, study, typed)
    if len(signal.documents) < limits.STUDY_DOCUMENTS:
        raise AnalysisError(
            f"{signal.id} has {len(signal.documents)} documents, and looking inside it needs "
            f"{limits.STUDY_DOCUMENTS}. Choose a larger theme."
        )
    return signal


def inner_name(name: str, signal: str) -> str:
    return f"{name[:_OUTER_NAME_CHARACTERS]}_{signal}"


def outer_name(store: Store, inner: str) -> str:
    """The inner name may hold only the start of it. Of those that start so, it came first."""
    start = inner.rpartition("_")[0]
    names = (run.name for run in store.runs() if run.name[:_OUTER_NAME_CHARACTERS] == start)
    return next(names, start)


def with_usual_settings(run: Run | None, study: Study) -> Study:
    """A study that gives no settings goes by those of its latest run."""
    recorded = study.model_dump(include=RECORDED_SETTINGS)
    is_plain = recorded == Study().model_dump(include=RECORDED_SETTINGS)
    return settings_of(run, study) if run and is_plain else study


def settings_of(run: Run, study: Study) -> Study:
    """The study, with the settings that this run had."""
    unrecorded = {"translation": _unrecorded_translation(run, study), "meaning": study.meaning}
    recorded = Study.model_validate(unrecorded | run.settings)
    return study.model_copy(update={name: getattr(recorded, name) for name in RECORDED_SETTINGS})


def _unrecorded_translation(run: Run, study: Study) -> dict[str, Any]:
    """A run of format 1 tells only which translator it used, as in `deepl` or `static:MODEL`."""
    translator = run.versions.get("translator", "none").partition(":")[0]
    return study.translation.model_dump() | {"translator": translator}
