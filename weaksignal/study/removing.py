"""Take documents out of a study, and out of every result that quotes them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence, Set

from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import IDEAS, TRACES
from weaksignal.model.ideas import Idea, Mined
from weaksignal.model.records import Assignment, Pattern, Run, RunDetails, Trace
from weaksignal.study.digests import remove_from_digests
from weaksignal.study.publishing import all_tables, names_in
from weaksignal.study.written import remove_from_writings

REMOVED_NOTE = (
    "Documents have been removed since this analysis. They are no longer listed, but its shares "
    "and trends still count them. Run `weaksignal analyze` to update those."
)


def remove_documents(store: Store, ids: Collection[str]) -> None:
    """The documents go last, so that a removal that was killed can be given again."""
    if not (gone := set(ids)):
        return
    with store.exclusive():
        for summary in store.runs():
            if summary.is_abridged:
                continue
            details = store.details(summary.id)
            if not gone.isdisjoint(documents_in(details)):
                store.revise_run(*run_without(store.run(summary.id), details, gone))
        for key, stored in store.read_state(IDEAS).items():
            mined = ideas_without(Mined.model_validate(stored), gone)
            store.write_state(IDEAS, {key: mined.model_dump(mode="json")})
        for name, stored in store.read_state(TRACES).items():
            trace = _trace_without(Trace.model_validate(stored), gone)
            store.write_state(TRACES, {name: trace.model_dump(mode="json")})
        remove_from_digests(store, gone)
        remove_from_writings(store, gone)
        for name in names_in(store):
            store.publish(name, all_tables(store, name))
        store.remove(sorted(gone))


def no_longer_stored(store: Store, ids: Iterable[str]) -> set[str]:
    """What was removed while a result was computed. Ask under the lock that it is saved in."""
    wanted = set(ids)
    return wanted.difference(store.versions(list(wanted)))


def documents_in(details: RunDetails) -> set[str]:
    assigned = {name for row in details.assignments for name in (row.document.id, *row.reprints)}
    return assigned.union(skip.place for skip in details.left_out)


def run_without(run: Run, details: RunDetails, gone: Set[str]) -> tuple[Run, RunDetails]:
    assignments = _assignments_without(details.assignments, gone)
    by_signal = defaultdict(list)
    for row in assignments:
        by_signal[row.signal].append(row)
    patterns = [_pattern_without(pattern, gone, by_signal[pattern.id]) for pattern in run.patterns]
    notes = list(dict.fromkeys([*run.notes, REMOVED_NOTE]))
    left_out = [skip for skip in details.left_out if skip.place not in gone]
    return (
        run.model_copy(update={"patterns": patterns, "notes": notes}),
        details.model_copy(update={"assignments": assignments, "left_out": left_out}),
    )


def ideas_without(mined: Mined, gone: Set[str]) -> Mined:
    ideas = [kept for idea in mined.ideas if (kept := _idea_without(idea, gone))]
    return mined.model_copy(update={"ideas": sorted(ideas, key=lambda idea: -idea.score)})


def _idea_without(idea: Idea, gone: Set[str]) -> Idea | None:
    """An approach outlives its best source. The next best then states and names it."""
    if not (left := [each for each in (idea, *idea.others) if each.document not in gone]):
        return None
    if idea.others:
        return left[0].joined_by(left[1:])
    return idea.model_copy(update={"repeats": _ids_without(idea.repeats, gone)})


def _trace_without(trace: Trace, gone: Set[str]) -> Trace:
    signals = [_pattern_without(signal, gone, []) for signal in trace.signals]
    return trace.model_copy(update={"signals": signals})


def _pattern_without(pattern: Pattern, gone: Set[str], remaining: Sequence[Assignment]) -> Pattern:
    """The best of the `remaining` documents take the places of the quotations that go."""
    evidence = _assignments_without(pattern.evidence, gone)
    quoted = {row.document.id for row in evidence}
    evidence += [row for row in remaining if row.document.id not in quoted]
    return pattern.model_copy(
        update={
            "documents": _ids_without(pattern.documents, gone),
            "passages": {name: span for name, span in pattern.passages.items() if name not in gone},
            "reprints": _ids_without(pattern.reprints, gone),
            "actors": [
                actor.model_copy(update={"documents": documents})
                for actor in pattern.actors
                if (documents := _ids_without(actor.documents, gone))
            ],
            "bearings": [row for row in pattern.bearings if row.document.id not in gone],
            "evidence": evidence[: len(pattern.evidence)],
        }
    )


def _assignments_without(rows: Iterable[Assignment], gone: Set[str]) -> list[Assignment]:
    return [
        row
        if gone.isdisjoint(row.reprints)
        else row.model_copy(update={"reprints": _ids_without(row.reprints, gone)})
        for row in rows
        if row.document.id not in gone
    ]


def _ids_without(ids: Iterable[str], gone: Set[str]) -> list[str]:
    return [name for name in ids if name not in gone]
