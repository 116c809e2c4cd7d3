"""A lock on a cluster, which a killed holder cannot keep.

The lock is one row that names its holder, and each write to it succeeds only if the row is still
as the writer last saw it. The holder keeps rewriting the row. Whoever watches it stay the same for
long enough may take it over, so no two machines' clocks are ever compared.
"""

import random
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from weaksignal.errors import StoreError
from weaksignal.indexer.stores.cluster.connection import Connection, Refusal

# What a kill costs the next writer. A live holder may miss many renewals on a busy machine.
LEASE_SECONDS = 10.0
RENEWAL_SECONDS = 0.5
# Far longer than it takes to publish the largest study.
PATIENCE_SECONDS = 1800
_POLL_SECONDS = 0.2
_NOT_FOUND, _CONFLICT = 404, 409

# The request parameters that make a write depend on the row being as it was seen.
Condition = dict[str, str]


class Lease:
    """It may be nested, and the threads of one command share it."""

    def __init__(self, connection: Connection, alias: str, name: str) -> None:
        self._connection, self._path = connection, f"/{alias}/_doc/{name}"
        self._entering, self._writing = threading.Lock(), threading.Lock()
        self._depth, self._token = 0, ""
        self._condition: Condition = {}
        self._holding = ExitStack()

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._entering:
            if not self._depth:
                self._holding.enter_context(self._renewed())
            self._depth += 1
        try:
            yield
        finally:
            with self._entering:
                self._depth -= 1
                if not self._depth:
                    self._holding.close()

    @property
    def depth(self) -> int:
        """How many times this command holds it now."""
        return self._depth

    def confirm(self) -> None:
        """Call this before a write that counts: a holder that slept may have been replaced."""
        if self._depth and not self._write(self._token):
            raise StoreError(
                "This command stood still for so long that another has taken over the study's "
                "lock. Run this again."
            )

    @contextmanager
    def _renewed(self) -> Iterator[None]:
        def renew() -> None:
            while not released.wait(RENEWAL_SECONDS):
                with suppress(StoreError):  # `confirm` reports it, where it matters
                    self._write(self._token)

        self._acquire()
        released, renewer = threading.Event(), threading.Thread(target=renew, daemon=True)
        renewer.start()
        try:
            yield
        finally:
            released.set()
            renewer.join()
            with suppress(StoreError):  # then it lapses
                self._write(None)

    def _acquire(self) -> None:
        self._token, self._condition = secrets.token_hex(8), {}
        began = unchanged_since = time.monotonic()
        while time.monotonic() - began < PATIENCE_SECONDS:
            holder, condition = self._read()
            if condition != self._condition:
                self._condition, unchanged_since = condition, time.monotonic()
            is_free = not holder or time.monotonic() - unchanged_since >= LEASE_SECONDS
            if is_free and self._write(self._token):
                return
            time.sleep(random.uniform(0, _POLL_SECONDS))
        raise StoreError(
            "The study is being written by another command. Try again when that has finished."
        )

    def _read(self) -> tuple[str | None, Condition]:
        try:
            row = self._connection.call("GET", self._path)
        except Refusal as refusal:
            if refusal.status != _NOT_FOUND:
                raise
            return None, {"op_type": "create"}
        return row["_source"].get("value"), _unchanged_since(row)

    def _write(self, holder: str | None) -> bool:
        """False if another command has written the row since this one saw it."""
        with self._writing:
            while True:
                try:
                    reply = self._connection.call(
                        "PUT",
                        self._path,
                        {"value": holder},
                        require_alias="true",
                        **self._condition,
                    )
                except Refusal as refusal:
                    if refusal.status != _CONFLICT:
                        raise
                else:
                    self._condition = _unchanged_since(reply)
                    return True
                # A request whose answer was lost is sent again, and then conflicts with itself.
                present_holder, condition = self._read()
                if present_holder != self._token:
                    return False
                self._condition = condition


def _unchanged_since(row: dict[str, int]) -> Condition:
    return {"if_seq_no": str(row["_seq_no"]), "if_primary_term": str(row["_primary_term"])}
