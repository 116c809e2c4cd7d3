"""Random choices that follow from a text, and not from its place among the others.

With a seeded generator, one more document would shift every draw, and so change every result.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from weaksignal.model.corpus import Floats

Hashes = NDArray[np.uint64]

# Of the splitmix64 hash.
_MULTIPLIER, _SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(29)


def hashes_of(parts: Iterable[NDArray[Any]]) -> Hashes:
    """One hash for each sequence of whole numbers. The arrays give its parts in order."""
    hashes: Any = np.zeros(1, np.uint64)
    for part in parts:
        hashes = (hashes + part.astype(np.uint64) + np.uint64(1)) * _MULTIPLIER
        hashes ^= hashes >> _SHIFT
    return np.asarray(hashes)


def draws(keys: Hashes, count: int, purpose: int) -> Floats:
    """Keys by `count`: independent numbers from -1 to 1. Each purpose has other ones."""
    hashes = hashes_of([np.array([purpose]), np.arange(count), keys[:, None], np.zeros(1)])
    return np.asarray(hashes.view(np.int64) / 2.0**63, np.float32)
