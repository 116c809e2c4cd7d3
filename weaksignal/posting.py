"""Post JSON to a service that the analyst has chosen."""

import ssl
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any
from urllib.request import getproxies

import certifi
import urllib3
from yarl import URL

from weaksignal.proxies import proxy_for
from weaksignal.retries import Pace, WaitTooLong, is_busy, retry_after
from weaksignal.settings import THIS_MACHINE

# Enough of an error to tell its cause.
_SAID_CHARACTERS = 200


class NoAnswer(Exception):
    """Its message says why, and follows the service's name. It never holds the address."""


def post(
    url: str,
    body: Any,
    headers: Mapping[str, str],
    seconds: float,
    may_repeat: Callable[[int], bool] = is_busy,
) -> urllib3.BaseHTTPResponse:
    """Asks again after a status that `may_repeat`. A redirect is not followed."""
    pace = Pace()
    try:
        with _pool_for(URL(url), seconds) as pool:
            for wait in pace.waits():
                time.sleep(wait)
                reply = pool.request("POST", url, json=body, headers=headers, redirect=False)
                if not may_repeat(reply.status):
                    break
                pace.back_off(retry_after(reply.headers))
    except urllib3.exceptions.HTTPError as error:
        raise NoAnswer(f"cannot be reached ({type(error).__name__})") from None
    except WaitTooLong as later:
        minutes = (later.until - time.time()) / 60
        raise NoAnswer(f"is busy; run this again in {minutes:.0f} minutes") from None
    return reply


def said_by_server(reply: bytes | str, secrets: Iterable[str | None]) -> str:
    """The start of an error, on one line, and without any secret that it echoes."""
    said = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        said = said.replace(secret, "…")
    return " ".join(said.split())[:_SAID_CHARACTERS] or "no cause given"


def trusted_authorities() -> ssl.SSLContext:
    trusted = ssl.create_default_context()
    trusted.load_verify_locations(certifi.where())  # Python on macOS may come with no authorities
    return trusted


def is_private(url: URL) -> bool:
    """Whether nobody on the way can read a secret that is sent there."""
    return url.scheme == "https" or (url.scheme == "http" and url.host in THIS_MACHINE)


def _pool_for(url: URL, seconds: float) -> urllib3.PoolManager:
    options: dict[str, Any] = {
        "ssl_context": trusted_authorities(),
        "retries": False,
        "timeout": seconds,
    }
    if url.host in THIS_MACHINE or not (address := proxy_for(url, getproxies())):
        return urllib3.PoolManager(**options)
    proxy = URL(address)
    login = f"{proxy.user}:{proxy.password or ''}" if proxy.user else None
    headers = urllib3.make_headers(proxy_basic_auth=login)
    return urllib3.ProxyManager(str(proxy.with_user(None)), proxy_headers=headers, **options)
