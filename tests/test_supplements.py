"""An update changes the published tables in part, and gives what publishing them all would."""

import json
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from loopback import as_elasticsearch, refusal, serve
from stores import on_both_stores

import weaksignal
from weaksignal.errors import StoreError
from weaksignal.indexer.stores import open_store
from weaksignal.indexer.stores.cluster import lease
from weaksignal.indexer.stores.details import RunDetails
from weaksignal.model import tables
from weaksignal.settings import is_url
from weaksignal.study.publishing import tables_of

UPDATE = "import sys, weaksignal, test_supplements as t; {}; t.update(weaksignal.Study(**{!r}))"
KILL_BEFORE_THE_END = (
    "import os; from weaksignal.indexer.stores import sqlite_tables as s; f = s.supplement; "
    "s.supplement = lambda *given: (f(*given), os.kill(os.getpid(), 9))"
)


def update(study):
    """A signal goes, one is renamed, a document leaves, and another joins a second signal."""
    with open_store(study) as store:
        before = store.latest_run("main")
        old = list(store.details(before.id).assignments())
        *kept, renamed, lapsed = sorted(before.patterns, key=lambda p: -len(p.documents))
        left, joining = kept[0].documents[:2]
        patterns = [*kept, renamed.model_copy(update={"name": f"After {before.id}"})]
        patterns = [p.model_copy(update={"share": p.share / 2}) for p in patterns]
        patterns[0] = patterns[0].model_copy(update={"documents": kept[0].documents[2:]})
        run = before.with_patterns(patterns).model_copy(update={"id": f"{before.id}x"})
        theirs = [row for row in old if row.document.id == joining and row.signal != lapsed.id]
        other = next(p.id for p in kept if p.id not in {row.signal for row in theirs})
        new = [*theirs, theirs[0].model_copy(update={"signal": other, "impact": 0.125})]
        rows = [r for r in old if r.signal != lapsed.id and r.document.id not in (left, joining)]
        supplement = tables.Supplement(
            [left, joining],
            [lapsed.id],
            tables.assignment_amendment(before, run),
            tables.assignment_rows(run, new),
        )
        store.save_run(
            run,
            RunDetails.of(rows + new, []),
            tables.run_tables(run, rows + new),
            supplement,
        )
    return run


def update_in_a_process(study, preparation="pass"):
    settings = {"store": str(study.store), "cluster": {"study": study.cluster.study}}
    program = f"import sys; sys.path.append({str(Path(__file__).parent)!r}); " + UPDATE
    return subprocess.Popen([sys.executable, "-c", program.format(preparation, settings)])


@pytest.fixture
def published(request):
    """The rows that readers see, by table, without the cells that a cluster does not keep up."""

    def read(study):
        if not is_url(study.store):
            with closing(sqlite3.connect(study.store)) as database:
                return {t: Counter(database.execute(f"SELECT * FROM {t}")) for t in tables.COLUMNS}
        server, found = request.getfixturevalue("server"), {}
        for table in ("patterns", "assignments", "tagged"):
            path = f"/weaksignal-{study.cluster.study}-main-{table}"
            server.post(f"{path}/_refresh")
            stale = () if table == "patterns" else (*tables.OF_THE_RUN, "step_came", "step_went")
            found[table] = Counter(
                json.dumps(sorted(cell for cell in hit["_source"].items() if cell[0] not in stale))
                for hit in server.get(f"{path}/_search?size=5000").json()["hits"]["hits"]
            )
        return found

    return read


def check_against_whole_tables(study, published):
    in_part = published(study)
    with open_store(study) as store:
        run = store.latest_run("main")
        store.publish("main", tables_of(store, run, store.details(run.id)))
    assert in_part == published(study)


def stepped_indices(server, study):
    """By index: how many rows it holds, and how many writes it has had."""
    names = ",".join(
        f"weaksignal-{study.cluster.study}-main-{t}-*" for t in ("assignments", "tagged")
    )
    server.post(f"/{names}/_refresh")
    found = server.get(f"/{names}/_stats").json()["indices"]
    return {
        name: (each["primaries"]["docs"]["count"], each["primaries"]["indexing"]["index_total"])
        for name, each in sorted(found.items())
    }


def test_updates_give_the_tables_that_publishing_everything_gives(any_store, source, published):
    weaksignal.scan(any_store, source)
    for _ in range(2):
        before = published(any_store)
        assert update(any_store) == weaksignal.latest_run(any_store)
        assert published(any_store)["assignments"] != before["assignments"]
    check_against_whole_tables(any_store, published)


@on_both_stores
def test_a_removal_and_a_watch_change_the_tables_in_part(any_store, source, published):
    signal = weaksignal.scan(any_store, source).run.of_class("weak")[0]
    weaksignal.remove(any_store, signal.documents[0])
    weaksignal.watch(any_store, signal.terms[0])
    weaksignal.label(any_store, signal.id, name="Mine")
    check_against_whole_tables(any_store, published)


def test_a_step_writes_few_rows_and_leaves_none_behind(cluster_study, source, server, published):
    weaksignal.scan(cluster_study, source)
    before = stepped_indices(server, cluster_study)
    update(cluster_study)
    after, seen = stepped_indices(server, cluster_study), published(cluster_study)
    assert list(after) == list(before)
    assert [rows for rows, _ in after.values()] == [
        seen[table].total() for table in ("assignments", "tagged")
    ]
    assert all(0 < after[name][1] - writes < rows / 3 for name, (rows, writes) in before.items())


def test_a_killed_update_of_a_file_leaves_the_previous_run(study, source, published):
    first, before = weaksignal.scan(study, source).run, published(study)
    assert update_in_a_process(study, KILL_BEFORE_THE_END).wait() == -9
    assert (weaksignal.latest_run(study), published(study)) == (first, before)
    update(study)
    check_against_whole_tables(study, published)


@pytest.mark.parametrize("moment", ["tagged", "swap", "_delete_by_query"])
def test_readers_see_a_whole_run_at_every_request_and_after_a_kill(
    cluster_study, source, server, published, monkeypatch, moment
):
    study, forward, seen = cluster_study, as_elasticsearch(cluster_study.store), []
    first, before = weaksignal.scan(study, source).run, published(study)

    def answer(request):
        if request.path.endswith(("_bulk", "_aliases", "_delete_by_query")):
            seen.append(published(study))
            is_swap = request.path == "/_aliases" and b'"remove"' in request.body
            if moment in ("swap" if is_swap else request.path):
                return process.kill()
        return forward(request)

    with serve(answer) as proxy:
        process = update_in_a_process(study.model_copy(update={"store": proxy}))
        assert process.wait() == -9
    after, is_swapped = published(study), moment == "_delete_by_query"
    assert (weaksignal.latest_run(study) != first) == (after != before) == is_swapped
    assert seen
    assert all(tables in (before, after) for tables in seen)

    monkeypatch.setattr(lease, "LEASE_SECONDS", 0.3)
    update(study)
    assert [rows for rows, _ in stepped_indices(server, study).values()] == [
        published(study)[table].total() for table in ("assignments", "tagged")
    ]
    check_against_whole_tables(study, published)


def test_a_step_whose_answers_are_lost_is_taken_once(cluster_study, source, published):
    weaksignal.scan(cluster_study, source)
    forward, seen = as_elasticsearch(cluster_study.store), set()

    def answer(request):
        reply = forward(request)
        is_new = (request.path, request.body) not in seen
        seen.add((request.path, request.body))
        return None if is_new and request.path.endswith(("draft/_bulk", "_aliases")) else reply

    with serve(answer) as proxy:
        update(cluster_study.model_copy(update={"store": proxy}))
    check_against_whole_tables(cluster_study, published)


def test_what_a_failed_run_has_stored_goes_with_the_next_run(cluster_study, source, server):
    def stored():
        path = f"/weaksignal-{cluster_study.cluster.study}-runs"
        server.post(f"{path}/_refresh")
        return server.get(f"{path}/_search?size=5000").text

    run, forward = weaksignal.scan(cluster_study, source).run, as_elasticsearch(cluster_study.store)
    failed = run.model_copy(update={"id": "unlucky"})
    details = RunDetails.of([], [weaksignal.Skip("only in the unlucky run", "why")])
    with (
        serve(lambda r: refusal(400, "no") if "draft" in r.path else forward(r)) as proxy,
        pytest.raises(StoreError),
        open_store(cluster_study.model_copy(update={"store": proxy})) as store,
    ):
        store.save_run(failed, details, tables.run_tables(failed, []))
    assert "only in the unlucky run" in stored()
    update(cluster_study)
    assert "unlucky" not in stored()
