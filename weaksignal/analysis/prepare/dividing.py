"""Divide documents into passages, where their subject changes.

Each paragraph starts as a passage. Neighbours that share rare terms are then joined, the most
alike first, and so is whatever is too short to stand alone.
"""

import numpy as np
from scipy.sparse import vstack

from weaksignal.analysis.prepare import tuning
from weaksignal.analysis.prepare.passages import Passages
from weaksignal.analysis.prepare.selection import Selection
from weaksignal.analysis.prepare.weighting import with_values
from weaksignal.batches import batched, in_parallel
from weaksignal.model.corpus import Corpus, Floats, Integers, Mask, Matrix, sum_rows


def divide(corpus: Corpus, selection: Selection) -> Passages:
    kept, counts = np.flatnonzero(selection.sentences), corpus.words.sentence_counts
    documents = np.searchsorted(selection.rows, corpus.sentences.document[kept])
    paragraphs, lengths = corpus.sentences.paragraph[kept], counts.sum(axis=1)[kept].astype(int)
    is_title = corpus.is_title[kept]
    # A title goes with the paragraph after it.
    opens = _opens_block(documents, paragraphs + is_title, lengths)

    def added_up(wanted: Mask, opens: Mask) -> Matrix:
        """A row for each stretch of the wanted sentences. Titles count twice."""
        stretch, titles = np.cumsum(opens[wanted]) - 1, is_title[wanted]
        rows, groups = (np.append(each, each[titles]) for each in (kept[wanted], stretch))
        return sum_rows(counts, rows, groups, int(opens[wanted].sum()))

    def in_divided(opens: Mask) -> Mask:
        return np.asarray((np.bincount(documents, opens) > 1)[documents])

    if (wanted := in_divided(opens)).any():
        firsts = np.flatnonzero(wanted & opens)
        rates = counts.sum(axis=0) / np.float32(counts.sum())
        opens[firsts] = _opens_passage(added_up(wanted, opens), documents[firsts], rates)
    firsts, is_divided = np.flatnonzero(opens), in_divided(opens)
    keys = np.add.reduceat(corpus.sentences.fingerprint[kept].view(np.uint64), firsts)
    if not is_divided.any():
        return Passages(selection.counts, documents[firsts], keys, kept[firsts])
    # A document of one passage keeps the counts that its store has given.
    is_part = is_divided[firsts]
    stacked = vstack([selection.counts[documents[firsts[~is_part]]], added_up(is_divided, opens)])
    in_order = stacked.tocsr()[np.argsort(np.argsort(is_part, kind="stable"))]
    in_order.sort_indices()
    return Passages(in_order, documents[firsts], keys, kept[firsts])


def _opens_block(documents: Integers, paragraphs: Integers, lengths: Integers) -> Mask:
    """By sentence: whether a paragraph starts there, or a piece of a very long one."""
    opens = (np.diff(documents, prepend=-1) != 0) | (np.diff(paragraphs, prepend=-1) != 0)
    paragraph, before = np.cumsum(opens) - 1, np.cumsum(lengths) - lengths
    piece = (before - before[opens][paragraph]) // tuning.PIECE_TERMS
    is_long = (np.bincount(paragraph, lengths) > tuning.LONGEST_PARAGRAPH)[paragraph]
    return np.asarray(opens | (is_long & (np.diff(piece, prepend=0) != 0)))


def _opens_passage(blocks: Matrix, documents: Integers, rates: Floats) -> Mask:
    """By block: whether a passage starts there."""
    starts = np.append(np.flatnonzero(np.diff(documents, prepend=-1)), len(documents)).tolist()
    batches = batched(
        range(len(starts) - 1), tuning.BLOCK_PARAGRAPHS, lambda n: starts[n + 1] - starts[n]
    )
    spans = (slice(starts[batch[0]], starts[batch[-1] + 1]) for batch in batches)
    return np.concatenate(
        list(in_parallel(lambda span: _join(blocks[span], documents[span], rates), spans))
    )


def _join(blocks: Matrix, documents: Integers, rates: Floats) -> Mask:
    opens, firsts = np.ones(len(documents), bool), np.arange(len(documents))
    while len(firsts) > 1:
        joins = _joins_next(blocks, documents[firsts], rates)
        stays = np.append(True, ~joins)
        opens[firsts[~stays]] = False
        # A document in which nothing was joined is finished.
        rows = np.flatnonzero(np.isin(documents[firsts], documents[firsts[~stays]]))
        blocks = sum_rows(blocks, rows, np.cumsum(stays[rows]) - 1, int(stays[rows].sum()))
        firsts = firsts[rows][stays[rows]]
    return opens


def _joins_next(blocks: Matrix, documents: Integers, rates: Floats) -> Mask:
    """For each block but the last: whether it and the next are each other's best choice."""
    cosines, by_chance = _cosines(blocks, rates)
    lengths = blocks.sum(axis=1)
    shorter, joined = np.minimum(lengths[:-1], lengths[1:]), lengths[:-1] + lengths[1:]
    is_alike = (cosines >= tuning.SAME_SUBJECT * by_chance) & (joined <= tuning.LONGEST_PASSAGE)
    may_join = (np.diff(documents) == 0) & (is_alike | (shorter < tuning.SHORTEST_PASSAGE))
    # Of equal pairs every other one leads, so that a long run of them takes few rounds.
    order = np.lexsort((np.arange(len(cosines)) % 2, np.where(may_join, cosines, -1)))
    rank = np.pad(np.argsort(order), 1, constant_values=-1)
    return np.asarray(may_join & (rank[1:-1] > rank[:-2]) & (rank[1:-1] > rank[2:]))


def _cosines(blocks: Matrix, rates: Floats) -> tuple[Floats, Floats]:
    """Each block's with the next, and what it would be if their terms were drawn at these rates."""
    of_cells = rates[blocks.indices]
    rarity = np.log1p(1 / (tuning.STRETCH_TERMS * of_cells))
    weights = with_values(blocks, (1 + np.log(blocks.data)) * rarity)
    norms = np.sqrt(with_values(blocks, weights.data**2).sum(axis=1))
    products, lengths = norms[:-1] * norms[1:], blocks.sum(axis=1)
    with_one_term = with_values(blocks, weights.data * rarity * of_cells).sum(axis=1)
    by_chance = (with_one_term[:-1] * lengths[1:] + with_one_term[1:] * lengths[:-1]) / 2
    return weights[:-1].multiply(weights[1:]).sum(axis=1) / products, by_chance / products
