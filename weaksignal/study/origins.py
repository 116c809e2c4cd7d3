"""What has become of the files and pages that documents were read from."""

import re
from collections.abc import Iterable, Iterator, Set
from pathlib import Path

from weaksignal.indexer.readers import outputs
from weaksignal.model.documents import Caveat, Skip
from weaksignal.study.catalogue import Catalogue

DUPLICATE, SHORTER, EXCLUDED = "duplicate id", "shorter copy", "excluded"
# These skips hide no document. Any other may, such as a broken row or a locked file.
_HARMLESS = (DUPLICATE, SHORTER, EXCLUDED, outputs.REASON)
_ARCHIVE_MEMBER = re.compile(r"(.*?\.zip(?:\.gz)?):", re.IGNORECASE)


def containers(place: str) -> Iterator[str]:
    """The folders and files that a place such as docs/data.zip:inner.csv:7 may lie in."""
    return (place[:end] for end, character in enumerate(place) if character in ":/\\")


def file_of(origin: str) -> str:
    """A member of an archive stands in the archive's file."""
    return member[1] if (member := _ARCHIVE_MEMBER.match(origin)) else origin


def has_vanished(origin: str) -> bool:
    """A file that cannot be reached, for want of permission or of a network, has not."""
    path = Path(file_of(origin))
    if not path.is_absolute():
        return False
    try:
        path.lstat()
    except (OSError, ValueError) as error:
        # A name that is not valid Unicode is stored with escapes, and cannot be looked up.
        return isinstance(error, FileNotFoundError) and "\\x" not in path.as_posix()
    return False


def gone_documents(
    catalogue: Catalogue,
    files: Set[str],
    folders: Set[str],
    dead_pages: Set[str],
    skipped: Iterable[Skip],
) -> tuple[list[str], list[Caveat]]:
    """Those that every holder has given up, as far as this run's sources show for certain."""
    failures = {skip.place for skip in skipped if _may_hide_documents(skip, files)}
    partly_read = {container for place in failures for container in containers(place)}
    left: dict[str, set[str]] = {}
    caveats = []
    for origin in catalogue.origins:
        is_covered = file_of(origin) in files or _has_left(origin, folders)
        if not is_covered and origin not in dead_pages:
            continue
        missing = catalogue.awaited_in(origin)
        has_failed = origin in partly_read or not failures.isdisjoint([origin, *containers(origin)])
        if origin in dead_pages or not has_failed:
            for name in missing:
                left.setdefault(name, set()).add(origin)
        elif missing:
            caveats.append(
                Caveat(
                    f"{len(missing):,} stored document(s) were not found in {origin}. It could "
                    "not be read in full, so they do not count as gone."
                )
            )
    gone = {name for name, origins in left.items() if origins >= catalogue.holders(name).keys()}
    for name in left.keys() - gone:
        catalogue.release(name, left[name])
    return sorted(gone), caveats


def vanished_files(catalogue: Catalogue, files: Set[str], folders: Set[str]) -> set[str]:
    """Those that held documents, and have left the folders that this run has read."""
    unread = {file_of(origin) for origin in catalogue.origins} - files
    return {file for file in unread if _has_left(file, folders)}


def _has_left(origin: str, folders: Set[str]) -> bool:
    return not folders.isdisjoint(containers(origin)) and has_vanished(origin)


def _may_hide_documents(skip: Skip, files: Set[str]) -> bool:
    is_empty_row = skip.reason == "no text" and skip.place.rpartition(":")[2].isdigit()
    return skip.reason not in _HARMLESS and not (is_empty_row and skip.place not in files)
