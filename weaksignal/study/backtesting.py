"""Analyse a study as it stood in each past period, and look up what became of the shortlists."""

from dataclasses import replace

from weaksignal.analysis import hindsight
from weaksignal.analysis.emergence.periods import FEWEST_DOCUMENTS, Timeline
from weaksignal.analysis.emergence.trends import LEAST_CHANGE
from weaksignal.analysis.signals.assembling import assemble
from weaksignal.analysis.signals.changes import Turnover
from weaksignal.analysis.signals.following import Known
from weaksignal.errors import AnalysisError
from weaksignal.indexer.stores import Store
from weaksignal.model.backtests import Backtest, PastPeriod
from weaksignal.model.corpus import Corpus
from weaksignal.model.records import Period
from weaksignal.progress import Progress, silent
from weaksignal.study.computing import compute
from weaksignal.study.preparation import documents_to_analyse, prepare
from weaksignal.study.tasks import Task

_STEP = "Back-testing"


def backtest_of(
    store: Store, task: Task, stored: Corpus, period: Period | None, most: int, progress: Progress
) -> Backtest:
    study = task.study
    prepared = prepare(store, study, stored, study.hypothesis, progress, keep_glossary=False)
    today = documents_to_analyse(store, study, prepared)
    timeline = _timeline(today.dates, period or study.analysis.period)
    testable = hindsight.testable_periods(timeline)
    # Every past analysis takes this period, and the language that its terms are looked up in.
    analysis = study.analysis.model_copy(update={"period": timeline.period})
    study = study.model_copy(update={"analysis": analysis, "language": prepared.language})
    judge, tested = hindsight.Hindsight(today, timeline), []
    failures = []
    for done, until in enumerate(chosen := testable[-most:]):
        progress(_STEP, done, len(chosen))
        past = replace(task, study=study).as_of(until)
        try:
            tested.append(_tested(store, past, stored, judge, until))
        except AnalysisError as error:
            failures.append(f"{until} could not be analysed. {error}")
    progress(_STEP, len(chosen), len(chosen))
    if not tested:
        raise AnalysisError(f"No past period can be tested. {failures[-1]}")
    firsts = [each for one in tested for each in one.shortlist if not each.listed_before]
    judgement, chance = hindsight.judgement(firsts)
    untested = f"{len(testable) - most:,} earlier period(s) were not tested; --last takes more."
    hypothesis = "The hypothesis is today's. What it knows of later events flatters the result."
    return Backtest(
        period=timeline.period,
        periods=tested,
        growth=LEAST_CHANGE,
        tally=hindsight.tally(firsts),
        by_trend=hindsight.tallies_by_trend(firsts),
        chance=chance,
        judgement=judgement,
        fades_more=hindsight.fades_more(firsts),
        notes=failures
        + [untested] * (len(testable) > most)
        + [hypothesis] * bool(study.hypothesis),
    )


def _tested(
    store: Store, task: Task, stored: Corpus, judge: hindsight.Hindsight, until: str
) -> PastPeriod:
    computed = compute(store, task, stored, silent)
    then, outlook = computed.analysed, computed.outlook
    assert outlook  # a period was set, so an analysis without trends has failed
    nothing = Known({}, [], {}, Turnover.of(then.ids, None, has_new_settings=False), {})
    signals = assemble(then, computed.found, outlook, nothing)
    return judge.judge(until, then, outlook.test.comparison, signals)


def _timeline(dates: list[str | None], period: Period | None) -> Timeline:
    timeline = Timeline.fitting(dates, period) or Timeline.of(dates, period or "year")
    if hindsight.testable_periods(timeline):
        return timeline
    filled = int((timeline.sizes >= FEWEST_DOCUMENTS).sum())
    raise AnalysisError(
        f"A back-test needs three periods of at least {FEWEST_DOCUMENTS} documents: one to test, "
        f"one before it and one after it. The {int(timeline.sizes.sum()):,} documents that have a "
        f"{timeline.period} fill {filled}. Index older documents, or choose another --period."
    )
