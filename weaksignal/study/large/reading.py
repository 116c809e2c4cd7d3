"""Read a part of a large study."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.large.roster import Roster
from weaksignal.errors import OutdatedError
from weaksignal.indexer.stores import Store
from weaksignal.model.corpus import Corpus, Integers, Streams
from weaksignal.model.documents import Skip, version_key
from weaksignal.model.ledgers import Sieve
from weaksignal.progress import Progress, silent
from weaksignal.settings import Study
from weaksignal.study.preparation import documents_to_analyse, prepare

# The words of so many documents are read at once.
_STREAMS = 2500


def streams_of(
    store: Store, roster: Roster, rows: Integers, step: str, progress: Progress
) -> Iterator[Streams]:
    done, numbers = 0, np.cumsum(roster.loads[rows]) // _STREAMS
    for block in filter(len, np.split(rows, np.flatnonzero(np.diff(numbers)) + 1)):
        progress(step, done, len(rows))
        yield store.streams(roster.named(block))
        progress(step, done := done + len(block), len(rows))


@contextmanager
def corpus_of(
    store: Store, roster: Roster, rows: Integers, company: Sequence[str] = ()
) -> Iterator[Corpus]:
    """A cluster has no snapshot, so they may have changed since they were listed."""
    with store.corpus([*{*roster.named(rows), *company}]) as corpus:
        read = {version_key(entry.reference.id, entry.digest) for entry in corpus.entries}
        if not read.issuperset(roster.keys[rows].tolist()):
            raise OutdatedError("Documents were changed meanwhile. Run this again.")
        yield corpus


@contextmanager
def batch_of(
    store: Store, study: Study, roster: Roster, rows: Integers, sieve: Sieve
) -> Iterator[tuple[Analysed, list[Skip]]]:
    """These documents and the sieve's company, read as the sample was; and those left out."""
    company = roster.named(roster.rows(sieve.company))
    with corpus_of(store, roster, rows, company) as corpus:
        prepared = prepare(store, study, corpus, study.hypothesis, silent, known=sieve.rendering)
        batch = documents_to_analyse(store, study, prepared, sieve)
        yield batch, prepared.left_out + batch.selection.left_out
