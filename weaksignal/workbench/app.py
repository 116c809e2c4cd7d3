"""The Flask application: its addresses, templates and error pages."""

from typing import Any

from flask import Flask, Response, g, redirect, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from weaksignal import limits
from weaksignal.errors import WeakSignalError
from weaksignal.report import pages
from weaksignal.workbench.context import NotScannedError, Workbench
from weaksignal.workbench.rendering import render
from weaksignal.workbench.views import digest, handover, ideas, search, signals, study, tasks

# One file at the limit, with the form around it.
REQUEST_BYTES = limits.FILE_BYTES + limits.MEGABYTE
# The longest hypothesis, in letters of three bytes that a form writes as nine.
_FORM_BYTES = 4 * limits.MEGABYTE
_SHARED_FILES = {"base.css": "text/css", "tips.js": "text/javascript"}


def create_app(workbench: Workbench) -> Flask:
    # No analysis can be called "-".
    app = Flask("weaksignal.workbench", static_url_path="/-")
    app.extensions["workbench"] = workbench
    app.config |= {"MAX_CONTENT_LENGTH": REQUEST_BYTES, "MAX_FORM_MEMORY_SIZE": _FORM_BYTES}
    for module in (signals, search, ideas, digest, handover, study, tasks):
        app.register_blueprint(module.views, url_prefix="/<analysis>")

    @app.get("/")
    @app.get("/<analysis>/")
    def home() -> ResponseReturnValue:
        return redirect(url_for("signals.signals"))

    @app.get("/-/shared/<any('base.css', 'tips.js'):name>")
    def shared_file(name: str) -> ResponseReturnValue:
        return Response(pages.asset(name), mimetype=_SHARED_FILES[name])

    @app.url_value_preprocessor
    def read_analysis(endpoint: str | None, values: dict[str, Any] | None) -> None:
        g.analysis = (values or {}).pop("analysis", workbench.first_analysis)

    @app.url_defaults
    def keep_analysis(endpoint: str, values: dict[str, Any]) -> None:
        if "." in endpoint:
            values.setdefault("analysis", g.analysis)

    app.after_request(_uncached)
    app.register_error_handler(NotScannedError, _not_scanned)
    app.register_error_handler(WeakSignalError, _refused)
    app.register_error_handler(OSError, _refused)
    app.register_error_handler(HTTPException, _failed)
    return app


def _uncached(response: Response) -> Response:
    """Going back must not show labels as they were, and no page is left on the disk."""
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _not_scanned(_: NotScannedError) -> ResponseReturnValue:
    return render("not_scanned.html")


def _refused(error: Exception) -> ResponseReturnValue:
    return render("problem.html", problem=str(error)), 400


def _failed(error: HTTPException) -> ResponseReturnValue:
    problems = {
        404: "The workbench has no page at this address.",
        500: "A fault in weaksignal stopped this. The window that it runs in has the trace.",
        RequestEntityTooLarge.code: "That is more than the workbench takes at once. Send less.",
    }
    code = error.code or 500
    return render("problem.html", problem=problems.get(code, error.description)), code
