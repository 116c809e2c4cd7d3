"""Change a study file, and keep its comments and layout."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array

from weaksignal.decoding import read_text
from weaksignal.errors import SettingsError
from weaksignal.settings import Study
from weaksignal.study.starting import study_file_for
from weaksignal.writing import drafts_of

# Files that are dropped together arrive in threads of their own.
_one_at_a_time = threading.Lock()


@contextmanager
def edited(path: Path) -> Iterator[tomlkit.TOMLDocument]:
    """The file's settings, or a new file's. They are written back only if they are valid."""
    with _one_at_a_time:
        if path.exists():
            Study.load(path)  # says what is wrong with it, if anything is
        before = read_text(path) if path.exists() else None
        try:
            settings = tomlkit.parse(study_file_for(Study()) if before is None else before)
        except TOMLKitError as error:
            raise SettingsError(f"{path} is not valid TOML: {error}.") from error
        yield settings
        Study.load(None, settings.unwrap())
        if settings.as_string() != before:
            with drafts_of([path]) as (draft,):
                draft.write_text(settings.as_string(), "utf-8", newline="")


def set_list(table: tomlkit.TOMLDocument, key: str, wanted: Sequence[str]) -> None:
    """Entries that stay keep their places, and the comments beside them."""
    entries: Array = table.setdefault(key, tomlkit.array())
    for place in reversed(range(len(entries))):
        if entries[place] not in wanted:
            del entries[place]
    entries.extend(entry for entry in dict.fromkeys(wanted) if entry not in entries)
