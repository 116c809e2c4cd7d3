"""Which sentences bear on a hypothesis.

A field stays or goes as a whole. So a new development that shares no word with the hypothesis
stays with its field. With an encoder, what lacks the hypothesis's words is then read for its
meaning, and stays if that bears on a statement.
"""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import vstack

from weaksignal.analysis.arrays import membership
from weaksignal.analysis.kmeans import centres_of, nearest, spherical_k_means
from weaksignal.analysis.prepare import tuning
from weaksignal.analysis.prepare.fields import find_fields, group_passages
from weaksignal.analysis.prepare.hypothesis import Statements
from weaksignal.analysis.prepare.weighting import binary, log_tf_idf, term_profiles
from weaksignal.analysis.themes import leading_terms
from weaksignal.model.corpus import Corpus, Floats, Integers, Mask, Matrix, sum_rows
from weaksignal.model.ledgers import Fields


def relevant_sentences(
    counts: Matrix, documents: Integers, paragraphs: Integers, statements: Statements
) -> tuple[Mask, float] | None:
    """The sentences to keep, and the rate of hypothesis terms that a field needed.

    None if the documents say too little of the hypothesis to tell.
    """
    _, present = _passages(counts, documents, paragraphs, tuning.LEARNED_PARAGRAPH_TERMS)
    rng = np.random.default_rng(0)
    is_usable = np.diff(present.indptr) >= tuning.FEWEST_PASSAGE_TERMS
    sample = present[rng.permutation(np.flatnonzero(is_usable))[: tuning.SAMPLED_PASSAGES]]
    hits = sample[:, np.flatnonzero(statements.terms.any(axis=0))]
    everyday = _everyday_terms(sample)
    if hits.sum() < tuning.FEWEST_HITS or len(everyday) < tuning.FEWEST_EVERYDAY_TERMS:
        return None
    fields, wanted, cut = find_fields(sample[:, everyday], hits, sample.sum(axis=1), rng)
    if wanted.all():
        return np.ones(len(documents), bool), cut
    passage, present = _passages(counts, documents, paragraphs, tuning.JUDGED_PARAGRAPH_TERMS)
    owners = documents[np.flatnonzero(np.diff(passage, prepend=-1))]
    vocabularies = (fields @ sample[:, everyday]).toarray()
    fit = _fit(present[:, everyday], vocabularies)
    stays = _with_context(fit[:, wanted].max(axis=1) - fit[:, ~wanted].max(axis=1), owners) >= 0
    if statements.meanings and not stays.all():
        leaving = np.flatnonzero(~stays)
        field = fit[leaving][:, ~wanted].argmax(axis=1)
        bears = _bear_in_meaning(present, leaving, statements, rng)
        bearing_fields = np.bincount(field, bears) >= tuning.BEARING_FIELD * np.bincount(field)
        stays[leaving] = bears | bearing_fields[field]
    return stays[passage], cut


def learn_fields(corpus: Corpus, kept: Mask, off_topic: Mask) -> Fields | None:
    """What tells a sample's relevant text from the rest. None if nothing need be left out."""
    rng, sides = np.random.default_rng(0), []
    for side in (kept, off_topic):
        if not side.any():
            return None
        places = corpus.sentences.document[side], corpus.sentences.paragraph[side]
        counts = corpus.words.sentence_counts[side]
        _, present = _passages(counts, *places, tuning.JUDGED_PARAGRAPH_TERMS)
        sides.append(present[rng.permutation(present.shape[0])[: tuning.SAMPLED_PASSAGES]])
    everyday = _everyday_terms(vstack(sides, format="csr"))
    on, off = (
        (group_passages(side[:, everyday], rng) @ side[:, everyday]).toarray().astype(int).tolist()
        for side in sides
    )
    return Fields(terms=[corpus.words.terms[n] for n in everyday.tolist()], kept=on, dropped=off)


def like_the_sample(
    counts: Matrix,
    documents: Integers,
    paragraphs: Integers,
    column_of: Mapping[str, int],
    fields: Fields | None,
) -> Mask:
    """The sentences to keep, by what `learn_fields` has found."""
    if fields is None:
        return np.ones(len(documents), bool)
    passage, present = _passages(counts, documents, paragraphs, tuning.JUDGED_PARAGRAPH_TERMS)
    columns = [[column_of[term]] if term in column_of else [] for term in fields.terms]
    everyday = present @ membership(columns, present.shape[1]).T
    fit = _fit(everyday.tocsr(), np.array([*fields.kept, *fields.dropped]))
    kept, dropped = (side.max(axis=1) for side in np.hsplit(fit, [len(fields.kept)]))
    owners = documents[np.flatnonzero(np.diff(passage, prepend=-1))]
    return np.asarray(_with_context(kept - dropped, owners) >= 0)[passage]


def _bear_in_meaning(
    present: Matrix, leaving: Integers, statements: Statements, rng: np.random.Generator
) -> Mask:
    """Which of the leaving passages are on a subject that is related to a statement."""
    weights = log_tf_idf(present)
    points = weights[leaving]
    k = int(np.clip(len(leaving) // tuning.SUBJECT_PASSAGES, 1, tuning.MOST_SUBJECTS))
    sample = points[rng.permutation(len(leaving))[: tuning.SAMPLED_PASSAGES]]
    start = centres_of(sample, rng.integers(k, size=sample.shape[0]), k)
    subject = nearest(points, spherical_k_means(sample, start, tuning.GROUP_ROUNDS))
    members = membership([leaving[subject == number] for number in range(k)], present.shape[0])
    terms = [leading_terms(profile) for profile in term_profiles(members, weights)]
    closeness = statements.closeness(terms).max(axis=1)[subject]
    leading = float(np.median(closeness)) + tuning.SUBJECT_LEAD
    return np.asarray(closeness >= np.clip(leading, statements.related_cut, tuning.BEARING_SUBJECT))


def _everyday_terms(present: Matrix) -> Integers:
    """The columns of the commonest terms, which tell fields apart but not the themes in one."""
    frequency = present.sum(axis=0)
    common_enough = int((frequency >= tuning.EVERYDAY_PASSAGES).sum())
    return np.argsort(-frequency, kind="stable")[: min(tuning.MOST_EVERYDAY_TERMS, common_enough)]


def _passages(
    counts: Matrix, documents: Integers, paragraphs: Integers, long: int
) -> tuple[Integers, Matrix]:
    """Each sentence's passage (a long paragraph, or a run of short ones), and their terms."""
    new_document = np.diff(documents, prepend=-1) != 0
    new_paragraph = new_document | (np.diff(paragraphs, prepend=-1) != 0)
    paragraph = np.cumsum(new_paragraph) - 1
    is_long = (np.bincount(paragraph, counts.sum(axis=1)) >= long)[paragraph]
    passage = np.cumsum(new_document | (new_paragraph & (is_long | np.roll(is_long, 1)))) - 1
    return passage, binary(sum_rows(counts, np.arange(len(passage)), passage, passage[-1] + 1))


def _fit(present: Matrix, vocabularies: Floats) -> Floats:
    """Naive Bayes: the log likelihoods, as passages by fields."""
    models = vocabularies + tuning.SMOOTHING
    return np.asarray(present @ np.log(models / models.sum(axis=1, keepdims=True)).T)


def _with_context(odds: Floats, documents: Integers) -> Floats:
    """Let the passages before and after settle a doubtful one, such as a title."""
    hints = np.clip(odds, -tuning.MOST_CONTEXT, tuning.MOST_CONTEXT)
    joined = np.diff(documents) == 0
    return np.asarray(odds + np.append(hints[1:] * joined, 0) + np.append(0, hints[:-1] * joined))
