"""As much of a study as a command can hold in memory."""

from collections.abc import Callable, Iterable

import numpy as np

from weaksignal.analysis.large.roster import Roster, load_of
from weaksignal.indexer.stores import Store
from weaksignal.settings import Analysis

# A study is read whole up to so many samples, since leaving out a little would save little.
_WHOLE_UP_TO = 1.5


def portion_of(
    store: Store, settings: Analysis, wanted: Callable[[], Iterable[str]] = list
) -> list[str] | None:
    """The ids of the `wanted` documents, filled up with others at random. None stands for all."""
    if load_of(*store.count()) <= _WHOLE_UP_TO * settings.sample:
        return None
    roster = Roster.of(store.listing(), settings)
    first = roster.rows(dict.fromkeys(wanted()))
    rows = np.append(first, np.setdiff1d(np.arange(len(roster)), first))
    return roster.named(roster.first_of(rows, settings.sample))
