"""Decide which documents and sentences are analysed, and account for the rest."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from weaksignal import limits
from weaksignal.analysis.prepare import tuning
from weaksignal.analysis.prepare.framed import framed_reprints
from weaksignal.analysis.prepare.hypothesis import Statements
from weaksignal.analysis.prepare.relevance import like_the_sample, relevant_sentences
from weaksignal.analysis.prepare.reprints import find_originals, repeated_sentences
from weaksignal.errors import AnalysisError
from weaksignal.model.corpus import Corpus, Integers, Mask, Matrix
from weaksignal.model.documents import Skip
from weaksignal.model.ledgers import Sieve
from weaksignal.settings import Analysis

NO_TERMS = "no terms"
REPRINT = "reprint"
REPEATED = "only repeated sentences"
OFF_TOPIC = "not relevant to the hypothesis"


@dataclass(frozen=True)
class Selection:
    rows: Integers  # the documents analysed
    counts: Matrix  # their terms, in the sentences kept
    sentences: Mask
    reprints: dict[str, list[str]]  # by the id that stands for them
    left_out: list[Skip]
    chosen: dict[str, float]
    notes: list[str]
    off_topic: Mask | None = None  # the sentences that the hypothesis has ruled out


def select(
    corpus: Corpus, statements: Statements, settings: Analysis, sieve: Sieve | None = None
) -> Selection:
    """Of a set of reprints, the longest is kept. A sample's `sieve` decides what it can."""
    ids = [entry.reference.id for entry in corpus.entries]
    owners = corpus.sentences.document
    kept = np.diff(corpus.words.sentence_counts.indptr) > 0
    alive = np.ones(len(ids), bool)
    left_out: list[Skip] = []

    def leave_out_emptied(reason: str) -> None:
        emptied = alive & (np.bincount(owners[kept], minlength=len(ids)) == 0)
        left_out.extend(Skip(ids[row], reason) for row in np.flatnonzero(emptied))
        alive[emptied] = False

    leave_out_emptied(NO_TERMS)
    reprints = defaultdict(list)
    originals = find_originals(corpus.counts, framed_reprints(corpus))
    for row, original in enumerate(originals.tolist()):
        if original != row:
            reprints[ids[original]].append(ids[row])
            left_out.append(Skip(ids[row], REPRINT, f"of {ids[original]}"))
            alive[row] = False
    kept &= alive[owners] & ~repeated_sentences(corpus.sentences, alive)
    if sieve:
        kept &= ~np.isin(corpus.sentences.fingerprint, np.array(sieve.repeated, np.uint64))
    leave_out_emptied(REPEATED)
    considered = kept.copy()
    chosen: dict[str, float] = {}
    notes: list[str] = []
    if statements and kept.any():
        kept[kept], chosen, notes = _relevant(corpus, kept, statements, settings, sieve)
        leave_out_emptied(OFF_TOPIC)
    rows = np.flatnonzero(alive)
    counts = _counts(corpus, alive, kept)
    return Selection(rows, counts, kept, reprints, left_out, chosen, notes, considered & ~kept)


def require_enough(selection: Selection, statements: Statements, notes: list[str]) -> None:
    off_topic = sum(skip.reason == OFF_TOPIC for skip in selection.left_out)
    is_unknown = bool(statements) and not (selection.counts @ statements.terms.sum(axis=0)).any()
    if statements.meanings and len(selection.rows):
        is_unknown = False  # it may say the same in other words
    if (off_topic or len(selection.rows)) and is_unknown:
        raise AnalysisError(
            "No sentence matches the hypothesis. Reword it in the documents' own terms, or leave "
            "it out to scan everything." + "".join(f" {note}" for note in statements.notes)
        )
    if (analysed := len(selection.rows)) < limits.STUDY_DOCUMENTS:
        reasons = sorted({skip.reason for skip in selection.left_out})
        others = f" ({len(selection.left_out)} more are left out: {', '.join(reasons)})"
        raise AnalysisError(
            f"Too few documents: {analysed} can be analysed{others if reasons else ''}, and at "
            f"least {limits.STUDY_DOCUMENTS} are needed. Index more"
            + (", or widen the hypothesis." if off_topic else ".")
            + "".join(f" {note}" for note in notes)
        )


def _relevant(
    corpus: Corpus, kept: Mask, statements: Statements, settings: Analysis, sieve: Sieve | None
) -> tuple[Mask, dict[str, float], list[str]]:
    counts, sentences = corpus.words.sentence_counts[kept], corpus.sentences
    if settings.method == "paper" or settings.sentence_cut is not None:
        cut = tuning.SENTENCE_CUT if settings.sentence_cut is None else settings.sentence_cut
        return statements.jaccard(counts).max(axis=1) >= cut, {"sentence_cut": cut}, []
    places = sentences.document[kept], sentences.paragraph[kept]
    if sieve:
        return (
            like_the_sample(counts, *places, corpus.words.column_of, sieve.fields),
            sieve.chosen,
            sieve.notes,
        )
    if found := relevant_sentences(counts, *places, statements):
        return found[0], {"relevance_cut": found[1]}, []
    note = "The documents hardly use the hypothesis's terms, so none was left out as off topic."
    return np.ones(counts.shape[0], bool), {}, [note]


def _counts(corpus: Corpus, alive: Mask, kept: Mask) -> Matrix:
    """With titles twice. From the document vectors, so that few sentence vectors are fetched."""
    sentences = corpus.sentences
    dropped = alive[sentences.document] & ~kept
    titles = kept & corpus.is_title
    vectors = corpus.sentence_counts(dropped | titles)
    change = sentences.by_document(vectors, titles) - sentences.by_document(vectors, dropped)
    counts = (corpus.counts + change if change.nnz else corpus.counts)[alive]
    counts.sort_indices()
    return counts
