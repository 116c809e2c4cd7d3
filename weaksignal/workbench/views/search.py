"""Search the documents, see the trend, watch a topic, and read one document."""

from contextlib import suppress
from functools import partial
from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

import weaksignal
from weaksignal.errors import AnalysisError
from weaksignal.model.hits import SearchPage
from weaksignal.settings import Study
from weaksignal.workbench import context
from weaksignal.workbench.context import Notice, go_to
from weaksignal.workbench.forms import PAGE_SIZE, Paging
from weaksignal.workbench.rendering import render

views = Blueprint("search", __name__)


class Asked(Paging):
    q: str = ""
    signal: str = ""
    source: str = ""
    since: str = ""
    until: str = ""

    @property
    def filters(self) -> dict[str, Any]:
        given = self.model_dump(exclude={"q", "page"})
        return {name: text.strip() for name, text in given.items() if text.strip()}


@views.get("/search")
def search() -> ResponseReturnValue:
    study, asked = context.scanned_study(), Asked.read(request.args)
    values: dict[str, Any] = {"asked": asked, "found": None, "problem": None, "suggested": []}
    try:
        if asked.q.strip() or asked.filters:
            values["found"] = _found(study, asked)
        else:
            values["suggested"] = weaksignal.latest_run(study).shortlisted
    except weaksignal.WeakSignalError as error:
        # Beside the query, so that it can be put right.
        values["problem"] = str(error)
    return render("search.html", **values)


@views.get("/document")
def document() -> ResponseReturnValue:
    found = weaksignal.read_document(context.study(), request.args["id"])
    return render("document.html", document=found, at=request.args.get("at", ""))


@views.post("/watch")
def watch() -> ResponseReturnValue:
    add, drop = request.form.getlist("add"), request.form.getlist("drop")
    work = partial(weaksignal.watch, context.study(), request.form["topic"], add=add, drop=drop)
    return context.follow("watch", "Watching a topic", work)


@views.post("/signals/<signal>/unwatch")
def unwatch(signal: str) -> ResponseReturnValue:
    weaksignal.unwatch(context.study(), signal)
    return go_to("signals.signals", Notice("The topic is no longer watched."), list="watched")


def _found(study: Study, asked: Asked) -> SearchPage:
    """The first page has the trend, if the documents have dates."""
    page = partial(
        weaksignal.search_page, study, asked.q, **asked.filters, limit=PAGE_SIZE, page=asked.page
    )
    with suppress(AnalysisError):
        return page(trend=asked.page == 1)
    return page()
