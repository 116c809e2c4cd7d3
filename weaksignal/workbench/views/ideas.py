"""Mine ideas for a problem, and read them."""

from functools import partial

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

import weaksignal
from weaksignal.workbench import context
from weaksignal.workbench.context import Notice, go_to
from weaksignal.workbench.forms import PAGE_SIZE, Paging
from weaksignal.workbench.rendering import render

views = Blueprint("ideas", __name__)


@views.get("/ideas")
def problems() -> ResponseReturnValue:
    return render("problems.html", problems=weaksignal.list_problems(context.scanned_study()))


@views.post("/ideas")
def mine() -> ResponseReturnValue:
    work = partial(weaksignal.ideas, context.study(), problem=request.form["problem"])
    return context.follow("ideas", "Mining ideas", work)


@views.get("/ideas/<int:number>")
def ideas(number: int) -> ResponseReturnValue:
    run, paging = context.latest_run(), Paging.read(request.args)
    kept = {mined.number: mined for mined in weaksignal.list_problems(context.study())}
    mined = kept.get(number) or abort(404)
    rows = mined.ideas[paging.offset :][:PAGE_SIZE]
    names = {signal.id: signal.name for signal in run.shortlisted}
    return render("ideas.html", names=names, mined=mined, rows=rows, paging=paging)


@views.post("/ideas/<int:number>/forget")
def forget(number: int) -> ResponseReturnValue:
    weaksignal.forget_problem(context.study(), number)
    return go_to(".problems", Notice("The problem and its ideas are forgotten."))
