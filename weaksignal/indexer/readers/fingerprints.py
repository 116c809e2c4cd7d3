"""Hashes that tell whether reading a file would give what it gave before."""

import stat
from datetime import UTC, datetime
from functools import cache
from hashlib import file_digest, sha256
from importlib.metadata import version
from pathlib import Path

import weaksignal.indexer
from weaksignal.settings import Input


def of_content(path: Path) -> str | None:
    try:
        with path.open("rb") as stream:
            return file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None  # reading it will say why


def of_manner(settings: Input) -> str:
    """All else that a reading depends on. A date that a text states may not be of a later year."""
    parts = _of_program(), settings.model_dump_json(), datetime.now(UTC).year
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
    for path in sorted(Path(weaksignal.indexer.__file__).parent.rglob("*.py")):
        program.update(path.read_bytes())
    return program.hexdigest()
