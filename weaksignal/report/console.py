"""The terminal: results on standard output; progress and warnings on standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python
from rich import box, progress
from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from weaksignal.model.documents import Reference
from weaksignal.progress import Progress
from weaksignal.report.marking import pieces
from weaksignal.report.plain import UNSAFE

_PIPED_WIDTH = 120


def text(value: object, style: str = "") -> Text:
    """Whatever is printed passes through here, so that it is never taken for markup."""
    return Text(UNSAFE.sub(" ", str(value)), style)


def say(*parts: RenderableType, style: str = "") -> None:
    console = Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)
    for part in parts:
        line = text(part, style) if isinstance(part, str) else part
        # The terminal wraps plain lines itself, which keeps links whole.
        console.print(line, soft_wrap=isinstance(line, Text))


def say_lines(lines: Iterable[str]) -> None:
    """For long lists, which need no layout."""
    sys.stdout.writelines(UNSAFE.sub(" ", line) + "\n" for line in lines)


def warn(message: str) -> None:
    print(text(message).plain, file=sys.stderr)


def say_json(value: Any) -> None:
    print(json.dumps(to_jsonable_python(value)))


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """A header that starts with ">" marks a column of numbers."""
    columns = (
        Column(h.lstrip(">"), justify="right" if h.startswith(">") else "left", overflow="fold")
        for h in headers
    )
    result = Table(
        *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
    )
    for row in rows:
        result.add_row(*(text("" if cell is None else cell) for cell in row))
    return result


@contextmanager
def progress_bars() -> Iterator[Progress]:
    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )
    tasks: dict[str, progress.TaskID] = {}

    def report(task: str, done: int = 0, total: int | None = None) -> None:
        if task not in tasks:
            tasks[task] = bars.add_task(task, total=total)
        bars.update(tasks[task], completed=done, total=total)

    with bars:
        yield report


def citation(about: Reference) -> str:
    parts = [about.title, about.source, about.date, about.url or short(about.file or about.id)]
    return " | ".join(filter(None, parts))


def short(place: str) -> str:
    """Paths under the working folder are shown from there."""
    return place.removeprefix(str(Path.cwd() / "_")[:-1])


def counted(what: str, reasons: Mapping[str, int]) -> str:
    parts = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items())
    return parts and f"{sum(reasons.values()):,} {what} ({parts})"


def marked(
    sentence: str, forms: Mapping[str, tuple[str, str]], glosses: Mapping[str, str | None]
) -> Text:
    """`forms` has a format and a style for each word to mark."""
    line = Text()
    for piece, is_marked in pieces(sentence, forms):
        form, style = forms[piece] if is_marked else ("{}", "")
        gloss = glosses.get(piece) if is_marked else None
        line += text(form.format(f"{piece} (= {gloss})" if gloss else piece), style)
    return line
