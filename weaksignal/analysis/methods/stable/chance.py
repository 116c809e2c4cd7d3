"""How far a candidate stands above what a smaller search finds in shuffled terms."""

from dataclasses import replace
from itertools import pairwise
from statistics import fmean

import numpy as np

from weaksignal.analysis.methods.stable import tuning
from weaksignal.analysis.methods.stable.candidates import Candidates, propose
from weaksignal.analysis.methods.stable.sampling import sample_of
from weaksignal.analysis.methods.stable.sweep import sweep_k
from weaksignal.analysis.prepare.passages import Passages
from weaksignal.analysis.prepare.weighting import with_values
from weaksignal.model.corpus import Floats, Matrix
from weaksignal.settings import Analysis


def evidence(candidates: Candidates) -> Floats:
    """Nats by which the members' terms are over-represented, per nat needed to name the members."""
    members, weights = candidates.voices, candidates.sweep.weights
    lengths = np.diff(weights.indptr)
    worth = np.minimum(tuning.PASSAGES_WORTH * np.median(lengths) / np.maximum(lengths, 1), 1)
    present = with_values(weights, np.repeat(worth, lengths).astype(np.float32))
    frequency = present.sum(axis=0)
    rates = frequency / max(frequency.sum(), 1)
    held = members @ present
    scores = []
    for start, end in pairwise(held.indptr):
        seen = held.data[start:end]
        expected = rates[held.indices[start:end]] * seen.sum()
        surprise = seen * np.log(seen / expected) - seen + expected  # Poisson log likelihood ratio
        rising = np.sort(surprise[(seen > 1) & (seen > expected)])[-tuning.EVIDENCE_TERMS :]
        counted = rising[: max(len(rising) - tuning.TERMS_IGNORED, 0)]
        scores.append(np.maximum(counted - tuning.CHANCE_SURPRISE, 0).sum())
    sizes = members.sum(axis=1)
    return np.asarray(np.array(scores, float) / (sizes * (1 + np.log(present.shape[0] / sizes))))


def evidence_in_noise(passages: Passages, settings: Analysis) -> float:
    """The evidence of the best candidates, once the terms are dealt out at random."""
    most, rng = tuning.SHUFFLED_PASSAGES, np.random.default_rng(1)
    sample = passages.only(sample_of(passages, most, most))
    best = min(max(len(sample) // tuning.PASSAGES_A_CANDIDATE, 1), tuning.CHANCE_CANDIDATES)

    def in_one_shuffle() -> float:
        shuffled = replace(sample, counts=_shuffled(sample.counts, rng))
        found = evidence(propose(sweep_k(shuffled, tuning.SHUFFLED_RUNS, settings), settings))
        return float(np.sort(found)[-best:].mean()) if len(found) else 0

    shuffles = min(most // len(sample), tuning.MOST_SHUFFLES)
    return max(fmean(in_one_shuffle() for _ in range(shuffles)), tuning.LEAST_CHANCE_EVIDENCE)


def confidence(strength: Floats) -> Floats:
    """An estimate of the chance that a whole run on noise finds nothing as strong.

    Strength is a candidate's evidence over that in noise. The estimate is no p-value: it is read
    from one fixed curve, a Gumbel distribution of the log of the strength.
    """
    shortfall = tuning.FITTED_STRENGTH / np.maximum(strength, tuning.LEAST_STRENGTH)
    return np.asarray(tuning.FITTED_CONFIDENCE ** (shortfall**tuning.FITTED_STEEPNESS))


def _shuffled(counts: Matrix, rng: np.random.Generator) -> Matrix:
    """Each document gets as many terms as it had, drawn from those of all documents."""
    order = rng.permutation(counts.nnz)
    dealt = Matrix((counts.data[order], counts.indices[order], counts.indptr.copy()), counts.shape)
    dealt.sum_duplicates()
    return dealt
