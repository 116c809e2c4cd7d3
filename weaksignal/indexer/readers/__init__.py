"""Find the files of a source, and read each by its kind."""

import gzip
import io
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import compress
from pathlib import Path, PurePath
from typing import IO

from weaksignal import limits
from weaksignal.decoding import Unreadable, read_bytes, read_text
from weaksignal.errors import SourceError
from weaksignal.indexer.readers import (
    archives,
    json_files,
    mail,
    office,
    pages,
    press_pages,
    prose,
    references,
    tabular,
)
from weaksignal.indexer.readers.row_marks import KnownRows
from weaksignal.indexer.readers.sniffing import sniffed
from weaksignal.indexer.readers.workers import Job, finish
from weaksignal.indexer.urls import checked_source_url
from weaksignal.model.documents import RawDocument, Reading, Skip
from weaksignal.settings import Input, is_url

Reader = Callable[[IO[bytes], str, Input], Iterator[Reading | Job]]

READERS: dict[str, Reader] = {
    **dict.fromkeys(("", ".txt", ".text"), prose.read_plain),
    **dict.fromkeys((".md", ".markdown"), prose.read_markdown),
    ".ris": references.read_ris,
    ".ciw": references.read_web_of_science,
    ".ovd": references.read_ovid,
    ".nbib": references.read_medline,
    **dict.fromkeys((".bib", ".bibtex"), references.read_bibtex),
    ".eml": mail.read_message,
    ".mbox": mail.read_mbox,
    ".warc": pages.read_warc,
}
# These files may be large, and grow. Their readers pass over the rows that are known.
ROW_READERS: dict[str, Callable[[IO[bytes], str, Input, KnownRows | None], Iterator[Reading]]] = {
    **dict.fromkeys((".jsonl", ".ndjson"), json_files.read_json_lines),
    **dict.fromkeys((".csv", ".tsv", ".tab"), tabular.read_csv),
    ".json": json_files.read_json,
}
# These are slow, or compiled code that a damaged file can crash.
WORKER_READERS: dict[str, Callable[[IO[bytes], str, Input], Iterator[Reading]]] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), prose.read_html),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), tabular.read_workbook),
    ".pdf": office.read_pdf,
    ".docx": office.read_docx,
    ".rtf": office.read_rtf,
    ".pptx": office.read_pptx,
    # Both are saved as .xml, so only their content tells them.
    ".endnote": references.read_endnote,
    ".factiva": press_pages.read_factiva_xml,
}
# What these hold is taken at its word: a note in Markdown may well begin with a reference.
_NOT_SNIFFED = (".md", ".markdown", ".warc", ".zip")
_OTHER_EXPORTS = {
    ".enw": "it is EndNote's tagged format; export the records as RIS or XML",
    ".pubmed": 'it is a list of abstracts; save them from PubMed in the format "PubMed"',
}
KINDS = "text, Markdown, HTML, PDF, DOCX, PPTX, CSV, XLSX, JSON, RIS, BibTeX, e-mail, WARC or ZIP"


def sort_sources(sources: Iterable[str]) -> tuple[list[str], list[str]]:
    """Into URLs and paths. A text file that is named here and holds only URLs stands for those."""
    urls: list[str] = []
    paths = []
    for source in sources:
        if listed := [source] if is_url(source) else _url_list(Path(source).expanduser()):
            urls += map(checked_source_url, listed)
        else:
            paths.append(source)
    return urls, paths


def _url_list(path: Path) -> list[str]:
    if path.suffix.lower() not in ("", ".txt", ".urls") or not path.is_file():
        return []
    try:
        lines = [line.strip() for line in read_text(path).splitlines()]
    except SourceError:
        return []  # reading it as a document will say why
    listed = [line for line in lines if line and not line.startswith("#")]
    is_address = [is_url(line) and " " not in line for line in listed]
    # The first line may be a heading.
    return list(compress(listed, is_address)) if all(is_address[1:]) else []


def find_files(sources: Iterable[str]) -> list[Path]:
    """Sorted, so that the order of the arguments does not matter. Hidden files are passed over."""
    found: set[Path] = set()
    for source in sources:
        path = Path(source).expanduser().resolve()
        if not path.exists():
            raise SourceError(
                f"{source} does not exist. Check the path; a URL begins with https://."
            )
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
        real_folder = Path(os.path.realpath(folder))
        files = (real_folder / name for name in names if not name.startswith((".", "~$")))
        # Unlike the methods of a path, these two pass over a file that may not be looked at.
        yield from (Path(os.path.realpath(f)) if os.path.islink(f) else f for f in files)  # noqa: PTH114
    # Reading these fails in turn, which records the reason.
    yield from (Path(error.filename) for error in unlisted)


def origin_of(path: Path) -> str:
    """File names need not be valid Unicode, but what is stored must be."""
    return os.fsencode(path).decode(errors="backslashreplace")


def is_named_as_readable(path: Path) -> bool:
    return path.suffix.lower() in (*READERS, *ROW_READERS, *WORKER_READERS, ".zip", ".gz")


def read_file(
    path: Path, settings: Input, known: KnownRows | None = None
) -> Iterator[Reading | Job]:
    origin = origin_of(path)
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            yield Skip(origin, "not a file", "save the stream to a file first")
            return
        with path.open("rb") as stream:
            yield from read_stream(stream, origin, settings, known)
    except OSError as error:
        yield Skip(origin, "unreadable", error.strerror or str(error))


def read_whole_text(path: Path) -> str:
    """Of a file of any kind that the analyst named, such as a problem's description."""
    texts = []
    for reading in finish(read_file(path, Input())):
        if isinstance(reading, RawDocument):
            title = reading.reference.title
            texts += (
                [title, reading.text] if title and title not in reading.text else [reading.text]
            )
        elif isinstance(reading, Skip) and (reading.reason != "no text" or reading.detail):
            raise SourceError(f"Cannot read {path}: {reading.detail or reading.reason}.")
    return "\n\n".join(texts)


def read_table(path: Path, **columns: str) -> list[RawDocument]:
    """A table that the analyst filled in, with its columns read as the fields named."""
    rows = list(finish(read_file(path, Input.model_validate({"columns": columns}))))
    if skip := next((row for row in rows if isinstance(row, Skip)), None):
        names = ", ".join(choices.split("|")[0] for choices in columns.values())
        cause = (
            "a column is missing" if skip.reason.endswith("field") else skip.detail or skip.reason
        )
        raise SourceError(f"Cannot read {skip.place}: {cause}. Give a table of {names}.")
    return [row for row in rows if isinstance(row, RawDocument)]


def read_stream(
    stream: IO[bytes], origin: str, settings: Input, known: KnownRows | None = None
) -> Iterator[Reading | Job]:
    name = PurePath(origin.lower())
    try:
        if name.suffix == ".gz":
            stream, name = archives.gunzipped(stream), name.with_suffix("")
        suffix = name.suffix if name.suffix in _NOT_SNIFFED else sniffed(stream, name.suffix)
        if suffix == ".zip":
            for member in archives.zip_members(stream, origin):
                if isinstance(member, Skip):
                    yield member
                else:
                    yield from read_stream(*member, settings, known)
        elif suffix in WORKER_READERS:
            data = read_bytes(stream, limits.FILE_BYTES)
            yield Job(origin, partial(_read_whole, data, suffix, origin, settings))
        elif suffix in ROW_READERS:
            yield from ROW_READERS[suffix](stream, origin, settings, known)
        elif suffix in READERS:
            yield from READERS[suffix](stream, origin, settings)
        else:
            fix = _OTHER_EXPORTS.get(suffix, f"save it as {KINDS}")
            yield Skip(origin, "unsupported file type", fix)
    except Unreadable as error:
        yield Skip(origin, error.reason, error.detail)
    except gzip.BadGzipFile as error:
        yield Skip(origin, "corrupt file", str(error))
    except OSError:
        raise  # the disk's fault, and not the file's
    except Exception as error:  # Parsers raise anything at all, and no file may stop a run.
        yield Skip(origin, "corrupt file", str(error)[:200] or type(error).__name__)


def _read_whole(data: bytes, suffix: str, origin: str, settings: Input) -> list[Reading]:
    return list(WORKER_READERS[suffix](io.BytesIO(data), origin, settings))
