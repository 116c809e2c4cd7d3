"""Judge the outlined signals by their counts among all documents."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from weaksignal import limits
from weaksignal.analysis.emergence.outlook import plain_outlook
from weaksignal.analysis.emergence.rising import Outlook
from weaksignal.analysis.emergence.shortlist import reason
from weaksignal.analysis.large.outlines import Rules
from weaksignal.analysis.population import Population
from weaksignal.analysis.signals.assembling import Signals, judge
from weaksignal.analysis.signals.following import has_lasted
from weaksignal.analysis.themes import Theme, classify
from weaksignal.model.corpus import Integers
from weaksignal.model.ledgers import Outline, Plan
from weaksignal.model.records import Pattern


def outlook_of(
    population: Population, plan: Plan, members: Mapping[str, Integers]
) -> Outlook | None:
    if not (outlook := plain_outlook(population)):
        return None
    is_seasonal = np.zeros(len(population), bool)
    for signal, outline in plan.outlines.items():
        is_seasonal[members[signal]] |= outline.is_seasonal
    return Outlook(replace(outlook.test, rise_level=plan.rise_level, is_seasonal=is_seasonal))


def judged_signals(
    population: Population,
    outlook: Outlook | None,
    plan: Plan,
    rules: Rules,
    members: Mapping[str, Integers],
    portraits: Mapping[str, Pattern],
    listed_before: Collection[str],
) -> Signals:
    """What only the sample has made to look like a signal is left out."""
    ids, test, cuts = list(plan.outlines), outlook.test if outlook else None, np.array(plan.cuts)
    themes = [
        _theme(key, population, members[signal], plan.outlines[signal], portraits[signal])
        for key, signal in enumerate(ids)
    ]
    asked_for = {key for key, signal in enumerate(ids) if signal in rules.asked_for}
    _, listed = judge(themes, population, test, cuts, asked_for)
    kept = asked_for.union(theme.key for theme in listed)

    def stays(theme: Theme) -> bool:
        if theme.key in kept or population.settings.method == "paper":
            return True
        if theme.phrases:
            return ids[theme.key] in listed_before and has_lasted(theme.members, test)
        return len(theme.members) >= limits.PATTERN_DOCUMENTS

    themes, listed = judge([*filter(stays, themes)], population, test, cuts, asked_for)
    signals = {ids[t.key]: replace(t, reason=reason(t, population, test)) for t in themes}
    names = {signal: portraits[signal].name for signal in signals}
    found = {signal: theme for signal, theme in signals.items() if not theme.is_watched}
    shortlist = [ids[theme.key] for theme in listed]
    return Signals(signals, shortlist, names, dict(rules.definitions), found)


def _theme(
    key: int, population: Population, members: Integers, outline: Outline, portrait: Pattern
) -> Theme:
    objection = population.independence.objection(members)
    is_noise = not portrait.watched and (objection or outline.is_noise)
    usual_class = classify(len(members), len(population), population.settings, "faint")
    return Theme(
        key=key,
        signal_class="noise" if is_noise else usual_class,
        score=outline.score,
        members=members,
        impacts=np.zeros(0),
        terms=np.zeros(0, int),
        weights=np.zeros(0),
        relatedness=np.array(portrait.relatedness),
        objection=objection,
        phrases=tuple(outline.phrases),
        synonyms=outline.synonyms,
        promise=outline.promise,
        is_watched=bool(portrait.watched),
    )
