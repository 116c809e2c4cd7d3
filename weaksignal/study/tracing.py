"""A run's signals, period by period."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

import numpy as np

from weaksignal.analysis.emergence.periods import FEWEST_DOCUMENTS, UNDATED, Timeline
from weaksignal.analysis.emergence.trends import history
from weaksignal.errors import AnalysisError
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import TRACES
from weaksignal.model.documents import version_key
from weaksignal.model.records import DatedBy, Pattern, Period, Run, Trace
from weaksignal.model.tables import history_rows
from weaksignal.settings import Analysis, Study
from weaksignal.study import results
from weaksignal.study.basis import basis_of, fingerprint
from weaksignal.study.hypothesis import with_hypothesis_of
from weaksignal.study.tasks import RECORDED_SETTINGS, with_usual_settings

# After the shortlist.
_STATUS_ORDER = ("new", "growing", "tentative", "steady", "fading", "gone", None)


Dates = Mapping[str, str | None]  # by document


def analysis_needed(
    store: Store, study: Study, period: Period | None, by: DatedBy | None
) -> Study | Dates:
    """How to analyse first or, if the latest run is up to date, its documents' dates.

    It refuses a study without dates.
    """
    run = store.latest_run(study.name)
    study = with_hypothesis_of(run, with_usual_settings(run, study))
    # A run with trends keeps its period, so that a look at the days does not change the shortlist.
    chosen = {"dated_by": by, "period": None if run and run.period else period}
    analysis = study.analysis.model_copy(update={k: v for k, v in chosen.items() if v})
    study = study.model_copy(update={"analysis": analysis})
    dates, keys = {}, []
    for name, digest, _, about in store.listing():
        dates[name] = about.date_by(analysis.dated_by)
        keys.append(version_key(name, digest))
    _timeline([*dates.values()], period)
    basis = basis_of(store, run)
    is_current = (
        run
        and basis
        and basis.fingerprint == fingerprint(keys)
        and run.hypothesis == (study.hypothesis or None)
        and run.settings == study.model_dump(include=RECORDED_SETTINGS)
    )
    return dates if is_current else study


def keep_trace(store: Store, study: Study, period: Period | None, dates: Dates | None) -> Trace:
    """Its periods are those of the `history` table until the next analysis."""
    with store.exclusive():
        latest = results.Latest(store, study)
        latest.require_run()
        run = latest.unlabelled
        assert run
        trace = _trace(store, run, period or run.period, dates)
        store.write_state(TRACES, {study.name: trace.model_dump(mode="json")})
        trace = results.labelled_trace(store, study.name, trace)
        store.publish(study.name, {"history": history_rows(trace.signals)})
        return trace


def _trace(store: Store, run: Run, period: Period | None, dates: Dates | None) -> Trace:
    settings, basis = Analysis(**run.settings["analysis"]), basis_of(store, run)
    if dates is None or not (basis and all(map(dates.__contains__, basis.documents))):
        dates = {each.id: each.about.date_by(settings.dated_by) for each in store.listing()}
    row = {name: number for number, name in enumerate(basis.documents if basis else dates)}
    timeline = _timeline([dates.get(name) for name in row], period)

    def traced(signal: Pattern) -> Pattern:
        members = np.array([row[name] for name in signal.documents], int)
        return signal.model_copy(update={"history": history(timeline, members, settings)})

    place = {signal: number for number, signal in enumerate(run.shortlist)}
    signals = sorted(
        (traced(signal) for signal in run.patterns if signal.signal_class != "noise"),
        key=lambda signal: (place.get(signal.id, len(place)), _STATUS_ORDER.index(signal.status)),
    )
    undated = int((timeline.of_document == UNDATED).sum())
    return Trace(
        created=datetime.now(UTC).isoformat(timespec="microseconds"),
        period=timeline.period,
        periods=timeline.periods,
        sizes=timeline.sizes.tolist(),
        compared=run.compared,
        left_out=Counter(run.funnel.left_out) + Counter({f"no {timeline.period}": undated}),
        statements=run.statements,
        notes=run.notes,
        shortlist=run.shortlist,
        signals=signals,
        keywords=run.keywords,
    )


def _timeline(dates: Sequence[str | None], period: Period | None) -> Timeline:
    if timeline := Timeline.fitting(dates, period):
        return timeline
    timeline = Timeline.of(dates, period or "year")
    dated = int(timeline.sizes.sum())
    only = f", all in {timeline.periods[0]}" if len(timeline.periods) == 1 else ""
    raise AnalysisError(
        f"A trace needs two periods of at least {FEWEST_DOCUMENTS} documents, and {dated:,} of "
        f"{len(dates):,} documents have a {period or 'date'}{only}. Add documents of other "
        "periods, choose another --period, or date them by their indexing with --by crawl."
    )
