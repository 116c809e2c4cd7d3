"""Read what has happened since the last digest."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

import weaksignal
from weaksignal.workbench import context
from weaksignal.workbench.context import Notice, go_to
from weaksignal.workbench.rendering import render

views = Blueprint("digest", __name__)


@views.get("/digest")
def digest() -> ResponseReturnValue:
    news = weaksignal.digest(context.scanned_study(), peek=True)
    return render("news.html", digest=news, is_read=False)


@views.get("/digest/last")
def last() -> ResponseReturnValue:
    news = weaksignal.digest(context.scanned_study(), last=True)
    return render("news.html", digest=news, is_read=True)


@views.post("/digest")
def mark_as_read() -> ResponseReturnValue:
    weaksignal.digest(context.study())
    return go_to(".last", Notice("Marked as read. The next digest starts from here."))
