"""Stores of every released format open, and their first write upgrades them."""

import gzip
import json
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from itertools import chain
from pathlib import Path

import pytest
from loopback import as_elasticsearch, serve
from made_up import write_lines
from pydantic_core import to_jsonable_python
from test_faults import without_privileges

import weaksignal
from weaksignal import Study
from weaksignal.errors import StoreError
from weaksignal.indexer.stores import FORMAT_VERSION, Query, open_store
from weaksignal.indexer.stores.cluster import lease
from weaksignal.model.records import Trace
from weaksignal.model.tables import COLUMNS
from weaksignal.settings import is_url
from weaksignal.study.problems import stored_problems
from weaksignal.study.results import definitions_of, labels_of

FIXTURES = Path(__file__).parent / "fixtures"
RELEASED = sorted(path.name.partition(".")[0] for path in FIXTURES.glob("*.sqlite.gz"))


def unpacked(released, kind):
    return gzip.decompress((FIXTURES / f"{released}.{kind}.gz").read_bytes())


@pytest.fixture(params=RELEASED)
def released(request):
    return request.param


@pytest.fixture
def old_file(study, released):
    Path(study.store).write_bytes(unpacked(released, "sqlite"))
    return study


@pytest.fixture
def old_cluster(cluster_study, server, released):
    prefix = f"weaksignal-{cluster_study.cluster.study}-"
    writes = unpacked(released, "cluster").decode()
    for method, target, body in json.loads(writes.replace("weaksignal-fixture-", prefix)):
        headers = {"content-type": "application/json"}
        server.request(method, target, content=body, headers=headers).raise_for_status()
    return cluster_study


@pytest.fixture(params=["old_file", "old_cluster"])
def old(request, released):
    return request.getfixturevalue(request.param)


only_format_1 = pytest.mark.parametrize("released", ["format-1"], indirect=True)


def query(study, sql):
    with closing(sqlite3.connect(study.store)) as database:
        return database.execute(sql).fetchall()


def check_stored_study(study):
    """What fixtures/record.py stored."""
    run = weaksignal.latest_run(study)
    assert (run.documents, len(weaksignal.list_runs(study))) == (121, 1)
    signal = weaksignal.show(study, "s1")
    assert (signal.name, len(signal.history), bool(signal.ideas)) == ("Kept", 2, True)
    assert [row.document.id for row in weaksignal.list_assignments(study, "s1")] == signal.documents
    assert weaksignal.search(study, signal.terms[0], signal="s1")
    assert [skip.reason for skip in weaksignal.list_skipped(study)] == ["broken JSON"]
    assert weaksignal.write_report(study).exists()
    assert weaksignal.reindex(study).documents == 121
    assert weaksignal.analyze(study).documents == 121


def values_in(released, of_cluster):
    """By group and name, the JSON of the runs and the state, read with none of today's code."""
    if not of_cluster:
        copy = Study(store="as-released.db")
        Path(copy.store).write_bytes(unpacked(released, "sqlite"))
        rows = query(copy, "SELECT shelf, key, value FROM shelves")
        rows += query(copy, "SELECT 'run', id, record FROM runs")
        rows += query(copy, "SELECT 'details', id, details FROM runs")
        return {(group, name): json.loads(value) for group, name, value in rows}
    writes = json.loads(unpacked(released, "cluster"))
    lines = (body.splitlines() for _, target, body in writes if "_bulk" in target)
    found = {}
    for row in map(json.loads, chain.from_iterable(lines)):
        if "group" in row:
            run_id, _, part = row["group"].partition(".")
            found[(part, run_id) if part else (row["group"], row["name"])] = json.loads(
                row["value"]
            )
    return found


def lost(old, new, path=""):
    """The places of the values in `old` that `new` lacks. It may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [at for key in old for at in lost(old[key], new.get(key), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [at for pair in zip(old, new, strict=True) for at in lost(*pair, f"{path}[]")]
    return [] if old == new else [path]


def check_whole(study, released, came_from=None):
    """Today's records hold every value of the run, its details, the labels, trace and ideas."""
    stored = values_in(released, is_url((came_from or study).store))
    with open_store(study) as store:
        run = store.latest_run("main")
        details = store.details(run.id)
        today = {
            ("run", run.id): run,
            ("details", run.id): {
                "assignments": list(details.assignments()),
                "left_out": list(details.left_out()),
            },
            ("labels", "main/s1"): labels_of(store, "main")["s1"],
            ("memories", "main"): definitions_of(store, "main"),
            ("traces", "main"): Trace.model_validate(store.read_state("traces")["main"]),
            ("ideas", "main"): stored_problems(store, "main")[0],
        }
        documents = list(store.documents(each.id for each in store.listing()))
        assert store.count() == (len(documents), sum(len(d.sentences) for d in documents))
        assert store.count_by_date(Query()) == Counter(d.reference.date for d in documents)
    for place, value in today.items():
        assert set(lost(stored[place], to_jsonable_python(value, by_alias=True))) == set(), place
    texts = {document.reference.id: document.text for document in documents}
    assert all(
        row.evidence in texts[row.document.id] for row in today["details", run.id]["assignments"]
    )
    signal = weaksignal.show(study, "s1")
    assert (signal.name, len(signal.history), bool(signal.ideas)) == ("Kept", 2, True)


def published_names(study, request):
    """By table, how many of its rows show the label."""
    tables = ("patterns", "assignments", "ideas", "history")
    if not is_url(study.store):
        sql = "SELECT count(*) FROM {} WHERE signal_name LIKE '%Kept%'"
        return {table: query(study, sql.format(table))[0][0] for table in tables}
    server, prefix = request.getfixturevalue("server"), f"/weaksignal-{study.cluster.study}-main"
    return {
        t: server.get(f"{prefix}-{t}/_count?q=signal_name:Kept").json()["count"] for t in tables
    }


def test_every_released_format_opens(old):
    check_stored_study(old)


@only_format_1
def test_nothing_is_lost_before_or_after_each_step_of_the_upgrade(old, released, request):
    check_whole(old, released)
    published = published_names(old, request)
    assert all(published.values())
    new = {"text": "Zeolite beds.", "date": "2024-01-01"}
    weaksignal.index(old, write_lines(Path("new.jsonl"), [new]))
    check_whole(old, released)
    assert published_names(old, request) == published
    weaksignal.reindex(old)
    check_whole(old, released)
    assert published_names(old, request) == published


@only_format_1
def test_a_copy_to_the_other_kind_of_store_is_whole(old, released, cluster_study):
    settings = cluster_study.cluster.model_copy(
        update={"study": f"{cluster_study.cluster.study}_b"}
    )
    other = Study(store="copy.db" if is_url(old.store) else cluster_study.store, cluster=settings)
    source = old if is_url(old.store) else Study(store=old.store, cluster=settings)
    weaksignal.reindex(source, other.store)
    check_whole(other, released, came_from=old)


@only_format_1
@pytest.mark.parametrize("write", ["index", "remove"])
def test_only_a_write_makes_the_older_version_refuse_it(old, tmp_path, monkeypatch, write):
    def read_as_the_older_version():
        with monkeypatch.context() as older:
            older.setattr("weaksignal.indexer.stores.FORMAT_VERSION", 1)
            return weaksignal.show(old, "s1")

    signal = weaksignal.show(old, "s1")
    assert read_as_the_older_version() == signal
    if write == "index":
        weaksignal.index(old, write_lines(tmp_path / "new.jsonl", [{"text": "Zeolite beds."}]))
    else:
        weaksignal.remove(old, signal.documents.pop())
    with pytest.raises(StoreError, match=f"has format {FORMAT_VERSION}.*Upgrade"):
        read_as_the_older_version()
    assert weaksignal.show(old, "s1").documents == signal.documents


def test_a_read_only_file_is_read_as_it_is(old_file):
    signal, hits = weaksignal.show(old_file, "s1"), weaksignal.search(old_file, signal="s1")
    label = weaksignal.label  # loaded while that is allowed
    with tempfile.TemporaryDirectory() as folder:
        copy = Study(store=Path(folder, "study.db"))
        Path(copy.store).write_bytes(Path(old_file.store).read_bytes())
        Path(copy.store).chmod(0o444)
        Path(folder).chmod(0o555)
        with without_privileges():
            assert weaksignal.show(copy, "s1") == signal
            assert weaksignal.search(copy, signal="s1") == hits
            with pytest.raises(StoreError, match="read-only"):
                label(copy, "s1", pinned=True)


def test_a_file_gets_whatever_columns_it_lacks(old_file, monkeypatch):
    monkeypatch.setitem(COLUMNS, "patterns", {"summary": "text"} | COLUMNS["patterns"])
    monkeypatch.setitem(COLUMNS, "later", {"said": "text", "count": "integer"})
    before = query(old_file, "SELECT signal_id, terms FROM patterns")
    weaksignal.index(old_file, write_lines(Path("new.jsonl"), [{"text": "Zeolite beds."}]))
    for table, columns in COLUMNS.items():
        present = query(old_file, f"SELECT name FROM pragma_table_info('{table}')")
        assert {name for (name,) in present} == {"analysis", *columns}
    assert query(old_file, "SELECT signal_id, terms FROM patterns") == before
    word = before[0][1].split(",")[0]
    assert query(old_file, f"SELECT terms, summary FROM patterns_fts('{word}')")[0] == (
        before[0][1],
        None,
    )


KILLED_AT_THE_LAST_STEP = """
import os, sqlite_utils, weaksignal
execute = sqlite_utils.Database.execute
def killing(database, sql, *more):
    return os.kill(os.getpid(), 9) if "user_version =" in sql else execute(database, sql, *more)
sqlite_utils.Database.execute = killing
weaksignal.label(weaksignal.Study(), "s1", name="Lost")
"""


@only_format_1
def test_a_killed_upgrade_of_a_file_changes_nothing(old_file, released):
    schema = query(old_file, "SELECT sql FROM sqlite_master")
    assert subprocess.run([sys.executable, "-c", KILLED_AT_THE_LAST_STEP]).returncode == -9
    assert query(old_file, "SELECT sql FROM sqlite_master") == schema
    assert query(old_file, "PRAGMA user_version") == [(1,)]
    check_whole(old_file, released)
    check_stored_study(old_file)
    assert query(old_file, "PRAGMA user_version") == [(FORMAT_VERSION,)]
    run = weaksignal.latest_run(old_file)
    assert query(old_file, "SELECT DISTINCT run FROM patterns") == [(run.id,)]


@only_format_1
def test_a_killed_upgrade_of_a_cluster_is_finished_by_the_next_write(old_cluster, server, released):
    forward, upgraded = as_elasticsearch(old_cluster.store), []
    name = old_cluster.cluster.study

    def answer(request):
        if request.method == "PUT" and request.path.endswith("_mapping"):
            if upgraded:
                return process.kill()
            upgraded.append(request.path)
        return forward(request)

    def mappings(kind):
        return [i["mappings"] for i in server.get(f"/weaksignal-{name}-{kind}").json().values()]

    def formats():
        return {mapping["_meta"]["weaksignal"]["format"] for mapping in mappings("*")}

    with serve(answer) as proxy:
        arguments = ["label", "s1", "--name", "Lost", "--store", proxy, "--study", name]
        process = subprocess.Popen([sys.executable, "-m", "weaksignal", *arguments])
        assert process.wait() == -9
    assert formats() == {1, FORMAT_VERSION}
    check_whole(old_cluster, released)
    weaksignal.index(old_cluster, write_lines(Path("new.jsonl"), [{"text": "Zeolite beds."}]))
    assert formats() == {FORMAT_VERSION}
    assert set(mappings("main-patterns")[0]["properties"]) == {"key", *COLUMNS["patterns"]}
    check_whole(old_cluster, released)


KILLED_WHILE_THE_RUN_IS_REWRITTEN = """
import os, sqlite_utils, weaksignal
execute = sqlite_utils.Database.execute
def killing(database, sql, *more):
    done = execute(database, sql, *more)
    return os.kill(os.getpid(), 9) if sql.startswith("UPDATE runs") else done
sqlite_utils.Database.execute = killing
weaksignal.reindex(weaksignal.Study())
"""


@only_format_1
def test_a_file_survives_a_kill_while_its_run_is_rewritten(old_file, released):
    assert (
        subprocess.run([sys.executable, "-c", KILLED_WHILE_THE_RUN_IS_REWRITTEN]).returncode == -9
    )
    check_whole(old_file, released)
    weaksignal.reindex(old_file)
    assert query(old_file, "SELECT details FROM runs") == [(None,)]
    check_whole(old_file, released)


@only_format_1
@pytest.mark.parametrize(
    ("path", "sent"),
    [
        ("/_aliases", b"documents"),  # the documents have been copied, and writes are blocked
        ("runs/_bulk", b'"revisions"'),  # the run has been written again, but does not count yet
        ("runs/_bulk", b'{"delete"'),  # it counts, and the old one is still there
        ("/_aliases", b"tagged"),  # its tables have been written again
    ],
)
def test_a_cluster_survives_a_kill_while_it_is_rewritten(
    old_cluster, released, request, monkeypatch, path, sent
):
    forward, published = as_elasticsearch(old_cluster.store), published_names(old_cluster, request)

    def answer(asked):
        is_the_moment = asked.path.endswith(path) and sent in asked.body
        return process.kill() if is_the_moment else forward(asked)

    with serve(answer) as proxy:
        arguments = ["reindex", "--store", proxy, "--study", old_cluster.cluster.study]
        process = subprocess.Popen([sys.executable, "-m", "weaksignal", *arguments])
        assert process.wait() == -9
    check_whole(old_cluster, released)
    assert published_names(old_cluster, request) == published
    monkeypatch.setattr(lease, "LEASE_SECONDS", 0.3)
    weaksignal.reindex(old_cluster)
    check_whole(old_cluster, released)
    assert published_names(old_cluster, request) == published
