"""A study's indices and aliases. Only an index that carries our mark is ever changed."""

import secrets
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from weaksignal.batches import batched
from weaksignal.errors import MissingStudyError, StoreError
from weaksignal.indexer.stores import FORMAT_VERSION, check_format
from weaksignal.indexer.stores.cluster import mappings
from weaksignal.indexer.stores.cluster.connection import Connection, Refusal
from weaksignal.indexer.stores.cluster.rows import Query, Rows
from weaksignal.settings import Cluster

# `documents` is made last, so a study that has it has them all.
BASE_KINDS = ("sentences", "runs", "shelves", "documents")
# An index of its own, which `reindex` neither blocks nor replaces.
LOCKS = "locks"
# Lets searches that began on an old index finish before it is deleted.
_GRACE_SECONDS = 0.2
# A request's first line has at most 4,096 bytes, and an index's name 255.
_NAMES_A_CALL = 12


def alias_of(study: str, kind: str, name: str | None = None) -> str:
    return "-".join(filter(None, ["weaksignal", study, name, kind]))


@dataclass(frozen=True)
class Index:
    name: str
    aliases: frozenset[str]
    mark: Mapping[str, Any]  # empty if the index is not ours
    is_blocked: bool
    step: int | None  # the one that its readers see, if its rows come and go in steps


@dataclass(frozen=True)
class Draft:
    """A new index, or the next step of one in use. Readers see it once it is swapped in."""

    index: str
    alias: str
    rows: Rows
    step: int | None = None


def as_of(step: int) -> Query:
    """The rows that had come by this step, and had not gone."""
    later, gone = {mappings.CAME: {"gt": step}}, {mappings.WENT: {"lte": step}}
    return {"bool": {"must_not": [{"range": later}, {"range": gone}]}}


def _step_of(alias: Mapping[str, Any]) -> int | None:
    try:
        return int(alias["filter"]["bool"]["must_not"][0]["range"][mappings.CAME]["gt"])
    except (LookupError, TypeError):
        return None


class Indices:
    def __init__(self, connection: Connection, settings: Cluster) -> None:
        self._connection, self._settings = connection, settings

    def alias(self, kind: str, name: str | None = None) -> str:
        return alias_of(self._settings.study, kind, name)

    def rows(self, kind: str, unblock: Callable[[], None] | None = None) -> Rows:
        return Rows(self._connection, self.alias(kind), unblock)

    def table(self, kind: str, name: str) -> Rows:
        return Rows(self._connection, self.alias(kind, name))

    def open(self, *, create: bool) -> None:
        missing = self._missing(BASE_KINDS)
        if missing and not create:
            raise MissingStudyError(
                f'There is no study "{self._settings.study}" at {self._connection.nodes[0]}. '
                "Run `weaksignal scan FOLDER` first, or choose one with --study."
            )
        self._create_shared(missing)

    def prepare_for_writing(self) -> None:
        """Each step is one request, so the next writer finishes what a kill has interrupted."""
        for index in self._inventory():
            if index.mark and index.mark["format"] < FORMAT_VERSION:
                self._upgrade(index)
        self._create_shared(self._missing([LOCKS]))

    def behind(self, alias: str) -> Index | None:
        return self._behind(alias, self._inventory())

    def draft(self, kind: str, name: str | None = None, run: str | None = None) -> Draft:
        alias = self.alias(kind, name)
        index = f"{alias}-{datetime.now(UTC):%Y%m%d%H%M%S%f}{secrets.token_hex(2)}"
        self._create(index, kind, f"{index}-draft", {"alias": alias, "run": run})
        step = 0 if kind in mappings.STEPPED else None
        return Draft(index, alias, Rows(self._connection, f"{index}-draft"), step)

    def next_steps(self, name: str, confirm_lock: Callable[[], None]) -> list[Draft]:
        """One for each of the stepped tables, or none if they must be written anew.

        A step is written through an alias of its own, until it is swapped in. So an index that
        still has such an alias holds half a step, whose writer may even wake up and go on.
        """
        aliases, inventory = (
            [self.alias(kind, name) for kind in mappings.STEPPED],
            self._inventory(),
        )
        drafts = []
        for alias in aliases:
            index = self._behind(alias, inventory)
            if not index or index.step is None or any(map(_is_draft, index.aliases)):
                return []
            rows = Rows(self._connection, f"{index.name}-{secrets.token_hex(4)}-draft")
            drafts.append(Draft(index.name, alias, rows, index.step + 1))
        actions = [{"add": {"index": draft.index, "alias": draft.rows.alias}} for draft in drafts]
        self._connection.call("POST", "/_aliases", {"actions": actions})
        confirm_lock()  # so whoever takes the lock over from now on sees these aliases
        return drafts

    def swap_in(self, drafts: list[Draft], confirm_lock: Callable[[], None]) -> None:
        """Move all aliases in one step, then delete the old indices and abandoned drafts."""
        self._connection.call("POST", f"/{','.join(d.rows.alias for d in drafts)}/_refresh")
        inventory = self._inventory()
        actions: list[dict[str, Any]] = []
        for draft in drafts:
            if (old := self._behind(draft.alias, inventory)) and old.name != draft.index:
                actions.append({"remove": {"index": old.name, "alias": draft.alias}})
            # An alias has one write index at most, so two swaps at once cannot both succeed.
            added = {"index": draft.index, "alias": draft.alias, "is_write_index": True}
            seen = {} if draft.step is None else {"filter": as_of(draft.step)}
            actions.append({"add": added | seen})
            actions.append({"remove": {"index": draft.index, "alias": draft.rows.alias}})
        confirm_lock()
        try:
            self._connection.call("POST", "/_aliases", {"actions": actions})
        except Refusal:
            # A request whose answer was lost is sent again, and then finds its work done.
            present = self.behind(drafts[0].alias)
            if not present or (present.name, present.step) != (drafts[0].index, drafts[0].step):
                raise
        new = {draft.alias: draft.index for draft in drafts}
        obsolete = [
            index
            for index in inventory
            if index.name != new.get(index.mark.get("alias", ""), index.name)
        ]
        stepped = [draft for draft in drafts if draft.step]
        if obsolete or stepped:
            time.sleep(_GRACE_SECONDS)
        self._delete(obsolete)
        for draft in stepped:
            gone = {"query": {"range": {mappings.WENT: {"lte": draft.step}}}}
            path = f"/{draft.index}/_delete_by_query"
            reply = self._connection.call("POST", path, gone, conflicts="proceed", refresh="true")
            if reply["failures"]:  # they may quote a document that is being removed
                raise Refusal(503, {"error": reply["failures"][0].get("cause")}, f"POST {path}")

    def undo_rebuild(self) -> None:
        """If a killed `reindex` has left writes blocked, allow them and delete its drafts.

        Needs the lock, since a `reindex` that is alive holds that while it blocks writes.
        """
        aliases = {self.alias(kind) for kind in BASE_KINDS}
        indices = [index for index in self._inventory() if index.mark.get("alias") in aliases]
        if any(index.is_blocked and index.aliases & aliases for index in indices):
            self._delete(index for index in indices if not index.aliases & aliases)
            self.block_writes(False)

    def block_writes(self, blocked: bool) -> None:
        path = "/" + ",".join(self.alias(kind) for kind in BASE_KINDS)
        if blocked:
            # Unlike the setting, this waits for the writes under way.
            self._connection.call("PUT", f"{path}/_block/write")
        else:
            self._connection.call("PUT", f"{path}/_settings", {"index.blocks.write": None})

    def _missing(self, kinds: Iterable[str]) -> list[str]:
        inventory = self._inventory()
        return [kind for kind in kinds if not self._behind(self.alias(kind), inventory)]

    def _create_shared(self, kinds: list[str]) -> None:
        """Commands that start together choose the same names, and so share the indices."""
        for kind in kinds:
            alias = self.alias(kind)
            self._create(f"{alias}-0", kind, alias, {"alias": alias})
        if kinds and (taken := self._missing(kinds)):
            raise _foreign(f"{self.alias(taken[0])}-0")

    def _upgrade(self, index: Index) -> None:
        """Add the fields that the index lacks, and mark it, so that older versions refuse it."""
        path, kind = f"/{index.name}/_mapping", index.mark["alias"].rpartition("-")[2]
        try:
            present = self._connection.call("GET", path)[index.name]["mappings"]["properties"]
            wanted = _mapping(kind, index.mark)
            lacking = {name: f for name, f in wanted["properties"].items() if name not in present}
            self._connection.call("PUT", path, {"properties": lacking, "_meta": wanted["_meta"]})
        except Refusal as refusal:
            if refusal.kind != "index_not_found_exception":  # replaced meanwhile
                raise

    def _delete(self, indices: Iterable[Index]) -> None:
        for batch in batched((index.name for index in indices), _NAMES_A_CALL):
            self._connection.call("DELETE", f"/{','.join(batch)}", ignore_unavailable="true")

    def _create(self, index: str, kind: str, alias: str, mark: dict[str, Any]) -> None:
        layout = {
            "number_of_shards": self._settings.shards if kind not in ("patterns", LOCKS) else None,
            "number_of_replicas": self._settings.replicas,
            # Fewer refreshes leave fewer segments to merge. We refresh these ourselves.
            "refresh_interval": "30s" if kind in ("sentences", *mappings.STEPPED) else None,
        }
        # Left out unless they are set, since a serverless cluster refuses them.
        settings = {key: value for key, value in layout.items() if value is not None}
        body: dict[str, Any] = {
            "settings": settings | mappings.settings(_layout_of(kind)),
            "mappings": _mapping(kind, mark),
            "aliases": {alias: {"is_write_index": True}},
        }
        try:
            self._put(index, body)
        except Refusal as refusal:
            # A serverless cluster stores every field as it was sent, which only costs space.
            if "not allowed in source" not in refusal.reason:
                raise
            body["mappings"].pop("_source", None)
            self._put(index, body)

    def _put(self, index: str, body: Mapping[str, Any]) -> None:
        try:
            self._connection.call("PUT", f"/{index}", body)
        except Refusal as refusal:
            if refusal.kind != "resource_already_exists_exception":
                raise

    def _inventory(self) -> list[Index]:
        found = self._connection.call(
            "GET",
            f"/{self.alias('*')}",
            filter_path="*.aliases,*.mappings._meta,*.settings.index.uuid,*.settings.index.blocks",
        )
        return [
            Index(
                name,
                frozenset(about.get("aliases", ())),
                mark,
                settings.get("blocks", {}).get("write") == "true",
                _step_of(about.get("aliases", {}).get(mark.get("alias"), {})),
            )
            for name, about in found.items()
            for mark in [about.get("mappings", {}).get("_meta", {}).get("weaksignal", {})]
            # A serverless cluster shows only the settings that its users may change.
            for settings in [about.get("settings", {}).get("index", {})]
        ]

    def _behind(self, alias: str, inventory: list[Index]) -> Index | None:
        found = [index for index in inventory if alias == index.name or alias in index.aliases]
        for index in found:
            if index.mark.get("alias") != alias:
                raise _foreign(index.name)
            check_format(index.mark["format"], f"The index {index.name}")
        return found[0] if found else None


def _layout_of(kind: str) -> str:
    return "shelves" if kind == LOCKS else kind  # a lock is one small value


def _mapping(kind: str, mark: Mapping[str, Any]) -> dict[str, Any]:
    fields = mappings.mapping(_layout_of(kind))
    return fields | {"_meta": {"weaksignal": {**mark, "format": FORMAT_VERSION}}}


def _is_draft(alias: str) -> bool:
    return alias.endswith("-draft")


def _foreign(index: str) -> StoreError:
    return StoreError(
        f"The index {index} is in the way, and weaksignal did not create it. It was left as it "
        "is; choose another name with --study."
    )
