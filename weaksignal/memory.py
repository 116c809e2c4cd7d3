"""Hand freed memory back to the system."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def giving_memory_back() -> Iterator[None]:
    """As a decorator, it acts once the function's variables are gone.

    GNU's C library keeps what threads have freed, where a later step's arrays cannot use it.
    """
    yield
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
