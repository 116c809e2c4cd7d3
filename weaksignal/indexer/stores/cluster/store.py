"""A study on Elasticsearch or OpenSearch."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Any

from weaksignal.batches import batched
from weaksignal.indexer.stores.cluster.amending import amend
from weaksignal.indexer.stores.cluster.connection import Connection
from weaksignal.indexer.stores.cluster.indices import BASE_KINDS, LOCKS, Draft, Indices
from weaksignal.indexer.stores.cluster.lease import Lease
from weaksignal.indexer.stores.cluster.records import StoredRuns
from weaksignal.indexer.stores.cluster.shelves import Shelves
from weaksignal.indexer.stores.cluster.tables import PublishedTables
from weaksignal.indexer.stores.cluster.texts import Texts, document_from
from weaksignal.indexer.stores.details import RunDetails
from weaksignal.model.documents import Document
from weaksignal.model.records import Run, RunSummary
from weaksignal.model.tables import Amendment, Supplement, Tables
from weaksignal.progress import Progress
from weaksignal.settings import Cluster

if TYPE_CHECKING:
    from weaksignal.indexer.stores.cluster.vectors import Loader
    from weaksignal.model.corpus import Corpus, Streams


@contextmanager
def open_cluster(location: str, settings: Cluster, *, create: bool) -> Iterator["ClusterStore"]:
    with closing(Connection(location, settings)) as connection:
        indices = Indices(connection, settings)
        indices.open(create=create)
        store = ClusterStore(connection, indices)
        yield store
        store.make_visible()


class ClusterStore(Texts):
    def __init__(self, connection: Connection, indices: Indices) -> None:
        rows = {kind: indices.rows(kind, self._unblock) for kind in BASE_KINDS}
        super().__init__(connection, rows["documents"], rows["sentences"])
        self._indices = indices
        self._runs, self._state = StoredRuns(rows["runs"]), Shelves(rows["shelves"], self.exclusive)
        self._tables = PublishedTables(indices, self, self._confirm_locks)
        self._lock = Lease(connection, indices.alias(LOCKS), "results")
        self._rebuild_lock = Lease(connection, indices.alias(LOCKS), "rebuild")
        self._has_written = False
        self._in_corpus: dict[str, Document] = {}

    def add(self, documents: Sequence[Document]) -> None:
        # Or `reindex` could swap the indices between a document's sentences and the document.
        with self.exclusive():
            super().add(documents)

    def remove(self, ids: Sequence[str]) -> None:
        with self.exclusive():
            self._delete_unused()  # they may quote these documents
            super().remove(ids)

    def snapshot(self) -> AbstractContextManager[None]:
        """A cluster has none. Readers compare the documents' digests instead."""
        return nullcontext()

    def streams(self, ids: Sequence[str]) -> "Streams":
        return self._loader.streams(ids)

    @contextmanager
    def corpus(self, ids: Sequence[str] | None = None) -> Iterator["Corpus"]:
        try:
            yield self._loader.corpus(ids, self._in_corpus)
        finally:
            self._in_corpus.clear()

    def documents(self, ids: Iterable[str]) -> Iterator[Document]:
        """Those of a corpus that is open come as they were read for it."""
        if self._in_corpus and not self._lock.depth:
            ids = list(ids)
            if all(name in self._in_corpus for name in ids):
                return iter([self._in_corpus[name] for name in ids])
        return super().documents(ids)

    def save_run(
        self, run: Run, details: RunDetails, tables: Tables, supplement: Supplement | None = None
    ) -> None:
        with self.exclusive():
            self._runs.write(run, details)
            drafts = self._tables.drafts(run.name, run.id, tables, supplement)
            self._runs.list_run(run)
            self._swap_in(drafts)
            self._delete_unused()

    def revise_run(self, run: Run, details: RunDetails) -> None:
        with self.exclusive():
            self._runs.write(run, details)
            self._runs.list_run(run)
            self._runs.delete_unused(self._confirm_locks)

    def publish(self, name: str, tables: Tables, supplement: Supplement | None = None) -> None:
        with self.exclusive():
            self._swap_in(self._tables.drafts(name, self._latest_id(name), tables, supplement))

    def amend(self, name: str, amendments: Sequence[Amendment]) -> bool:
        by_table = {each.table: each for each in amendments}
        if "assignments" in by_table:
            by_table["tagged"] = by_table["assignments"]
        by_alias = {self._indices.alias(table, name): each for table, each in by_table.items()}
        with self.exclusive():
            return not by_alias or amend(self._connection, by_alias)

    def compact(self) -> None:
        """The server merges deleted rows away by itself, and `rebuild` copies none of them."""
        with self.exclusive():
            self._delete_unused()

    def runs(self) -> list[RunSummary]:
        return self._runs.summaries()

    def latest_run(self, name: str) -> Run | None:
        run_id = self._latest_id(name)
        return self.run(run_id) if run_id else None

    def run(self, run_id: str) -> Run:
        return self._runs.run(run_id)

    def details(self, run_id: str) -> RunDetails:
        return self._runs.details(run_id)

    def read_state(self, section: str, keys: Sequence[str] | None = None) -> dict[str, Any]:
        return self._state.read(section, keys)

    def write_state(self, section: str, values: Mapping[str, Any]) -> None:
        if values:
            self._before_writing()
            self._state.write(section, values)
            if not self._lock.depth:
                self._state.make_visible()

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        self._before_writing()
        with self._lock.held():
            try:
                yield
            finally:
                if self._lock.depth == 1:  # once for all that was written, since it is slow
                    self._state.make_visible()

    def versions_used(self) -> dict[str, str]:
        return {"engine": self._connection.engine, "analyzer": self._connection.engine}

    def rebuild(self, progress: Progress) -> None:
        """Copies while others go on writing, then holds them up only to copy what they changed."""
        self._before_writing()
        with self._rebuild_lock.held():
            self._unblock()
            self._rebuild(progress)
        vars(self).pop("_loader", None)  # the new indices may stem otherwise

    def _rebuild(self, progress: Progress) -> None:
        drafts = {kind: self._indices.draft(kind) for kind in BASE_KINDS}
        texts = Texts(self._connection, drafts["documents"].rows, drafts["sentences"].rows)
        copied: dict[str, dict[str, Any]] = defaultdict(dict)

        def catch_up() -> None:
            for kind in ("documents", "runs", "shelves"):
                old = self._indices.rows(kind)
                old.refresh()
                hits = old.scan(_source=False, seq_no_primary_term=True, page=5000)
                now = {hit["_id"]: (hit["_seq_no"], hit["_primary_term"]) for hit in hits}
                changed = [key for key in now if copied[kind].get(key) != now[key]]
                gone = [key for key in copied[kind] if key not in now]
                copied[kind] = now
                if kind != "documents":
                    kept = (pair for keys in batched(changed, 50) for pair in old.get(keys).items())
                    drafts[kind].rows.write(kept)
                    drafts[kind].rows.write((key, None) for key in gone)
                    continue
                for start in range(0, len(changed), 500):
                    rows = old.get(changed[start : start + 500])
                    texts.add([document_from(row) for row in rows.values()])
                    progress("Reindexing", start + len(rows), len(changed))
                texts.remove_keys(gone)

        catch_up()
        with self.exclusive():
            try:
                self._indices.block_writes(True)
                catch_up()
                self._swap_in(list(drafts.values()))
            finally:
                self._indices.block_writes(False)

    @cached_property
    def _loader(self) -> "Loader":
        from weaksignal.indexer.stores.cluster.vectors import Loader

        return Loader(self)

    def _delete_unused(self) -> None:
        """What revisions and kills have left behind. Needs the lock."""
        self._runs.delete_unused(self._confirm_locks)
        self._state.delete_unused()

    def _before_writing(self) -> None:
        if not self._has_written:
            self._indices.prepare_for_writing()
            self._has_written = True
        self._confirm_locks()

    def _confirm_locks(self) -> None:
        self._lock.confirm()
        self._rebuild_lock.confirm()

    def _unblock(self) -> None:
        """Waits for a `reindex` that is alive, and clears up after one that was killed."""
        with self.exclusive():
            self._indices.undo_rebuild()

    def _swap_in(self, drafts: list[Draft]) -> None:
        if drafts:
            self._indices.swap_in(drafts, self._confirm_locks)

    def _latest_id(self, name: str) -> str | None:
        """The aliases decide which run is the latest, so that Kibana and commands agree."""
        index = self._indices.behind(self._indices.alias("patterns", name))
        return index.mark["run"] if index else None
