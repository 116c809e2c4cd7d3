"""Make a theme of a set of documents that no method has described."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from weaksignal import limits
from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.arrays import TINY, best_in_runs, membership
from weaksignal.analysis.prepare.weighting import term_profiles
from weaksignal.analysis.themes import Theme, classify, leading_terms
from weaksignal.model.corpus import Floats, Integers, Mask


def strongest_passages(
    analysed: Analysed, documents: Integers, terms: Integers, weights: Floats
) -> Integers:
    """Each document's passage with most of these terms. With none, the one most like the others."""
    passages = analysed.passages
    rows, sizes = passages.of_documents(documents), passages.sizes[documents]
    if len(rows) == len(documents):
        return rows
    among = analysed.passage_weights[rows]
    if len(terms):
        return rows[best_in_runs(among @ np.bincount(terms, weights, among.shape[1]), sizes)]
    shared = np.repeat(1 / sizes, sizes) @ among / len(documents) - analysed.usual_passage
    return rows[best_in_runs(among @ np.maximum(shared, 0) ** 2, sizes)]


def themes_of(
    analysed: Analysed,
    sets: Sequence[tuple[Integers, Sequence[str]]],
    is_now: Mask | None,
    known_passages: Sequence[Integers] = (),
) -> list[Theme]:
    """Each set comes with the phrases that define it, if any. Its key and score are left at 0.

    A set's `known_passages` speak for their documents. Its members must then be in rising order.
    """

    def typical(members: Integers, phrases: Sequence[str]) -> Mask:
        """A phrase may have had another sense once, so its recent documents speak for it."""
        recent = is_now[members] if phrases and is_now is not None else np.zeros(0, bool)
        return recent if recent.sum() >= limits.PATTERN_DOCUMENTS else np.ones(len(members), bool)

    def terms_in(phrases: Sequence[str]) -> Integers:
        tokens = {token for stems in phrases for token in analysed.phrases.phrase(stems) or ()}
        return np.array([token for token in tokens if token < weights.shape[1]], int)

    weights = analysed.passage_weights
    named = [terms_in(phrases) for _, phrases in sets]
    strongest = [
        strongest_passages(analysed, members, terms, np.ones(len(terms)))
        for (members, _), terms in zip(sets, named, strict=True)
    ]
    for rows, (members, _), known in zip(strongest, sets, known_passages, strict=False):
        documents, first = np.unique(analysed.passages.documents[known], return_index=True)
        rows[np.searchsorted(members, documents)] = known[first]
    samples = [rows[typical(*each)] for rows, each in zip(strongest, sets, strict=True)]
    profiles, themes = term_profiles(membership(samples, weights.shape[0]), weights), []
    for (members, phrases), rows, defining, profile in zip(
        sets, strongest, named, profiles, strict=True
    ):
        # The phrases' terms lead, so that the evidence is a sentence that has them.
        profile[defining[profile[defining] > 0]] += profile.max() / 2
        terms = leading_terms(profile)
        likeness = weights[rows] @ profile
        order = np.argsort(-likeness, kind="stable")
        objection = analysed.independence.objection(members)
        usual_class = classify(len(members), len(analysed), analysed.settings, "faint")
        theme = Theme(
            key=0,
            signal_class="noise" if objection else usual_class,
            score=0,
            members=members[order],
            impacts=likeness[order] / max(np.median(likeness) if len(members) else 1, TINY),
            terms=terms,
            weights=profile[terms],
            relatedness=np.zeros(0),
            objection=objection,
            phrases=tuple(phrases),
        )
        themes.append(theme)
    closeness = analysed.statements.closeness([theme.terms for theme in themes])
    return [replace(theme, relatedness=row) for theme, row in zip(themes, closeness, strict=True)]
