"""Sources that delivered steadily, and have stopped."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from weaksignal.model.digests import Silence
from weaksignal.model.documents import Reference

# A source is steady if it has documents in each of so many stretches before its last.
_STRETCHES = 4
# Even its leanest stretch must promise so many documents. Chance then gives none once in 3,000.
_FEWEST_MISSING = 8
# Among hundreds of sites, some small ones are always drifting away.
_LEAST_SHARE = 0.01
# A file is a source only if it has been added to on so many days. Most are read once.
_FILE_DAYS = 3


def silent_sources(references: Sequence[Reference], is_seen: Sequence[bool]) -> list[Silence]:
    """The largest first. Time is counted in the other sources' documents, so a pause is none."""
    order = sorted(range(len(references)), key=lambda row: _day(references[row]))
    references = [references[row] for row in order]
    days = np.array([*map(_day, references)])
    places: dict[str, list[int]] = defaultdict(list)
    for place, about in enumerate(references):
        places[about.source or about.site or about.origin].append(place)
    found = []
    for source, its in places.items():
        last = references[its[-1]]
        if len(its) < _FEWEST_MISSING or not all(is_seen[order[place]] for place in its):
            continue
        if source == last.origin and len({references[p].collected for p in its}) < _FILE_DAYS:
            continue
        end = int(np.searchsorted(days, days[its[-1]], "right"))
        since = len(references) - end
        if not (stretch := min(since, end // _STRETCHES)):
            continue
        counts = np.diff(np.searchsorted(its, end - stretch * np.arange(_STRETCHES, -1, -1)))
        if counts.min() / stretch >= max(_FEWEST_MISSING / since, _LEAST_SHARE):
            expected = round(counts.mean() / stretch * since)
            reason = (
                f"nothing since {_day(last)}, though about {expected:,} of the {since:,} later "
                "documents would usually be from it"
            )
            found.append((expected, Silence(source=source, reason=reason)))
    return [silence for _, silence in sorted(found, key=lambda pair: -pair[0])]


def _day(about: Reference) -> str:
    return about.date or about.collected or ""
