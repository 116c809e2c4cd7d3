"""Choose the passages on which themes are found and judged."""

import numpy as np

from weaksignal.analysis.methods.stable import tuning
from weaksignal.analysis.prepare.passages import Passages
from weaksignal.model.corpus import Integers


def sample_of(passages: Passages, documents: int, most: int) -> Integers:
    """At most so many passages, of at most so many documents.

    No document gives more than a few typical ones do. The choice follows from the texts alone, so
    one more document displaces at most a few.
    """
    sizes, keys = passages.sizes, passages.keys
    share = min(tuning.DOCUMENTS_WORTH * np.median(sizes), most / min(documents, len(sizes)))
    allowed = int(max(share, tuning.DOCUMENTS_WORTH))
    by_key = np.lexsort((keys, passages.documents))
    rows = by_key[np.arange(len(keys)) - np.repeat(passages.starts, sizes) < allowed]
    order = np.argsort(keys[passages.starts], kind="stable")[:documents]
    chosen = order[np.cumsum(np.minimum(sizes, allowed)[order]) <= most]
    return np.sort(rows[np.isin(passages.documents[rows], chosen)])
