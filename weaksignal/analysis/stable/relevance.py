"""Which sentences bear on a hypothesis.

Passages are grouped into fields by their everyday terms, and a field stays or goes as a whole.
So a new development that shares no word with the hypothesis stays with its field.
"""

import numpy as np

from weaksignal.analysis.hypothesis import Statements
from weaksignal.analysis.stable.arrays import indicator, unit
from weaksignal.analysis.stable.candidates import SAMPLE
from weaksignal.analysis.stable.space import weigh
from weaksignal.analysis.weighting import binary
from weaksignal.corpus import Floats, Integers, Mask, Matrix, sum_rows

# A paragraph with so many terms is judged alone.
_SECTION_TERMS = 30
# The mean Bhattacharyya coefficient of two groups' vocabularies that makes them one field.
_SAME_FIELD = 0.55
# A field's rate of hypothesis terms, over the rate where those terms typically occur.
_ON_TOPIC = 0.55
# The most that a neighbouring passage adds to the log odds.
_CONTEXT = 4.0
_FEWEST_HITS = 10


def relevant_sentences(
    counts: Matrix, documents: Integers, paragraphs: Integers, statements: Statements
) -> tuple[Mask, float] | None:
    """The sentences to keep, and the rate of hypothesis terms that a field needed.

    None if the documents say too little of the hypothesis to tell.
    """
    passage = _passages(counts.sum(axis=1).astype(float), documents, paragraphs)
    present = binary(sum_rows(counts, np.arange(len(passage)), passage, passage[-1] + 1))
    rng = np.random.default_rng(0)
    sample = present[rng.permutation(np.flatnonzero(np.diff(present.indptr) >= 10))[:SAMPLE]]
    hits = sample[:, np.flatnonzero(statements.terms.any(axis=0))]
    frequency = sample.sum(axis=0)
    everyday = np.argsort(-frequency, kind="stable")[: min(2000, int((frequency >= 8).sum()))]
    if hits.sum() < _FEWEST_HITS or len(everyday) < 20:
        return None
    groups = _cluster(sample[:, everyday], rng)
    vocabularies = (groups @ sample[:, everyday]).toarray()
    lengths = groups @ sample.sum(axis=1)
    wanted, cut = _on_topic(_fields(vocabularies), (groups @ hits).toarray(), lengths)
    if wanted.all():
        return np.ones(len(passage), bool), cut
    owners = documents[np.flatnonzero(np.diff(passage, prepend=-1))]
    odds = _with_context(_log_odds(present[:, everyday], vocabularies, wanted), owners)
    return (odds >= 0)[passage], cut


def _passages(lengths: Floats, documents: Integers, paragraphs: Integers) -> Integers:
    """Each sentence's passage: a long paragraph, or a run of short ones in one document."""
    new_document = np.diff(documents, prepend=-1) != 0
    new_paragraph = new_document | (np.diff(paragraphs, prepend=-1) != 0)
    paragraph = np.cumsum(new_paragraph) - 1
    is_long = (np.bincount(paragraph, lengths) >= _SECTION_TERMS)[paragraph]
    return np.asarray(
        np.cumsum(new_document | (new_paragraph & (is_long | np.roll(is_long, 1)))) - 1
    )


def _cluster(present: Matrix, rng: np.random.Generator) -> Matrix:
    """Groups by passages, with some hundred passages or more in each."""
    points = weigh(present)
    k = int(np.clip(points.shape[0] // 100, 3, 24))
    groups = indicator(rng.integers(k, size=(points.shape[0], 1)), k)
    for _ in range(15):
        centres = unit((groups @ points).toarray())
        groups = indicator((points @ centres.T).argmax(axis=1)[:, None], k)
    return groups[np.flatnonzero(groups.sum(axis=1))]


def _fields(vocabularies: Floats) -> Integers:
    """Each group's field, by average linkage of the vocabularies while they are alike enough."""
    roots, lengths = unit(np.sqrt(vocabularies)), np.maximum(vocabularies.sum(axis=1), 1)
    field = np.arange(len(vocabularies))
    while len(names := np.unique(field)) > 1:
        weights = (names[:, None] == field) * lengths
        means = weights @ roots / weights.sum(axis=1, keepdims=True)
        overlap = np.triu(means @ means.T, 1)
        if overlap.max() < _SAME_FIELD:
            break
        first, second = np.unravel_index(overlap.argmax(), overlap.shape)
        field[field == names[second]] = names[first]
    return np.unique(field, return_inverse=True)[1]


def _on_topic(field: Integers, hits: Floats, lengths: Floats) -> tuple[Mask, float]:
    """For each group, whether its field uses the hypothesis's terms often enough."""
    found = np.bincount(field, hits @ (1 / (hits.sum(axis=0) + 10)))  # each term counts alike
    rates = found / np.maximum(np.bincount(field, lengths), 1)
    cut = _ON_TOPIC * (rates @ found) / found.sum()
    return (rates >= cut)[field], float(cut)


def _log_odds(present: Matrix, vocabularies: Floats, wanted: Mask) -> Floats:
    """Naive Bayes: each passage's best on-topic group against its best off-topic one."""
    models = vocabularies + 0.1
    fit = present @ np.log(models / models.sum(axis=1, keepdims=True)).T
    return np.asarray(fit[:, wanted].max(axis=1) - fit[:, ~wanted].max(axis=1))


def _with_context(odds: Floats, documents: Integers) -> Floats:
    """Let the passages before and after settle a doubtful one, such as a title."""
    hints, joined = np.clip(odds, -_CONTEXT, _CONTEXT), np.diff(documents) == 0
    return np.asarray(odds + np.append(hints[1:] * joined, 0) + np.append(0, hints[:-1] * joined))
