"""Hand the results over: as one page, or as flat tables."""

from collections.abc import Sequence
from pathlib import Path

from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import open_store
from weaksignal.jobs import results
from weaksignal.jobs.publishing import all_tables
from weaksignal.records import Pattern
from weaksignal.report.flat_files import write_tables
from weaksignal.settings import Study
from weaksignal.tables import COLUMNS

_EXPORTS = {
    "signals": "patterns",
    "assignments": "assignments",
    "ideas": "ideas",
    "history": "history",
}
_RISING = ("new", "growing")
_TRACED_CARDS = 10


def write_report(study: Study, output: str | Path = "report.html") -> Path:
    """The latest run, with the stored ideas and what the last `trace` found to be rising."""
    from weaksignal.report.html import render

    path = Path(output)
    if path.suffix.lower() not in (".html", ".htm"):
        raise SettingsError(f"Cannot write {path}. End its name with .html.")
    if path.exists() and b'content="weaksignal"' not in path.read_bytes()[:1000]:
        raise SettingsError(
            f"{path} exists and is not a report, so it was left. Name another file."
        )
    with open_store(study) as store:
        run = results.require_run(store, study)
        traced = results.all_signals(store, study)[len(run.patterns) :]
        mined = results.stored_ideas(store, study.name, run)
    rising = [own for own in traced if own.status in _RISING][:_TRACED_CARDS]
    cards = [own for own in [*run.patterns, *rising] if _is_reported(own)]
    cards.sort(
        key=lambda own: (
            own.status not in _RISING or own.signal_class == "known",
            own.status != "new",
        )
    )
    page = render(run, [results.with_ideas(own, mined) for own in cards], run.keywords)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, "utf-8", newline="\n")
    return path


def export(study: Study, output: str | Path, tables: Sequence[str] = ()) -> list[Path]:
    """Write signals, assignments, ideas and history, or those named, as CSV, XLSX or JSON Lines."""
    if unknown := [name for name in tables if name not in _EXPORTS]:
        raise SettingsError(f'There is no table "{unknown[0]}". Choose from {", ".join(_EXPORTS)}.')
    with open_store(study) as store:
        rows = all_tables(store, study.name)
        sources = {about.origin for about in store.references()}
        if not any(rows.values()):
            results.require_run(store, study)
    chosen = {name: _EXPORTS[name] for name in tables or _EXPORTS}
    return write_tables(
        Path(output),
        {name: (list(COLUMNS[own]), rows.get(own, [])) for name, own in chosen.items()},
        sources,
    )


def _is_reported(pattern: Pattern) -> bool:
    if pattern.label:
        return not pattern.is_dismissed
    is_rising = pattern.status in _RISING and pattern.objection is None
    return is_rising or pattern.signal_class in ("weak", "strong", "known")
