"""Make a run of what has been counted."""

from collections.abc import Mapping, Set
from dataclasses import replace

import numpy as np

from weaksignal import limits
from weaksignal.analysis.describe.evidence import SHOWN
from weaksignal.analysis.describe.figures import Figures
from weaksignal.analysis.large.verdicts import judged_signals, outlook_of
from weaksignal.analysis.signals.changes import Turnover
from weaksignal.errors import AnalysisError
from weaksignal.indexer.stores.details import RunDetails
from weaksignal.model.contents import Page
from weaksignal.model.ledgers import Account, Plan
from weaksignal.model.records import Assignment, Basis, Pattern
from weaksignal.study.drafts import Counted, RunDraft, Update, new_run
from weaksignal.study.large.census import Census, Holding
from weaksignal.study.large.counting import Teller
from weaksignal.study.large.ledger import packed
from weaksignal.study.large.news import large_arrivals
from weaksignal.study.large.searching import Searched
from weaksignal.study.tasks import Task

PLAN = "plan"


def concluded(
    teller: Teller,
    task: Task,
    searched: Searched,
    survey: Mapping[str, list[Page]],
    fingerprint: str,
) -> RunDraft:
    census, plan, previous = teller.census, searched.plan, task.past.previous
    population = teller.sampler.roster.only(np.flatnonzero(census.is_analysed))
    if len(population) < limits.STUDY_DOCUMENTS:
        raise AnalysisError(f"Too few documents: {len(population)} can be analysed. Index more.")
    place = np.cumsum(census.is_analysed) - 1
    members = {signal: place[census.holdings[signal].members] for signal in plan.outlines}
    outlook = outlook_of(population, plan, members)
    listed = {pattern.id for pattern in previous.patterns} if previous else set()
    signals = judged_signals(
        population, outlook, plan, searched.rules, members, searched.portraits, listed
    )
    outlines = {s: outline for s, outline in plan.outlines.items() if s in signals.themes}
    plan = plan.model_copy(update={"outlines": outlines})
    ledger = {**survey, PLAN: packed(census.pages, plan.model_dump_json().encode())}
    details = census.details(list(signals.themes), ledger)
    translated = sorted(plan.sieve.rendering.meanings)
    figures = Figures(population, signals, outlook, census.actors, translated)
    patterns = [
        _with_texts(
            figures.added_to(searched.portraits[signal], theme, census.roles_in(signal)),
            census.holdings[signal],
            details,
            searched.outdated,
        )
        for signal, theme in signals.themes.items()
    ]
    turnover = Turnover.of(population.ids, task.past.basis, has_new_settings=searched.is_afresh)
    counted = Counted(population, outlook, turnover, census.left_out, figures.notes)
    account = _scaled(plan, counted)
    run = new_run(teller.store, task, account, counted, patterns, signals.shortlist)
    since_map = (task.past.basis.since_map if task.past.basis else 0) + turnover.size
    basis = Basis(
        documents=population.ids,
        fingerprint=fingerprint,
        since_map=0 if searched.redraws_map else since_map,
    )
    arrivals = large_arrivals(teller, replace(searched, plan=plan), counted, signals, run)
    update = _update(census, details, listed) if census.is_resumed else None
    return RunDraft(task, run, details, signals.definitions, basis, arrivals, update=update)


def _with_texts(
    pattern: Pattern, holding: Holding, details: RunDetails, outdated: Set[str]
) -> Pattern:
    """A quotation goes if its document has changed or has left, and the best others step in."""
    quoted = {row.document.id for row in pattern.evidence} | {
        b.document.id for b in pattern.bearings
    }
    standing = quoted.intersection(pattern.documents) - outdated
    evidence = [row for row in pattern.evidence if row.document.id in standing]
    if len(evidence) < (wanted := len(pattern.evidence) or SHOWN):
        best = details.assignments(pattern.id, 0, 2 * wanted)
        evidence += [row for row in best if row.document.id not in standing]
    texts = {
        "evidence": evidence[:wanted],
        "bearings": [row for row in pattern.bearings if row.document.id in standing],
        "reprints": holding.reprints,
        "passages": holding.passages,
    }
    return pattern.model_copy(update=texts)


def _scaled(plan: Plan, counted: Counted) -> Account:
    """A keyword's documents follow from its share of the sample."""
    present = int(counted.outlook.test.comparison.is_now.sum()) if counted.outlook else 0
    keywords = [
        keyword.model_copy(update={"documents": round(keyword.documents * present / plan.present)})
        for keyword in plan.account.keywords
    ]
    return plan.account.model_copy(update={"keywords": keywords})


def _update(census: Census, details: RunDetails, listed: set[str]) -> Update:
    signals = details.contents.signals
    pages = [page for signal in signals for page in census.holdings[signal].new_pages]
    lapsed = listed - census.resumed.intersection(signals)
    return Update(census.stale, lapsed, lambda: details.pages.rows(pages, Assignment))
