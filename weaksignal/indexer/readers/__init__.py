"""Find the files of a source, and read each by its kind."""

import gzip
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePath
from typing import IO, cast

from weaksignal.documents import Reading, Skip
from weaksignal.errors import SourceError
from weaksignal.indexer.readers import json_files, prose
from weaksignal.indexer.readers.decoding import Unreadable
from weaksignal.settings import Input

Reader = Callable[[IO[bytes], str, Input], Iterator[Reading]]

READERS: dict[str, Reader] = {
    **dict.fromkeys(("", ".txt", ".text"), prose.read_plain),
    **dict.fromkeys((".md", ".markdown"), prose.read_markdown),
    **dict.fromkeys((".html", ".htm", ".xhtml"), prose.read_html),
    **dict.fromkeys((".jsonl", ".ndjson"), json_files.read_json_lines),
}
KINDS = "text, Markdown, HTML or JSON Lines"


def find_files(sources: Iterable[str]) -> list[Path]:
    """Sorted, so that the order of the arguments does not matter. Hidden files are passed over."""
    found: set[Path] = set()
    for source in sources:
        path = Path(source).expanduser().resolve()
        if not path.exists():
            raise SourceError(f"{source} does not exist. Check the path.")
        files = set(_walk(path)) if path.is_dir() else {path}
        if not files:
            raise SourceError(f"The folder {source} is empty. Put {KINDS} files in it.")
        found |= files
    return sorted(found)


def _walk(top: Path) -> Iterator[Path]:
    unlisted: list[OSError] = []
    seen = {top}
    for folder, folders, names in os.walk(top, onerror=unlisted.append, followlinks=True):
        inner = {name: Path(folder, name).resolve() for name in folders if name[0] != "."}
        folders[:] = [name for name, path in inner.items() if path not in seen]
        seen.update(inner.values())
        yield from (Path(os.path.realpath(Path(folder, n))) for n in names if n[0] != ".")
    # Reading these fails in turn, which records the reason.
    yield from (Path(error.filename) for error in unlisted)


def origin_of(path: Path) -> str:
    """File names need not be valid Unicode, but what is stored must be."""
    return os.fsencode(path).decode(errors="backslashreplace")


def read_file(path: Path, settings: Input) -> Iterator[Reading]:
    origin = origin_of(path)
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            yield Skip(origin, "not a file", "save the stream to a file first")
            return
        with path.open("rb") as stream:
            yield from read_stream(stream, origin, settings)
    except OSError as error:
        yield Skip(origin, "unreadable", error.strerror or str(error))


def read_stream(stream: IO[bytes], origin: str, settings: Input) -> Iterator[Reading]:
    name = PurePath(origin.lower())
    if name.suffix == ".gz":
        stream, name = cast(IO[bytes], gzip.GzipFile(fileobj=stream)), name.with_suffix("")
    if name.suffix not in READERS:
        yield Skip(origin, "unsupported file type", f"save it as {KINDS}")
        return
    try:
        yield from READERS[name.suffix](stream, origin, settings)
    except Unreadable as error:
        yield Skip(origin, error.reason, error.detail)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        yield Skip(origin, "corrupt file", str(error))
