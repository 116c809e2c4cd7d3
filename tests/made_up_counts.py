"""Made-up term counts that are about as hard for the method as real text is.

Vocabularies overlap, documents mix subjects, and each large theme has sub-topics that are as small
as a weak signal. The small themes that stand apart are the ones to find.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from weaksignal.analysis.draws import hashes_of
from weaksignal.analysis.prepare.passages import Passages

DOCUMENTS, TERMS, WORDS = 800, 3000, 70
LARGE = (0.3, 0.22, 0.16)
APART = (0.05, 0.04, 0.04, 0.03)
SUB_TOPIC_SHARE = 0.04
TAIL_SHARE = 0.008
EVERYDAY = 1 / np.arange(10, TERMS + 10)
EVERYDAY /= EVERYDAY.sum()


@dataclass(frozen=True)
class Collection:
    counts: csr_array
    # The rows of each theme. Those of the tail are too small to be weak signals.
    large: list[set[int]]
    apart: list[set[int]]
    tail: list[set[int]]


def as_passages(counts):
    """One for each row, as if each were a short document."""
    rows = np.arange(counts.shape[0])
    return Passages(counts, rows, hashes_of([rows, rows]), rows)


def vocabulary(size, rng):
    """The chance of each term. All vocabularies draw on the same terms, and so they overlap."""
    terms = rng.choice(TERMS, size, replace=False, p=EVERYDAY**0.5 / (EVERYDAY**0.5).sum())
    weights = np.bincount(rng.permutation(terms), 1 / np.arange(4, size + 4), TERMS)
    return weights / weights.sum()


def generate(seed, theme=0.3, sub_topic=0.15, other_theme=0.1):
    """The last three give the part of a document's words from each. The rest are everyday words."""
    rng = np.random.default_rng(seed)
    mixes, vocabularies, large, apart, tail = [], [], [], [], []

    def add(share, mix):
        rows = range(len(mixes), len(mixes) + round(share * DOCUMENTS))
        mixes.extend([mix] * len(rows))
        return set(rows)

    for share in LARGE:
        vocabularies.append(vocabulary(150, rng))
        parts = round(share / SUB_TOPIC_SHARE)
        of_parts = [
            theme * vocabularies[-1] + sub_topic * vocabulary(40, rng) for _ in range(parts)
        ]
        large.append(set().union(*(add(share / parts, mix) for mix in of_parts)))
    for share in APART:
        vocabularies.append(vocabulary(150, rng))
        apart.append(add(share, theme * vocabularies[-1]))
    while len(mixes) < DOCUMENTS:
        tail.append(add(TAIL_SHARE, theme * vocabulary(150, rng)))

    rates = np.array(mixes) * rng.gamma(6, 1 / 6, (len(mixes), 1))
    rates += other_theme * np.array(vocabularies)[rng.integers(len(vocabularies), size=len(mixes))]
    rates += np.maximum(1 - rates.sum(axis=1, keepdims=True), 0) * EVERYDAY
    return Collection(csr_array(rng.poisson(WORDS * rates).astype(np.float32)), large, apart, tail)
