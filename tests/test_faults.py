"""Kills, full disks, commands at once and hostile sizes."""

import gzip
import os
import random
import resource
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

import httpx
import numpy as np
import opensearch
import pytest
from conftest import unavailable
from made_up import COMMON, collection, write_lines

import weaksignal
from weaksignal import Study
from weaksignal.errors import StoreError
from weaksignal.indexer.stores import open_store
from weaksignal.indexer.stores.cluster import lease
from weaksignal.indexer.stores.sqlite_file import file_uri


def start(study, *arguments, **options):
    store = ["--store", study.store, "--study", study.cluster.study]
    command = [sys.executable, "-m", "weaksignal", *map(str, arguments), *store]
    return subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options
    )


def finish(*processes):
    for process in processes:
        assert process.wait() == 0, process.stderr.read()


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)


def signals(run):
    return run.documents, [(p.signal_class, p.terms, p.documents) for p in run.patterns]


@pytest.mark.parametrize("command", ["index", "analyze"])
def test_a_full_disk_loses_nothing(study, source, tmp_path, command):
    run = weaksignal.scan(study, source).run
    arguments = [write_lines(tmp_path / "more.jsonl", collection(2000, 1))] * (command == "index")
    if command == "analyze":  # an identical run would write nothing
        arguments = ["--set", "analysis.weak_from=0.021"]

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    process = start(study, command, *arguments, preexec_fn=fill_disk)
    (message,) = process.communicate()[1].splitlines()
    assert "disk is full" in message
    assert weaksignal.latest_run(study) == run
    assert signals(weaksignal.analyze(study)) == signals(run)


@contextmanager
def without_privileges():
    """Root may write anywhere."""
    if os.geteuid():
        yield
        return
    os.setresuid(opensearch.NOBODY, opensearch.NOBODY, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)


def test_a_read_only_store_can_be_read_and_says_why_it_cannot_be_written(study, source):
    run = weaksignal.scan(study, source).run
    weaksignal.list_runs(study), weaksignal.remove  # load them while that is allowed
    with tempfile.TemporaryDirectory() as folder:
        copy = Study(store=shutil.copy(study.store, folder))
        Path(copy.store).chmod(0o444)
        Path(folder).chmod(0o555)
        with without_privileges():
            assert weaksignal.latest_run(copy) == run
            with pytest.raises(StoreError, match="read-only"):
                weaksignal.remove(copy, "big-0-0")


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\share\a b.db"), "file:////server/share/a%20b.db"),
        (PureWindowsPath(r"C:\studies\a#1.db"), "file:///C:/studies/a%231.db"),
        (PurePosixPath("/studies/100%?.db"), "file:///studies/100%25%3F.db"),
    ],
)
def test_sqlite_takes_the_address_of_any_path(path, uri):
    assert file_uri(path) == uri
    with closing(sqlite3.connect(f"{uri}?mode=memory", uri=True)) as database:
        assert database.execute("SELECT 1").fetchone() == (1,)


def test_commands_at_once_on_one_store(any_store, tmp_path):
    parts = [write_lines(tmp_path / f"{n}.jsonl", collection(300, n)) for n in range(3)]
    finish(start(any_store, "index", *parts[:2]), start(any_store, "index", *parts[1:]))
    together = weaksignal.analyze(any_store)
    assert together.funnel.stored == 900
    finish(
        start(any_store, "analyze", "--as", "other"),
        start(any_store, "index", *parts),
        start(any_store, "analyze"),
    )
    assert signals(weaksignal.latest_run(any_store)) == signals(together)


HOSTILE = {
    "huge.txt": (lambda: b"word " * 20_000_000, "too large"),
    "huge.jsonl": (
        lambda: b'{"text": "' + b"word " * 20_000_000 + b'"}\n{"text": "Kept."}',
        "too large",
    ),
    "line.txt": (lambda: b"Zeolite-bed" * 90_000, ""),
    "signs.txt": (lambda: b"a@.-[(" * 170_000, ""),
    "deep.html": (lambda: b"<html><body>" + b"<div>" * 200_000 + b"Text.", "no text"),
    "deep.json": (lambda: b'{"a":' * 500_000, "broken JSON"),
    "bomb.jsonl.gz": (lambda: gzip.compress(b" " * 10**7) * 200, "too large"),
    "junk.jsonl": (lambda: b"{\n" * 5_000_000, "too many bad records"),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_sizes_stay_under_a_cap_on_memory_and_processor_time(study, source, name):
    content, reason = HOSTILE[name]
    Path(name).write_bytes(content())

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves memory
    finish(start(study, "index", source, name, preexec_fn=cap, env=environment))
    reasons = {skip.reason for skip in weaksignal.list_skipped(study)}
    assert reason in reasons if reason else not reasons
    assert bool(weaksignal.search(study, "kept")) == (name == "huge.jsonl")


KILLS = int(os.environ.get("WEAKSIGNAL_TEST_KILLS", 17))  # for each command
# It says when it has loaded, so that every kill hits the work and none the start of Python.
LOADED_COMMAND = """
import weaksignal, weaksignal.cli, weaksignal.indexer.stores.cluster.store, opensearchpy
weaksignal.index, weaksignal.analyze, weaksignal.reindex
print(flush=True)
weaksignal.cli.main()
"""


def kills(study, *arguments, before=lambda: None):
    """Run the command once to its end, and then yield after each kill at a random moment."""

    def run_for(seconds):
        before()
        store = ["--store", study.store, "--study", study.cluster.study]
        command = [sys.executable, "-c", LOADED_COMMAND, *map(str, arguments), *store]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            began = time.monotonic()
            with suppress(subprocess.TimeoutExpired):
                process.wait(seconds)
            process.kill()
            assert process.wait() in (0, -9)
            return process.returncode == -9, time.monotonic() - began

    (_, whole), rng = run_for(None), random.Random(0)
    for number in range(KILLS):
        # One kill in each part of the command's time.
        while not (outcome := run_for(whole * (number + rng.random()) / KILLS))[0]:
            whole = outcome[1]
        yield


def contents(study):
    """What an analysis starts from."""
    with open_store(study) as store, store.corpus() as corpus:
        is_last = np.zeros(len(corpus.sentences.document), bool)
        is_last[corpus.sentences.starts[1:] - 1] = True
        matrices = corpus.counts, corpus.sentence_counts(is_last)[is_last]
        cells = [(matrix.indices.tobytes(), matrix.data.tobytes()) for matrix in matrices]
        return [(entry.reference.id, entry.digest) for entry in corpus.entries], cells


def forget(study, ids):
    """Unlike `remove`, this leaves the runs as they are."""
    with open_store(study) as store:
        store.remove(ids)


@pytest.fixture(params=["sqlite", "cluster"])
def scanned(request, tmp_path, monkeypatch):
    """A study of several of `reindex`'s batches, with a run."""
    monkeypatch.setattr(lease, "LEASE_SECONDS", 2)
    study = request.getfixturevalue("study" if request.param == "sqlite" else "cluster_study")
    patient = study.cluster.model_copy(update={"retry_seconds": 30})
    study = study.model_copy(update={"cluster": patient})
    weaksignal.scan(study, write_lines(tmp_path / "first.jsonl", collection(1200)))
    return study


def check_latest_run(study, expected):
    assert signals(weaksignal.latest_run(study)) == expected
    assert weaksignal.list_assignments(study, "s1")


@pytest.mark.slow
def test_kill_9_during_index(scanned, tmp_path):
    records = collection(5000, 1)
    more = write_lines(tmp_path / "more.jsonl", records)
    run = signals(weaksignal.latest_run(scanned))
    weaksignal.index(scanned, more)
    expected = contents(scanned)
    for _ in kills(
        scanned, "index", more, before=lambda: forget(scanned, [r["id"] for r in records])
    ):
        check_latest_run(scanned, run)
        weaksignal.index(scanned, more)
        assert contents(scanned) == expected
    assert weaksignal.analyze(scanned).funnel.stored == 6200


@pytest.mark.slow
def test_kill_9_during_analyze(scanned):
    expected = signals(weaksignal.latest_run(scanned))

    def break_one_more_line():
        """Or the run would be the same as the last, and nothing would be written."""
        with Path("broken.jsonl").open("a") as file:
            file.write("{broken\n")
        weaksignal.index(scanned, "first.jsonl", "broken.jsonl")

    for _ in kills(scanned, "analyze", before=break_one_more_line):
        check_latest_run(scanned, expected)
        assert signals(weaksignal.analyze(scanned)) == expected


@pytest.mark.slow
def test_kill_9_during_reindex_needs_no_second_reindex(scanned, tmp_path):
    run, expected = signals(weaksignal.latest_run(scanned)), contents(scanned)
    late = write_lines(tmp_path / "late.jsonl", [{"id": "late", "text": " ".join(COMMON[:9])}])
    for number, _ in enumerate(kills(scanned, "reindex")):
        check_latest_run(scanned, run)
        assert weaksignal.index(scanned, late).added == 1
        assert weaksignal.label(scanned, "s1", note=str(number)).note == str(number)
        forget(scanned, ["late"])
        assert contents(scanned) == expected
        weaksignal.reindex(scanned)  # or the next would spend its time waiting for this one's lock
    assert signals(weaksignal.analyze(scanned)) == run


@pytest.mark.slow
def test_three_nodes_two_writers_and_a_node_killed_twice(tmp_path):
    prefix = os.environ.get("WEAKSIGNAL_TEST_OPENSEARCH")
    if not prefix:
        unavailable("needs OpenSearch: run through tests/opensearch.py")
    parts = [write_lines(tmp_path / f"{n}.jsonl", collection(3000, n)) for n in range(3)]
    layout = ["--set", "cluster.shards=3", "--set", "cluster.replicas=1"]
    with (
        opensearch.cluster(prefix, size=3, heap="512m") as nodes,
        httpx.Client(trust_env=False, timeout=200) as http,
    ):
        calm, disturbed = (
            Study(store=",".join(node.url for node in nodes), cluster={"study": name})
            for name in ("calm", "disturbed")
        )

        def count(kind):
            return (
                http.get(f"{nodes[2].url}/weaksignal-disturbed-{kind}/_count")
                .json()
                .get("count", 0)
            )

        def searches():
            stats = http.get(f"{nodes[2].url}/weaksignal-disturbed-documents/_stats/search").json()
            return stats["_all"]["total"]["search"]["query_total"]

        def wait_until_green():
            health = "_cluster/health?wait_for_status=green&wait_for_nodes=3&timeout=180s"
            http.get(f"{nodes[2].url}/{health}").raise_for_status()

        finish(start(calm, "scan", *parts, *layout))
        writers = [start(disturbed, "index", *files, *layout) for files in (parts[:2], parts[1:])]
        wait_until(lambda: count("sentences"), writers[0])
        assert any(writer.poll() is None for writer in writers)
        nodes[0].kill()
        finish(*writers)
        assert (count("documents"), count("sentences")) == (9000, 6 * 9000)

        nodes[0].start()
        wait_until_green()
        searched = searches()
        analysis = start(disturbed, "analyze", *layout)
        wait_until(lambda: searches() > searched, analysis)  # it has begun to load documents
        assert analysis.poll() is None
        nodes[1].kill()
        finish(analysis)
        assert signals(weaksignal.latest_run(disturbed)) == signals(weaksignal.latest_run(calm))
