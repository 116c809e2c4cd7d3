"""Runs and state on a cluster: strings by group and name, in indices that nobody searches."""

import secrets
from collections.abc import Iterable, Mapping
from functools import partial

from weaksignal import limits
from weaksignal.batches import batched
from weaksignal.indexer.stores.cluster.rows import Change, Rows, key_of
from weaksignal.indexer.stores.details import Pages, RunDetails
from weaksignal.model.contents import Contents
from weaksignal.model.records import Run, RunSummary

# A large record is stored in pieces, to stay far below the limit on a request's size.
_PIECE_CHARACTERS = 2 * limits.MEGABYTE
_PIECES_A_CALL, _PAGES_A_CALL, _VALUES_A_CALL = 10, 100, 2000
_SUMMARIES, _REVISIONS, _PAGES = "summaries", "revisions", "pages"
_RUN, _CONTENTS, _FORMAT_1_DETAILS = _PARTS = ("run", "contents", "details")
# A revision never changes, so a process that serves many pages need not fetch it for each.
_last_read: dict[tuple[str, str], str] = {}


class Groups:
    def __init__(self, rows: Rows) -> None:
        self.rows, self._is_fresh = rows, True

    def put(self, group: str, values: Mapping[str, str | None], *, refresh: bool = True) -> None:
        """None deletes a name. Without `refresh`, others can only `get` these for a moment."""

        def change(name: str, value: str | None) -> Change:
            key = key_of(f"{group}/{name}")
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
        batches = batched((key_of(f"{group}/{name}") for name in names), at_once)
        rows = (row for batch in batches for row in self.rows.get(batch).values())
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
        revision = f".{secrets.token_hex(4)}"
        stored = self._page_names()
        for pages in batched(details.pages.texts(details.contents.names - stored), _PAGES_A_CALL):
            self._groups.put(_PAGES, dict(pages), refresh=False)
        self._groups.put(f"{run.id}.{_RUN}{revision}", _pieces(run.model_dump_json()))
        contents = _pieces(details.contents.model_dump_json())
        self._groups.put(f"{run.id}.{_CONTENTS}{revision}", contents)
        self._groups.put(_REVISIONS, {run.id: revision})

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

    def delete_unused(self) -> None:
        """Earlier revisions, and runs that were killed before they were listed. Needs the lock."""
        rows = self._groups.rows
        rows.refresh()
        revisions = self._groups.whole(_REVISIONS)
        listed = self._groups.whole(_SUMMARIES)
        used = [
            f"{run_id}.{part}{revisions.get(run_id, '')}" for run_id in listed for part in _PARTS
        ]
        unused = {
            "bool": {"must_not": {"terms": {"group": [_SUMMARIES, _REVISIONS, _PAGES, *used]}}}
        }
        rows.write([(hit["_id"], None) for hit in rows.scan(query=unused, _source=False)])
        pages = self._page_names()
        for run_id in listed.keys() & revisions.keys():
            pages -= self.details(run_id).contents.names
        self._groups.put(_PAGES, dict.fromkeys(pages), refresh=False)
        rows.refresh()

    def _page_names(self) -> set[str]:
        self._groups.rows.refresh()
        hits = self._groups.rows.scan(query={"term": {"group": _PAGES}}, _source=["name"])
        return {hit["_source"]["name"] for hit in hits}

    def _joined(self, group: str) -> str:
        pieces = self._groups.whole(group, _PIECES_A_CALL)
        return "".join(piece for _, piece in sorted(pieces.items()))

    def _revision(self, run_id: str) -> str:
        """Runs of format 1 have none."""
        return self._groups.get(_REVISIONS, [run_id]).get(run_id, "")


def _pieces(record: str) -> dict[str, str]:
    starts = range(0, len(record), _PIECE_CHARACTERS)
    return {f"{start:012}": record[start : start + _PIECE_CHARACTERS] for start in starts}
