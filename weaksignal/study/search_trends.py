"""The share of each period's documents that a search finds."""

from collections import Counter
from dataclasses import replace

from weaksignal.analysis.emergence.periods import Timeline, period_of
from weaksignal.errors import AnalysisError
from weaksignal.indexer.stores import Query, Store
from weaksignal.model.hits import PeriodShare
from weaksignal.model.records import Period


def trend_of(store: Store, query: Query, period: Period | None) -> list[PeriodShare]:
    """Among the stored documents of the same language, source and dates."""
    everything = replace(query, required=(), choices=(), excluded=(), ids=None)
    dates = list(Counter(store.count_by_date(everything)).elements())
    timeline = None if period else Timeline.fitting(dates)
    timeline = timeline or Timeline.of(dates, period or "year")
    if not timeline.periods:
        raise AnalysisError(
            f"No document that was searched has a {period or 'date'}, so there is no trend. Choose "
            "a longer --period or wider dates, or index documents that have dates."
        )
    found: Counter[str | None] = Counter()
    for date, count in store.count_by_date(query).items():
        found[period_of(date, timeline.period)] += count
    return [
        PeriodShare(
            period=name,
            documents=found[name],
            of=size,
            share=round(found[name] / size, 4),
            thin=size < enough,
        )
        for name, size, enough in zip(
            timeline.periods, timeline.sizes.tolist(), timeline.enough, strict=True
        )
    ]
