"""The order in which signals are worth reading, and the reason for each in plain words."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.arrays import membership
from weaksignal.analysis.emergence.rising import TENTATIVE_LEVEL, unrepeated
from weaksignal.analysis.emergence.trends import TrendTest, emergence
from weaksignal.analysis.population import Population
from weaksignal.analysis.themes import Theme, classify
from weaksignal.model.corpus import Floats, Mask
from weaksignal.model.records import CLASSES, RISING, SHORTLISTED
from weaksignal.settings import Analysis

# Short of proof, a rise needs this promise. In back-tests, no later winner had under 2.
_LEAST_PROMISE = 1.75
# Bearing on the hypothesis multiplies a signal's promise by this.
_RELATED_BONUS = 1.5
# So many of the most promising keep a place among the first ten, whatever they bear on.
_SURPRISES, _FIRST = 5, 10


def with_synonyms(themes: Sequence[Theme], analysed: Analysed) -> list[Theme]:
    """Each with the count of its synonyms, which makes the test of its rise stricter."""

    def counted(theme: Theme) -> Theme:
        phrases = map(analysed.phrases.phrase, theme.phrases)
        names = [phrase for phrase in phrases if phrase not in analysed.phrases.long_forms]
        return replace(theme, synonyms=max(len(names) - 1, 0))

    return [counted(theme) if theme.phrases else theme for theme in themes]


def with_trends(themes: Sequence[Theme], bands: Analysis, test: TrendTest | None) -> list[Theme]:
    """Each with its trend and its present share, which then decides its class."""
    if test is None:
        return list(themes)
    is_now = test.comparison.is_now

    def judged(theme: Theme) -> Theme:
        trend = test.trend(theme.members, len(themes), theme.synonyms)
        if (
            trend.status == "steady"
            and theme.promise >= _LEAST_PROMISE
            and test.is_rising(theme.members, TENTATIVE_LEVEL)
        ):
            trend = trend.model_copy(update={"status": "tentative"})
        now, now_of = int(is_now[theme.members].sum()), int(is_now.sum())
        # Of a theme whose documents mostly have no date, the present tells nothing.
        is_dated = 2 * sum(point.documents for point in trend.history) >= len(theme.members)
        follows_present = is_dated and bands.method == "stable" and theme.signal_class != "noise"
        return replace(
            theme,
            trend=trend,
            share_now=now / now_of if is_dated else None,
            signal_class=classify(now, now_of, bands, "faint")
            if follows_present
            else theme.signal_class,
        )

    return [judged(theme) for theme in themes]


def shortlist(
    themes: Sequence[Theme],
    analysed: Population,
    test: TrendTest | None,
    cuts: Floats,
    labelled: Collection[int] = (),
) -> list[Theme]:
    """What is small and rising, the best first. Without dates, the weak themes.

    A theme that the analyst has `labelled`, given by its key, is never taken for a repeat.
    `cuts` has the relatedness from which a theme bears on each statement.
    """
    if test is None or analysed.settings.method == "paper":
        return [theme for theme in ranked(themes) if theme.signal_class == "weak"][:SHORTLISTED]
    rising = [theme for theme in themes if _is_news(theme)]
    # A theme of the map that is surely rising follows the last promising one that is.
    sure = (theme.promise for theme in rising if theme.promise and emergence(theme.trend))
    least = min(sure, default=np.inf)

    def promise(theme: Theme, bonus: float = 1) -> tuple[float, bool, float]:
        factor = bonus if (theme.relatedness >= cuts).any() else 1
        return factor * (theme.promise or least), bool(theme.promise), emergence(theme.trend)

    rising.sort(key=promise, reverse=True)
    members = membership([theme.members for theme in rising], len(analysed))
    distinct = unrepeated(members, test.comparison.is_now)
    rising = [theme for row, theme in enumerate(rising) if row in distinct or theme.key in labelled]
    with_bonus = partial(promise, bonus=_RELATED_BONUS)
    others = sorted(rising[_SURPRISES:], key=with_bonus, reverse=True)
    first, later = others[: _FIRST - _SURPRISES], others[_FIRST - _SURPRISES :]
    first = sorted([*rising[:_SURPRISES], *first], key=with_bonus, reverse=True)
    return [*first, *later][:SHORTLISTED]


def _is_news(theme: Theme) -> bool:
    """A large theme of the map is no news, however fast it grows."""
    if not theme.trend or theme.trend.status not in (*RISING, "tentative") or theme.objection:
        return False
    if theme.signal_class == "strong":
        return bool(theme.promise)
    return theme.signal_class != "known" or bool(theme.phrases)


def ranked(themes: Sequence[Theme], listed: Sequence[Theme] = ()) -> list[Theme]:
    """By class. Within one, the shortlist comes first, and what is rising before an old niche."""
    place = {theme.key: number for number, theme in enumerate(listed)}
    return sorted(
        themes,
        key=lambda theme: (
            CLASSES.index(theme.signal_class),
            place.get(theme.key, len(place)),
            -emergence(theme.trend),
            -theme.score,
        ),
    )


def reason(theme: Theme, analysed: Population, test: TrendTest | None) -> str:
    """Such as "3 documents in 2018-2020 (0.1%), 14 in 2021 (0.8%), from 12 sources"."""
    members = theme.members
    words = _documents(len(members))
    if test and theme.share_now is not None:
        comparison, timeline = test.comparison, test.comparison.timeline
        before, members = comparison.is_before[members].sum(), members[comparison.is_now[members]]
        # The earlier window is the longer one, so its count alone can look like a fall.
        words = (
            f"{_documents(before)} in {timeline.name(timeline.baseline)}"
            f"{_share(before, comparison.is_before)}, "
            f"{len(members):,} in {timeline.name(timeline.now)}"
            f"{_share(len(members), comparison.is_now)}"
        )
    sources = [analysed.references[row].source for row in members.tolist()]
    if known := set(filter(None, sources)):
        words += f", from {'' if all(sources) else 'at least '}{len(known):,} source"
        words += "s" * (len(known) > 1)
    return words


def _share(count: int, window: Mask) -> str:
    share = count / window.sum()
    return "" if not count else f" ({share:.1%})" if share >= 0.001 else " (under 0.1%)"


def _documents(count: int) -> str:
    return f"{count:,} document" + "s" * int(count != 1)
