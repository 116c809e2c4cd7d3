"""Make themes of the watched topics. They stand beside what a method finds, and never sway it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.emergence.shortlist import with_trends
from weaksignal.analysis.emergence.trends import TrendTest
from weaksignal.analysis.signals.definitions import Definer
from weaksignal.analysis.signals.profiling import themes_of
from weaksignal.analysis.signals.topics import Topic, TopicFinder
from weaksignal.analysis.themes import TERMS, Theme, classify
from weaksignal.model.records import Definition
from weaksignal.settings import Analysis

# A watched topic was named beforehand, not picked among thousands of phrases for its rise. So it
# needs less proof than they do: with this chance, twenty flat topics give a false rise in one run
# of five, as the shortlist does.
_RISE_LEVEL = 0.01


def watched_themes(
    analysed: Analysed,
    topics: Mapping[str, Topic],
    definitions: Mapping[str, Definition],
    first_key: int,
) -> dict[str, Theme]:
    """By id. The keys count up from the first."""
    if not topics:
        return {}
    finder = TopicFinder(analysed)
    meetings = finder.passages(list(topics.values()))
    by_words = [analysed.passages.documents[rows] for rows in meetings]
    by_examples = Definer(analysed).apply([definitions[signal] for signal in topics])
    sets = [(np.union1d(*rows), ()) for rows in zip(by_words, by_examples, strict=True)]
    profiled = themes_of(analysed, sets, None, meetings)
    themes = [
        _led_by(theme, [c for each in topic for p in each.wanted for c in finder.columns(p)])
        for topic, theme in zip(topics.values(), profiled, strict=True)
    ]
    closeness = analysed.statements.closeness([theme.terms for theme in themes])
    return {
        signal: replace(
            theme,
            key=key,
            is_watched=True,
            passages=passages,
            relatedness=row,
            # One loud source is worth a warning, but must not hide what the analyst asked for.
            signal_class=classify(len(theme.members), len(analysed), analysed.settings, "faint"),
            objection=theme.objection if len(theme.members) else None,
        )
        for key, (signal, theme, row, passages) in enumerate(
            zip(topics, themes, closeness, meetings, strict=True), first_key
        )
    }


def with_watched_trends(
    themes: Sequence[Theme], bands: Analysis, test: TrendTest | None
) -> list[Theme]:
    """Each is judged alone, so that watching one more changes no other's trend."""
    test = test and TrendTest(test.comparison, bands, _RISE_LEVEL)
    return [judged for theme in themes for judged in with_trends([theme], bands, test)]


def _led_by(theme: Theme, columns: Sequence[int]) -> Theme:
    """The analyst's terms outweigh all others, so that the evidence is a sentence with them."""
    weights = dict(zip(theme.terms.tolist(), theme.weights.tolist(), strict=True))
    leading = dict.fromkeys(columns, sum(weights.values()) or 1)
    weights = leading | {term: weight for term, weight in weights.items() if term not in leading}
    terms = list(weights)[: max(TERMS, len(leading))]
    return replace(
        theme, terms=np.array(terms, int), weights=np.array([weights[t] for t in terms], float)
    )
