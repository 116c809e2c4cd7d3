"""Run long jobs in the background.

Each has a process of its own, so that pages stay quick meanwhile, it can be stopped, and its memory
is given back. A job that is ended at any point leaves the study whole.
"""

import gc
import os
import pickle
import signal
import threading
import time
import traceback
import warnings
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from inspect import signature
from multiprocessing.connection import Connection
from typing import Any, Literal

from loky.backend import get_context

from weaksignal.errors import MissingStudyError, WeakSignalError
from weaksignal.indexer import pool

Work = Callable[..., Any]
State = Literal["waiting", "running", "done", "failed", "stopped"]
Kind = Literal["scan", "ideas", "watch", "download"]
# Older results are let go, since one may hold a whole run.
_REMEMBERED = 20
_STOP_CHECK_SECONDS = 0.1
# A process that has given its result may take so long to tidy up.
_LEAVING_SECONDS = 2
_CRASHED = "The job ended without a result. The machine may have run out of memory. Try it again."


@dataclass
class Task:
    number: int
    kind: Kind  # tasks of one kind take turns
    title: str
    analysis: str
    work: bytes  # pickled
    state: State = "waiting"
    steps: dict[str, tuple[int, int | None]] = field(default_factory=dict)  # done, and of how many
    result: Any = None
    error: str = ""
    began: float | None = None
    ended: float | None = None
    stop: threading.Event = field(default_factory=threading.Event)

    @property
    def is_active(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def seconds(self) -> int:
        return round((self.ended or time.monotonic()) - self.began) if self.began else 0


class Tasks:
    def __init__(self) -> None:
        self._tasks: list[Task] = []
        self._lanes: dict[Kind, ThreadPoolExecutor] = defaultdict(partial(ThreadPoolExecutor, 1))
        self._lock = threading.Lock()

    def start(self, kind: Kind, title: str, analysis: str, work: Work) -> Task:
        """`work` is given `progress` if it takes that. Work that is waiting is not queued twice."""
        pickled = pickle.dumps(work)
        with self._lock:
            for task in self._tasks:
                if task.state == "waiting" and task.work == pickled:
                    return task
            number = self._tasks[-1].number + 1 if self._tasks else 1
            task = Task(number, kind, title, analysis, pickled)
            recent = [t for t in self._tasks if t.is_active or t.number > number - _REMEMBERED]
            self._tasks = [*recent, task]
            self._lanes[kind].submit(self._run, task)
        return task

    def recent(self) -> list[Task]:
        """The latest first."""
        return self._tasks[::-1]

    def find(self, number: int) -> Task | None:
        return next((task for task in self._tasks if task.number == number), None)

    def stop(self, task: Task) -> None:
        with self._lock:
            task.stop.set()
            if task.state == "waiting":
                task.state = "stopped"

    def close(self) -> None:
        for task in self._tasks:
            self.stop(task)
        for lane in self._lanes.values():
            lane.shutdown()

    def _run(self, task: Task) -> None:
        with self._lock:
            if task.state != "waiting":
                return
            task.state, task.began = "running", time.monotonic()
        try:
            state, outcome = _in_a_process(task)
        except OSError as error:
            state, outcome = "failed", f"The job could not be started: {error}."
        task.result, task.error = (None, outcome) if state == "failed" else (outcome, "")
        task.ended, task.state = time.monotonic(), state


def _in_a_process(task: Task) -> tuple[State, Any]:
    # Unlike "spawn", this does not run the calling script again.
    context = get_context("loky")
    ours, theirs = context.Pipe()
    process = context.Process(target=_perform, args=(task.work, theirs, gc.get_threshold()))
    with ours:
        with theirs:
            process.start()
        try:
            while not task.stop.is_set():
                if ours.poll(_STOP_CHECK_SECONDS):
                    kind, content = ours.recv()
                    if kind != "progress":
                        process.join(_LEAVING_SECONDS)
                        return kind, content
                    task.steps = task.steps | content
            return "stopped", None
        except (EOFError, ConnectionError):
            return "failed", _CRASHED
        finally:
            process.terminate()
            process.join()


def _perform(pickled: bytes, connection: Connection, collect_after: tuple[int, ...]) -> None:
    sending = threading.Lock()

    def send(kind: str, content: Any) -> None:
        with sending:
            connection.send((kind, content))

    def progress(task: str, done: int = 0, total: int | None = None) -> None:
        send("progress", {task: (done, total)})

    def leave_with_server() -> None:
        with suppress(EOFError, OSError):
            connection.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to handle
    gc.set_threshold(*collect_after)  # as the command line has tuned it
    warnings.simplefilter("ignore")
    threading.Thread(target=leave_with_server, daemon=True).start()
    try:
        work = pickle.loads(pickled)
        send(
            "done", work(progress=progress) if "progress" in signature(work).parameters else work()
        )
    except MissingStudyError:
        send("failed", "The study has no documents yet. Drop in some files, or list a feed.")
    except (WeakSignalError, OSError) as error:
        send("failed", str(error))
    except Exception as error:
        traceback.print_exc()
        send("failed", f"A fault in weaksignal ended the job: {error!r}. Its window has the trace.")
    # Idle parsers would be waited for, and their locks reported as leaked.
    pool.stop()
    gc.freeze()  # or the interpreter would search every object for cycles as it ends
