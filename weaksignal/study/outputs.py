"""Write files for the analyst, and remember them, so as to tell them from anybody's work."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path

from weaksignal.errors import StoreError
from weaksignal.indexer.readers import origin_of
from weaksignal.indexer.stores import Store
from weaksignal.indexer.stores.state import OUTPUTS
from weaksignal.model.digests import Digest
from weaksignal.report.digest_formats import format_for
from weaksignal.report.flat_files import Table, files_for, write_file
from weaksignal.writing import check_replaceable, drafts_of


def write_tables(
    store: Store, command: str, output: Path, tables: Mapping[str, Table], *, force: bool
) -> list[Path]:
    files = files_for(output, tables)

    def write(draft: Path, path: Path) -> None:
        write_file(draft, path.suffix, files[path])

    _write_remembered(store, command, list(files), write, force=force)
    return list(files)


def write_digest(store: Store, digest: Digest, output: Path, *, force: bool) -> None:
    text = format_for(output)(digest).encode()
    _write_remembered(
        store, "digest", [output], lambda draft, _: draft.write_bytes(text), force=force
    )


def _write_remembered(
    store: Store,
    command: str,
    paths: Sequence[Path],
    write: Callable[[Path, Path], object],
    *,
    force: bool,
) -> None:
    """A file is known by its bytes: it may be moved, but any edit makes it the analyst's."""

    def key_of(path: Path) -> str:
        with path.open("rb") as file:
            return f"{command}/{file_digest(file, 'sha256').hexdigest()}"

    earlier = store.read_state(OUTPUTS)
    with drafts_of(paths) as drafts:
        for draft, path in zip(drafts, paths, strict=True):
            write(draft, path)
        written = {
            key_of(draft): origin_of(path.resolve())
            for draft, path in zip(drafts, paths, strict=True)
            if draft.is_file()
        }
        if not force:
            check_replaceable(paths, lambda path: key_of(path) in earlier | written)
        # Before the files are in place, so that a kill leaves none that is unknown.
        with suppress(StoreError):  # a read-only study can still be exported
            store.write_state(OUTPUTS, written)
