"""Decide how much of the earlier run's work still holds."""

from collections import Counter
from hashlib import blake2b
from importlib.metadata import version

import numpy as np
from pydantic_core import to_json

from weaksignal.analysis.emergence.rising import REPEAT
from weaksignal.analysis.large.roster import Roster
from weaksignal.analysis.large.sampling import Sampler
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import CORRECTIONS
from weaksignal.model.ledgers import Plan
from weaksignal.study.large.census import Census
from weaksignal.study.large.searching import windows_of
from weaksignal.study.preparation import STRAY_SHARE
from weaksignal.study.tasks import RECORDED_SETTINGS, Task

# The sample is searched again once this part of the documents has come, changed or gone, and all
# are counted again at this part.
_SEARCH_TURNOVER, _COUNT_TURNOVER = 0.1, 0.5


def question_of(store: Store, task: Task, roster: Roster) -> str:
    """With another question, any document may be read otherwise."""
    languages = Counter(about.read_as for about in roster.references)
    asked = [
        version("weaksignal"),
        store.versions_used(),
        task.study.model_dump(include=RECORDED_SETTINGS),
        task.study.hypothesis or None,
        task.outer and sorted(task.outer.documents),
        store.read_state(CORRECTIONS),
        sorted(code for code, count in languages.items() if count >= STRAY_SHARE * len(roster)),
    ]
    return blake2b(to_json(asked), digest_size=16).hexdigest()


def needs_count(plan: Plan, roster: Roster) -> bool:
    return plan.since_count >= _COUNT_TURNOVER * len(roster)


def needs_search(plan: Plan, sampler: Sampler, census: Census) -> bool:
    """Otherwise the signals of the plan go on, with their new documents."""
    return (
        plan.windows != windows_of(sampler.roster)
        or plan.since_search >= _SEARCH_TURNOVER * len(sampler.roster)
        or _has_new_subject(plan, sampler, census)
    )


def _has_new_subject(plan: Plan, sampler: Sampler, census: Census) -> bool:
    """Whether the documents since the last search are about something that no phrase has."""
    is_new, is_old = (
        census.is_analysed & each for each in (~census.is_searched, census.is_searched)
    )
    if not is_new.any():
        return False
    has_phrase = np.zeros(len(is_new), bool)
    for signal, outline in plan.outlines.items():
        has_phrase[census.holdings[signal].members] |= bool(outline.phrases)
    # What has come up in the present is no news in its latest week.
    is_like = is_old & sampler.is_now if sampler.is_now[is_new].mean() > REPEAT else is_old
    largest = sampler.roster.settings.strong_from * sampler.is_now.sum()
    return any(
        has_phrase[rows[is_new[rows]]].mean() <= REPEAT
        for rows in sampler.bursts(is_new, is_like, largest)
    )
