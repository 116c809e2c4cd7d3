"""Search a sample of a large study, and plan how its signals are counted."""

from collections import defaultdict
from collections.abc import Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.describe.patterns import Describer
from weaksignal.analysis.emergence.rising import Outlook
from weaksignal.analysis.large.outlines import Rules, outlines_of
from weaksignal.analysis.large.roster import Roster
from weaksignal.analysis.large.sampling import ENOUGH_TO_SHOW, Draw
from weaksignal.analysis.large.sieving import sieve_of
from weaksignal.analysis.prepare.selection import require_enough
from weaksignal.analysis.searching import search
from weaksignal.analysis.signals.assembling import related_cuts
from weaksignal.memory import giving_memory_back
from weaksignal.model.corpus import Integers, Mask
from weaksignal.model.ledgers import Plan, Sieve
from weaksignal.model.records import Assignment, Pattern
from weaksignal.study.drafts import Computed, account_of, signals_of
from weaksignal.study.large.counting import Teller
from weaksignal.study.large.reading import corpus_of
from weaksignal.study.preparation import PreparedCorpus, documents_to_analyse, prepare
from weaksignal.study.statements import read_statements
from weaksignal.study.tasks import Task
from weaksignal.study.topics import hits_of, watched_topics

# If less of a sample is analysed, as with a narrow hypothesis, it is drawn again from what is.
_USEFUL_PART = 0.5
_STEP, _STEPS = "Searching a sample", 3


@dataclass(frozen=True)
class Searched:
    plan: Plan
    rules: Rules
    portraits: dict[str, Pattern]  # what the texts say of each signal
    redraws_map: bool = False
    is_afresh: bool = False  # the analyst has asked for other themes
    outdated: Set[str] = frozenset()  # documents that have changed since the portraits were made


def search_and_count(teller: Teller, task: Task, question: str) -> Searched:
    """For a study of which nothing has been counted."""
    census, begun = teller.census, _search_first_sample(teller, task, question)
    if isinstance(begun, Sieve):
        teller.count(census.is_pending, begun, {}, Rules({}, {}, {}))
        return search_again(teller, task, question, begun, {})
    teller.count(census.is_pending, begun.plan.sieve, begun.plan.outlines, begun.rules)
    return begun


def search_again(
    teller: Teller, task: Task, question: str, sieve: Sieve, stamps: dict[str, str]
) -> Searched:
    """When each document's fate is known. A signal that keeps its stamp is not counted again."""
    searched = _search_among_analysed(teller, task, question, sieve)
    plan = searched.plan
    renewed = {s: outline for s, outline in plan.outlines.items() if stamps.get(s) != outline.stamp}
    teller.count_anew(plan.sieve, renewed, searched.rules)
    return searched


def windows_of(roster: Roster) -> list[str]:
    line = roster.timeline
    return [line.name(line.now), line.name(line.baseline)] if line else []


@giving_memory_back()
def _search_first_sample(teller: Teller, task: Task, question: str) -> Searched | Sieve:
    """It is counted as the first batch. Only its sieve comes back if too little of it is of use."""
    store, study, sampler, census = teller.store, teller.study, teller.sampler, teller.census
    draw = sampler.draw(census.is_pending, _wanted(teller, task))
    rows = np.flatnonzero(sampler.groups.whole(draw.is_taken))
    teller.progress(_STEP, 0, _STEPS)
    with corpus_of(store, sampler.roster, rows) as corpus:
        keep = task.request.until is None
        prepared = prepare(
            store, study, corpus, study.hypothesis, teller.progress, keep_glossary=keep
        )
        sample = documents_to_analyse(store, study, prepared)
        sieve = sieve_of(sample, prepared.rendering)
        if len(rows) < len(sampler.roster) and len(sample) < _USEFUL_PART * len(rows):
            return sieve
        census.note_fates(rows, prepared.left_out + sample.selection.left_out)
        searched, describer, assignments = _search(
            teller, task, question, draw, prepared, sample, sieve
        )
        by_signal: dict[str, list[Assignment]] = defaultdict(list)
        for row in assignments:
            by_signal[row.signal].append(row)
        census.renew(searched.plan.outlines)
        census.add(sample, describer.assigner, by_signal)
    return searched


@giving_memory_back()
def _search_among_analysed(teller: Teller, task: Task, question: str, sieve: Sieve) -> Searched:
    with analysed_sample(teller, task, sieve) as (draw, prepared, sample):
        if prepared.rendering.meanings:
            sieve = sieve.model_copy(update={"rendering": prepared.rendering})
        return _search(teller, task, question, draw, prepared, sample, sieve)[0]


@contextmanager
def analysed_sample(
    teller: Teller, task: Task, sieve: Sieve
) -> Iterator[tuple[Draw, PreparedCorpus, Analysed]]:
    """Of the documents that are known to be analysed."""
    store, sampler, keep = teller.store, teller.sampler, task.request.until is None
    study = teller.study.model_copy(update={"language": sieve.rendering.language})
    draw = sampler.draw(teller.census.is_analysed, _wanted(teller, task))
    with corpus_of(store, sampler.roster, np.flatnonzero(draw.is_taken)) as corpus:
        prepared = prepare(
            store, study, corpus, study.hypothesis, teller.progress, keep_glossary=keep
        )
        sample = documents_to_analyse(store, study, prepared, sieve)
        statements = read_statements(store, study, sample.corpus, prepared.language)
        require_enough(sample.selection, statements, prepared.notes)
        yield draw, prepared, replace(sample, statements=statements)


def _search(
    teller: Teller,
    task: Task,
    question: str,
    draw: Draw,
    prepared: PreparedCorpus,
    sample: Analysed,
    sieve: Sieve,
) -> tuple[Searched, Describer, list[Assignment]]:
    store, roster, census = teller.store, teller.sampler.roster, teller.census
    is_part = bool((~draw.is_taken & (census.is_pending | census.is_analysed)).any())
    if is_part:
        sample, task = replace(sample, whole=roster.timeline), _as_sampled(task, roster, draw)
    teller.progress(_STEP, 1, _STEPS)
    found, outlook = search(sample)
    teller.progress(_STEP, 2, _STEPS)
    computed = Computed(prepared, sample, found, outlook)
    signals, turnover = signals_of(store, task, computed)
    describer = Describer(sample, signals, outlook, found.related_cut)
    portraits, assignments = describer.portraits(store.documents(describer.quoted_ids))
    fair = outlook and _only_among(outlook, ~draw.is_added[roster.rows(sample.ids)])
    account = account_of(store, computed, describer.keywords(fair) if fair else [])
    if is_part:
        note = (
            f"Signals were sought in a sample of {len(sample):,} documents, and then counted in "
            "all. The keywords and any counts of translations are from the sample."
        )
        account = account.model_copy(update={"notes": [note, *account.notes]})
    topics = watched_topics(store, signals.definitions, prepared.language)
    rules, test = (
        Rules(signals.definitions, task.past.labels, topics),
        outlook.test if outlook else None,
    )
    plan = Plan(
        question=question,
        sieve=sieve,
        outlines=outlines_of(sample, signals.themes, rules, test),
        promises={s: theme.promise for s, theme in signals.themes.items() if theme.promise},
        cuts=related_cuts(sample, signals.themes.values(), found.related_cut).tolist(),
        rise_level=test.rise_level if test else None,
        windows=windows_of(roster),
        account=account,
        present=int(fair.test.comparison.is_now.sum()) if fair else 0,
    )
    census.is_searched[:] = True
    teller.progress(_STEP, _STEPS, _STEPS)
    by_id = {portrait.id: portrait for portrait in portraits}
    searched = Searched(plan, rules, by_id, turnover.redraws_map, turnover.has_new_settings)
    return searched, describer, assignments


def _wanted(teller: Teller, task: Task) -> Iterator[Integers]:
    """Documents of the analyst's own signals, however few they are."""
    roster, past = teller.sampler.roster, task.past
    asked_for = Rules(past.definitions, past.labels, {}).asked_for
    for pattern in past.previous.patterns if past.previous else ():
        if pattern.id in asked_for:
            yield roster.rows(pattern.documents)
    for signal, definition in past.definitions.items():
        if watch := definition.active_watch:
            yield roster.rows(hits_of(teller.store, watch.queries, 2 * ENOUGH_TO_SHOW))
        if watch or signal in past.labels:
            yield roster.rows(definition.documents)


def _as_sampled(task: Task, roster: Roster, draw: Draw) -> Task:
    """A document that was not drawn has not gone."""
    if not (basis := task.past.basis):
        return task
    rows, part = roster.rows(basis.documents), draw.is_taken.mean()
    turnover = basis.since_map + len(basis.documents) - len(rows)
    sampled = {
        "documents": roster.named(rows[draw.is_taken[rows]]),
        "since_map": int(turnover * part),
    }
    return replace(task, past=replace(task.past, basis=basis.model_copy(update=sampled)))


def _only_among(outlook: Outlook, is_fair: Mask) -> Outlook:
    """Only the documents that were drawn at random give an estimate for all."""
    compared = outlook.test.comparison
    fair = replace(
        compared, is_now=compared.is_now & is_fair, is_before=compared.is_before & is_fair
    )
    return replace(outlook, test=replace(outlook.test, comparison=fair))
