"""Write an analysis's tables out of readers' sight: as new indices, or as old ones' next step.

In a step, a row that goes is marked with that step, and so is one that comes. A row that changes
does both. The alias of the index shows the rows of one step, and moves on with all other aliases.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count

from weaksignal import limits
from weaksignal.batches import batched
from weaksignal.indexer.stores.cluster.indices import Draft, Indices, as_of
from weaksignal.indexer.stores.cluster.mappings import CAME, WENT
from weaksignal.indexer.stores.cluster.rows import Change, Hit, Query, Rows, among
from weaksignal.indexer.stores.cluster.tags import Tags
from weaksignal.indexer.stores.cluster.texts import Texts
from weaksignal.model.tables import OF_THE_RUN, Row, Supplement, Tables

# A row that changes is read, written twice and deleted, and its document's tags likewise. So
# beyond this part of the rows, new indices are quicker.
_WORTH_A_STEP = 0.25
# Rows of `tagged` hold whole texts.
_TAGGED_A_PAGE = 250
# A query is sent again for each page of its hits.
_DOCUMENTS_A_QUERY = 2000
_PAIR = ["document", "signal_id"]


class PublishedTables:
    def __init__(self, indices: Indices, texts: Texts, confirm_lock: Callable[[], None]) -> None:
        self._indices, self._texts, self._confirm_lock = indices, texts, confirm_lock

    def drafts(
        self, name: str, run_id: str | None, tables: Tables, supplement: Supplement | None
    ) -> list[Draft]:
        def new(kind: str, rows: Iterable[Row] = ()) -> Draft:
            return _filled(self._indices.draft(kind, name, run_id), rows)

        # Creating an index is mostly waiting, so the small tables are written beside the large.
        with ThreadPoolExecutor() as pool:
            small = [
                pool.submit(new, kind, list(rows))
                for kind, rows in tables.items()
                if kind != "assignments"
            ]
            large: list[Draft] = []
            if "assignments" in tables and supplement:
                large = self._steps(name, run_id, supplement)
            if "assignments" in tables and not large:
                tags, tagged = Tags(), pool.submit(new, "tagged")
                large.append(new("assignments", map(tags.note, tables["assignments"])))
                large.append(_filled(tagged.result(), self._tagged(tags, run_id)))
            return [*(each.result() for each in small), *large]

    def _steps(self, name: str, run_id: str | None, supplement: Supplement) -> list[Draft]:
        """None if the tables must be written anew, or if that is quicker."""
        published = self._indices.table("assignments", name)
        if not self._indices.behind(published.alias):
            return []
        supplement = _with_needed_amendment(supplement, published)
        touched = sum(map(published.count, _touched(supplement)))
        if touched > _WORTH_A_STEP * published.count():
            return []
        if not (drafts := self._indices.next_steps(name, self._confirm_lock)):
            return []
        assignments, tagged = map(_Step, drafts)
        documents = _change_assignments(assignments, supplement)
        for batch in batched(documents, _DOCUMENTS_A_QUERY):
            chosen, tags = among("document", batch), Tags()
            for hit in assignments.after(chosen):
                tags.note(hit["_source"])
            old = tagged.before(chosen, sort=["document"], page=_TAGGED_A_PAGE)
            tagged.rows.write(map(tagged.going, old))
            tagged.rows.write(map(tagged.coming, self._tagged(tags, run_id)))
        return drafts

    def _tagged(self, tags: Tags, run_id: str | None) -> Iterator[Row]:
        return tags.rows(self._texts.documents(tags.by_document), run_id)


class _Step:
    def __init__(self, draft: Draft) -> None:
        self.rows: Rows = draft.rows
        self._number, self._new_rows = draft.step or 0, count()

    def before(self, query: Query, sort: list[str] = _PAIR, page: int = 2000) -> Iterator[Hit]:
        """The rows that readers see. One that is marked as going is still among them."""
        chosen = {"bool": {"filter": [query, as_of(self._number - 1)]}}
        return self.rows.scan(query=chosen, sort=sort, page=page)

    def after(self, query: Query) -> Iterator[Hit]:
        return self.rows.scan(query={"bool": {"filter": [query, as_of(self._number)]}}, sort=_PAIR)

    def going(self, hit: Hit) -> Change:
        return hit["_id"], hit["_source"] | {WENT: self._number}

    def coming(self, row: Row) -> Change:
        return f"{self._number}.{next(self._new_rows)}", row | {CAME: self._number}


def _filled(draft: Draft, rows: Iterable[Row]) -> Draft:
    draft.rows.write((str(number), row) for number, row in enumerate(rows))
    return draft


def _change_assignments(step: _Step, supplement: Supplement) -> set[str]:
    """It gives the documents whose tags may have changed."""
    documents, signals = set(supplement.documents), set(supplement.signals)
    cells = supplement.amendment.cells if supplement.amendment else {}
    changed: set[str] = set()

    def changes() -> Iterator[Change]:
        for query in _touched(supplement):
            for hit in step.before(query):
                row = hit["_source"]
                changed.add(row["document"])
                yield step.going(hit)
                if row["document"] not in documents and row["signal_id"] not in signals:
                    yield step.coming(row | cells[row["signal_id"]])
        for row in supplement.rows:
            changed.add(row["document"])
            yield step.coming(row)

    step.rows.write(changes())
    step.rows.refresh()
    return changed


def _touched(supplement: Supplement) -> Iterator[Query]:
    """Queries for the rows that go or change. No row matches two."""
    amended = supplement.amendment.signals if supplement.amendment else []
    yield (of_signals := among("signal_id", [*supplement.signals, *amended]))
    for batch in batched(set(supplement.documents), _DOCUMENTS_A_QUERY):
        yield {"bool": {"filter": among("document", batch), "must_not": of_signals}}


def _with_needed_amendment(supplement: Supplement, published: Rows) -> Supplement:
    """No row is rewritten for the cells of the run alone. One row of each signal shows the rest."""
    if not (amendment := supplement.amendment):
        return supplement
    shown = [column for column in amendment.columns if column not in OF_THE_RUN]
    signals = []
    for batch in batched(amendment.signals if shown else (), limits.SEARCH_HITS):
        one_each = {"collapse": {"field": "signal_id"}, "size": len(batch)}
        hits = published.search({"query": among("signal_id", batch)} | one_each)["hits"]["hits"]
        for row in (hit["_source"] for hit in hits):
            if any(row[column] != amendment.cells[row["signal_id"]][column] for column in shown):
                signals.append(row["signal_id"])
    return replace(supplement, amendment=replace(amendment, signals=signals))
