"""Shape the briefing, and download it and the tables."""

from functools import partial
from typing import Literal

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

import weaksignal
from weaksignal.workbench import context
from weaksignal.workbench.forms import Form
from weaksignal.workbench.listings import choices_for, listings
from weaksignal.workbench.rendering import render

views = Blueprint("handover", __name__)


class Heading(Form):
    title: str
    summary: str


class Export(Form):
    format: Literal["xlsx", "csv", "jsonl"]


@views.get("/briefing")
def briefing() -> ResponseReturnValue:
    lists, outline = listings(context.latest_run()), weaksignal.outline_report(context.study())
    return render("handover.html", outline=outline, choices=choices_for(outline.signals, lists))


@views.post("/briefing")
def write_briefing() -> ResponseReturnValue:
    form, signals = Heading.read(request.form), request.form.getlist("signals")
    weaksignal.outline_report(context.study(), **form.model_dump(), signals=signals)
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
