"""New documents that are unlike every earlier one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from weaksignal.analysis.arrays import rows_of
from weaksignal.analysis.describe import terms as wording
from weaksignal.analysis.describe.evidence import best_sentences
from weaksignal.analysis.news.batch import Batch
from weaksignal.analysis.news.stories import akin, noted_stories, story_in
from weaksignal.analysis.prepare.weighting import binary, document_frequencies, tf_idf, with_values
from weaksignal.analysis.signals.independence import FEWEST_SOURCES
from weaksignal.model.arrivals import Told
from weaksignal.model.corpus import Floats, Integers, Matrix

# A term is new if the earlier documents have it under this part as often as the new ones.
_NEW_TERM = 0.3
# So many new terms are looked into, those of the most documents first.
_CANDIDATES = 200
# A subject is new if its documents are so many times nearer to each other than to earlier ones.
_NEARER = 1.3
# A long document can be judged alone: its nearest must be under this part as near as is usual.
_FAR = 0.45
# Enough earlier documents to tell what is usual, and the most new ones that are judged alone.
_SAMPLE = 200
# Some groups will prove to be signals, so there are more than a digest shows.
_KEPT = 10
# A group is named by so many of the terms that this part of its documents have...
_NAMED, _SHARED = 3, 0.4
# ...if they weigh this part of its best one.
_TELLING = 0.2
# Cells of the table of similarities that are held at once.
_BLOCK_CELLS = 4_000_000


@dataclass(frozen=True)
class Group:
    rows: Integers  # the most typical first
    terms: list[str]
    sentence: int  # the place, in the first document, of the one to quote


def novel_groups(batch: Batch, told: Told) -> list[Group]:
    """New subjects that several sources speak of, the largest first, and then lone documents."""
    if not batch.size or batch.is_new.all():
        return []
    finder = _Finder(batch)
    groups: list[Group] = []
    is_taken = np.zeros(len(batch.is_new), bool)
    found = sorted(finder.subjects(), key=lambda rows: (-batch.sources(rows), -len(rows)))
    found += finder.loners()
    noted = akin(batch, dict(enumerate(found)), noted_stories(batch, told))
    for place, rows in enumerate(found):
        if len(groups) < _KEPT and not noted[place] and not is_taken[rows].any():
            groups.append(finder.described(rows))
        is_taken[rows] = True
    return [group for group in groups if group.terms]


class _Finder:
    def __init__(self, batch: Batch) -> None:
        self._batch, self._counts = batch, batch.analysed.selection.counts
        # Unlike the analysis's own weights, these keep the terms that only one document has.
        self._vectors = tf_idf(binary(self._counts))
        self._earlier = self._vectors[~batch.is_new].T.tocsr()
        self._known = np.diff(self._earlier.indptr)
        self._non_subjects = list(batch.analysed.non_subjects.all)

    def subjects(self) -> Iterator[Integers]:
        batch, counts = self._batch, self._counts[self._batch.rows]
        # A long document is about a term only if it repeats it, or has it in its title.
        needed = np.repeat(1 + batch.is_long[batch.rows], np.diff(counts.indptr))
        about = with_values(counts, np.float32(1) * (counts.data >= needed)).T.tocsr()
        about.eliminate_zeros()
        held = np.diff(about.indptr)
        is_new = (held >= FEWEST_SOURCES) & (self._known < _NEW_TERM * held + 1)
        is_new[self._non_subjects] = False
        terms = np.flatnonzero(is_new)
        terms = terms[np.argsort(-held[terms], kind="stable")[:_CANDIDATES]]
        for term, places in zip(terms.tolist(), rows_of(about[terms]), strict=True):
            story = story_in(batch, batch.rows[places], np.array([term]))
            if story.is_coherent and self._is_new_subject(story.rows):
                yield story.rows

    def _is_new_subject(self, rows: Integers) -> bool:
        """The oddest short texts are merely garbled, and one shared word is no subject."""
        if self._batch.analysed.independence.objection(rows) or len(self._shared_terms(rows)) < 2:
            return False
        vectors = self._vectors[rows]
        within = _nearest(vectors, vectors.T.tocsr(), rank=2)
        return bool(within.mean() >= _NEARER * _nearest(vectors, self._earlier).mean())

    def _shared_terms(self, rows: Integers) -> Integers:
        held = document_frequencies(self._counts[rows])
        is_shared = held >= min(max(_SHARED * len(rows), FEWEST_SOURCES), len(rows))
        is_shared[self._non_subjects] = False
        return np.flatnonzero(is_shared)

    def loners(self) -> list[Integers]:
        """A text in a language that the study hardly has is far from the rest for that alone."""
        batch, vectors = self._batch, self._vectors
        references, earlier = batch.analysed.references, np.flatnonzero(~batch.is_new)
        sample = earlier[:: 1 + len(earlier) // _SAMPLE]
        languages = {references[row].read_as for row in sample.tolist()}
        rows = batch.rows[batch.is_long[batch.rows]]
        rows = rows[np.array([references[r].read_as in languages for r in rows.tolist()], bool)]
        if not len(rows):
            return []
        strangeness = vectors[rows].power(2) @ (1 / (1 + self._known))
        rows = rows[np.argsort(-strangeness, kind="stable")[:_SAMPLE]]
        usual = np.median(_nearest(vectors[sample], self._earlier, rank=2))  # the first is itself
        nearest = _nearest(vectors[rows], self._earlier)
        order = np.argsort(nearest, kind="stable")
        return list(rows[order[nearest[order] < _FAR * usual], None])

    def described(self, rows: Integers) -> Group:
        """By the terms that most of the documents have, and earlier ones seldom."""
        corpus, selection = self._batch.analysed.corpus, self._batch.analysed.selection
        counts, documents = self._counts[rows], selection.rows[rows]
        columns = self._shared_terms(rows)
        rarity = np.log((self._earlier.shape[1] + 1) / (self._known[columns] + 1))
        weights = counts[:, columns].sum(axis=0) * rarity**2
        sentences, _ = best_sentences(corpus, selection.sentences, documents, columns, weights)
        sample = wording.Sample(corpus, sentences, wording.joining_words(corpus.words))
        order = np.argsort(-weights, kind="stable")
        telling = order[weights[order] >= _TELLING * weights.max(initial=0)]
        phrases = sample.phrases(columns[telling], _NAMED)
        terms = [p for p in phrases if not any(p != other and p in other for other in phrases)]
        return Group(rows, terms, int(sentences[0] - corpus.sentences.starts[documents[0]]))


def _nearest(vectors: Matrix, columns: Matrix, rank: int = 1) -> Floats:
    """Each row's cosine with the nearest of `columns`, or the second nearest, and so on."""
    step, place = max(1, _BLOCK_CELLS // columns.shape[1]), -min(rank, columns.shape[1])
    blocks = (vectors[start : start + step] for start in range(0, vectors.shape[0], step))
    return np.concatenate(
        [np.partition((block @ columns).toarray(), place)[:, place] for block in blocks]
    )
