"""Decide whether the dates allow trends, and tell the reader."""

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.emergence.comparison import Comparison
from weaksignal.analysis.emergence.periods import FEWEST_DOCUMENTS, SampledTimeline, Timeline
from weaksignal.analysis.emergence.rising import Outlook
from weaksignal.analysis.emergence.trends import TrendTest
from weaksignal.analysis.population import Population
from weaksignal.errors import AnalysisError

# With a smaller part of the documents dated, those few would speak for the whole study.
_LEAST_DATED = 0.2


def plain_outlook(analysed: Population) -> Outlook | None:
    """The test of trends, with no search for what is rising. None if the dates allow no test."""
    settings = analysed.settings
    whole = analysed.whole if isinstance(analysed, Analysed) else None
    sampled = whole and SampledTimeline.within_whole(analysed.dates, whole)
    timeline = sampled or Timeline.fitting(analysed.dates, settings.period)
    if settings.period and not timeline:
        raise AnalysisError(
            f"The documents do not fill two periods of a {settings.period}, with "
            f"{FEWEST_DOCUMENTS} documents each. Choose another analysis.period, or leave it out."
        )
    if not timeline or not (
        settings.period or timeline.sizes.sum() >= _LEAST_DATED * len(analysed)
    ):
        return None
    comparison = Comparison.of(timeline, analysed.references, analysed.dates)
    return Outlook(TrendTest(comparison, settings))


def notes_on(outlook: Outlook | None, analysed: Population) -> list[str]:
    """What the reader must know to trust the trends, or their absence."""
    if outlook is None:
        dated = sum(map(bool, analysed.dates))
        cause = (
            f"The dates of {dated:,} of {len(analysed):,} documents are too few or too close"
            if dated
            else "The documents have no dates"
        )
        return [f"{cause}, so this run cannot tell new themes from old ones."]
    comparison, notes = outlook.test.comparison, []
    if undated := len(analysed) - int(comparison.timeline.sizes.sum()):
        notes.append(
            f"{undated:,} document(s) have no {comparison.timeline.period}, and are in no trend."
        )
    if comparison.discounted:
        notes.append(
            f"The mix of sources has changed. In trends, {comparison.discounted:,} document(s) of "
            "sources that have swollen or shrunk count for less."
        )
    return notes
