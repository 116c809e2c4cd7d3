"""Work out and keep, with each run, what its documents add to the last digest."""

import re
from collections.abc import Sequence, Set

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.describe.evidence import unchanged
from weaksignal.analysis.emergence.rising import Outlook
from weaksignal.analysis.news.arrivals import signal_arrivals
from weaksignal.analysis.news.batch import Batch
from weaksignal.analysis.news.novelty import novel_groups
from weaksignal.analysis.news.silence import silent_sources
from weaksignal.analysis.signals.assembling import Signals
from weaksignal.indexer.stores import Query, Store
from weaksignal.model.arrivals import Arrivals, Told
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
    for signal, new in arrived.items():
        if 0 < new.documents == len(signals.themes[signal].members):
            are_first = not _was_named(store, signals.names[signal], seen)
            arrived[signal] = new.model_copy(update={"are_first": are_first})
    return Arrivals(
        since=told.run,
        documents=batch.size,
        dates=batch.dates,
        signals=arrived,
        novel=_novelties(store, batch, told),
        silent=silent_sources([entry.reference for entry in analysed.corpus.entries], seen),
    )


def _was_named(store: Store, name: str, earlier: Set[str]) -> bool:
    """A signal may be defined by other words than its name, and so miss documents on it."""
    parts = [part for part in map(str.strip, _BETWEEN_PHRASES.split(name)) if part]
    return bool(store.search(Query(choices=[parts], ids=earlier, limit=1)).total)


def _novelties(store: Store, batch: Batch, told: Told) -> list[Novelty]:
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
