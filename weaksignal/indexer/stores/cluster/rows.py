"""Read and write many rows. A cluster reports failures inside HTTP 200, so each item is checked."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import pairwise
from math import ceil
from typing import Any

from pydantic_core import to_json

from weaksignal import limits
from weaksignal.batches import batched, in_parallel
from weaksignal.errors import StoreError
from weaksignal.indexer.stores.cluster.connection import BUSY, Connection, Refusal

# A key, and its row or None to delete it.
Change = tuple[str, Mapping[str, Any] | None]
Query = dict[str, Any]
Hit = dict[str, Any]

_BULK_BYTES = limits.MEGABYTE
# The server's own limit is 65,536.
FILTER_VALUES = 60_000
# Slices differ in size by chance, and one that overflows is read again in pages.
_SLICE_ROOM = 1.25


def key_of(name: str) -> str:
    """An _id has at most 512 bytes, and a name may have more."""
    return blake2b(name.encode(), digest_size=12).hexdigest()


def any_of(clauses: Iterable[Query]) -> Query:
    return {"bool": {"should": list(clauses) or [{"match_none": {}}], "minimum_should_match": 1}}


def among(field: str, values: Iterable[str]) -> Query:
    return any_of({"terms": {field: batch}} for batch in batched(values, FILTER_VALUES))


class Rows:
    """The rows behind one alias. `unblock` is called when their index refuses writes."""

    def __init__(
        self, connection: Connection, alias: str, unblock: Callable[[], None] | None = None
    ) -> None:
        self._connection, self.alias, self._unblock = connection, alias, unblock

    def write(self, changes: Iterable[Change]) -> None:
        def encoded(key: str, row: Mapping[str, Any] | None) -> bytes:
            if row is None:
                return f'{{"delete":{{"_id":"{key}"}}}}\n'.encode()
            return b'{"index":{"_id":"%b"}}\n%b\n' % (key.encode(), to_json(row))

        items = (encoded(*change) for change in changes)
        deque(in_parallel(self._bulk, batched(items, _BULK_BYTES, len)), maxlen=0)

    def refresh(self) -> None:
        self._connection.call("POST", f"/{self.alias}/_refresh")

    def get(self, keys: Sequence[str], **params: str) -> dict[str, Any]:
        """The sources of those keys that exist."""
        found = self.each("_mget", keys, "docs._source", **params)
        return {key: item["_source"] for key, item in found.items() if item["found"]}

    def each(
        self, endpoint: str, keys: Sequence[str], wanted: str, **params: str
    ) -> dict[str, Any]:
        """One answer for each key, placed by _id, since answers come in any order."""
        answers: dict[str, Any] = {}
        params["filter_path"] = f"docs._id,docs.found,docs.error,{wanted}"
        for _ in self._connection.attempts():
            if not (missing := [key for key in keys if key not in answers]):
                return answers
            path = f"/{self.alias}/{endpoint}"
            items = self._connection.call("POST", path, {"ids": missing}, **params).get("docs", [])
            answers |= {item["_id"]: item for item in items if "error" not in item}
            if len(answers) == len(set(keys)):
                return answers
        failed = next((item for item in items if "error" in item), None)
        key = next(key for key in keys if key not in answers)
        raise Refusal(503, failed, f"to give {key} of {self.alias}")

    def search(self, body: Mapping[str, Any], **params: str) -> Any:
        path = f"/{self.alias}/_search"
        for _ in self._connection.attempts():
            try:
                reply = self._connection.call(
                    "POST", path, body, allow_partial_search_results="false", **params
                )
            except Refusal as refusal:
                # The alias moved, or a node left, between the two phases of the search.
                if refusal.status not in (404, 500):
                    raise
                failure: StoreError = refusal
                continue
            shards = reply["_shards"]
            if shards["successful"] == shards["total"] and not reply["timed_out"]:
                return reply
            failure = StoreError(f"A shard of {self.alias} is missing. Check the cluster's health.")
        raise failure

    def count(self, query: Query | None = None) -> int:
        body = {"size": 0, "track_total_hits": True, "query": query or {"match_all": {}}}
        return int(self.search(body)["hits"]["total"]["value"])

    def scan(self, *, page: int = 2000, **body: Any) -> Iterator[Hit]:
        """Every hit, in the order of the keys, or of a `sort` in which no two rows tie."""
        body = {"sort": ["key"], **body, "size": page}
        while hits := self._hits(body):
            yield from hits
            if len(hits) < page:
                return
            body["search_after"] = hits[-1]["sort"]

    def keys(self, query: Query) -> list[str]:
        """They come from the sorting, so no row is read."""
        return [hit["sort"][0] for hit in self.scan(query=query, stored_fields="_none_", page=5000)]

    def slices(self, size: int) -> list[Query]:
        """Queries that divide the rows into parts of about this size, since keys are hashes."""
        parts = ceil(self.count() / size) or 1
        edges = [*(f"{number * 16**8 // parts:08x}" for number in range(parts)), "g"]
        return [{"range": {"key": {"gte": low, "lt": high}}} for low, high in pairwise(edges)]

    def slice(self, query: Query, size: int, **body: Any) -> list[Hit]:
        """The hits of one of the `slices`, in any order."""
        room = ceil(size * _SLICE_ROOM)
        hits = self._hits({**body, "query": query, "sort": ["_doc"], "size": room})
        return hits if len(hits) < room else list(self.scan(query=query, page=room, **body))

    def _hits(self, body: Mapping[str, Any]) -> list[Hit]:
        parts = ("_id", "_source", "fields", "sort", "_seq_no", "_primary_term")
        wanted = ",".join(["_shards", "timed_out", *(f"hits.hits.{part}" for part in parts)])
        reply = self.search({**body, "track_total_hits": False}, filter_path=wanted)
        return list(reply.get("hits", {}).get("hits", ()))

    def _bulk(self, items: list[bytes], *, may_unblock: bool = True) -> None:
        for _ in self._connection.attempts():
            # Without require_alias, a write to an index that is gone would create a new one.
            reply = self._connection.call(
                "POST",
                f"/{self.alias}/_bulk",
                b"".join(items),
                require_alias="true",
                filter_path="items.*.status,items.*.error",
            )
            outcomes = (next(iter(item.values())) for item in reply["items"])
            failed = [pair for pair in zip(items, outcomes, strict=True) if "error" in pair[1]]
            if not failed:
                return
            items = [item for item, _ in failed]
            if may_unblock and self._unblock and any(_is_blocked(pair[1]) for pair in failed):
                self._unblock()
                self._bulk(items, may_unblock=False)
                return
            lasting = [pair for pair in failed if not _may_pass(pair[1])]
            if lasting:
                break
        item, outcome = (lasting or failed)[0]
        row = json.loads(item.split(b"\n")[1] or "{}")
        name = row.get("id") or row.get("document") or "a row"
        raise Refusal(outcome["status"], outcome, f"to store {name} in {self.alias}")


def _may_pass(outcome: Mapping[str, Any]) -> bool:
    """`reindex` blocks writes for a moment, and a node that leaves fails those under way."""
    return outcome["status"] in (500, *BUSY) or _is_blocked(outcome)


def _is_blocked(outcome: Mapping[str, Any]) -> bool:
    return bool(outcome["error"].get("type") == "cluster_block_exception")
