"""Parse documents in other processes: on all cores, and where a crash or a stall harms no other."""

import atexit
import faulthandler
import os
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeVar

from weaksignal import limits
from weaksignal.decoding import Unreadable
from weaksignal.model.documents import Reading, Skip

Result = TypeVar("Result")
COUNT = min(os.cpu_count() or 1, 8)
_IDLE_SECONDS = 30
_one_at_a_time, _submitting = threading.Lock(), threading.Lock()


@dataclass(frozen=True)
class Job:
    """Parsing that is left to a worker."""

    place: str
    work: Callable[[], list[Reading]]


def submit(work: Callable[[], Result]) -> Future[Result]:
    with _submitting:
        try:
            return _shared_pool().submit(work)
        except BrokenExecutor:
            _shared_pool.cache_clear()
            return _shared_pool().submit(work)


def stop() -> None:
    """End the workers once their work is done. Later work starts new ones."""
    with _submitting:
        _shared_pool().shutdown()
        _shared_pool.cache_clear()


@cache
def _shared_pool() -> Executor:
    """loky's reusable executor is one for each thread, which would multiply the processes."""
    return _pool(COUNT)


# A pool that is let go while the interpreter takes its modules apart prints a traceback.
atexit.register(_shared_pool.cache_clear)


def _pool(size: int) -> Executor:
    import loky

    pool: Executor = loky.ProcessPoolExecutor(
        size, timeout=_IDLE_SECONDS, initializer=_start_worker, initargs=(os.getpid(),)
    )
    return pool


def isolated(work: Callable[[], Result]) -> Result:
    """Raises Unreadable if the work fails, crashes or stalls."""
    try:
        outcome = submit(partial(_guarded, work)).result()
    except (BrokenExecutor, RuntimeError):
        # One bad document breaks the whole pool, so each that was under way is tried alone.
        with _one_at_a_time, _pool(1) as alone:
            try:
                outcome = alone.submit(_guarded, work).result()
            except BrokenExecutor:
                detail = f"parsing crashed, or took over {limits.PARSE_SECONDS} s"
                outcome = Unreadable("corrupt file", detail)
    if isinstance(outcome, Unreadable):
        raise outcome
    return outcome


def finish(items: Iterable[Reading | Job]) -> Iterator[Reading]:
    """Do the jobs among these items, several at once, and keep the order."""

    def run(job: Job) -> list[Reading]:
        try:
            return isolated(job.work)
        except Unreadable as error:
            return [Skip(job.place, error.reason, error.detail)]

    with ThreadPoolExecutor(2 * COUNT) as threads:
        pending: deque[Future[list[Reading]]] = deque()
        for item in items:
            if isinstance(item, Job):
                pending.append(threads.submit(run, item))
            while len(pending) > (2 * COUNT if isinstance(item, Job) else 0):
                yield from pending.popleft().result()
            if not isinstance(item, Job):
                yield item
        for future in pending:
            yield from future.result()


def _guarded(work: Callable[[], Result]) -> Result | Unreadable:
    # Unlike a signal, this also ends a stall inside compiled code.
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        faulthandler.dump_traceback_later(limits.PARSE_SECONDS, exit=True, file=nowhere)
        try:
            return work()
        except Unreadable as error:
            return error
        except Exception as error:  # Parsers raise anything at all on damaged input.
            return Unreadable("corrupt file", str(error)[:200] or type(error).__name__)
        finally:
            faulthandler.cancel_dump_traceback_later()


def _start_worker(parent: int) -> None:
    import logging
    import signal

    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(0)

    logging.disable()
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    threading.Thread(target=leave_with_parent, daemon=True).start()
