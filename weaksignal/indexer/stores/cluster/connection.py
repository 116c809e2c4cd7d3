"""One way to call a cluster, through whichever official client belongs to it."""

import json
import logging
import time
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import urllib3
from pydantic_core import from_json

from weaksignal.errors import StoreError
from weaksignal.indexer.stores.cluster.access import (
    CREDENTIALS,
    TIMEOUT_SECONDS,
    ask_directly,
    authorization,
    ca_file,
    checked_url,
)
from weaksignal.indexer.stores.cluster.importing import without
from weaksignal.retries import Pace
from weaksignal.settings import Cluster

# Takes the method, path, parameters, body and content type. Gives the status and the parsed reply.
Send = Callable[[str, str, dict[str, str], bytes | None, str], tuple[int, Any]]

BUSY = (429, 502, 503, 504)
_NO_ANSWER = 0
# A full write queue empties in a moment, so the first retry comes soon.
_FIRST_PAUSE_SECONDS = 0.1
# A mistyped address should fail soon, and a node that is up answers this request at once.
_GREETING_SECONDS = 10
# Several tables are written at once, each by several threads.
_CONNECTIONS = 16


class Refusal(StoreError):
    """The cluster answered with an error, of the `kind` that it names."""

    def __init__(self, status: int, reply: Any, subject: str) -> None:
        error = reply.get("error") if isinstance(reply, dict) else None
        details = error if isinstance(error, dict) else {"reason": error}
        self.status, self.kind = status, details.get("type", "")
        self.reason = str(details.get("reason") or "no reason given")
        cause = self.reason[:300]
        fix = {
            401: f"Set {CREDENTIALS}.",
            403: "Give this user all privileges on the weaksignal-* indices, and on OpenSearch "
            "also cluster_composite_ops.",
            413: "Raise http.max_content_length on the cluster.",
        }.get(status, "Check the cluster's health, then run this again.")
        if self.kind == "cluster_block_exception":
            fix = "Free disk space on the cluster, or run an interrupted `reindex` again."
        if status == 401:
            cause = "no valid credentials"  # the server's own words can repeat what was sent
        super().__init__(f"The cluster refused {subject} ({status} {self.kind}: {cause}). {fix}")


class Connection:
    def __init__(self, location: str, settings: Cluster) -> None:
        self._settings = settings
        self.nodes = [checked_url(node, settings) for node in location.split(",")]
        self.engine = self._identify()
        adapter = _opensearch if self.engine.startswith("OpenSearch") else _elasticsearch
        self._send, self.close = adapter(self.nodes, ca_file(settings))

    def call(self, method: str, path: str, body: Any = None, **params: str) -> Any:
        """A `bytes` body is NDJSON. A busy or unreachable cluster is tried again for a while."""
        is_lines = isinstance(body, bytes)
        data = body if is_lines or body is None else json.dumps(body).encode()
        content_type = "application/x-ndjson" if is_lines else "application/json"
        for _ in self.attempts():
            status, reply = self._send(method, path, params, data, content_type)
            if status not in (_NO_ANSWER, *BUSY):
                break
        if status == _NO_ANSWER:
            raise StoreError(
                f"The cluster at {self.nodes[0]} stopped answering. Run this again when it is "
                "back; what was stored is kept."
            )
        if status >= 300:
            raise Refusal(status, reply, f"{method} {path}")
        return reply

    def attempts(self) -> Iterator[None]:
        """Sleeps longer before each new attempt, until the time for retries is used up."""
        for wait in Pace(_FIRST_PAUSE_SECONDS).waits_within(self._settings.retry_seconds):
            time.sleep(wait)
            yield

    def _identify(self) -> str:
        """Asked without a client, since each client belongs to only one of the two engines."""
        reply = self._greet("/")
        # A user may own the indices, yet not be allowed to monitor. Elasticsearch does not name
        # itself in a refusal, so it is asked something that this user may ask.
        if may_not_monitor := reply.status == 403:
            reply = self._greet(f"/weaksignal-{self._settings.study}-*/_alias")
        if reply.status in (401, 403, *BUSY):
            raise Refusal(reply.status, None, "the connection")
        is_elastic = reply.headers.get("X-Elastic-Product") == "Elasticsearch"
        if may_not_monitor and reply.status == 200:
            return "Elasticsearch" if is_elastic else "OpenSearch"
        try:
            version = reply.json()["version"]
            if is_elastic or version["distribution"] == "opensearch":
                return f"{'Elasticsearch' if is_elastic else 'OpenSearch'} {version['number']}"
        except (ValueError, LookupError, TypeError):
            pass
        raise StoreError(f"{self.nodes[0]} is not Elasticsearch or OpenSearch. Check the port.")

    def _greet(self, path: str) -> urllib3.BaseHTTPResponse:
        for _ in self.attempts():
            reply = self._first_answer(path)
            if reply.status not in BUSY:
                break
        return reply

    def _first_answer(self, path: str) -> urllib3.BaseHTTPResponse:
        for node in self.nodes:
            try:
                return ask_directly("GET", node + path, self._settings, timeout=_GREETING_SECONDS)
            except urllib3.exceptions.SSLError as error:
                raise StoreError(
                    f"TLS with {node} failed: {error}. Name the cluster's CA certificate in "
                    "cluster.ca_file, or check that the port serves https."
                ) from error
            except urllib3.exceptions.HTTPError:
                continue
        raise StoreError(
            f"Cannot connect to {', '.join(self.nodes)}. Start the cluster, or check the address "
            "and whether it is http or https."
        )


def _elasticsearch(nodes: list[str], ca: str) -> tuple[Send, Callable[[], None]]:
    with without("aiohttp", "httpx", "requests"):
        import elasticsearch

    class Serializer(elasticsearch.JsonSerializer):
        def json_loads(self, data: bytes) -> Any:
            return _parsed(data)

    client = elasticsearch.Elasticsearch(
        nodes,
        serializer=Serializer(),
        connections_per_node=_CONNECTIONS,
        headers=authorization(),
        request_timeout=TIMEOUT_SECONDS,
        max_retries=0,
        **_tls(nodes, ca),
    )

    def send(
        method: str, path: str, params: dict[str, str], body: bytes | None, content_type: str
    ) -> tuple[int, Any]:
        headers = {"accept": "application/json"} | ({"content-type": content_type} if body else {})
        try:
            reply = client.perform_request(method, path, params=params, headers=headers, body=body)
        except elasticsearch.ApiError as error:
            return error.meta.status, error.body
        except elasticsearch.TransportError:
            return _NO_ANSWER, None
        return reply.meta.status, reply.body

    return send, client.close


def _opensearch(nodes: list[str], ca: str) -> tuple[Send, Callable[[], None]]:
    try:
        with without("aiohttp"):
            import opensearchpy
    except ImportError:
        raise StoreError(
            f"{nodes[0]} is OpenSearch, which needs the opensearch extra. In the weaksignal "
            'folder, run: pip install ".[opensearch]"'
        ) from None
    # It logs each failed request with its body, though most are retried or expected.
    logging.getLogger("opensearch").setLevel(logging.ERROR)

    class Serializer(opensearchpy.JSONSerializer):
        def loads(self, s: str) -> Any:
            try:
                return _parsed(s)
            except ValueError as error:
                raise opensearchpy.SerializationError(s, error) from error

    client = opensearchpy.OpenSearch(
        nodes,
        serializer=Serializer(),
        headers=authorization(),
        timeout=TIMEOUT_SECONDS,
        max_retries=0,
        pool_maxsize=_CONNECTIONS,
        **_tls(nodes, ca),
    )

    def send(
        method: str, path: str, params: dict[str, str], body: bytes | None, content_type: str
    ) -> tuple[int, Any]:
        headers = {"content-type": content_type}
        try:
            return 200, client.transport.perform_request(
                method, path, params=dict(params), body=body, headers=headers
            )
        except opensearchpy.TransportError as error:
            status = error.status_code
            return (status, error.info) if isinstance(status, int) else (_NO_ANSWER, None)

    return send, client.close


def _parsed(reply: str | bytes) -> Any:
    try:
        return from_json(reply, cache_strings="keys")
    except ValueError:  # the slower parser also takes half a surrogate pair
        return json.loads(reply)


def _tls(nodes: list[str], ca: str) -> Mapping[str, Any]:
    return {"ca_certs": ca, "verify_certs": True} if nodes[0].startswith("https") else {}
