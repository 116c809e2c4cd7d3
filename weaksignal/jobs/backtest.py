"""Try the method on the study's own past."""

from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import open_store
from weaksignal.model.backtests import Backtest
from weaksignal.model.records import PERIODS, Period
from weaksignal.progress import Progress, silent
from weaksignal.settings import Study
from weaksignal.study.backtesting import backtest_of
from weaksignal.study.portions import portion_of
from weaksignal.study.tasks import Request, load_task, with_usual_settings


def backtest(
    study: Study, period: Period | None = None, *, last: int = 12, progress: Progress = silent
) -> Backtest:
    """What became of each past period's shortlist, beside other themes of the same size.

    Each of the `last` periods that can be tested is analysed as by `analyze(until=...)`, and
    nothing is stored.
    """
    if last < 1:
        raise SettingsError("--last must be at least 1.")
    if period and period not in PERIODS:
        raise SettingsError(f'There is no period "{period}". Choose from {", ".join(PERIODS)}.')
    with open_store(study) as store:
        study = with_usual_settings(store.latest_run(study.name), study)
        task = load_task(store, Request(study))
        portion = portion_of(store, task.study.analysis)
        with store.corpus(portion) as stored:
            tested = backtest_of(store, task, stored, period, last, progress)
    if portion is None:
        return tested
    note = f"The study is large, so the test was made on {len(portion):,} random documents."
    return tested.model_copy(update={"notes": [note, *tested.notes]})
