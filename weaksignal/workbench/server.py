"""Listen on this machine, and serve the workbench until Ctrl-C."""

import logging
import re
import secrets
import socket
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from waitress.server import create_server

from weaksignal.errors import SettingsError
from weaksignal.settings import secret
from weaksignal.workbench.app import REQUEST_BYTES, create_app
from weaksignal.workbench.context import Workbench
from weaksignal.workbench.guards import LOOPBACK, guarded

USUAL_PORT = 8740
_LAST_PORT = 65535
_TOKEN_VARIABLE = "WEAKSIGNAL_WORKBENCH_TOKEN"
_TOKEN_BYTES, _SHORTEST_TOKEN = 18, 20
# A browser opens six connections, and a label may have to wait for the store's lock.
_THREADS = 8


def serve(
    path: str | Path = "study.toml",
    overrides: Mapping[str, Any] = {},
    *,
    port: int | None = None,
    on_ready: Callable[[str], None] = print,
) -> None:
    """Serve the workbench for this study file, which need not exist yet, until Ctrl-C.

    `overrides` are those of `Study.load`. `on_ready` is given the address to open.
    """
    token = _token()
    with closing(Workbench(Path(path), overrides)) as workbench, _listening(port) as listener:
        port = listener.getsockname()[1]
        logging.getLogger("waitress.queue").disabled = True  # a short wait is no news
        server = create_server(
            guarded(create_app(workbench), token, port),
            sockets=[listener],
            threads=_THREADS,
            max_request_body_size=REQUEST_BYTES,
            ident="weaksignal",
        )
        on_ready(f"http://{LOOPBACK}:{port}/{token}/")
        server.run()


def _token() -> str:
    token = secret(_TOKEN_VARIABLE) or secrets.token_urlsafe(_TOKEN_BYTES)
    if len(token) < _SHORTEST_TOKEN or not re.fullmatch(r"[\w-]+", token):
        raise SettingsError(
            f"{_TOKEN_VARIABLE} needs at least {_SHORTEST_TOKEN} letters, digits, hyphens or "
            "underscores. Choose them at random, or unset it to get a new token each time."
        )
    return token


def _listening(port: int | None) -> socket.socket:
    """Unless a port is asked for, the usual one or else any that is free."""
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, USUAL_PORT))
    elif not 0 <= port <= _LAST_PORT:
        raise SettingsError(f"There is no port {port}. Choose one up to {_LAST_PORT}.")
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError as error:
        raise SettingsError(
            f"Cannot listen on port {port}: another program has it, or it is reserved. "
            "Choose another with --port, or leave that out."
        ) from error
