"""What one running workbench holds, and how a request reaches it."""

import tempfile
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flask import current_app, g, redirect, url_for
from werkzeug import Response

import weaksignal
from weaksignal.errors import MissingStudyError
from weaksignal.model.labels import heir
from weaksignal.model.records import Label, Run, RunSummary
from weaksignal.settings import Study
from weaksignal.workbench.tasks import Kind, Tasks, Work


@dataclass(frozen=True)
class Notice:
    """What an action did. The next page says it."""

    text: str
    can_undo: bool = False


class Workbench:
    def __init__(self, file: Path, overrides: Mapping[str, Any]) -> None:
        self.file, self._overrides = file, dict(overrides)
        self.first_analysis = self.study().name  # and a faulty study file is refused at once
        self.tasks = Tasks()
        self.notices: deque[Notice] = deque(maxlen=1)
        self._downloads = tempfile.TemporaryDirectory(prefix="weaksignal-")

    def study(self, **overrides: Any) -> Study:
        """Loaded anew each time, since the file may be edited meanwhile."""
        if self.file.exists():
            return Study.load(self.file, self._overrides | overrides)
        beside = {"store": self.file.parent / Study().store}
        return Study.load(None, beside | self._overrides | overrides)

    def is_in_file(self, analysis: str) -> bool:
        """Whether the study file's hypothesis is this analysis's."""
        return analysis == Study.load(self.file if self.file.exists() else None).name

    def take_notice(self) -> Notice | None:
        with suppress(IndexError):
            return self.notices.pop()
        return None

    def new_download(self, name: str) -> Path:
        return Path(tempfile.mkdtemp(dir=self._downloads.name), name)

    def close(self) -> None:
        self.tasks.close()
        self._downloads.cleanup()


def workbench() -> Workbench:
    running: Workbench = current_app.extensions["workbench"]
    return running


def study() -> Study:
    """Under the name of the analysis in the request's address."""
    if "study" not in g:
        g.study = workbench().study(name=g.analysis)
    loaded: Study = g.study
    return loaded


def analyses() -> dict[str, RunSummary]:
    """The latest run of each. There are none before the first scan."""
    if "analyses" not in g:
        g.analyses = {}
        with suppress(MissingStudyError):
            g.analyses = {run.name: run for run in weaksignal.list_runs(study())}
    found: dict[str, RunSummary] = g.analyses
    return found


class NotScannedError(Exception):
    """The page needs a run, so one that says how to get it is shown instead."""


def scanned_study() -> Study:
    if g.analysis not in analyses():
        raise NotScannedError
    return study()


def latest_run() -> Run:
    return weaksignal.latest_run(scanned_study())


def watched_through(labels: Mapping[str, Label]) -> set[str]:
    """The signals that a watched topic may be merged into. The run does not mark them."""
    if not any(label.merged_into for label in labels.values()):
        return set()
    return {heir(topic.id, labels) for topic in weaksignal.list_watched(study())}


def go_to(endpoint: str, notice: Notice | None = None, **values: Any) -> Response:
    workbench().notices.extend([notice] if notice else [])
    return redirect(url_for(endpoint, **values), 303)


def follow(kind: Kind, title: str, work: Work) -> Response:
    """Start a long job, and show its progress."""
    return go_to("tasks.task", number=workbench().tasks.start(kind, title, g.analysis, work).number)
