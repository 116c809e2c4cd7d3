"""Go down a list of signals, read each, and judge it."""

from functools import partial
from typing import Literal

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

import weaksignal
from weaksignal.errors import LapsedError
from weaksignal.model.records import Horizon, ImpactRating, Label, Verdict
from weaksignal.settings import Study
from weaksignal.workbench import context
from weaksignal.workbench.context import Notice, go_to
from weaksignal.workbench.forms import PAGE_SIZE, Form, Paging
from weaksignal.workbench.listings import (
    Listing,
    is_used_up,
    listing_of,
    listings,
    merged_with,
    overlaps,
)
from weaksignal.workbench.rendering import render
from weaksignal.workbench.undoing import undone_in_words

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
    labels = weaksignal.list_labels(context.study())
    lists = listings(run, context.watched_through(labels))
    try:
        shown = weaksignal.show(context.study(), signal) if signal else None
    except LapsedError:
        return render("lapsed.html", signal=signal, label=labels.get(signal or "", Label()))
    return render(
        "signals.html",
        run=run,
        lists=lists,
        listing=listing_of(shown.id, lists, listing) if shown else listing,
        signal=shown,
        overlaps=overlaps(shown, lists["all"]) if shown else [],
        merged=merged_with(shown.id, labels) if shown else [],
        is_used_up=is_used_up(run),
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
    said = form.said
    if form.merge_into:
        names = _names()
        said = f"Merged {names.get(signal, signal)} into "
        said += f"{names.get(form.merge_into, form.merge_into)}."
    weaksignal.label(context.study(), signal, **changes, verdicts=form.verdicts, defer=_repeat)
    notice = Notice(said, can_undo=True)
    return go_to(".signals", notice, signal=form.then or None, list=form.list)


@views.post("/signals/<signal>/bring-back")
def bring_back(signal: str) -> ResponseReturnValue:
    weaksignal.label(context.study(), signal, pinned=True, dismissed=False)
    _repeat(context.study())
    notice = Notice(f"Kept {signal}. It joins this list when the signals have been updated.")
    return go_to(".signals", notice, list="kept")


@views.post("/undo")
def undo() -> ResponseReturnValue:
    listing = Place.read(request.form).list
    deferred: list[Study] = []
    earlier = weaksignal.undo_label(context.study(), defer=deferred.append)
    said = undone_in_words(earlier.signal, earlier.undone or Label(), earlier.label, _names())
    if deferred:
        _repeat(*deferred)
        notice = Notice(f"{said} The list follows when the signals have been updated.")
        return go_to(".signals", notice, list=listing)
    return go_to(".signals", Notice(said), signal=earlier.signal, list=listing)


@views.post("/signals/<signal>/inside")
def look_inside(signal: str) -> ResponseReturnValue:
    work = partial(weaksignal.analyze, context.study(), within=signal)
    return context.follow("scan", f"Looking inside {signal}", work)


def _names() -> dict[str, str]:
    return {pattern.id: pattern.name for pattern in context.latest_run().patterns}


def _repeat(study: Study) -> None:
    work = partial(weaksignal.analyze, study, same_settings=True)
    context.workbench().tasks.start("scan", "Updating the signals", study.name, work)
