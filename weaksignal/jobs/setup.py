"""Say what a study is made from: its hypothesis, addresses, searches and files."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from weaksignal.errors import MissingStudyError, SettingsError
from weaksignal.indexer.stores import open_store
from weaksignal.indexer.urls import checked_source_url
from weaksignal.model.setup import AddedFile
from weaksignal.settings import Study, is_url
from weaksignal.study import added_files
from weaksignal.study.hypothesis import with_current_hypothesis
from weaksignal.study.labelling import plain_note
from weaksignal.study.removing import remove_documents
from weaksignal.study.selecting import Selector


def edit_study(
    path: str | Path = "study.toml",
    *,
    hypothesis: str | None = None,
    addresses: Sequence[str] | None = None,
    services: Sequence[str] | None = None,
    queries: Mapping[str, Sequence[str]] | None = None,
) -> Path:
    """Change only what is given in a study file, which is written if there is none.

    `addresses` replace the URLs among its sources, and its files and folders stay. `queries` are
    by language. If services are chosen and no query is left, some are proposed as `init` does.
    """
    from weaksignal.study.starting import proposed_queries
    from weaksignal.study.study_file import edited, set_list

    if wrong := [address for address in addresses or () if not is_url(address)]:
        raise SettingsError(f'"{wrong[0]}" is not a web address. Write it as https://host/path.')
    for address in addresses or ():
        checked_source_url(address)
    with edited(Path(path)) as settings:
        if hypothesis is not None and plain_note(hypothesis) != plain_note(
            settings.get("hypothesis", "")
        ):
            settings["hypothesis"] = plain_note(hypothesis)
        if addresses is not None:
            paths = [source for source in settings.get("sources", ()) if not is_url(source)]
            set_list(settings, "sources", [*paths, *addresses])
        if services is not None and (services or "search" in settings):
            set_list(settings.setdefault("search", {}), "services", services)
        queries = dict(settings.get("queries", {})) | dict(queries or {})
        if services and not any(queries.values()):
            queries |= proposed_queries(settings.get("hypothesis", ""))
            if not any(queries.values()):
                raise SettingsError("A search needs a query or a hypothesis. Write either.")
        for language, wanted in queries.items():
            if wanted or language in settings.get("queries", ()):
                set_list(settings.setdefault("queries", {}), language, wanted)
    return Path(path)


def current_hypothesis(study: Study) -> str:
    """The one that the next analysis would go by."""
    with suppress(MissingStudyError), open_store(study) as store:
        study = with_current_hypothesis(store, study)
    return study.hypothesis or ""


def add_file(path: str | Path, name: str, content: IO[bytes]) -> AddedFile:
    """Copy a file into a folder beside the study file, and make that folder one of its sources."""
    from weaksignal.study.study_file import edited, set_list

    with edited(Path(path)) as settings:
        copy = added_files.keep_copy(added_files.folder_of(Path(path)), name, content)
        set_list(settings, "sources", [*settings.get("sources", ()), added_files.FOLDER])
    return AddedFile(name=copy.name, size=copy.stat().st_size)


def list_files(path: str | Path = "study.toml") -> list[AddedFile]:
    """Those that were added beside this study file."""
    copies = added_files.files_in(added_files.folder_of(Path(path)))
    return [AddedFile(name=copy.name, size=copy.stat().st_size) for copy in copies]


def remove_file(study: Study, path: str | Path, name: str) -> list[str]:
    """Delete the copy of an added file, and take out its documents. Returns their ids."""
    from weaksignal.study.study_file import edited, set_list

    folder = added_files.folder_of(Path(path))
    if name not in [copy.name for copy in added_files.files_in(folder)]:
        raise SettingsError(f'No file "{name}" was added to this study, so nothing was removed.')
    ids = []
    with suppress(MissingStudyError), open_store(study) as store:
        selector = Selector([str(folder / name)])
        ids = [about.id for about in store.references() if selector.matches(about)]
        remove_documents(store, ids)
    with edited(Path(path)) as settings:
        (folder / name).unlink()
        if not any(entry.name[0] != "." for entry in folder.iterdir()):  # `index` would refuse it
            others = [s for s in settings.get("sources", ()) if s != added_files.FOLDER]
            set_list(settings, "sources", others)
    return ids
