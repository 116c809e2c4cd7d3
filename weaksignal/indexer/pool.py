"""The worker processes. Each imports this module as it starts, so it imports little."""

import atexit
import os
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from functools import cache, partial
from importlib import import_module
from typing import TypeVar

Result = TypeVar("Result")
COUNT = min(os.cpu_count() or 1, 8)
_IDLE_SECONDS = 30
# A batch makes many objects and no cycles, so searching for them after every 700 is wasted.
_OBJECTS_A_COLLECTION = 50_000
_submitting = threading.Lock()


def submit(work: Callable[[], Result]) -> Future[Result]:
    with _submitting:
        try:
            return _shared_pool().submit(work)
        except BrokenExecutor:
            _shared_pool.cache_clear()
            return _shared_pool().submit(work)


def start(module: str) -> None:
    """Have the workers import this, ahead of their work."""
    for _ in range(COUNT):
        submit(partial(_load, module))


def stop() -> None:
    """End the workers once their work is done. Later work starts new ones."""
    with _submitting:
        _shared_pool().shutdown()
        _shared_pool.cache_clear()


@cache
def _shared_pool() -> Executor:
    """loky's reusable executor is one for each thread, which would multiply the processes."""
    return new_pool(COUNT)


# A pool that is let go while the interpreter takes its modules apart prints a traceback.
atexit.register(_shared_pool.cache_clear)


def new_pool(size: int) -> Executor:
    import loky

    pool: Executor = loky.ProcessPoolExecutor(
        size, timeout=_IDLE_SECONDS, initializer=_start_worker, initargs=(os.getpid(),)
    )
    return pool


def _load(module: str) -> None:
    import_module(module)


def _start_worker(parent: int) -> None:
    import gc
    import logging
    import signal

    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(0)

    logging.disable()
    warnings.simplefilter("ignore")
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)  # the parent waits while a worker ends
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    threading.Thread(target=leave_with_parent, daemon=True).start()
