"""Survey the documents that no earlier run has."""

import numpy as np

from weaksignal.analysis.large.groups import Groups
from weaksignal.analysis.large.roster import Roster, places_among
from weaksignal.analysis.large.sampling import Sampler
from weaksignal.analysis.large.survey import Survey
from weaksignal.batches import batched, in_parallel
from weaksignal.errors import OutdatedError
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.details import RunDetails
from weaksignal.memory import giving_memory_back
from weaksignal.model.contents import Page
from weaksignal.progress import Progress
from weaksignal.study.large.ledger import packed_arrays, unpacked_arrays
from weaksignal.study.large.reading import streams_of

_ENTRY = "survey "
# The ledger takes the survey in parts of so many blocks, so that none is held twice for long.
_BLOCKS_A_PART = 20


@giving_memory_back()
def surveyed(
    store: Store, roster: Roster, earlier: RunDetails, progress: Progress
) -> tuple[Sampler, dict[str, list[Page]]]:
    """With its entries of the ledger. Only a part that has lost documents is written again."""
    parts, entries = [], []
    for entry, pages in earlier.contents.ledger.items():
        if entry.startswith(_ENTRY):
            part = Survey(**unpacked_arrays(earlier, entry))
            is_stored = roster.has(part.keys)
            if is_stored.any():
                parts.append(part if is_stored.all() else part.only(is_stored))
                entries.append(
                    pages if is_stored.all() else packed_arrays(earlier.pages, vars(parts[-1]))
                )
    known = np.concatenate([roster.keys[:0], *(part.keys for part in parts)])
    rows = np.flatnonzero(places_among(known, roster.keys) < 0)
    blocks = in_parallel(Survey.of, streams_of(store, roster, rows, "Surveying", progress))
    for some in batched(blocks, _BLOCKS_A_PART):
        parts.append(Survey.joined(some))
        entries.append(packed_arrays(earlier.pages, vars(parts[-1])))
    survey = Survey.joined(parts)
    if ((places := places_among(survey.keys, roster.keys)) < 0).any():
        raise OutdatedError("Documents were changed meanwhile. Run this again.")
    sampler = Sampler(roster, Groups.of(survey.sketches[places]), survey, places)
    return sampler, {f"{_ENTRY}{number}": pages for number, pages in enumerate(entries)}
