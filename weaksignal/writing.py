"""Write files whole or not at all, and never over somebody's work."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from weaksignal.errors import SettingsError

# It ends the first line of a digest in Markdown, so that none is read back as a document.
DIGEST_MARK = "<!-- weaksignal digest -->"


def check_replaceable(paths: Sequence[Path], is_earlier_output: Callable[[Path], bool]) -> None:
    """An empty file has nothing to lose. One that was made read-only is meant to stay."""
    for path in paths:
        if not path.is_file() or not path.stat().st_size:
            continue
        if not (os.access(path, os.R_OK | os.W_OK) and is_earlier_output(path)):
            raise SettingsError(
                f"{path} exists already, and is not this command's unedited output, so it was "
                "left. Name another file, or replace it with --force."
            )


@contextmanager
def drafts_of(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """Hidden files to write to, which take the place of `paths` once all of them are whole."""
    if folder := next((path for path in paths if path.is_dir()), None):
        raise SettingsError(f"{folder} is a folder. Name a file.")
    # A link is written through, and a stream such as /dev/stdout cannot be replaced.
    targets = [path if _is_stream(path) else path.resolve() for path in paths]
    drafts = [
        target if _is_stream(target) else target.with_name(f".weaksignal-{secrets.token_hex(6)}")
        for target in targets
    ]
    moves = {
        draft: target for draft, target in zip(drafts, targets, strict=True) if draft != target
    }
    for draft in moves:
        draft.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield drafts
        for draft, target in moves.items():
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
        for draft, target in moves.items():
            draft.replace(target)
    except OSError as error:
        raise SettingsError(
            f"Cannot write {paths[0]}: {error.strerror or error}. Check that its folder is "
            "writable and has room, and that no program has the file open."
        ) from error
    finally:
        for draft in moves:
            draft.unlink(missing_ok=True)


def write_text(
    path: Path, text: str, is_earlier_output: Callable[[Path], bool], *, force: bool
) -> None:
    if not force:
        check_replaceable([path], is_earlier_output)
    with drafts_of([path]) as (draft,):
        draft.write_text(text, "utf-8", newline="\n")


def _is_stream(path: Path) -> bool:
    return path.exists() and not path.is_file()
