"""Subjects that have suddenly come up, found among all documents from the survey alone."""

import numpy as np

from weaksignal.analysis.arrays import marked, membership
from weaksignal.analysis.emergence.comparison import growth, rise_chance
from weaksignal.analysis.emergence.phrase_candidates import FEWEST_NOW
from weaksignal.analysis.emergence.rising import unrepeated
from weaksignal.analysis.large.survey import Survey
from weaksignal.model.corpus import Integers

# A burst has grown so many times, at this chance that any flat subject passes.
_LEAST_GROWTH, _SIGNIFICANCE = 4, 0.05
# Many terms and pairs belong to one theme, so there are far more candidates than themes.
_CANDIDATES = 600


def find_bursts(survey: Survey, recent: Integers, earlier: Integers, most: float) -> list[Integers]:
    """The documents of each, the steepest first. All are given by their places in the survey.

    A subject with over `most` recent documents is passed over.
    """
    now, before = (survey.subjects_of(places) for places in (recent, earlier))
    if not len(now) or not len(before):
        return []
    subjects, held = np.unique(now, return_counts=True)
    subjects, held = subjects[held >= FEWEST_NOW], held[held >= FEWEST_NOW]
    before.sort()
    held_before = np.searchsorted(before, subjects, "right") - np.searchsorted(before, subjects)
    # Against all subjects rather than documents, or longer documents would make each one rise.
    counts = held, len(now), held_before, len(before)
    steepness, is_sure = growth(*counts), rise_chance(*counts) * len(subjects) < _SIGNIFICANCE
    found = np.flatnonzero(is_sure & (steepness >= _LEAST_GROWTH) & (held <= most))
    found = found[np.argsort(-steepness[found], kind="stable")[:_CANDIDATES]]
    if not len(found):
        return []
    holders, total = survey.holders(subjects[found]), len(survey.keys)
    is_recent = marked(recent, total)
    return [holders[row] for row in unrepeated(membership(holders, total), is_recent)]
