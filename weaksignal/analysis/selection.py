"""Decide which documents and sentences are analysed, and account for the rest."""

from dataclasses import dataclass

import numpy as np

from weaksignal import limits
from weaksignal.analysis import paper
from weaksignal.analysis.hypothesis import Statements
from weaksignal.corpus import Corpus, Integers, Mask, Matrix
from weaksignal.errors import AnalysisError
from weaksignal.settings import Analysis

NO_TERMS = "no terms"
OFF_TOPIC = "not relevant to the hypothesis"


@dataclass(frozen=True)
class Selection:
    rows: Integers  # the documents analysed
    counts: Matrix  # their terms, in the sentences kept
    sentences: Mask
    left_out: dict[str, Integers]
    chosen: dict[str, float]


def select(corpus: Corpus, statements: Statements, settings: Analysis) -> Selection:
    require_enough(len(corpus.entries), "are stored", "Index more documents.")
    counts = corpus.counts
    kept = np.ones(len(corpus.sentences.document), bool)
    has_terms = np.diff(counts.indptr) > 0
    left_out: dict[str, Integers] = {NO_TERMS: np.flatnonzero(~has_terms)}
    chosen = {}
    require_enough(int(has_terms.sum()), "hold any terms", "Index documents with running text.")
    if statements:
        cut = paper.SENTENCE_CUT if settings.sentence_cut is None else settings.sentence_cut
        sentence_counts = corpus.sentence_counts(kept)
        kept = paper.relevant_sentences(sentence_counts, statements, cut)
        counts = corpus.sentences.by_document(sentence_counts, kept)
        left_out[OFF_TOPIC] = np.flatnonzero(has_terms & (np.diff(counts.indptr) == 0))
        chosen["sentence_cut"] = cut
    rows = np.flatnonzero(np.diff(counts.indptr))
    if not len(rows):
        raise AnalysisError(
            "No sentence matches the hypothesis. Reword it in the documents' own terms, "
            "lower analysis.sentence_cut, or leave the hypothesis out to scan everything."
        )
    fix = "Index more documents, widen the hypothesis, or lower analysis.sentence_cut."
    require_enough(len(rows), "are relevant to the hypothesis", fix)
    return Selection(rows, counts[rows], kept, left_out, chosen)


def require_enough(documents: int, state: str, fix: str) -> None:
    if documents < limits.STUDY_DOCUMENTS:
        raise AnalysisError(
            f"Too few documents: {documents} {state}, and at least {limits.STUDY_DOCUMENTS} are "
            f"needed. {fix}"
        )
