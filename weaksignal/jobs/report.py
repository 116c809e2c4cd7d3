"""Hand the results over as a briefing, on one page that needs no network."""

from collections.abc import Sequence
from pathlib import Path

from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import open_store
from weaksignal.model.briefing import Outline
from weaksignal.report.seal import is_unedited_report, sealed
from weaksignal.settings import Study
from weaksignal.study import outlining, results
from weaksignal.study.labelling import plain_note
from weaksignal.writing import write_text


def outline_report(
    study: Study,
    *,
    title: str | None = None,
    summary: str | None = None,
    signals: Sequence[str] | None = None,
) -> Outline:
    """Changes only what is given, and keeps it for every later briefing of this analysis.

    `signals` are the ids or names for the first page, in order. An empty value leaves that part
    to the briefing again. With nothing given, this only reads.
    """
    with open_store(study) as store:
        if title is None and summary is None and signals is None:
            return outlining.outline_of(store, study.name)
        with store.exclusive():
            run = results.require_run(store, study)
            kept = outlining.outline_of(store, study.name)
            outline = Outline(
                title=kept.title if title is None else outlining.checked_title(title),
                summary=kept.summary if summary is None else plain_note(summary),
                summary_of=kept.summary_of if summary is None else summary and run.created,
                signals=kept.signals
                if signals is None
                else outlining.chosen_ids(store, study, signals),
            )
            outlining.keep_outline(store, study.name, outline)
    return outline


def list_report_warnings(study: Study) -> list[str]:
    """Where the outline may no longer fit the latest run."""
    with open_store(study) as store:
        return outlining.warnings(store, results.require_run(store, study))


def report_page(study: Study) -> str:
    """The briefing on the latest run, as HTML."""
    from weaksignal.report.html import render
    from weaksignal.study.briefing import gather

    with open_store(study) as store:
        briefing = gather(store, study)
    return sealed(render(briefing))


def write_report(study: Study, output: str | Path = "report.html", *, force: bool = False) -> Path:
    path = Path(output)
    if path.suffix.lower() not in (".html", ".htm"):
        raise SettingsError(f"Cannot write {path}. End its name with .html.")
    write_text(path, report_page(study), is_unedited_report, force=force)
    return path
