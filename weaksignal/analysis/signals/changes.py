"""What the documents have changed since the previous run."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import Self

import numpy as np

from weaksignal.analysis.emergence.comparison import rise_chance
from weaksignal.model.corpus import Integers, Mask
from weaksignal.model.records import RISING, Basis, Change, Pattern

# The map of established themes is drawn again once this part of the documents has come or gone.
_REDRAW_TURNOVER = 0.5
# The chance at which added or removed documents count as the cause of a change. Some fifty signals
# are tested in a run.
_CAUSE_LEVEL = 0.001
# The part of a signal's documents that shows where it came from, or went.
_MOVED = 0.6


@dataclass(frozen=True)
class Turnover:
    is_added: Mask  # by analysed document
    added: Set[str]
    removed: Set[str]
    since_map: int  # documents that have come or gone since the map was drawn, with these
    has_new_settings: bool
    redraws_map: bool

    @classmethod
    def of(cls, ids: Sequence[str], basis: Basis | None, *, has_new_settings: bool) -> Self:
        """Without the `basis` of a previous run, no document is known to be new."""
        before = set(basis.documents if basis else ids)
        added, removed = set(ids) - before, before.difference(ids)
        since_map = (basis.since_map if basis else 0) + len(added) + len(removed)
        is_outgrown = since_map >= _REDRAW_TURNOVER * (len(ids) - since_map)
        redraws = basis is None or has_new_settings or is_outgrown
        is_added = np.array([name in added for name in ids], bool)
        return cls(is_added, added, removed, 0 if redraws else since_map, has_new_settings, redraws)

    @property
    def size(self) -> int:
        return len(self.added) + len(self.removed)

    def has_brought(self, members: Integers) -> bool:
        """Whether these documents are far commoner among the added ones than among the rest."""
        added = int(self.is_added[members].sum())
        return self._is_beyond_chance(added, len(self.added), len(members) - added)

    def explains(self, before: Pattern | None, after: Pattern | None) -> bool:
        """Whether the added or removed documents hold a signal at another rate than the rest."""
        if not self.added and not self.removed:
            return False
        old, new = (set(pattern.documents if pattern else ()) for pattern in (before, after))
        kept = len((new - self.added) if after else (old - self.removed))
        if not kept:
            return True
        is_brought = self._is_beyond_chance(len(new & self.added), len(self.added), kept)
        is_taken = self._is_beyond_chance(len(old & self.removed), len(self.removed), kept)
        rest = len(self.is_added) - len(self.added)
        is_diluted = bool(before and after and self.added) and (
            rise_chance(kept, rest, len(new & self.added), len(self.added)) < _CAUSE_LEVEL
        )
        return bool(is_brought or is_taken or is_diluted)

    def _is_beyond_chance(self, changed: int, changed_of: int, kept: int) -> bool:
        rest = len(self.is_added) - len(self.added)
        return bool(changed) and (
            not rest or bool(rise_chance(changed, changed_of, kept, rest) < _CAUSE_LEVEL)
        )


def changes(
    before: Sequence[Pattern], after: Sequence[Pattern], turnover: Turnover
) -> list[Change]:
    """A share that merely wavers around a band's edge is no change, and nor is clustering again."""
    old, new = ({p.id: p for p in run} for run in (before, after))

    def is_caused(change: Change) -> bool:
        was, now = old.get(change.signal), new.get(change.signal)
        if turnover.has_new_settings or change.kind in ("rising", "merged"):
            return True
        if not now:
            return bool(was and was.status in RISING) or turnover.explains(was, now)
        if now.status:
            return now.status in ((*RISING, "fading", "gone") if was else RISING)
        return turnover.explains(was, now)

    return [change for change in differences(before, after) if is_caused(change)]


def differences(before: Sequence[Pattern], after: Sequence[Pattern]) -> list[Change]:
    old, new = ({p.id: p for p in run if p.signal_class != "noise"} for run in (before, after))
    found = []
    for signal, pattern in (new | {s: p for s, p in old.items() if s not in new}).items():
        was, now, other = old.get(signal), new.get(signal), None
        if was and now:
            starts_rising = now.status in RISING and was.status not in RISING
            if was.signal_class == now.signal_class and not starts_rising:
                continue
            kind = "rising" if was.signal_class == now.signal_class else "reclassified"
        elif now:
            # Taken from an old signal that has lost them: not just a part of a large theme.
            other = _holder(
                now, [p for p in old.values() if p.id in new and not _holds(new[p.id], now)]
            )
            kind = "split" if other else "appeared"
        else:
            other = _holder(
                pattern, [p for p in new.values() if p.id in old and not _holds(old[p.id], pattern)]
            )
            kind = "merged" if other else "disappeared"
        classes = {"before": was and was.signal_class, "after": now and now.signal_class}
        about = {"signal": signal, "name": pattern.name, "kind": kind, "other": other}
        found.append(Change.model_validate(about | classes))
    return found


def _holds(whole: Pattern, part: Pattern) -> bool:
    return len(set(part.documents) & set(whole.documents)) >= _MOVED * len(part.documents)


def _holder(part: Pattern, wholes: Sequence[Pattern]) -> str | None:
    if part.watched or not part.documents:  # a watched topic neither splits nor merges
        return None
    holders = [whole for whole in wholes if not whole.watched and _holds(whole, part)]
    return min(holders, key=lambda whole: len(whole.documents)).id if holders else None
