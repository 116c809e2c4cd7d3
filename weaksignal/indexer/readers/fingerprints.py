"""Hashes that tell whether reading a file would give what it gave before."""

import stat
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from weaksignal.settings import Input

# `file_digest` clears a larger block for each file, which is most of the work for a short one.
_BLOCK_BYTES = 65536


def of_content(path: Path) -> str | None:
    try:
        content = sha256()
        with path.open("rb", buffering=0) as stream:
            while block := stream.read(_BLOCK_BYTES):
                content.update(block)
        return content.hexdigest()
    except OSError:
        return None  # reading it will say why


def of_manner(settings: Input) -> str:
    """All else that a reading depends on. A date that a text states may not be of a later year."""
    parts = _of_program(), vars(settings), datetime.now(UTC).year
    return sha256(ascii(parts).encode()).hexdigest()[:16]


def stamp(path: Path) -> tuple[int, ...] | None:
    """It changes when a file is written to. None for what is no ordinary file, such as a pipe."""
    try:
        about = path.stat()
    except OSError:
        return None
    is_file = stat.S_ISREG(about.st_mode)
    return (about.st_ino, about.st_size, about.st_mtime_ns, about.st_ctime_ns) if is_file else None


@cache
def _of_program() -> str:
    """Between two releases the readers change, and the version does not."""
    program = sha256(version("weaksignal").encode())
    package = Path(__file__).parents[2]
    for path in sorted([*package.glob("*.py"), *package.glob("indexer/**/*.py")]):
        program.update(path.read_bytes())
    return program.hexdigest()
