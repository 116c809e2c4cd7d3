"""Define a topic by a few documents that are about it."""

import numpy as np

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.signals.definitions import Definer
from weaksignal.analysis.signals.profiling import themes_of
from weaksignal.analysis.themes import Theme
from weaksignal.model.corpus import Integers

# The examples' nearest documents show which of their terms are the topic's, and which their own.
_NEIGHBOURS = 10
# A document belongs if it is this part as like the topic as those neighbours are.
_LIKENESS = 0.6


def theme_like(analysed: Analysed, examples: list[str]) -> Theme:
    """The examples, and the documents that are like them."""
    rows = Definer(analysed).rows(examples)
    (theme,) = themes_of(analysed, [(_with_similar(analysed, rows), ())], None)
    return theme


def _with_similar(analysed: Analysed, rows: Integers) -> Integers:
    weights = analysed.weights
    likeness = weights @ weights[rows].sum(axis=0)
    likeness[rows] = 0
    nearest = np.argsort(-likeness, kind="stable")[:_NEIGHBOURS]
    return np.union1d(rows, np.flatnonzero(likeness > _LIKENESS * likeness[nearest].mean()))
