"""Store a run while other commands do the same."""

from weaksignal.errors import OutdatedError
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import ARRIVALS, BASES, TRACES
from weaksignal.model.arrivals import Arrivals
from weaksignal.model.records import Run
from weaksignal.model.tables import Supplement, assignment_amendment, assignment_rows
from weaksignal.study.basis import keep_basis
from weaksignal.study.digests import arrivals_of, arrivals_without, keep_arrivals, told_by
from weaksignal.study.drafts import RunDraft, Update, draft_run
from weaksignal.study.findings import keep_findings
from weaksignal.study.history import abridge_older_runs
from weaksignal.study.publishing import is_unpublished, publish_side_tables, publishing, tables_of
from weaksignal.study.removing import no_longer_stored, run_without
from weaksignal.study.results import keep_definitions, labelled_run
from weaksignal.study.tasks import Past


def keep_run(store: Store, draft: RunDraft) -> Run:
    """Store the run as the latest, unless it is the same, and return it with its labels.

    If another run, a digest, a pin or a merge has come in between, the run is drafted again. That
    is done outside the lock, and ends, since each round means that another command has succeeded.
    """
    has_removals = False
    while True:
        with store.exclusive():
            task = draft.task.reloaded(store)
            has_removals |= task.removals != draft.task.removals
            # An update shares pages with the previous run, which a removal rewrites.
            if not task.computes_same(draft.task) or (has_removals and draft.update):
                break
            if _still_holds(store, draft, task.past):
                if same := _same_as_latest(store, draft, task.past):
                    return _confirm(store, draft, same)
                return _save(store, draft, has_removals=has_removals)
        if not draft.computed:
            break
        draft = draft_run(store, task, draft.computed, draft.basis.fingerprint)
    raise OutdatedError("The analysis was changed meanwhile. Run this again.")


def _still_holds(store: Store, draft: RunDraft, past: Past) -> bool:
    """A large study takes too long to start again for a label on a signal that it has anyway."""
    listed = () if draft.computed else [pattern.id for pattern in draft.run.patterns]
    has_same_digest = told_by(store, draft.run.name).run == draft.arrivals.since
    return has_same_digest and past.gives_same_signals(draft.task.past, apart_from=listed)


def _save(store: Store, draft: RunDraft, *, has_removals: bool) -> Run:
    run, details = draft.run, draft.details
    if has_removals:
        read = [*draft.basis.documents, *(skip.place for skip in details.left_out())]
        if gone := no_longer_stored(store, read):
            run, details = run_without(run, details, gone)
    labelled, previous, supplement = labelled_run(store, run), draft.task.past.previous, None
    with publishing(store, [run.name]) as was_published:
        if not was_published[run.name]:
            _forget_killed_runs(store)
        elif draft.update and previous:
            supplement = _supplement(draft.update, labelled_run(store, previous), labelled)
        # First, so that an id stays taken even if the run is killed before it appears.
        keep_definitions(store, run.name, draft.definitions)
        keep_basis(store, run.id, draft.basis)
        if made := draft.computed:
            keep_findings(store, run.name, made.inputs, made.analysed, made.found, made.outlook)
        keep_arrivals(store, run.id, _still_stored(store, draft.arrivals))
        store.write_state(TRACES, {run.name: None})  # it shows the previous run
        store.save_run(run, details, tables_of(store, run, details), supplement)
    if run.previous:
        keep_basis(store, run.previous, None)
        keep_arrivals(store, run.previous, None)
    abridge_older_runs(store, run)
    return labelled


def _forget_killed_runs(store: Store) -> None:
    """On a cluster, what was kept beside a run outlasts a kill before the run itself."""
    latest = {summary.name: summary.id for summary in store.runs()}.values()
    for section in (BASES, ARRIVALS):
        store.write_state(section, dict.fromkeys(store.read_state(section).keys() - latest))


def _supplement(update: Update, before: Run, after: Run) -> Supplement:
    amendment, rows = assignment_amendment(before, after), assignment_rows(after, update.added())
    return Supplement(update.stale, update.lapsed, amendment, rows)


def _same_as_latest(store: Store, draft: RunDraft, past: Past) -> Run | None:
    """The latest run, if this one has found just the same."""
    latest = past.previous
    if not latest or past.basis != draft.basis or past.definitions != draft.definitions:
        return None
    about = {name: getattr(latest, name) for name in ("id", "created", "previous", "changes")}
    is_same = (
        draft.run.model_copy(update=about) == latest
        and not is_unpublished(store, latest.name)
        and draft.details == store.details(latest.id)
    )
    return latest if is_same else None


def _confirm(store: Store, draft: RunDraft, latest: Run) -> Run:
    """Nothing is added. The caller learns that nothing has changed since the stored run."""
    if (arrivals := _still_stored(store, draft.arrivals)) != arrivals_of(store, latest):
        keep_arrivals(store, latest.id, arrivals)
    if store.read_state(TRACES, [latest.name]):
        store.write_state(TRACES, {latest.name: None})
        publish_side_tables(store, latest.name)
    return labelled_run(store, latest.model_copy(update={"previous": latest.id, "changes": []}))


def _still_stored(store: Store, arrivals: Arrivals) -> Arrivals:
    return arrivals_without(arrivals, no_longer_stored(store, arrivals.quoted))
