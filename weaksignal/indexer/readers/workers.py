"""Parse documents in other processes: on all cores, and where a crash or a stall harms no other."""

import faulthandler
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from weaksignal import limits
from weaksignal.decoding import Unreadable
from weaksignal.indexer import pool
from weaksignal.model.documents import Reading, Skip

Item = TypeVar("Item")
Result = TypeVar("Result")
# Enough to keep every worker busy, and few enough that their files fit in memory.
AT_ONCE = 2 * pool.COUNT
# What needs no worker waits behind the jobs before it, but no more than this.
_MOST_WAITING = 100
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Job:
    """Parsing that is left to a worker."""

    place: str
    work: Callable[[], list[Reading]]


def isolated(work: Callable[[], Result]) -> Result:
    """Raises Unreadable if the work fails, crashes or stalls."""
    try:
        outcome = pool.submit(partial(_guarded, work)).result()
    except (BrokenExecutor, RuntimeError):
        # One bad document breaks the whole pool, so each that was under way is tried alone.
        with _one_at_a_time, pool.new_pool(1) as alone:
            try:
                outcome = alone.submit(_guarded, work).result()
            except BrokenExecutor:
                detail = f"parsing crashed, or took over {limits.PARSE_SECONDS} s"
                outcome = Unreadable("corrupt file", detail)
    if isinstance(outcome, Unreadable):
        raise outcome
    return outcome


def finish(items: Iterable[Item | Job]) -> Iterator[Item | Reading]:
    """Do the jobs among these items, several at once, and keep the order."""

    def run(job: Job) -> list[Reading]:
        try:
            return isolated(job.work)
        except Unreadable as error:
            return [Skip(job.place, error.reason, error.detail)]

    def results_of(job: Future[list[Reading]], following: list[Item]) -> list[Item | Reading]:
        return [*job.result(), *following]

    with ThreadPoolExecutor(AT_ONCE) as threads:
        # Each job, with the items that follow it.
        pending: deque[tuple[Future[list[Reading]], list[Item]]] = deque()
        for item in items:
            if isinstance(item, Job):
                pending.append((threads.submit(run, item), []))
            elif pending:
                pending[-1][1].append(item)
            else:
                yield item
            while pending and (len(pending) > AT_ONCE or len(pending[-1][1]) > _MOST_WAITING):
                yield from results_of(*pending.popleft())
        for waiting in pending:
            yield from results_of(*waiting)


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
