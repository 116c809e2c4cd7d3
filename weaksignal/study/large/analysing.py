"""The steps of a large study's analysis, in their order."""

from dataclasses import replace

from weaksignal.analysis.large.outlines import Rules
from weaksignal.analysis.large.roster import Roster
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.details import RunDetails
from weaksignal.model.labels import heir
from weaksignal.model.ledgers import Plan
from weaksignal.progress import Progress
from weaksignal.study.drafts import RunDraft
from weaksignal.study.large.census import Census
from weaksignal.study.large.concluding import PLAN, concluded
from weaksignal.study.large.counting import Teller
from weaksignal.study.large.ledger import unpacked
from weaksignal.study.large.redefining import with_signals
from weaksignal.study.large.searching import Searched, search_again, search_and_count
from weaksignal.study.large.staleness import needs_count, needs_search, question_of
from weaksignal.study.large.surveying import surveyed
from weaksignal.study.tasks import Task
from weaksignal.study.topics import watched_topics


def draft_large_run(
    store: Store, task: Task, roster: Roster, fingerprint: str, progress: Progress
) -> RunDraft:
    """Call this in a snapshot of the store."""
    previous = task.past.previous
    earlier = store.details(previous.id) if previous else RunDetails()
    sampler, survey = surveyed(store, roster, earlier, progress)
    census, question = Census(roster, sampler.groups, earlier), question_of(store, task, roster)
    teller = Teller(store, task.study, sampler, census, progress)
    plan = None if task.request.afresh else _plan_to_resume(earlier, census, question, roster)
    searched = _updated(teller, task, plan) if plan else search_and_count(teller, task, question)
    census.sort_small_signals()
    return concluded(teller, task, searched, survey, fingerprint)


def _plan_to_resume(
    earlier: RunDetails, census: Census, question: str, roster: Roster
) -> Plan | None:
    if PLAN not in earlier.contents.ledger:
        return None
    plan, turnover = Plan.model_validate_json(unpacked(earlier, PLAN)), census.turnover()
    since = {
        "since_search": plan.since_search + turnover,
        "since_count": plan.since_count + turnover,
    }
    plan = plan.model_copy(update=since)
    return plan if plan.question == question and not needs_count(plan, roster) else None


def _updated(teller: Teller, task: Task, plan: Plan) -> Searched:
    """Only new documents are read, unless they or the analyst call for other signals."""
    past, census = task.past, teller.census
    assert past.previous
    topics = watched_topics(teller.store, past.definitions, plan.account.language)
    rules = Rules(past.definitions, past.labels, topics)
    portraits = {pattern.id: pattern for pattern in past.previous.patterns}
    outlined = {s: outline for s, outline in plan.outlines.items() if s in portraits}
    standing = {s: outline for s, outline in outlined.items() if outline.stamp == rules.stamp(s)}
    plan = plan.model_copy(update={"outlines": standing})
    census.resume(past.previous, standing)
    teller.count(census.is_pending, plan.sieve, standing, rules)
    if needs_search(plan, teller.sampler, census):
        stamps = {signal: outline.stamp for signal, outline in standing.items()}
        searched = search_again(teller, task, plan.question, plan.sieve, stamps)
        counted = {"since_count": plan.since_count}
        return replace(searched, plan=searched.plan.model_copy(update=counted))
    searched = Searched(plan, rules, portraits, outdated=census.stale)
    heirs = {heir(part, past.labels) for outline in outlined.values() for part in outline.parts}
    wanted = (heirs | rules.asked_for).intersection(rules.parts).difference(standing)
    return with_signals(teller, task, searched, wanted) if wanted else searched
