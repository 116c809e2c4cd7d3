"""Take documents out of a study, and out of every result that quotes them."""

from collections.abc import Callable, Collection, Iterable, Sequence, Set
from functools import partial
from itertools import islice
from typing import Any

from weaksignal.batches import batched
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.details import RunDetails, pages_of
from weaksignal.indexer.stores.state import IDEAS, REMOVALS, TRACES
from weaksignal.model.contents import Page
from weaksignal.model.documents import Skip
from weaksignal.model.ideas import Idea, Mined
from weaksignal.model.records import Assignment, Pattern, Run, Trace
from weaksignal.model.tables import Supplement
from weaksignal.study.digests import remove_from_digests
from weaksignal.study.publishing import all_tables, names_in, publishing
from weaksignal.study.written import remove_from_writings

_ASKED_AT_ONCE = 20_000
REMOVED_NOTE = (
    "Documents have been removed since this analysis. They are no longer listed, but its shares "
    "and trends still count them. Run `weaksignal analyze` to update those."
)


def remove_documents(store: Store, ids: Collection[str]) -> None:
    """The documents go last, so that a removal that was killed can be given again."""
    if not (gone := set(ids)):
        return
    with store.exclusive(), publishing(store, names_in(store)) as was_published:
        _count_removal(store)
        with_reprints = set()
        for summary in store.runs():
            if summary.is_abridged:
                continue
            run, details = store.run(summary.id), store.details(summary.id)
            if (revised := run_without(run, details, gone)) != (run, details):
                store.revise_run(*revised)
            if any(not gone.isdisjoint(pattern.reprints) for pattern in run.patterns):
                with_reprints.add(run.name)
        for key, stored in store.read_state(IDEAS).items():
            mined = ideas_without(Mined.model_validate(stored), gone)
            store.write_state(IDEAS, {key: mined.model_dump(mode="json")})
        for name, stored in store.read_state(TRACES).items():
            trace = _trace_without(Trace.model_validate(stored), gone)
            store.write_state(TRACES, {name: trace.model_dump(mode="json")})
        remove_from_digests(store, gone)
        remove_from_writings(store, gone)
        for name, is_sound in was_published.items():
            # A row that lists one of them as a reprint would have to change too.
            supplement = Supplement(gone) if is_sound and name not in with_reprints else None
            store.publish(name, all_tables(store, name), supplement)
        store.remove(sorted(gone))
        _count_removal(store)


def removals(store: Store) -> int:
    """If it is the same as before, no document has been removed meanwhile."""
    return int(store.read_state(REMOVALS).get("count", 0))


def _count_removal(store: Store) -> None:
    store.write_state(REMOVALS, {"count": removals(store) + 1})


def no_longer_stored(store: Store, ids: Iterable[str]) -> set[str]:
    """What was removed while a result was computed. Ask under the lock that it is saved in."""
    batches = batched(set(ids), _ASKED_AT_ONCE)
    return {name for batch in batches for name in set(batch).difference(store.versions(batch))}


def run_without(run: Run, details: RunDetails, gone: Set[str]) -> tuple[Run, RunDetails]:
    """A run that lists none of them comes back as it is."""
    left = details_without(run, details, gone)
    if details.contents.ledger:
        withdrawn = sorted({*details.contents.withdrawn, *gone})
        details, left = details.changed(withdrawn=withdrawn), left.changed(withdrawn=withdrawn)
    if left == details:
        return run, details
    patterns = [
        pattern_without(
            pattern, gone, [*left.assignments(pattern.id, 0, 2 * len(pattern.evidence))]
        )
        for pattern in run.patterns
    ]
    notes = list(dict.fromkeys([*run.notes, REMOVED_NOTE]))
    return run.model_copy(update={"patterns": patterns, "notes": notes}), left


def details_without(run: Run, details: RunDetails, gone: Set[str]) -> RunDetails:
    """Only the pages that list one of them are read and written again."""
    pages, signals = details.pages, dict(details.contents.signals)

    def rewritten(page: Page, kind: type, without: Callable[[Any], list[Any]]) -> list[Page]:
        rows = list(pages.rows([page], kind))
        left = without(rows)
        return [page] if left == rows else [pages.add_text(*each) for each in pages_of(left)]

    for pattern in filter(lambda pattern: pattern.id in signals, run.patterns):
        has_reprints, listed = not gone.isdisjoint(pattern.reprints), iter(pattern.documents)
        signals[pattern.id] = [
            left
            for page in signals[pattern.id]
            for left in (
                [page]
                if gone.isdisjoint(list(islice(listed, page.rows))) and not has_reprints
                else rewritten(page, Assignment, partial(_assignments_without, gone=gone))
            )
        ]
    left_out = [
        left
        for page in details.contents.left_out
        for left in rewritten(page, Skip, lambda rows: [s for s in rows if s.place not in gone])
    ]
    signals = {signal: pages for signal, pages in signals.items() if pages}
    return details.changed(signals=signals, left_out=left_out)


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
    signals = [pattern_without(signal, gone, []) for signal in trace.signals]
    return trace.model_copy(update={"signals": signals})


def pattern_without(pattern: Pattern, gone: Set[str], remaining: Sequence[Assignment]) -> Pattern:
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
