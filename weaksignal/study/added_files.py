"""The folder beside the study file that holds copies of the analyst's files."""

import filecmp
import secrets
from collections.abc import Iterator
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import IO

from pathvalidate import sanitize_filename

from weaksignal import limits
from weaksignal.errors import SourceError

FOLDER = "added-files"
# File systems allow 255 bytes, and a number may have to be added.
_STEM_BYTES, _ENDING_CHARACTERS = 180, 12


def folder_of(study_file: Path) -> Path:
    return study_file.parent / FOLDER


def files_in(folder: Path) -> list[Path]:
    found = folder.iterdir() if folder.is_dir() else ()
    return sorted(path for path in found if path.is_file() and not path.name.startswith("."))


def keep_copy(folder: Path, name: str, content: IO[bytes]) -> Path:
    """No file is replaced: other content under a known name gets a number."""
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f".weaksignal-{secrets.token_hex(6)}"
    try:
        _write(draft, name, content)
        return next(path for path in _places(folder, name) if _settles_at(draft, path))
    finally:
        draft.unlink(missing_ok=True)


def _write(draft: Path, name: str, content: IO[bytes]) -> None:
    with draft.open("xb") as file:
        while block := content.read(limits.MEGABYTE):
            file.write(block)
            if file.tell() > limits.FILE_BYTES:
                raise SourceError(too_large(name))
        if not file.tell():
            raise SourceError(f"{name} is empty, so it was not added. Save it again.")


def too_large(name: str) -> str:
    return (
        f"{name} is over {limits.FILE_BYTES // limits.MEGABYTE} MB, so it was not added. "
        f"Split it, or move a larger CSV, JSON Lines, mbox or WARC file into {FOLDER} yourself."
    )


def _places(folder: Path, name: str) -> Iterator[Path]:
    # Either kind of slash ends a folder's name. Hidden and lock files would never be read.
    plain = PureWindowsPath(name).name.lstrip(". ~$")
    ending = "".join(s for s in PureWindowsPath(plain).suffixes[-2:] if s[1:].isalnum())
    if len(ending) > _ENDING_CHARACTERS or not plain.endswith(ending):
        ending = PureWindowsPath(plain).suffix[:_ENDING_CHARACTERS]
    stem = sanitize_filename(plain.removesuffix(ending), "_", max_len=_STEM_BYTES) or "file"
    for number in count(1):
        numbered = stem if number == 1 else f"{stem} ({number})"
        yield folder / sanitize_filename(numbered + ending, "_")


def _settles_at(draft: Path, path: Path) -> bool:
    if path.is_symlink() or path.exists():
        return not path.is_symlink() and filecmp.cmp(draft, path, shallow=False)
    draft.replace(path)
    return True
