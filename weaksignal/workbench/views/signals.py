"""Go down a list of signals, read each, and judge it."""

from functools import partial
from typing import Literal

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

import weaksignal
from weaksignal.model.records import Horizon, ImpactRating, Verdict
from weaksignal.settings import Study
from weaksignal.workbench import context
from weaksignal.workbench.context import Notice, go_to
from weaksignal.workbench.forms import PAGE_SIZE, Form, Paging
from weaksignal.workbench.listings import Listing, listing_of, listings, merged_with, overlaps
from weaksignal.workbench.rendering import render

views = Blueprint("signals", __name__)


class Place(Form):
    list: Listing = "shortlist"


class Judgement(Place):
    name: str | None = None
    note: str | None = None
    impact: ImpactRating | Literal[""] | None = None
    horizon: Horizon | Literal[""] | None = None
    pinned: bool | None = None
    dismissed: bool | None = None
    merge_into: str | None = None
    clear: bool = False
    statement: int | None = None
    verdict: Verdict | Literal[""] = ""
    then: str = ""  # the signal to show next, or else the list
    said: str = "Saved."

    @property
    def verdicts(self) -> dict[int, Verdict | None]:
        return {} if self.statement is None else {self.statement: self.verdict or None}


@views.get("/signals")
@views.get("/signals/<signal>")
def signals(signal: str | None = None) -> ResponseReturnValue:
    run, listing = context.latest_run(), Place.read(request.args).list
    lists = listings(run)
    shown = weaksignal.show(context.study(), signal) if signal else None
    return render(
        "signals.html",
        run=run,
        lists=lists,
        listing=listing_of(shown.id, lists, listing) if shown else listing,
        signal=shown,
        overlaps=overlaps(shown, lists["all"]) if shown else [],
        merged=merged_with(shown.id, weaksignal.list_labels(context.study())) if shown else [],
    )


@views.get("/signals/<signal>/documents")
def documents(signal: str) -> ResponseReturnValue:
    study, paging = context.scanned_study(), Paging.read(request.args)
    rows = weaksignal.list_assignments(study, signal, offset=paging.offset, limit=PAGE_SIZE)
    return render("documents.html", signal=weaksignal.show(study, signal), rows=rows, paging=paging)


@views.post("/signals/<signal>/label")
def label(signal: str) -> ResponseReturnValue:
    form = Judgement.read(request.form)
    changes = form.model_dump(exclude={"list", "statement", "verdict", "then", "said"})
    weaksignal.label(context.study(), signal, **changes, verdicts=form.verdicts, defer=_repeat)
    notice = Notice(form.said, can_undo=True)
    return go_to(".signals", notice, signal=form.then or None, list=form.list)


@views.post("/undo")
def undo() -> ResponseReturnValue:
    listing = Place.read(request.form).list
    deferred: list[Study] = []
    undone = weaksignal.undo_label(context.study(), defer=deferred.append)
    if deferred:
        _repeat(*deferred)
        notice = Notice("Undone. The list follows when the signals have been updated.")
        return go_to(".signals", notice, list=listing)
    return go_to(".signals", Notice("Undone."), signal=undone.signal, list=listing)


@views.post("/signals/<signal>/inside")
def look_inside(signal: str) -> ResponseReturnValue:
    work = partial(weaksignal.analyze, context.study(), within=signal)
    return context.follow("scan", f"Looking inside {signal}", work)


def _repeat(study: Study) -> None:
    work = partial(weaksignal.analyze, study, same_settings=True)
    context.workbench().tasks.start("scan", "Updating the signals", study.name, work)
