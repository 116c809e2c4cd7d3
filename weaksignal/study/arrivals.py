"""Work out and keep, with each run, what its documents add to the last digest."""

import re
from collections.abc import Mapping, Sequence

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.describe.evidence import unchanged
from weaksignal.analysis.emergence.rising import Outlook
from weaksignal.analysis.news.arrivals import signal_arrivals
from weaksignal.analysis.news.batch import Batch
from weaksignal.analysis.news.novelty import novel_groups
from weaksignal.analysis.news.silence import silent_sources
from weaksignal.analysis.signals.assembling import Signals
from weaksignal.indexer.stores import Query, Store
from weaksignal.model.arrivals import Arrivals, SignalArrivals, Told
from weaksignal.model.digests import Novelty
from weaksignal.model.records import Assignment
from weaksignal.model.written import Quotation
from weaksignal.study.digests import seen_by, told_by

# As in "Port & union" and "Pressure swing adsorption (PSA)".
_BETWEEN_PHRASES = re.compile(r" & | OR |, |[()]")


def find_arrivals(
    store: Store,
    name: str,
    analysed: Analysed,
    signals: Signals,
    outlook: Outlook | None,
    assignments: Sequence[Assignment],
) -> Arrivals:
    """Until a study has had a digest, only the little that a first one needs."""
    told = told_by(store, name)
    if not told.number:
        everything = Batch.after(analysed, set())
        present = Batch(analysed, outlook.test.comparison.is_now) if outlook else everything
        shortlisted = {signal: signals.themes[signal] for signal in signals.shortlist}
        return Arrivals(
            since=None,
            documents=everything.size,
            dates=everything.dates,
            signals=signal_arrivals(present, shortlisted, assignments, told),
        )
    seen = seen_by(store, name)
    batch = Batch.after(analysed, seen)
    arrived = signal_arrivals(batch, signals.themes, assignments, told)
    references = [entry.reference for entry in analysed.corpus.entries]
    unseen = [about.id for about in references if about.id not in seen]
    return Arrivals(
        since=told.run,
        documents=batch.size,
        dates=batch.dates,
        signals=with_firsts(store, arrived, signals, unseen),
        novel=novelties(store, batch, told),
        silent=silent_sources(references, [about.id in seen for about in references]),
    )


def with_firsts(
    store: Store, arrived: Mapping[str, SignalArrivals], signals: Signals, unseen: Sequence[str]
) -> dict[str, SignalArrivals]:
    """A signal may be defined by other words than its name, and so miss earlier documents on it."""

    def was_named(name: str) -> bool:
        parts = [part for part in map(str.strip, _BETWEEN_PHRASES.split(name)) if part]
        stored, new = (
            store.search(Query(choices=[parts], ids=ids, limit=1)) for ids in (None, unseen)
        )
        return stored.total > new.total

    return {
        signal: new.model_copy(update={"are_first": not was_named(signals.names[signal])})
        if 0 < new.documents == len(signals.themes[signal].members)
        else new
        for signal, new in arrived.items()
    }


def novelties(store: Store, batch: Batch, told: Told) -> list[Novelty]:
    groups, corpus = novel_groups(batch, told), batch.analysed.corpus
    rows = [int(batch.analysed.selection.rows[group.rows[0]]) for group in groups]
    documents = unchanged(corpus, rows, store.documents(corpus.ids(rows)))
    return [
        Novelty(
            terms=group.terms,
            documents=batch.ids(group.rows),
            sources=batch.sources(group.rows),
            quotation=Quotation(
                sentence=document.sentences[group.sentence], document=document.reference
            ),
        )
        for group, document in zip(groups, documents, strict=True)
    ]
