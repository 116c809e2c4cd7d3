"""Runs on a cluster: strings by group and name, in an index that nobody searches."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import chain

from weaksignal import limits
from weaksignal.batches import batched, in_parallel
from weaksignal.indexer.stores.cluster.rows import Change, Rows, among, key_of
from weaksignal.indexer.stores.details import Pages, RunDetails
from weaksignal.model.contents import Contents
from weaksignal.model.records import Run, RunSummary

# A large record is stored in pieces, to stay far below the limit on a request's size.
PIECE_CHARACTERS = limits.MEGABYTE
PIECES_A_CALL, _PAGES_A_CALL, _VALUES_A_CALL = 10, 100, 2000
_SUMMARIES, _REVISIONS, _PAGES = "summaries", "revisions", "pages"
_RUN, _CONTENTS, _FORMAT_1_DETAILS = _PARTS = ("run", "contents", "details")
# A revision never changes, so a process that serves many pages need not fetch it for each.
_last_read: dict[tuple[str, str], str] = {}
_REMEMBERED_CHARACTERS = 64 * limits.MEGABYTE


class Groups:
    def __init__(self, rows: Rows) -> None:
        self.rows, self._is_fresh = rows, True

    def put(self, group: str, values: Mapping[str, str | None], *, refresh: bool = True) -> None:
        """None deletes a name. Without `refresh`, others can only `get` these for a moment."""

        def change(name: str, value: str | None) -> Change:
            key = _key(group, name)
            row = {"key": key, "group": group, "name": name, "value": value}
            return key, None if value is None else row

        self.rows.write(change(*pair) for pair in values.items())
        self._is_fresh = False
        if refresh:
            self.make_visible()

    def make_visible(self) -> None:
        if not self._is_fresh:
            self._is_fresh = True
            self.rows.refresh()

    def get(
        self, group: str, names: Iterable[str], at_once: int = _VALUES_A_CALL
    ) -> dict[str, str]:
        batches = batched((_key(group, name) for name in names), at_once)
        rows = (row for found in in_parallel(self.rows.get, batches) for row in found.values())
        return {row["name"]: row["value"] for row in rows}

    def whole(self, group: str, page: int = _VALUES_A_CALL) -> dict[str, str]:
        self.make_visible()
        hits = self.rows.scan(query={"term": {"group": group}}, page=page)
        return {hit["_source"]["name"]: hit["_source"]["value"] for hit in hits}


class StoredRuns:
    """A revised run is written beside the old one, and one row then says which of them counts."""

    def __init__(self, rows: Rows) -> None:
        self._groups = Groups(rows)

    def write(self, run: Run, details: RunDetails) -> None:
        groups, revision = self._groups, f".{secrets.token_hex(4)}"
        groups.rows.refresh()
        stored = set(groups.rows.keys({"term": {"group": _PAGES}}))
        new = [name for name in details.contents.names if _key(_PAGES, name) not in stored]
        for pages in batched(details.pages.texts(new), _PAGES_A_CALL):
            groups.put(_PAGES, dict(pages), refresh=False)
        groups.put(f"{run.id}.{_RUN}{revision}", pieces_of(run.model_dump_json()), refresh=False)
        groups.put(f"{run.id}.{_CONTENTS}{revision}", pieces_of(details.contents.model_dump_json()))
        groups.put(_REVISIONS, {run.id: revision}, refresh=False)

    def list_run(self, run: Run) -> None:
        summary = run.model_dump_json(include=set(RunSummary.model_fields))
        self._groups.put(_SUMMARIES, {run.id: summary})

    def summaries(self) -> list[RunSummary]:
        found = map(RunSummary.model_validate_json, self._groups.whole(_SUMMARIES).values())
        return sorted(found, key=lambda summary: summary.created)

    def run(self, run_id: str) -> Run:
        while True:
            revision = self._revision(run_id)
            group = f"{run_id}.{_RUN}{revision}"
            if record := _last_read.get(key := (self._groups.rows.alias, group)):
                return Run.model_validate_json(record)
            record = self._joined(group)
            if revision == self._revision(run_id):
                _last_read.clear()
                if len(record) <= _REMEMBERED_CHARACTERS:
                    _last_read[key] = record
                return Run.model_validate_json(record)

    def details(self, run_id: str) -> RunDetails:
        """It starts again if the run is revised meanwhile, since the old rows are then deleted."""
        while True:
            revision = self._revision(run_id)
            record = self._joined(
                f"{run_id}.{_CONTENTS if revision else _FORMAT_1_DETAILS}{revision}"
            )
            if revision == self._revision(run_id):
                break
        if not revision:
            return RunDetails.of_format_1(record)
        read = partial(self._groups.get, _PAGES, at_once=_PAGES_A_CALL)
        return RunDetails(Contents.model_validate_json(record), Pages(read))

    def delete_unused(self, confirm_lock: Callable[[], None]) -> None:
        """Earlier revisions, runs that were killed before they were listed, and their pages."""
        rows = self._groups.rows
        rows.refresh()
        revisions, listed = self._groups.whole(_REVISIONS), self._groups.whole(_SUMMARIES)
        used = {
            part: [f"{run_id}.{part}{revisions.get(run_id, '')}" for run_id in listed]
            for part in _PARTS
        }
        in_use = {_key(_REVISIONS, run_id) for run_id in listed}
        for contents in self._records(used[_CONTENTS]).values():
            in_use.update(_key(_PAGES, n) for n in Contents.model_validate_json(contents).names)
        others = {"bool": {"must_not": among("group", chain([_SUMMARIES], *used.values()))}}
        if unused := [key for key in rows.keys(others) if key not in in_use]:
            confirm_lock()  # or they could be those of a run that is being written
            rows.write((key, None) for key in unused)
            rows.refresh()

    def _joined(self, group: str) -> str:
        return self._records([group], PIECES_A_CALL).get(group, "")

    def _records(self, groups: Iterable[str], page: int = _PAGES_A_CALL) -> dict[str, str]:
        """By group, its pieces joined."""
        self._groups.make_visible()
        pieces = defaultdict(list)
        for hit in self._groups.rows.scan(query=among("group", groups), page=page):
            row = hit["_source"]
            pieces[row["group"]].append((row["name"], row["value"]))
        return {group: "".join(text for _, text in sorted(each)) for group, each in pieces.items()}

    def _revision(self, run_id: str) -> str:
        """Runs of format 1 have none."""
        return self._groups.get(_REVISIONS, [run_id]).get(run_id, "")


def pieces_of(record: str) -> dict[str, str]:
    """By names that sort in their order."""
    starts = range(0, len(record), PIECE_CHARACTERS)
    return {f"{start:012}": record[start : start + PIECE_CHARACTERS] for start in starts}


def _key(group: str, name: str) -> str:
    return key_of(f"{group}/{name}")
