"""A corpus as it stood on an earlier day."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from weaksignal.analysis.prepare import tuning
from weaksignal.analysis.prepare.weighting import document_frequencies
from weaksignal.batches import batched
from weaksignal.errors import AnalysisError
from weaksignal.model.corpus import NO_TERM, Corpus, Mask
from weaksignal.model.days import days_of
from weaksignal.settings import DatedBy


def corpus_until(corpus: Corpus, until: str, dated_by: DatedBy) -> Corpus:
    dates = [entry.reference.date_by(dated_by) for entry in corpus.entries]
    return _without_unused_words(corpus.subset(existed_by(dates, until)))


def existed_by(dates: Sequence[str | None], until: str) -> Mask:
    """Only the documents that surely did: one dated 2021 may be of December."""
    last_days = {date: days_of(date).last for date in set(dates) if date}
    if not last_days:
        raise AnalysisError(
            "No document has a date, so the study has no past to go back to. Index documents with "
            "dates, or date them by their indexing with --set analysis.dated_by=crawl."
        )
    last = days_of(until).last
    if last < last_days[first := min(last_days, key=last_days.__getitem__)]:
        raise AnalysisError(
            f"No document is as old as {until}: the first is of {first}. Choose a later date."
        )
    return np.array([last_days[date] <= last if date else False for date in dates], bool)


def _without_unused_words(corpus: Corpus) -> Corpus:
    """No step may know of a word that only later documents have."""
    words = corpus.words
    is_used = np.zeros(len(words.spellings), bool)
    for streams in batched(words.streams, tuning.BLOCK_DOCUMENTS):
        is_used[np.concatenate(streams)] = True
    columns = np.where(is_used, words.columns, NO_TERM)
    counted = np.flatnonzero(document_frequencies(corpus.counts))
    kept = np.union1d(columns[columns != NO_TERM], counted)
    words = replace(
        words,
        spellings=[s if used else "" for s, used in zip(words.spellings, is_used, strict=True)],
        columns=np.where(columns == NO_TERM, NO_TERM, np.searchsorted(kept, columns)).astype(
            np.int32
        ),
        terms=[words.terms[column] for column in kept.tolist()],
        sentence_counts=words.sentence_counts[:, kept],
    )
    return replace(
        corpus,
        words=words,
        counts=corpus.counts[:, kept],
        sentence_counts=lambda wanted: corpus.sentence_counts(wanted)[:, kept],
    )
