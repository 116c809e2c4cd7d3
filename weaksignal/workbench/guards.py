"""Let in only the analyst's own browser, and keep its pages from loading anything foreign."""

import hmac
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wrappers import Request, Response

LOOPBACK = "127.0.0.1"
_HTTP_PORT = 80
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    # Addresses hold the token. With "no-referrer", a form would send its Origin as "null".
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def guarded(application: WSGIApplication, token: str, port: int) -> WSGIApplication:
    """The application, at /TOKEN/.

    The token is in the path and not in a cookie, which every port of this machine would be sent.
    """
    names = (LOOPBACK, "localhost")
    hosts = {f"{name}:{port}" for name in names} | set(names if port == _HTTP_PORT else ())

    def guard(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            return start_response(status, [*headers, *_HEADERS.items()], *error)

        given, slash, rest = environ["PATH_INFO"].removeprefix("/").partition("/")
        if refusal := _refusal(Request(environ), hosts, given, token):
            return Response(refusal, 403, mimetype="text/plain")(environ, start)
        return application(environ | {"SCRIPT_NAME": f"/{token}", "PATH_INFO": slash + rest}, start)

    return guard


def _refusal(request: Request, hosts: set[str], given: str, token: str) -> str | None:
    host, origin = request.headers.get("Host", "").lower(), request.headers.get("Origin")
    # Any site can point a name of its own at this machine.
    if host not in hosts:
        return f"The workbench answers only as {LOOPBACK} or localhost, at its own port."
    if not hmac.compare_digest(given.encode(), token.encode()):
        return (
            "This address lacks the workbench's token, which is new each time that it starts. "
            "Open the address that `weaksignal serve` printed."
        )
    if origin != f"http://{host}" and (origin or request.method not in ("GET", "HEAD")):
        return "The workbench takes requests only from its own pages."
    return None
