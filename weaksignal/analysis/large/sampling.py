"""Choose the documents that are searched for signals."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from weaksignal.analysis.large.bursts import find_bursts
from weaksignal.analysis.large.groups import Groups
from weaksignal.analysis.large.roster import Roster
from weaksignal.analysis.large.survey import Survey
from weaksignal.model.corpus import Floats, Integers, Mask

# The parts of a sample from the present, from the periods that it is compared with, and from the
# rest. What one of them cannot fill goes to the others.
_NOW, _BEFORE, _REST = range(3)
_PARTS = np.array([0.4, 0.4, 0.2])
# A theme needs about so many documents in the sample to be found, named and described.
ENOUGH_TO_SHOW = 20
# Bursts are added to the sample until they are this part of it.
_BURST_PART = 0.04


@dataclass(frozen=True)
class Draw:
    is_drawn: Mask  # at random, within its part of the timeline
    is_added: Mask  # to show a theme that chance would miss

    @property
    def is_taken(self) -> Mask:
        return self.is_drawn | self.is_added


@dataclass(frozen=True)
class Sampler:
    roster: Roster
    groups: Groups
    survey: Survey
    places: Integers  # by row, in the survey

    def draw(self, among: Mask, wanted: Iterable[Integers] = ()) -> Draw:
        """Some of each `wanted` set of rows are taken in any case."""
        size, loads, strata = self.roster.settings.sample, self.roster.loads, self._strata
        totals = np.bincount(strata[among], loads[among], len(_PARTS)).astype(float)
        quotas, is_drawn = _quotas(totals, size), np.zeros(len(among), bool)
        for stratum, quota in enumerate(quotas.tolist()):
            rows = self.groups.in_order(np.flatnonzero(among & (strata == stratum)))
            is_drawn[self.roster.first_of(rows, quota)] = True
        is_added = np.zeros(len(among), bool)
        for rows in wanted:
            is_added[self._some_of(rows[among[rows]])] = True
        if quotas[_NOW] < totals[_NOW]:
            recent, earlier = (among & (strata == stratum) for stratum in (_NOW, _BEFORE))
            unseen = self.bursts(recent, earlier, ENOUGH_TO_SHOW * totals[_NOW] / quotas[_NOW])
            for rows in unseen[: max(1, int(_BURST_PART * size / ENOUGH_TO_SHOW))]:
                is_added[self._some_of(rows[among[rows]])] = True
        return Draw(is_drawn, is_added & ~is_drawn)

    def bursts(self, is_recent: Mask, is_earlier: Mask, most: float) -> list[Integers]:
        """As rows. A group of reprints counts once."""
        recent, earlier = (self.places[m & self.groups.is_first] for m in (is_recent, is_earlier))
        row_at = np.full(len(self.survey.keys), -1)
        row_at[self.places] = np.arange(len(self.places))
        found = (row_at[places] for places in find_bursts(self.survey, recent, earlier, most))
        return [rows[rows >= 0] for rows in found]

    @cached_property
    def is_now(self) -> Mask:
        """Without dates, all are."""
        return np.asarray(self._strata == (_NOW if self.roster.timeline else _REST))

    def _some_of(self, rows: Integers) -> Integers:
        """The same part of its recent and of its earlier ones, so that it seems no steeper."""
        rows = self.groups.in_order(rows)
        recent, earlier = rows[self.is_now[rows]], rows[~self.is_now[rows]]
        part = min(ENOUGH_TO_SHOW / max(len(recent), 1), 1)
        earlier = earlier[: min(round(part * len(earlier)), ENOUGH_TO_SHOW)]
        return np.append(recent[:ENOUGH_TO_SHOW], earlier)

    @cached_property
    def _strata(self) -> Integers:
        if not (line := self.roster.timeline):
            return np.full(len(self.roster), _REST)
        return np.select(
            [line.within(line.now), line.within(line.baseline)], [_NOW, _BEFORE], _REST
        )


def _quotas(totals: Floats, size: int) -> Floats:
    quotas, parts = np.zeros(len(_PARTS)), _PARTS.copy()
    for stratum in np.argsort(totals / _PARTS):
        quotas[stratum] = min(totals[stratum], (size - quotas.sum()) * parts[stratum] / parts.sum())
        parts[stratum] = 0
    return quotas
