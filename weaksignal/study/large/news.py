"""What a large study's new documents add to the last digest."""

from itertools import chain

import numpy as np

from weaksignal.analysis.describe.assignments import Assigner
from weaksignal.analysis.large.outlines import themes_in
from weaksignal.analysis.large.sampling import ENOUGH_TO_SHOW
from weaksignal.analysis.news.arrivals import QUOTATIONS, counts_in, signal_arrivals
from weaksignal.analysis.news.batch import Batch, Influx
from weaksignal.analysis.news.silence import silent_sources
from weaksignal.analysis.signals.assembling import Signals
from weaksignal.indexer.stores import Query, Store
from weaksignal.model.arrivals import Arrivals, SignalArrivals, Told
from weaksignal.model.corpus import Integers, Mask
from weaksignal.model.digests import Novelty
from weaksignal.model.records import Run
from weaksignal.model.written import Quotation
from weaksignal.study.arrivals import novelties, with_firsts
from weaksignal.study.digests import seen_by, told_by
from weaksignal.study.drafts import Counted
from weaksignal.study.large.counting import Teller
from weaksignal.study.large.reading import batch_of
from weaksignal.study.large.searching import Searched

# Stories are told from the new documents and the latest earlier ones, each up to this part of a
# sample.
_READ_PART = 1 / 3
# A subject is not new if the whole study has its leading phrase in so many times its documents.
_KNOWN_TIMES = 4


def large_arrivals(
    teller: Teller, searched: Searched, counted: Counted, signals: Signals, run: Run
) -> Arrivals:
    """The counts are of all documents."""
    store, roster, told = teller.store, teller.sampler.roster, told_by(teller.store, run.name)
    if not told.number:
        return _first_arrivals(counted, signals, run)
    is_unseen = ~roster.marked(seen_by(store, run.name))
    # A reprint of an earlier document is not new, even if it now stands for that one.
    stands_for = teller.census.is_reprint & ~is_unseen
    is_new = is_unseen & ~teller.sampler.groups.whole(stands_for)
    influx = Influx(counted.population, is_new[teller.census.is_analysed])
    stories, novel = (
        _stories(teller, searched, influx, signals, is_new, told) if influx.size else ({}, [])
    )
    arrived = {
        signal: stories.get(signal, SignalArrivals()).model_copy(
            update=counts_in(influx, theme.members)
        )
        for signal, theme in signals.themes.items()
    }
    return Arrivals(
        since=told.run,
        documents=influx.size,
        dates=influx.dates,
        signals=with_firsts(store, arrived, signals, roster.named(np.flatnonzero(is_unseen))),
        novel=[group for group in novel if not _is_known(store, group)],
        silent=silent_sources(roster.references, (~is_unseen).tolist()),
    )


def _first_arrivals(counted: Counted, signals: Signals, run: Run) -> Arrivals:
    """A first digest announces the shortlist, by its recent documents."""
    everything = Influx(counted.population, np.ones(len(counted.population), bool))
    outlook, arrived = counted.outlook, {}
    present = Influx(counted.population, outlook.test.comparison.is_now) if outlook else everything
    for pattern in run.shortlisted:
        members = signals.themes[pattern.id].members
        arrived[pattern.id] = SignalArrivals(
            **counts_in(present, members),
            story=present.ids(members[present.is_new[members]][:ENOUGH_TO_SHOW]),
            quotations=[
                Quotation(sentence=row.evidence, document=row.document)
                for row in pattern.evidence[:QUOTATIONS]
            ],
        )
    return Arrivals(since=None, documents=everything.size, dates=everything.dates, signals=arrived)


def _stories(
    teller: Teller, searched: Searched, influx: Influx, signals: Signals, is_new: Mask, told: Told
) -> tuple[dict[str, SignalArrivals], list[Novelty]]:
    roster, plan = teller.sampler.roster, searched.plan
    rows = _worth_reading(teller, influx, signals, told)
    with batch_of(teller.store, teller.study, roster, rows, plan.sieve) as (analysed, _):
        read = roster.rows(analysed.ids)
        batch = Batch(analysed, is_new[read])
        themes = themes_in(analysed, plan.outlines, searched.rules, teller.census.is_analysed[read])
        new = themes_in(analysed, plan.outlines, searched.rules, batch.is_new)
        assigner = Assigner(analysed, new)
        assigner.read(teller.store.documents(assigner.quoted_ids))
        assignments = [*chain.from_iterable(map(assigner.assignments, new))]
        stories = signal_arrivals(batch, themes, assignments, told)
        return stories, novelties(teller.store, batch, told)


def _worth_reading(teller: Teller, influx: Influx, signals: Signals, told: Told) -> Integers:
    """Some of the new documents and of those before, some of each signal, and the told stories."""
    roster, analysed = teller.sampler.roster, np.flatnonzero(teller.census.is_analysed)

    def some(places: Integers, most: float) -> Integers:
        rows = teller.sampler.groups.in_order(analysed[places])
        return roster.first_of(rows, most)

    windows, most = (influx.is_new, influx.is_baseline), _READ_PART * roster.settings.sample
    chosen = [some(np.flatnonzero(window), most) for window in windows]
    chosen += [
        some(theme.members[window[theme.members]], ENOUGH_TO_SHOW)
        for theme in signals.themes.values()
        for window in windows
    ]
    stories = chain((each.story for each in told.announced.values()), *told.noted.values())
    return np.unique(np.concatenate([*chosen, roster.rows(chain.from_iterable(stories))]))


def _is_known(store: Store, group: Novelty) -> bool:
    """It was compared only with the latest earlier documents."""
    holders = store.search(Query(required=group.terms[:1], limit=1)).total
    return holders > _KNOWN_TIMES * len(group.documents)
