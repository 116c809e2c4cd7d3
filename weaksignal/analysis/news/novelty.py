"""New documents that are unlike every earlier one."""

from dataclasses import dataclass

import numpy as np

from weaksignal.analysis.describe import terms as wording
from weaksignal.analysis.describe.evidence import best_sentences
from weaksignal.analysis.news.batch import Batch
from weaksignal.analysis.prepare.weighting import binary, document_frequencies, tf_idf
from weaksignal.model.corpus import Floats, Integers, Mask, Matrix

# So many documents of a batch are looked at: those with the most words that are new to the study.
_CANDIDATES = 600
# Documents are on one subject from this cosine...
_LINKED = 0.25
# ...and the subject is new if they are so many times nearer to each other than to earlier ones.
_NEARER = 1.3
# The oddest of short texts are merely garbled, so a new subject needs several sources.
_FEWEST_SOURCES = 3
# A document with so many terms can be judged alone...
_LONG = 30
# ...and is unlike the rest if its nearest is under this part as near as is usual.
_FAR = 0.5
# A term is new if the earlier documents have it no more often than this, against one group.
_RARE = 0.5
_KEPT, _NAMED = 8, 3
# Cells of the table of similarities that are held at once.
_BLOCK_CELLS = 4_000_000


@dataclass(frozen=True)
class Group:
    rows: Integers  # the most typical first
    terms: list[str]
    sentence: int  # the place, in the first document, of the one to quote


def novel_groups(batch: Batch) -> list[Group]:
    """The largest first."""
    analysed = batch.analysed
    if not batch.size or batch.is_new.all():
        return []
    vectors = tf_idf(binary(analysed.selection.counts))
    earlier = vectors[~batch.is_new]
    known = document_frequencies(earlier)
    strangeness = vectors[batch.rows].power(2) @ (1 / (1 + known))
    rows = batch.rows[np.argsort(-strangeness, kind="stable")[:_CANDIDATES]]
    nearest = _nearest(vectors[rows], earlier)
    likeness = (vectors[rows] @ vectors[rows].T).toarray()
    links = (likeness >= _LINKED) & (likeness >= _NEARER * np.maximum.outer(nearest, nearest))
    np.fill_diagonal(links, True)
    is_alone_enough = _far_from_all(batch, vectors, rows, nearest)
    groups: list[Group] = []
    is_free = np.ones(len(rows), bool)
    for seed in np.lexsort((nearest, -(links * likeness).sum(axis=1))).tolist():
        others = np.flatnonzero(links[seed] & is_free)
        members = rows[others[np.argsort(-likeness[seed, others], kind="stable")]]
        if not is_free[seed] or not (
            is_alone_enough[seed] or batch.sources(members) >= _FEWEST_SOURCES
        ):
            continue
        is_free &= likeness[others].max(axis=0) < _LINKED
        if group := _described(batch, members, known):
            groups.append(group)
    return sorted(groups, key=lambda group: -batch.sources(group.rows))[:_KEPT]


def _nearest(vectors: Matrix, others: Matrix, rank: int = 1) -> Floats:
    """Each row's cosine with the nearest of `others`, or the second nearest, and so on."""
    step, columns = max(1, _BLOCK_CELLS // others.shape[0]), others.T.tocsr()
    blocks = (vectors[start : start + step] for start in range(0, vectors.shape[0], step))
    place = -min(rank, others.shape[0])
    return np.concatenate(
        [np.partition((block @ columns).toarray(), place)[:, place] for block in blocks]
    )


def _far_from_all(batch: Batch, vectors: Matrix, rows: Integers, nearest: Floats) -> Mask:
    """A text in a language that the study hardly has is far from the rest for its words alone."""
    references, earlier = batch.analysed.references, np.flatnonzero(~batch.is_new)
    is_long = np.diff(vectors.indptr)[rows] >= _LONG
    if not is_long.any():
        return is_long
    sample = earlier[:: 1 + len(earlier) * 4 // _CANDIDATES]
    usual = np.median(_nearest(vectors[sample], vectors[earlier], rank=2))  # the first is itself
    languages = [references[row].read_as for row in sample.tolist()]
    is_read = [references[row].read_as in languages for row in rows.tolist()]
    return np.asarray(is_long & is_read & (nearest < _FAR * usual))


def _described(batch: Batch, rows: Integers, known: Integers) -> Group | None:
    """None if the documents share no term that is new."""
    analysed = batch.analysed
    corpus, selection = analysed.corpus, analysed.selection
    counts = selection.counts[rows]
    held = document_frequencies(counts)
    is_new = (held > len(rows) / 2) & (known <= _RARE * max(len(rows), 2))
    is_new[list(analysed.non_subjects.all)] = False
    if not len(columns := np.flatnonzero(is_new)):
        return None
    weights = counts[:, columns].sum(axis=0) / (1 + known[columns])
    order = np.argsort(-weights, kind="stable")
    documents = selection.rows[rows]
    sample = wording.Sample(corpus.words, documents, wording.joining_words(corpus.words))
    (sentence,), _ = best_sentences(corpus, selection.sentences, documents[:1], columns, weights)
    place = int(sentence - corpus.sentences.starts[documents[0]])
    return Group(rows, sample.phrases(columns[order])[:_NAMED], place)
