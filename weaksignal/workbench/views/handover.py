"""Shape the briefing, and download it and the tables."""

from functools import partial
from typing import Literal

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

import weaksignal
from weaksignal.model.labels import heir
from weaksignal.study.labelling import plain_note
from weaksignal.workbench import context
from weaksignal.workbench.forms import Form
from weaksignal.workbench.listings import choices_for, listings
from weaksignal.workbench.rendering import render

views = Blueprint("handover", __name__)


class Heading(Form):
    title: str
    summary: str
    still_holds: bool = False


class Export(Form):
    format: Literal["xlsx", "csv", "jsonl"]


@views.get("/briefing")
def briefing() -> ResponseReturnValue:
    study = context.scanned_study()
    outline, labels = weaksignal.outline_report(study), weaksignal.list_labels(study)
    chosen = [heir(signal, labels) for signal in outline.signals]
    run = context.latest_run()
    return render(
        "handover.html",
        outline=outline,
        chosen=chosen,
        choices=choices_for(chosen, listings(run, context.watched_through(labels))),
        is_summary_older=outline.is_older_than(run, weaksignal.list_runs(study)),
        warnings=weaksignal.list_report_warnings(study),
    )


@views.post("/briefing")
def write_briefing() -> ResponseReturnValue:
    form, signals = Heading.read(request.form), request.form.getlist("signals")
    # The form always sends the summary, and giving one dates it to the latest run.
    is_rewritten = plain_note(form.summary) != weaksignal.outline_report(context.study()).summary
    summary = form.summary if is_rewritten or form.still_holds else None
    weaksignal.outline_report(context.study(), title=form.title, summary=summary, signals=signals)
    if "download" not in request.form:
        return context.go_to(".briefing", context.Notice("Saved."))
    output = context.workbench().new_download("briefing.html")
    work = partial(weaksignal.write_report, context.study(), output)
    return context.follow("download", "Writing the briefing", work)


@views.post("/export")
def export() -> ResponseReturnValue:
    output = context.workbench().new_download(f"findings.{Export.read(request.form).format}")
    work = partial(weaksignal.export, context.study(), output, request.form.getlist("tables"))
    return context.follow("download", "Writing the tables", work)
