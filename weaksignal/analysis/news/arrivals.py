"""Work out what the new documents have brought to each signal."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from weaksignal.analysis.emergence.comparison import rise_chance
from weaksignal.analysis.news.batch import Batch, Influx
from weaksignal.analysis.news.stories import Story, akin, noted_stories, story_of
from weaksignal.analysis.themes import Theme
from weaksignal.model.arrivals import SignalArrivals, Told
from weaksignal.model.corpus import Integers
from weaksignal.model.records import Assignment
from weaksignal.model.written import Quotation

# A signal's best document may have been quoted for another, so there are some to spare.
QUOTATIONS = 3
# Enough documents to know a story by.
_KNOWN_BY = 20
# With a lower impact, a long document may mention a signal only in passing.
_TYPICAL = 0.9


def signal_arrivals(
    batch: Batch, themes: Mapping[str, Theme], assignments: Sequence[Assignment], told: Told
) -> dict[str, SignalArrivals]:
    evidence: dict[str, dict[str, str]] = defaultdict(dict)
    for assignment in assignments:
        evidence[assignment.signal][assignment.document.id] = assignment.evidence
    stories = {signal: story_of(batch, theme) for signal, theme in themes.items()}
    current = {signal: story.rows for signal, story in stories.items()}
    announced = {signal: batch.rows_of(each.story) for signal, each in told.announced.items()}
    noted = akin(batch, current, noted_stories(batch, told))
    continued, alike = akin(batch, current, announced), akin(batch, current, current)
    return {
        signal: SignalArrivals(
            **counts_in(batch, theme.members),
            story=batch.ids(story.rows[:_KNOWN_BY]),
            story_part=round(story.part, 3),
            is_coherent=story.is_coherent,
            has_typical=_has_typical(batch, theme),
            continues=continued[signal],
            noted_in=min((number for number, _ in noted[signal]), default=None),
            akin=[other for other in alike[signal] if stories[other].is_coherent],
            quotations=_quotations(batch, story, theme, evidence[signal]),
        )
        for (signal, theme), story in zip(themes.items(), stories.values(), strict=True)
    }


def counts_in(batch: Influx, members: Integers) -> dict[str, Any]:
    new = members[batch.is_new[members]]
    counts: dict[str, Any] = {"documents": len(new), "sources": batch.sources(new)}
    before, before_of = int(batch.is_baseline[members].sum()), int(batch.is_baseline.sum())
    if batch.size and before_of:
        counts |= {
            "expected": round(before * batch.size / before_of, 2),
            "rise_chance": float(rise_chance(len(new), batch.size, before, before_of)),
            "fall_chance": float(rise_chance(before, before_of, len(new), batch.size)),
        }
    return counts


def _has_typical(batch: Batch, theme: Theme) -> bool:
    is_typical = (theme.impacts >= _TYPICAL) | ~batch.is_long[theme.members]
    return bool((is_typical & batch.is_new[theme.members]).any())


def _quotations(
    batch: Batch, story: Story, theme: Theme, evidence: Mapping[str, str]
) -> list[Quotation]:
    rows = story.rows[batch.is_new[story.rows]]
    if not len(rows) or batch.are_long(rows):
        rows = theme.members[batch.is_new[theme.members]]  # the highest impact first
    references = (batch.analysed.references[row] for row in rows[:QUOTATIONS].tolist())
    return [Quotation(sentence=evidence[about.id], document=about) for about in references]
