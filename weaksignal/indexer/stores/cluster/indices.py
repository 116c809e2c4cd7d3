"""A study's indices and aliases. Only an index that carries our mark is ever changed."""

import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from weaksignal.errors import StoreError
from weaksignal.indexer.stores import FORMAT_VERSION, check_format
from weaksignal.indexer.stores.cluster import mappings
from weaksignal.indexer.stores.cluster.connection import Connection, Refusal
from weaksignal.indexer.stores.cluster.rows import Rows
from weaksignal.settings import Cluster

# `documents` is made last, so a study that has it has them all.
BASE_KINDS = ("sentences", "runs", "shelves", "documents")
# Lets searches that began on an old index finish before it is deleted.
_GRACE_SECONDS = 0.2


def alias_of(study: str, kind: str, name: str | None = None) -> str:
    return "-".join(filter(None, ["weaksignal", study, name, kind]))


@dataclass(frozen=True)
class Index:
    name: str
    aliases: frozenset[str]
    mark: Mapping[str, Any]  # empty if the index is not ours


@dataclass(frozen=True)
class Draft:
    """A new index that readers do not see until it is swapped in."""

    index: str
    alias: str
    rows: Rows


class Indices:
    def __init__(self, connection: Connection, settings: Cluster) -> None:
        self._connection, self._settings = connection, settings

    def alias(self, kind: str, name: str | None = None) -> str:
        return alias_of(self._settings.study, kind, name)

    def rows(self, kind: str) -> Rows:
        return Rows(self._connection, self.alias(kind))

    def open(self, *, create: bool) -> None:
        inventory = self._inventory()
        missing = [kind for kind in BASE_KINDS if not self._behind(self.alias(kind), inventory)]
        if missing and not create:
            raise StoreError(
                f'There is no study "{self._settings.study}" at {self._connection.nodes[0]}. '
                "Run `weaksignal scan FOLDER` first, or choose one with --study."
            )
        for kind in missing:
            # Commands that start together choose the same name, and so share one index.
            self._create(
                f"{self.alias(kind)}-0", kind, self.alias(kind), {"alias": self.alias(kind)}
            )
        if missing and not all(self.behind(self.alias(kind)) for kind in missing):
            raise _foreign(f"{self.alias(missing[0])}-0")

    def behind(self, alias: str) -> Index | None:
        return self._behind(alias, self._inventory())

    def draft(self, kind: str, name: str | None = None, run: str | None = None) -> Draft:
        alias = self.alias(kind, name)
        index = f"{alias}-{datetime.now(UTC):%Y%m%d%H%M%S%f}{secrets.token_hex(2)}"
        self._create(index, kind, f"{index}-draft", {"alias": alias, "run": run})
        return Draft(index, alias, Rows(self._connection, f"{index}-draft"))

    def swap_in(self, drafts: list[Draft]) -> None:
        """Move all aliases in one step, then delete what is older, abandoned drafts included."""
        for draft in drafts:
            draft.rows.refresh()
        inventory = self._inventory()
        actions: list[dict[str, Any]] = []
        for draft in drafts:
            if old := self._behind(draft.alias, inventory):
                actions.append({"remove": {"index": old.name, "alias": draft.alias}})
            # An alias has one write index at most, so two swaps at once cannot both succeed.
            actions.append(
                {"add": {"index": draft.index, "alias": draft.alias, "is_write_index": True}}
            )
            actions.append({"remove": {"index": draft.index, "alias": draft.rows.alias}})
        self._connection.call("POST", "/_aliases", {"actions": actions})
        obsolete = [
            index.name
            for draft in drafts
            for index in inventory
            if index.mark.get("alias") == draft.alias
            and (index.name < draft.index or draft.alias in index.aliases)
        ]
        if obsolete:
            time.sleep(_GRACE_SECONDS)
        for name in obsolete:
            self._connection.call("DELETE", f"/{name}", ignore_unavailable="true")

    def block_writes(self, blocked: bool) -> None:
        path = "/" + ",".join(self.alias(kind) for kind in BASE_KINDS)
        if blocked:
            # Unlike the setting, this waits for the writes under way.
            self._connection.call("PUT", f"{path}/_block/write")
        else:
            self._connection.call("PUT", f"{path}/_settings", {"index.blocks.write": None})

    def _create(self, index: str, kind: str, alias: str, mark: dict[str, Any]) -> None:
        layout = {
            "number_of_shards": self._settings.shards if kind != "patterns" else None,
            "number_of_replicas": self._settings.replicas,
            # Nothing of ours searches it, and fewer refreshes leave fewer segments to merge.
            "refresh_interval": "30s" if kind == "sentences" else None,
        }
        # Left out unless they are set, since a serverless cluster refuses them.
        settings = {key: value for key, value in layout.items() if value is not None}
        body = {
            "settings": settings | {"analysis": mappings.analysis()},
            "mappings": mappings.mapping(kind)
            | {"_meta": {"weaksignal": mark | {"format": FORMAT_VERSION}}},
            "aliases": {alias: {"is_write_index": True}},
        }
        try:
            self._connection.call("PUT", f"/{index}", body)
        except Refusal as refusal:
            if refusal.kind != "resource_already_exists_exception":
                raise

    def _inventory(self) -> list[Index]:
        found = self._connection.call(
            "GET",
            f"/{self.alias('*')}",
            filter_path="*.aliases,*.mappings._meta,*.settings.index.uuid",
        )
        return [
            Index(
                name,
                frozenset(about.get("aliases", ())),
                about.get("mappings", {}).get("_meta", {}).get("weaksignal", {}),
            )
            for name, about in found.items()
        ]

    def _behind(self, alias: str, inventory: list[Index]) -> Index | None:
        found = [index for index in inventory if alias == index.name or alias in index.aliases]
        for index in found:
            if index.mark.get("alias") != alias:
                raise _foreign(index.name)
            check_format(index.mark["format"], f"The index {index.name}")
        return found[0] if found else None


def _foreign(index: str) -> StoreError:
    return StoreError(
        f"The index {index} is in the way, and weaksignal did not create it. It was left as it "
        "is; choose another name with --study."
    )
