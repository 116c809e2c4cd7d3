"""Define a topic by a few documents that are about it."""

import numpy as np

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.prepare.weighting import binary
from weaksignal.analysis.signals.definitions import Definer
from weaksignal.analysis.signals.profiling import themes_of
from weaksignal.analysis.themes import Theme, leading_terms

# A term's weight is multiplied by the part of the examples that have it, to this power. What they
# share is the topic, and the rest is each one's own.
_SHARING = 2
# A document belongs if it scores this part of what the typical example does. A lower cut suited
# large topics, and drowned small ones.
_LIKENESS = 0.45


def theme_like(analysed: Analysed, examples: list[str]) -> Theme:
    """The examples, and the documents that are like them."""
    rows, weights = np.unique(Definer(analysed).rows(examples)), analysed.weights
    excess = np.maximum(weights[rows].mean(axis=0) - weights.mean(axis=0), 0)
    profile = excess * binary(weights[rows]).mean(axis=0) ** _SHARING
    terms = leading_terms(profile)
    scores = weights[:, terms] @ profile[terms]
    members = np.union1d(rows, np.flatnonzero(scores > _LIKENESS * np.median(scores[rows])))
    return themes_of(analysed, [(members, ())], None)[0]
