"""Make a run of what a method has found."""

import secrets
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.describe.patterns import Describer
from weaksignal.analysis.emergence.outlook import notes_on
from weaksignal.analysis.emergence.rising import Outlook
from weaksignal.analysis.population import Population
from weaksignal.analysis.prepare.selection import OFF_TOPIC
from weaksignal.analysis.signals.assembling import Signals, assemble
from weaksignal.analysis.signals.changes import Turnover, changes
from weaksignal.analysis.signals.following import Known
from weaksignal.analysis.themes import Findings
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.details import RunDetails
from weaksignal.indexer.stores.state import SKIPPED
from weaksignal.model.arrivals import Arrivals
from weaksignal.model.ledgers import Account
from weaksignal.model.records import (
    Assignment,
    Basis,
    Definition,
    Funnel,
    Keyword,
    Pattern,
    Period,
    Run,
)
from weaksignal.settings import Study
from weaksignal.study.arrivals import find_arrivals
from weaksignal.study.preparation import PreparedCorpus
from weaksignal.study.tasks import RECORDED_SETTINGS, Task
from weaksignal.study.topics import watched_topics


@dataclass(frozen=True)
class Computed:
    """The slow part of an analysis, which depends on no label and on no earlier run."""

    prepared: PreparedCorpus
    analysed: Analysed
    found: Findings
    outlook: Outlook | None
    inputs: str = ""  # a hash of all that `found` and `outlook` depend on, if they are to be kept


@dataclass(frozen=True)
class Counted:
    population: Population
    outlook: Outlook | None
    turnover: Turnover
    left_out: Counter[str]  # by reason
    notes: Sequence[str]


@dataclass(frozen=True)
class Update:
    """How the assignments differ from those of the previous run."""

    stale: Collection[str]  # documents whose rows go
    lapsed: Collection[str]  # signals whose rows go
    added: Callable[[], Iterable[Assignment]]


@dataclass(frozen=True)
class RunDraft:
    task: Task
    run: Run
    details: RunDetails
    definitions: Mapping[str, Definition]
    basis: Basis
    arrivals: Arrivals
    computed: Computed | None = None  # a large study is not held in memory
    update: Update | None = None


def signals_of(store: Store, task: Task, computed: Computed) -> tuple[Signals, Turnover]:
    """Give the themes their ids, and apply pins and merges."""
    past, previous, analysed = task.past, task.past.previous, computed.analysed
    is_afresh = task.asks_for_other_themes(analysed.ids) or bool(
        previous and computed.prepared.is_cut_otherwise(previous.versions)
    )
    turnover = Turnover.of(analysed.ids, past.basis, has_new_settings=is_afresh)
    listed = [pattern.id for pattern in previous.patterns] if previous else []
    topics = watched_topics(store, past.definitions, computed.prepared.language)
    known = Known(past.definitions, listed, past.labels, turnover, topics)
    return assemble(analysed, computed.found, computed.outlook, known), turnover


def draft_run(store: Store, task: Task, computed: Computed, fingerprint: str) -> RunDraft:
    """`fingerprint` is that of the stored documents."""
    analysed, outlook = computed.analysed, computed.outlook
    signals, turnover = signals_of(store, task, computed)
    describer = Describer(analysed, signals, outlook, computed.found.related_cut)
    patterns, assignments = describer.describe(store.documents(describer.quoted_ids))
    left_out = computed.prepared.left_out + analysed.selection.left_out
    reasons = Counter(skip.reason for skip in left_out)
    counted = Counted(analysed, outlook, turnover, reasons, describer.notes)
    account = account_of(store, computed, describer.keywords(outlook) if outlook else [])
    run = new_run(store, task, account, counted, patterns, signals.shortlist)
    details = RunDetails.of(assignments, left_out)
    basis = Basis(documents=analysed.ids, fingerprint=fingerprint, since_map=turnover.since_map)
    arrivals = find_arrivals(store, run.name, analysed, signals, outlook, assignments)
    return RunDraft(task, run, details, signals.definitions, basis, arrivals, computed)


def account_of(store: Store, computed: Computed, keywords: list[Keyword]) -> Account:
    prepared, found, statements = computed.prepared, computed.found, computed.analysed.statements
    versions = {"weaksignal": version("weaksignal")} | store.versions_used() | prepared.versions
    if statements.meanings:
        versions["encoder"] = statements.meanings.encoder.name
    return Account(
        language=prepared.language,
        statements=list(statements.sentences),
        k=found.k,
        sweep=found.sweep,
        chosen=found.chosen,
        notes=[*prepared.notes, *statements.notes, *found.notes],
        versions=versions,
        keywords=keywords,
    )


def new_run(
    store: Store,
    task: Task,
    account: Account,
    counted: Counted,
    patterns: list[Pattern],
    shortlist: list[str],
) -> Run:
    study, previous, outlook = task.study, task.past.previous, counted.outlook
    is_part = task.outer or task.request.until
    skipped = Counter(() if is_part else (s["reason"] for s in store.read_state(SKIPPED).values()))
    period = outlook.test.comparison.timeline.period if outlook else None
    notes = [
        *account.notes,
        *counted.notes,
        *notes_on(outlook, counted.population),
        *_notes_on_period(previous, period, study),
    ]
    now = datetime.now(UTC)
    return Run(
        **dict(account.model_copy(update={"notes": notes})),
        id=f"{now:%Y%m%d%H%M%S}{secrets.token_hex(2)}",
        name=study.name,
        created=now.isoformat(timespec="microseconds"),
        method=study.analysis.method,
        hypothesis=study.hypothesis or None,
        documents=len(counted.population),
        classes=Counter(pattern.signal_class for pattern in patterns),
        within=task.outer.id if task.outer else None,
        funnel=_funnel(skipped, counted.left_out, len(counted.population)),
        settings=study.model_dump(include=RECORDED_SETTINGS),
        previous=previous.id if previous else None,
        changes=changes(previous.patterns, patterns, counted.turnover) if previous else [],
        period=period,
        compared=outlook.test.comparison.record() if outlook else None,
        shortlist=shortlist,
        patterns=patterns,
    )


def past_run(draft: RunDraft, until: str) -> Run:
    note = (
        f"This is the study at the end of {until}, without later or undated documents. Nothing was "
        "stored, and these ids are not those of the latest run."
    )
    return draft.run.model_copy(update={"until": until, "notes": [note, *draft.run.notes]})


def _notes_on_period(previous: Run | None, period: Period | None, study: Study) -> list[str]:
    before = previous and previous.period
    if not before or not period or before == period or study.analysis.period:
        return []
    return [
        f"The study's dates now suit {period}s better than {before}s, so its trends and its "
        f'shortlist are judged by {period}. Set analysis.period = "{before}" to go on as before.'
    ]


def _funnel(skipped: Counter[str], left_out: Counter[str], analysed: int) -> Funnel:
    stored = analysed + left_out.total()
    return Funnel(
        read=stored + skipped.total(),
        skipped=skipped,
        stored=stored,
        left_out=left_out,
        relevant=stored - left_out[OFF_TOPIC],
        analysed=analysed,
    )
