"""The default method: themes that persist across k, tested against chance, and ranked.

`find` gives the steps, `tuning` every number, and docs/method.md the terms.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from weaksignal.analysis.arrays import jaccard, membership
from weaksignal.analysis.methods.stable import chance, tuning
from weaksignal.analysis.methods.stable.assigning import Members, assign
from weaksignal.analysis.methods.stable.candidates import Candidates, propose
from weaksignal.analysis.methods.stable.nesting import Nesting
from weaksignal.analysis.methods.stable.ranking import best_first, related_bonus
from weaksignal.analysis.methods.stable.sampling import sample_of
from weaksignal.analysis.methods.stable.sweep import sweep_k
from weaksignal.analysis.prepare.hypothesis import Statements
from weaksignal.analysis.prepare.passages import Passages
from weaksignal.analysis.prepare.weighting import log_tf_idf, term_profiles
from weaksignal.analysis.themes import Findings, Theme, classify, leading_terms
from weaksignal.model.corpus import Floats
from weaksignal.model.records import SignalClass, SweepPoint
from weaksignal.settings import Analysis


def find(passages: Passages, statements: Statements, settings: Analysis) -> Findings:
    sampled = sample_of(passages, tuning.SAMPLED_DOCUMENTS, tuning.SAMPLED_PASSAGES)
    # The matrices are small, so several steps side by side beat one on two threads.
    with threadpool_limits(1):
        candidates, strengths = _confident_candidates(passages.only(sampled), settings)
        nesting = Nesting.among(candidates.members, candidates.sweep.weights)
        real = np.flatnonzero(~nesting.are_slices() & ~nesting.are_catch_alls())
        remaining = candidates.only(real)
        members = assign(remaining, passages, sampled)
    documents = len(passages.sizes)
    classes = [classify(len(each.documents), documents, settings, "faint") for each in members]
    order, merits = best_first(remaining, classes, strengths[real], settings)
    rows = real[order]
    described = _themes(
        [(members[row], classes[row]) for row in order], passages, statements, settings
    )
    themes = [
        replace(theme, score=theme.score + merit, confidence=confidence, parent=parent)
        for theme, merit, confidence, parent in zip(
            described,
            merits.tolist(),
            chance.confidence(strengths[rows]).tolist(),
            nesting.parents(rows),
            strict=True,
        )
    ]
    by_k = _weak_by_k(candidates.only(rows), themes, statements, settings)
    best_k = max(by_k, key=lambda point: (point.weak, -point.k)).k
    chosen = {"k_min": by_k[0].k, "k_max": by_k[-1].k, "impact_cut": candidates.cut}
    chosen |= {"passages": len(passages)}
    return Findings(themes, best_k, by_k, _related_cut(statements, settings), chosen)


def _confident_candidates(sample: Passages, settings: Analysis) -> tuple[Candidates, Floats]:
    """Those that stand out beyond chance, and their strengths: their evidence over noise's."""
    with ThreadPoolExecutor(1) as beside:
        in_noise = beside.submit(chance.evidence_in_noise, sample, settings)
        candidates = propose(sweep_k(sample, tuning.RUNS, settings), settings)
        strengths = chance.evidence(candidates) / in_noise.result()
    confident = np.flatnonzero(chance.confidence(strengths) >= settings.confidence)
    return candidates.only(confident), strengths[confident]


def _themes(
    listed: Sequence[tuple[Members, SignalClass]],
    passages: Passages,
    statements: Statements,
    settings: Analysis,
) -> list[Theme]:
    """Give each its terms, and relate it to the hypothesis. Its score is what it gains by that."""
    strongest = membership([members.passages for members, _ in listed], len(passages))
    profiles = term_profiles(strongest, log_tf_idf(passages.counts))
    leading = [leading_terms(profile) for profile in profiles]
    closeness, cut = statements.closeness(leading), _related_cut(statements, settings)
    return [
        Theme(
            key=place,
            signal_class=signal_class,
            score=related_bonus(relatedness, cut, by_meaning=bool(statements.meanings)),
            members=members.documents,
            impacts=members.impacts,
            terms=terms,
            weights=profiles[place, terms],
            relatedness=relatedness,
        )
        for place, ((members, signal_class), terms, relatedness) in enumerate(
            zip(listed, leading, closeness, strict=True)
        )
    ]


def _weak_by_k(
    listed: Candidates, themes: list[Theme], statements: Statements, settings: Analysis
) -> list[SweepPoint]:
    """How many of the weak themes are a cluster in the best run at each k."""
    sweep, weak = listed.sweep, np.flatnonzero([theme.signal_class == "weak" for theme in themes])
    cut = _related_cut(statements, settings)
    is_related = np.array([(themes[row].relatedness >= cut).any() for row in weak], bool)
    is_cluster = jaccard(listed.members[weak], sweep.clusters) > tuning.SAME_DOCUMENTS
    in_run = np.logical_or.reduceat(is_cluster, sweep.starts[:-1], axis=1)

    def point(k: int) -> SweepPoint:
        in_runs_at_k = in_run[:, sweep.ks == k]
        in_best_run = in_runs_at_k[:, in_runs_at_k.sum(axis=0).argmax()]
        related = int((in_best_run & is_related).sum()) if statements else None
        return SweepPoint(k=k, weak=int(in_best_run.sum()), related=related)

    return [point(k) for k in np.unique(sweep.ks).tolist()]


def _related_cut(statements: Statements, settings: Analysis) -> float:
    return settings.related_cut or statements.related_cut
