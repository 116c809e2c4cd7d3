"""Judge past shortlists by what later documents say, beside themes of the same size."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from typing import get_args

import numpy as np

from weaksignal.analysis.analysed import Analysed
from weaksignal.analysis.arrays import f1, membership
from weaksignal.analysis.emergence.comparison import Comparison, growth
from weaksignal.analysis.emergence.periods import BASELINE_WINDOWS, FEWEST_DOCUMENTS, Timeline
from weaksignal.analysis.emergence.phrase_candidates import PhraseCandidates
from weaksignal.analysis.emergence.trends import LEAST_CHANGE
from weaksignal.analysis.signals.assembling import Signals
from weaksignal.analysis.signals.definitions import Definer
from weaksignal.analysis.signals.following import SAME_SIGNAL
from weaksignal.model.backtests import Fate, Judgement, Outcome, PastPeriod, Tally
from weaksignal.model.corpus import Floats, Integers
from weaksignal.model.records import Definition, Status

# A signal is looked up in as many periods ahead as it was compared with behind.
_PERIODS_AHEAD = BASELINE_WINDOWS
# Themes are of one size if their documents differ by at most this factor. A base rate rests on at
# least so many, and takes the next in size if it must.
_SAME_SIZE, _FEWEST_PEERS = 1.25, 30
# The shortlist differs from the base rate if luck would give its result with at most this chance.
_LUCK = 0.05


def testable_periods(timeline: Timeline) -> list[str]:
    """Those with enough documents in them, before them and after them."""
    sizes = timeline.sizes
    return [
        period
        for place, period in enumerate(timeline.periods)
        if sizes[place] >= timeline.enough[place]
        and min(sizes[:place].sum(), sizes[_ahead(timeline, place)].sum()) >= FEWEST_DOCUMENTS
    ]


class Hindsight:
    """Applies past definitions to all of today's documents. Give it the periods in order."""

    def __init__(self, today: Analysed, timeline: Timeline) -> None:
        self._today, self._timeline, self._definer = today, timeline, Definer(today)
        self._listed: list[tuple[str, Integers]] = []  # each signal's first period, and its members

    def judge(
        self, period: str, then: Analysed, comparison: Comparison, signals: Signals
    ) -> PastPeriod:
        timeline, place = self._timeline, self._timeline.periods.index(period)
        ahead, definitions = _ahead(timeline, place), signals.definitions
        listed = [definitions[signal] for signal in signals.shortlist]
        members = self._definer.apply([*listed, *_subjects(then, comparison)])
        sets = membership(members, len(self._today))
        now, later = sets @ timeline.within(slice(place, place + 1)), sets @ timeline.within(ahead)
        now_of, later_of = int(timeline.sizes[place]), int(timeline.sizes[ahead].sum())
        ratios = growth(later, later_of, now, now_of)
        rates = [
            _base_rates(n, now[len(listed) :], ratios[len(listed) :]) for n in now[: len(listed)]
        ]
        outcomes = [
            Outcome(
                place=row + 1,
                name=signals.names[signal],
                phrases=definitions[signal].phrases,
                status=trend.status if (trend := signals.themes[signal].trend) else None,
                documents=int(now[row]),
                share=round(float(now[row]) / now_of, 4),
                later_documents=int(later[row]),
                later_share=round(float(later[row]) / later_of, 4),
                fate=_fate(ratios[row]),
                base_rate=rates[row]["grew"],
                fading_rate=rates[row]["faded"],
                listed_before=self._listed_before(members[row]),
            )
            for row, signal in enumerate(signals.shortlist)
        ]
        self._listed += [
            (each.listed_before or period, rows)
            for each, rows in zip(outcomes, members, strict=False)
        ]
        return PastPeriod(
            period=period,
            documents=now_of,
            later=timeline.name(ahead),
            later_documents=later_of,
            shortlist=outcomes,
            tally=tally(outcomes),
        )

    def _listed_before(self, members: Integers) -> str | None:
        size = len(self._today)
        fits = f1(membership([members], size), membership([r for _, r in self._listed], size))[0]
        return next((self._listed[row][0] for row in np.flatnonzero(fits >= SAME_SIGNAL)), None)


def tally(outcomes: Sequence[Outcome]) -> Tally:
    fates = Counter(outcome.fate for outcome in outcomes)
    return Tally(
        signals=len(outcomes),
        grew=fates["grew"],
        held=fates["held"],
        faded=fates["faded"],
        expected_to_grow=round(sum(outcome.base_rate for outcome in outcomes), 3),
        expected_to_fade=round(sum(outcome.fading_rate for outcome in outcomes), 3),
    )


def tallies_by_trend(outcomes: Sequence[Outcome]) -> dict[Status, Tally]:
    groups = {status: [o for o in outcomes if o.status == status] for status in get_args(Status)}
    return {status: tally(group) for status, group in groups.items() if group}


def judgement(outcomes: Sequence[Outcome]) -> tuple[Judgement, float]:
    """With the chance that at least so many would have grown, each at its own base rate."""
    chances, grew = _chances([outcome.base_rate for outcome in outcomes]), tally(outcomes).grew
    as_many, as_few = float(chances[grew:].sum()), float(chances[: grew + 1].sum())
    judged: Judgement = "better" if as_many < _LUCK else "worse" if as_few < _LUCK else "no better"
    return judged, min(as_many, 1)


def fades_more(outcomes: Sequence[Outcome]) -> bool:
    """What has just risen may be merely less steady than other themes, in both directions."""
    chances = _chances([outcome.fading_rate for outcome in outcomes])
    return bool(chances[tally(outcomes).faded :].sum() < _LUCK)


def _chances(rates: Sequence[float]) -> Floats:
    """Of none, one, two and so on of these events."""
    return reduce(np.convolve, (np.array([1 - rate, rate]) for rate in rates), np.ones(1))


def _ahead(timeline: Timeline, place: int) -> slice:
    return slice(place + 1, min(place + 1 + _PERIODS_AHEAD, len(timeline.periods)))


def _subjects(then: Analysed, comparison: Comparison) -> list[Definition]:
    """Every phrase that documents were about at the time, whether or not it was rising."""
    candidates = PhraseCandidates.find(then.phrases, comparison, then.non_subjects.all)
    return [
        Definition(
            documents=[], terms={}, phrases=[*map(then.phrases.stems, candidates.phrases[row])]
        )
        for row in candidates.subjects(comparison.is_now).tolist()
    ]


def _fate(ratio: float) -> Fate:
    return "grew" if ratio >= LEAST_CHANGE else "faded" if ratio <= 1 / LEAST_CHANGE else "held"


def _base_rates(size: float, sizes: Floats, ratios: Floats) -> dict[Fate, float]:
    """Half a theme is added to each side, so that a few themes never make a fate impossible."""
    distances = np.abs(np.log(np.maximum(sizes, 1) / max(size, 1)))
    reach = np.sort(distances)[:_FEWEST_PEERS].max(initial=np.log(_SAME_SIZE))
    fates = Counter(map(_fate, ratios[distances <= reach].tolist()))
    return {fate: round((fates[fate] + 0.5) / (fates.total() + 1), 4) for fate in ("grew", "faded")}
