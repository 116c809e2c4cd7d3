"""Of a signal's actors: who was first, who is most active, and who has just entered."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

import numpy as np

from weaksignal.analysis.actors.directory import PUBLISHER, ROLES, keys_in
from weaksignal.analysis.emergence.rising import Outlook
from weaksignal.analysis.population import Population
from weaksignal.model.actors import Actor, Standing
from weaksignal.model.corpus import Integers, Mask, Matrix

# As many of each standing as can be read at a glance. Publishers matter less.
_ORGANISATIONS: dict[Standing, int] = {"first": 3, "most active": 8, "just entered": 5}
_PUBLISHERS: dict[Standing, int] = {"first": 1, "most active": 3, "just entered": 2}
# One document makes nobody active.
_ACTIVE_DOCUMENTS = 2
# To be named after this part of a signal's documents is not to be first, even if nobody else was.
_EARLY_PART = 0.2
_UNDATED = "~"  # sorts after every date


class Cast(Protocol):
    """Who the numbered actors are."""

    @property
    def keys(self) -> Mapping[int, str] | Sequence[str]: ...

    @property
    def name(self) -> Callable[[int], str]: ...


class ActorFinder:
    def __init__(self, analysed: Population, outlook: Outlook | None, cast: Cast) -> None:
        self._cast, self._ids = cast, analysed.ids
        dates = [date or _UNDATED for date in analysed.dates]
        self._dates = sorted({*dates, _UNDATED})
        places = {date: place for place, date in enumerate(self._dates)}
        self._time = np.array([*map(places.get, dates)], int)  # by document, a place in the dates
        self._is_now = outlook.test.comparison.is_now if outlook else None

    def __call__(self, signal: str, name: str, members: Integers, parts: Matrix) -> list[Actor]:
        """Organisations before publishers, and of each the most active first.

        `parts` has the actors' roles, as members by actors.
        """
        order = np.argsort(self._time[members], kind="stable")
        in_order = members[order]
        roles = parts[order].tocoo()
        # `members` has the most typical document first, which decides between equals.
        actors, earliest, places, counts = np.unique(
            roles.col, return_index=True, return_inverse=True, return_counts=True
        )
        ranked = np.lexsort((order[roles.row[earliest]], -counts))
        acts = np.bincount(places, roles.data != PUBLISHER) > 0
        first_rows = in_order[roles.row[earliest]]
        # A signal's subject was there from the start, even where the text writes it otherwise.
        subjects = keys_in(name)
        may_enter = np.array([self._cast.keys[a] not in subjects for a in actors.tolist()], bool)
        standings: dict[int, list[Standing]] = defaultdict(list)
        groups = ranked[acts[ranked]], ranked[~acts[ranked]]
        for group, most in zip(groups, (_ORGANISATIONS, _PUBLISHERS), strict=True):
            holds: dict[Standing, Mask] = {
                "first": self._was_first(first_rows[group], in_order),
                "most active": counts[group] >= _ACTIVE_DOCUMENTS,
                "just entered": self._has_entered(first_rows[group], in_order) & may_enter[group],
            }
            for standing in holds:
                for place in group[holds[standing]][: most[standing]].tolist():
                    standings[place].append(standing)
        found = []
        for place in filter(standings.__contains__, np.concatenate(groups).tolist()):
            cells = np.flatnonzero(places == place)
            rows, commonest = in_order[roles.row[cells]], Counter(roles.data[cells].tolist())
            since = self._dates[self._time[rows[0]]]
            found.append(
                Actor(
                    signal=signal,
                    name=self._cast.name(int(actors[place])),
                    roles=[ROLES[role] for role, _ in commonest.most_common()],
                    standings=standings[place],
                    documents=[self._ids[row] for row in rows.tolist()],
                    documents_now=None if self._is_now is None else int(self._is_now[rows].sum()),
                    since=None if since == _UNDATED else since,
                )
            )
        return found

    def _was_first(self, first_rows: Integers, in_order: Integers) -> Mask:
        """Nobody was, if all documents have one date, or if the early ones name nobody."""
        since, times = self._time[first_rows], self._time[in_order]
        times = times[times < len(self._dates) - 1]
        if not len(since) or not len(times) or times[0] == times[-1]:
            return np.zeros(len(since), bool)
        return np.asarray((since == since.min()) & (since <= times[int(_EARLY_PART * len(times))]))

    def _has_entered(self, first_rows: Integers, in_order: Integers) -> Mask:
        """Nobody enters a signal that has only just begun."""
        if self._is_now is None or self._is_now[in_order[:1]].all():
            return np.zeros(len(first_rows), bool)
        return np.asarray(self._is_now[first_rows])
