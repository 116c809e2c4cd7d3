"""Start the workers early, so that another core loads them while this one loads its modules."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from itertools import accumulate
from pathlib import Path

from weaksignal import limits
from weaksignal.indexer import pool

# Less text is prepared sooner than the workers start.
_WORTH_WORKERS_BYTES = limits.MEGABYTE


def start_workers(sources: Iterable[str | Path]) -> bool:
    """If there is much to read. Returns whether they were started."""
    is_much = any(total >= _WORTH_WORKERS_BYTES for total in accumulate(_sizes(sources)))
    if has_started := is_much and pool.COUNT > 1:
        pool.start("weaksignal.indexer.preparing")
    return has_started


def prepare_for_scan(sources: Iterable[str | Path]) -> None:
    """SciPy is loaded while the workers start, and not afterwards while they are idle."""
    if start_workers(sources):
        import_module("weaksignal.study.computing")


def _sizes(sources: Iterable[str | Path]) -> Iterator[int]:
    for source in sources:
        # A URL has no size, and a wrong path is reported when it is read.
        with suppress(OSError, RuntimeError, ValueError):
            path = Path(source).expanduser()
            files = path.rglob("*") if path.is_dir() else [path]
            yield from (file.stat().st_size for file in files if file.is_file())
