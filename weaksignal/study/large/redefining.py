"""Bring signals into a large study's run at the analyst's wish, and leave the others alone."""

from collections.abc import Set
from dataclasses import replace

from weaksignal.analysis.describe.patterns import Describer
from weaksignal.analysis.emergence.outlook import plain_outlook
from weaksignal.analysis.large.outlines import outlines_of
from weaksignal.analysis.signals.assembling import assemble
from weaksignal.analysis.signals.changes import Turnover
from weaksignal.analysis.signals.following import Known
from weaksignal.analysis.themes import Findings
from weaksignal.memory import giving_memory_back
from weaksignal.model.labels import heir
from weaksignal.model.ledgers import Outline
from weaksignal.model.records import Label, Pattern
from weaksignal.study.large.counting import Teller
from weaksignal.study.large.searching import Searched, analysed_sample
from weaksignal.study.tasks import Task


def with_signals(teller: Teller, task: Task, searched: Searched, wanted: Set[str]) -> Searched:
    """The `wanted` ones have definitions, but are not yet outlined or counted."""
    plan, rules = searched.plan, searched.rules
    outlines, portraits = _described(teller, task, searched, wanted)
    for signal, outline in outlines.items():
        promise = max(plan.promises.get(part, 0) for part in outline.parts)
        outlines[signal] = outline.model_copy(update={"promise": promise})
    teller.count_anew(plan.sieve, outlines, rules)
    for signal in plan.outlines:
        parent = (portrait := searched.portraits[signal]).parent
        parent = parent and heir(parent, rules.labels)
        portraits[signal] = portrait.model_copy(
            update={"parent": None if parent == signal else parent}
        )
    plan = plan.model_copy(update={"outlines": plan.outlines | outlines})
    return replace(searched, plan=plan, portraits=portraits)


@giving_memory_back()
def _described(
    teller: Teller, task: Task, searched: Searched, wanted: Set[str]
) -> tuple[dict[str, Outline], dict[str, Pattern]]:
    """Nothing is searched. Every signal goes on as if it were pinned, so each finds its place."""
    plan, rules = searched.plan, searched.rules
    parts = [part for signal in (*plan.outlines, *wanted) for part in rules.parts[signal]]
    pins = {p: rules.labels.get(p, Label()).model_copy(update={"pinned": True}) for p in parts}
    nothing = Findings([], 0, [], plan.account.chosen.get("related_cut", 0), {})
    with analysed_sample(teller, task, plan.sieve) as (_, _, sample):
        sample = replace(sample, whole=teller.sampler.roster.timeline)
        turnover, outlook = (
            Turnover.of(sample.ids, None, has_new_settings=False),
            plain_outlook(sample),
        )
        known = Known(rules.definitions, [], {**rules.labels, **pins}, turnover, rules.topics)
        signals = assemble(sample, nothing, outlook, known)
        themes = {signal: theme for signal, theme in signals.themes.items() if signal in wanted}
        describer = Describer(sample, replace(signals, themes=themes), outlook, nothing.related_cut)
        portraits, _ = describer.portraits(teller.store.documents(describer.quoted_ids))
        outlines = outlines_of(sample, themes, rules, outlook.test if outlook else None)
    return outlines, {portrait.id: portrait for portrait in portraits}
