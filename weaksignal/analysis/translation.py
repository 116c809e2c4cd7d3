"""Translate term by term: each foreign word becomes its nearest word in the target language."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from weaksignal.analysis.stable.arrays import centred, unit
from weaksignal.analysis.vocabulary import Term
from weaksignal.corpus import Floats, Integers

COMPOUNDING = frozenset({"de", "nl", "sv", "da", "no", "fi"})
_JOINTS = ("", "s", "es", "n", "en", "e")
_SHORTEST_PART = 4
_NEIGHBOURS = 10
_BLOCK = 2000
# A language with fewer words has no centre of its own.
_FEWEST_TO_CENTRE = 100
_HUB_DISCOUNT = 0.5
# A word that many documents use is the likelier translation.
_FREQUENCY_BONUS = 0.03
# A frequent word that became a rare one would mark its language, and so form a false theme.
_SHORTFALL_PENALTY = 0.15
# With no nearer word than this, an uncommon word is probably a name or a new term, and stays.
LEAST_COSINE = 0.4


def nearest(
    foreign: Floats, targets: Floats, expected_documents: Floats, target_documents: Integers
) -> tuple[Integers, Floats]:
    """For each foreign word, the best target word and their cosine.

    Each language is centred, and targets that are near to everything are discounted.
    `expected_documents` is how many target documents should hold each word's translation.
    """
    centre = unit(targets).mean(axis=0)
    foreign = (
        centred(foreign) if len(foreign) >= _FEWEST_TO_CENTRE else unit(unit(foreign) - centre)
    )
    targets = centred(targets)
    probes = targets @ foreign[:_BLOCK].T
    count = min(_NEIGHBOURS, probes.shape[1])
    hubness = np.partition(probes, -count, axis=1)[:, -count:].mean(axis=1)
    bias = (_FREQUENCY_BONUS * np.log1p(target_documents) - _HUB_DISCOUNT * hubness).astype(
        np.float32
    )
    expected, actual = (
        np.log1p(own).astype(np.float32) for own in (expected_documents, target_documents)
    )

    def choose(rows: slice) -> Integers:
        shortfall = np.maximum(expected[rows, None] - actual, 0)
        return np.asarray(
            (foreign[rows] @ targets.T + bias - _SHORTFALL_PENALTY * shortfall).argmax(axis=1)
        )

    best = np.concatenate([choose(slice(at, at + _BLOCK)) for at in range(0, len(foreign), _BLOCK)])
    return best, np.einsum("ij,ij->i", foreign, targets[best])


def untranslatable(terms: Mapping[str, Sequence[Term]]) -> set[str]:
    """Acronyms, formulas and names, which are spelled alike in every language."""
    spelled = Counter(term.word.lower() for own in terms.values() for term in own)
    return {
        term.word
        for own in terms.values()
        for term in own
        if not term.word.replace("-", "").isalpha()
        or (not term.word[1:].islower() and term.word.isascii() and len(term.word) <= 8)
        or (spelled[term.word.lower()] > 1 and term.word.isascii())
    }


def compound_parts(word: str, known: Collection[str]) -> list[str]:
    """Sauerstoffanlage gives sauerstoff and anlage, if both are `known`. Else nothing."""
    word = word.lower()
    for at in range(len(word) - _SHORTEST_PART, _SHORTEST_PART - 1, -1):
        front, head = word[:at], word[at:]
        if head not in known:
            continue
        stems = [front.removesuffix(joint) for joint in _JOINTS if front.endswith(joint)]
        for stem in [*stems, f"{front}e"]:
            if len(stem) >= _SHORTEST_PART and stem in known:
                return [stem, head]
        if inner := next(filter(None, (compound_parts(stem, known) for stem in stems[:2])), None):
            return [*inner, head]
    return []
