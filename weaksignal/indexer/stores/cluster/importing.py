"""Load a cluster's client without the HTTP libraries that it could use, but here does not."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def without(*optional: str) -> Iterator[None]:
    """An import in here takes these for not installed, which saves a short command 0.1 to 0.2 s.

    Only the command line does so, since another program may want the client's other transports,
    and only while it has no other thread that could be importing them.
    """
    is_alone = "weaksignal.cli" in sys.modules and threading.active_count() == 1
    modules: dict[str, Any] = sys.modules
    hidden = [name for name in optional if is_alone and name not in modules]
    modules.update(dict.fromkeys(hidden))
    try:
        yield
    finally:
        for name in hidden:
            del modules[name]
