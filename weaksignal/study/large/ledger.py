"""Keep arrays and records with a run, in its pages."""

from base64 import b64decode, b64encode
from collections.abc import Mapping
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from weaksignal import limits
from weaksignal.indexer.stores.details import Pages, RunDetails
from weaksignal.model.contents import Page


def packed(pages: Pages, data: bytes) -> list[Page]:
    whole, step = memoryview(data), limits.MEGABYTE // 2
    return [pages.add_text(b64encode(whole[at : at + step])) for at in range(0, len(data), step)]


def unpacked(details: RunDetails, entry: str) -> bytes:
    names = (page.name for page in details.contents.ledger[entry])
    return b"".join(b64decode(text) for _, text in details.pages.texts(names))


def packed_arrays(pages: Pages, arrays: Mapping[str, NDArray[Any]]) -> list[Page]:
    np.savez(file := BytesIO(), allow_pickle=False, **arrays)
    return packed(pages, file.getvalue())


def unpacked_arrays(details: RunDetails, entry: str) -> dict[str, NDArray[Any]]:
    return dict(np.load(BytesIO(unpacked(details, entry))))
