"""Follow the long jobs, stop them, and fetch what they wrote."""

from contextlib import suppress
from pathlib import Path

from flask import Blueprint, abort, send_file
from flask.typing import ResponseReturnValue

import weaksignal
from weaksignal.errors import SettingsError
from weaksignal.workbench.context import go_to, workbench
from weaksignal.workbench.rendering import render
from weaksignal.workbench.tasks import Task

views = Blueprint("tasks", __name__)


@views.get("/jobs")
def tasks() -> ResponseReturnValue:
    return render("tasks.html")


@views.get("/jobs/now")
def activity() -> ResponseReturnValue:
    return render("activity.html")


@views.get("/jobs/<int:number>")
def task(number: int) -> ResponseReturnValue:
    found = _task(number)
    return render("task.html", task=found, files=_files_of(found), searched=_searched(found))


@views.post("/jobs/<int:number>/stop")
def stop(number: int) -> ResponseReturnValue:
    workbench().tasks.stop(_task(number))
    return go_to(".task", number=number)


@views.get("/jobs/<int:number>/files/<name>")
def download(number: int, name: str) -> ResponseReturnValue:
    file = _files_of(_task(number)).get(name) or abort(404)
    response = send_file(file, as_attachment=True)
    response.cache_control.no_store = True
    return response


def _task(number: int) -> Task:
    if found := workbench().tasks.find(number):
        return found
    raise SettingsError("The workbench no longer has this job. What it stored is in the study.")


def _files_of(task: Task) -> dict[str, Path]:
    written = task.result if task.kind == "download" and task.result else []
    return {path.name: path for path in ([written] if isinstance(written, Path) else written)}


def _searched(task: Task) -> int:
    """How many documents a search finds for the words of a topic that has just been watched."""
    watch = task.result.signal.watched if task.kind == "watch" and task.result else None
    if watch and len(watch.queries) == 1:
        with suppress(weaksignal.WeakSignalError):
            study = workbench().study(name=task.analysis)
            return weaksignal.search_page(study, watch.queries[0], limit=1).total
    return 0
