"""Say what the study is made from, and scan it."""

from functools import partial
from pathlib import Path
from typing import Literal

from flask import Blueprint, abort, g, request
from flask.typing import ResponseReturnValue

import weaksignal
from weaksignal import limits
from weaksignal.report.wording import counted, listed
from weaksignal.settings import is_url
from weaksignal.study.added_files import folder_of
from weaksignal.study.hypothesis import lapsing_verdicts
from weaksignal.workbench import context
from weaksignal.workbench.context import Notice, go_to, workbench
from weaksignal.workbench.forms import PAGE_SIZE, Form, Lines, Paging, lines_of
from weaksignal.workbench.rendering import render

views = Blueprint("study", __name__)


class Setup(Form):
    hypothesis: str
    addresses: Lines
    job: Literal["scan", "analyze"] = "scan"
    confirmed: bool = False


@views.get("/study")
def setup() -> ResponseReturnValue:
    study, analyses = context.study(), context.analyses()
    added = folder_of(workbench().file)
    return render(
        "study.html",
        study=study,
        latest=analyses.get(study.name),
        hypothesis=weaksignal.current_hypothesis(study),
        addresses=[source for source in study.sources if is_url(source)],
        paths=[source for source in study.sources if not is_url(source) and Path(source) != added],
        files=weaksignal.list_files(workbench().file),
        largest_file=limits.FILE_BYTES,
    )


@views.post("/study")
def save() -> ResponseReturnValue:
    form = Setup.read(request.form)
    if not form.confirmed and g.analysis in context.analyses():
        _ask_if_verdicts_lapse(form.hypothesis)
    weaksignal.edit_study(
        workbench().file,
        hypothesis=form.hypothesis if workbench().is_in_file(g.analysis) else None,
        addresses=form.addresses,
        services=request.form.getlist("services"),
        queries={
            field.removeprefix("queries."): lines_of(text)
            for field, text in request.form.items()
            if field.startswith("queries.")
        },
    )
    study = workbench().study(name=g.analysis, hypothesis=form.hypothesis)
    if form.job == "scan" and study.has_sources:
        return context.follow("scan", "Scanning", partial(weaksignal.scan, study))
    return context.follow("scan", "Analysing", partial(weaksignal.analyze, study))


@views.post("/scan")
def scan() -> ResponseReturnValue:
    return context.follow("scan", "Scanning", partial(weaksignal.scan, context.study()))


@views.post("/study/files")
def add_files() -> ResponseReturnValue:
    added = [
        weaksignal.add_file(workbench().file, file.filename or "", file.stream)
        for file in request.files.getlist("files")
    ]
    return go_to(".setup", Notice(f"Added {listed([file.name for file in added]) or 'nothing'}."))


@views.post("/study/files/remove")
def remove_file() -> ResponseReturnValue:
    name = request.form["name"]
    removed = weaksignal.remove_file(context.study(), workbench().file, name)
    return go_to(".setup", Notice(f"Removed {name}, and {counted(len(removed), 'document')}."))


@views.get("/study/other")
def other_analysis() -> ResponseReturnValue:
    return go_to(".setup", analysis=workbench().study(name=request.args["name"]).name)


@views.get("/study/skipped")
def skipped() -> ResponseReturnValue:
    skips, paging = weaksignal.list_skipped(context.study()), Paging.read(request.args)
    rows = skips[paging.offset :][:PAGE_SIZE]
    # Documents that an analysis left out for these reasons are stored, and can be read.
    stored = context.latest_run().funnel.left_out if g.analysis in context.analyses() else {}
    return render("skipped.html", skips=skips, rows=rows, paging=paging, stored=stored)


def _ask_if_verdicts_lapse(hypothesis: str) -> None:
    """The page puts the text of a 409 as a question, and sends the form again if told to."""
    labels = weaksignal.list_labels(context.study())
    if lapsing := lapsing_verdicts(context.latest_run(), labels, hypothesis):
        abort(
            409,
            f"{counted(lapsing.total(), 'verdict')} will lapse, because the hypothesis no longer "
            f"says {listed([f'“{statement}”' for statement in lapsing])} A verdict comes back only "
            "with the same words. Save it anyway?",
        )
