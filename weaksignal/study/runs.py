"""Make a run of what a method has found, and store it while other commands do the same."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.describe.patterns import Describer
from weaksignal.analysis.emergence.outlook import notes_on
from weaksignal.analysis.emergence.rising import Outlook
from weaksignal.analysis.prepare.selection import OFF_TOPIC
from weaksignal.analysis.signals.assembling import assemble
from weaksignal.analysis.signals.changes import Turnover, changes
from weaksignal.analysis.signals.following import Known
from weaksignal.analysis.themes import Findings
from weaksignal.errors import OutdatedError
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.details import RunDetails
from weaksignal.indexer.stores.state import SKIPPED, TRACES, UNPUBLISHED
from weaksignal.model.arrivals import Arrivals
from weaksignal.model.documents import Skip
from weaksignal.model.records import Basis, Definition, Funnel, Period, Run
from weaksignal.settings import Study
from weaksignal.study.arrivals import find_arrivals
from weaksignal.study.basis import keep_basis
from weaksignal.study.digests import arrivals_of, arrivals_without, keep_arrivals, told_by
from weaksignal.study.findings import keep_findings
from weaksignal.study.history import abridge_older_runs
from weaksignal.study.preparation import PreparedCorpus
from weaksignal.study.publishing import is_unpublished, publish_side_tables, tables_of
from weaksignal.study.removing import no_longer_stored, run_without
from weaksignal.study.results import keep_definitions, labelled_run
from weaksignal.study.tasks import RECORDED_SETTINGS, Past, Task
from weaksignal.study.topics import watched_topics


@dataclass(frozen=True)
class Computed:
    """The slow part of an analysis, which depends on no label and on no earlier run."""

    prepared: PreparedCorpus
    analysed: Analysed
    found: Findings
    outlook: Outlook | None
    fingerprint: str  # of the stored documents
    inputs: str  # a hash of all that `found` and `outlook` depend on


@dataclass(frozen=True)
class RunDraft:
    task: Task
    computed: Computed
    run: Run
    details: RunDetails
    definitions: Mapping[str, Definition]
    basis: Basis
    arrivals: Arrivals


def draft_run(store: Store, task: Task, computed: Computed) -> RunDraft:
    """Give the themes their ids, apply pins and merges, and describe the signals."""
    study, past, previous = task.study, task.past, task.past.previous
    prepared, analysed, found, outlook = (
        computed.prepared,
        computed.analysed,
        computed.found,
        computed.outlook,
    )
    is_afresh = task.asks_for_other_themes(analysed.ids) or bool(
        previous and prepared.is_cut_otherwise(previous.versions)
    )
    turnover = Turnover.of(analysed.ids, past.basis, has_new_settings=is_afresh)
    listed = [pattern.id for pattern in previous.patterns] if previous else []
    topics = watched_topics(store, past.definitions, prepared.language)
    known = Known(past.definitions, listed, past.labels, turnover, topics)
    signals = assemble(analysed, found, outlook, known)
    describer = Describer(analysed, signals, outlook, found.related_cut)
    patterns, assignments = describer.describe(store.documents(describer.quoted_ids))
    left_out = prepared.left_out + analysed.selection.left_out
    is_part = task.outer or task.request.until
    skipped = [] if is_part else [Skip(**skip) for skip in store.read_state(SKIPPED).values()]
    statements = analysed.statements
    versions = {"weaksignal": version("weaksignal")} | store.versions_used() | prepared.versions
    if statements.meanings:
        versions["encoder"] = statements.meanings.encoder.name
    period = outlook.test.comparison.timeline.period if outlook else None
    now = datetime.now(UTC)
    run = Run(
        id=f"{now:%Y%m%d%H%M%S}{secrets.token_hex(2)}",
        name=study.name,
        created=now.isoformat(timespec="microseconds"),
        method=study.analysis.method,
        hypothesis=study.hypothesis or None,
        documents=len(analysed),
        k=found.k,
        classes=Counter(pattern.signal_class for pattern in patterns),
        language=prepared.language,
        statements=list(statements.sentences),
        within=task.outer.id if task.outer else None,
        funnel=_funnel(skipped, left_out, len(analysed)),
        sweep=found.sweep,
        chosen=found.chosen,
        notes=[
            *prepared.notes,
            *describer.notes,
            *statements.notes,
            *found.notes,
            *notes_on(outlook, analysed),
            *_notes_on_period(previous, period, study),
        ],
        settings=study.model_dump(include=RECORDED_SETTINGS),
        versions=versions,
        previous=previous.id if previous else None,
        changes=changes(previous.patterns, patterns, turnover) if previous else [],
        keywords=describer.keywords(),
        period=period,
        compared=outlook.test.comparison.record() if outlook else None,
        shortlist=signals.shortlist,
        patterns=patterns,
    )
    details = RunDetails.of(assignments, left_out)
    basis = Basis(
        documents=analysed.ids, fingerprint=computed.fingerprint, since_map=turnover.since_map
    )
    arrivals = find_arrivals(store, study.name, analysed, signals, outlook, assignments)
    return RunDraft(task, computed, run, details, signals.definitions, basis, arrivals)


def _notes_on_period(previous: Run | None, period: Period | None, study: Study) -> list[str]:
    before = previous and previous.period
    if not before or not period or before == period or study.analysis.period:
        return []
    return [
        f"The study's dates now suit {period}s better than {before}s, so its trends and its "
        f'shortlist are judged by {period}. Set analysis.period = "{before}" to go on as before.'
    ]


def past_run(draft: RunDraft, until: str) -> Run:
    note = (
        f"This is the study at the end of {until}, without later or undated documents. Nothing was "
        "stored, and these ids are not those of the latest run."
    )
    return draft.run.model_copy(update={"until": until, "notes": [note, *draft.run.notes]})


def keep_run(store: Store, draft: RunDraft) -> Run:
    """Store the run as the latest, unless it is the same, and return it with its labels.

    If another run, a digest, a pin or a merge has come in between, the run is drafted again. That
    is done outside the lock, and ends, since each round means that another command has succeeded.
    """
    while True:
        with store.exclusive():
            task = draft.task.reloaded(store)
            if not task.computes_same(draft.task):
                raise OutdatedError("The analysis was changed meanwhile. Run this again.")
            has_same_digest = told_by(store, draft.run.name).run == draft.arrivals.since
            if has_same_digest and task.past.gives_same_signals(draft.task.past):
                same = _same_as_latest(store, draft, task.past)
                return _confirm(store, draft, same) if same else _save(store, draft)
        draft = draft_run(store, task, draft.computed)


def _save(store: Store, draft: RunDraft) -> Run:
    run, details = draft.run, draft.details
    if gone := no_longer_stored(
        store, [*draft.basis.documents, *(s.place for s in details.left_out())]
    ):
        run, details = run_without(run, details, gone)
    # First, so that an id stays taken even if the run is killed before it appears.
    keep_definitions(store, run.name, draft.definitions)
    keep_basis(store, run.id, draft.basis)
    made = draft.computed
    keep_findings(store, run.name, made.inputs, made.analysed, made.found, made.outlook)
    keep_arrivals(store, run.id, _still_stored(store, draft.arrivals))
    store.write_state(TRACES, {run.name: None})  # it shows the previous run
    store.save_run(run, details, tables_of(store, run, details))
    if is_unpublished(store, run.name):
        store.write_state(UNPUBLISHED, {run.name: None})
    if run.previous:
        keep_basis(store, run.previous, None)
        keep_arrivals(store, run.previous, None)
    abridge_older_runs(store, run)
    return labelled_run(store, run)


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


def _funnel(skipped: Sequence[Skip], left_out: Sequence[Skip], analysed: int) -> Funnel:
    reasons = Counter(skip.reason for skip in left_out)
    stored = analysed + len(left_out)
    return Funnel(
        read=stored + len(skipped),
        skipped=Counter(skip.reason for skip in skipped),
        stored=stored,
        left_out=reasons,
        relevant=stored - reasons[OFF_TOPIC],
        analysed=analysed,
    )
