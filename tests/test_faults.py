"""Kills, full disks, commands at once and hostile sizes."""

import gzip
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import opensearch
import pytest
from conftest import unavailable
from made_up import collection, write_lines

import weaksignal
from weaksignal import Study
from weaksignal.errors import StoreError


def start(study, *arguments, **options):
    store = ["--store", study.store, "--study", study.cluster.study]
    command = [sys.executable, "-m", "weaksignal", *map(str, arguments), *store]
    return subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options
    )


def finish(*processes):
    for process in processes:
        assert process.wait() == 0, process.stderr.read()


def signals(run):
    return run.documents, [(p.signal_class, p.terms, p.documents) for p in run.patterns]


@pytest.mark.parametrize("command", ["index", "analyze"])
def test_a_full_disk_loses_nothing(study, source, tmp_path, command):
    run = weaksignal.scan(study, source).run
    arguments = [write_lines(tmp_path / "more.jsonl", collection(2000, 1))] * (command == "index")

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


@pytest.mark.slow
@pytest.mark.parametrize("any_store", ["sqlite", "opensearch-py"], indirect=True)
def test_kill_9_at_fifty_random_moments(any_store, source, tmp_path):
    study = any_store.model_copy(
        update={"cluster": any_store.cluster.model_copy(update={"retry_seconds": 30})}
    )
    more = write_lines(tmp_path / "more.jsonl", collection(5000, 1))
    jobs = {"index": [more], "analyze": [], "reindex": []}
    weaksignal.index(study, source)
    seconds = {}
    for command, arguments in jobs.items():
        began = time.monotonic()
        finish(start(study, command, *arguments))
        seconds[command] = time.monotonic() - began
    expected, rng, killed = signals(weaksignal.latest_run(study)), random.Random(0), 0
    while killed < 50:
        command = list(jobs)[killed % 3]
        if command == "index":
            weaksignal.remove(study, more)
        process = start(study, command, *jobs[command])
        time.sleep(rng.uniform(0.1, 1) * seconds[command])
        process.kill()
        killed += process.wait() == -9
        assert signals(weaksignal.latest_run(study)) == expected
        assert weaksignal.list_assignments(study, "s1")
        if command == "reindex":
            weaksignal.reindex(study)
        weaksignal.index(study, more)
        if command != "reindex":
            assert signals(weaksignal.analyze(study)) == expected
    assert signals(weaksignal.analyze(study)) == expected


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

        def wait_until_green():
            health = "_cluster/health?wait_for_status=green&wait_for_nodes=3&timeout=180s"
            http.get(f"{nodes[2].url}/{health}").raise_for_status()

        finish(start(calm, "scan", *parts, *layout))
        writers = [start(disturbed, "index", *own, *layout) for own in (parts[:2], parts[1:])]
        while not count("sentences"):
            time.sleep(0.1)
        assert any(writer.poll() is None for writer in writers)
        nodes[0].kill()
        finish(*writers)
        assert (count("documents"), count("sentences")) == (9000, 6 * 9000)

        nodes[0].start()
        wait_until_green()
        analysis = start(disturbed, "analyze", *layout)
        time.sleep(3)
        assert analysis.poll() is None
        nodes[1].kill()
        finish(analysis)
        assert signals(weaksignal.latest_run(disturbed)) == signals(weaksignal.latest_run(calm))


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


FIXTURES = Path(__file__).parent / "fixtures"


@pytest.mark.parametrize(
    "fixture", sorted(FIXTURES.glob("*.sqlite.gz")), ids=lambda path: path.name
)
def test_every_released_sqlite_format_opens(study, fixture):
    Path(study.store).write_bytes(gzip.decompress(fixture.read_bytes()))
    check_stored_study(study)


@pytest.mark.parametrize(
    "fixture", sorted(FIXTURES.glob("*.cluster.gz")), ids=lambda path: path.name
)
def test_every_released_cluster_format_opens(cluster_study, server, fixture):
    prefix = f"weaksignal-{cluster_study.cluster.study}-"
    writes = gzip.decompress(fixture.read_bytes()).decode().replace("weaksignal-fixture-", prefix)
    for method, target, body in json.loads(writes):
        headers = {"content-type": "application/json"}
        server.request(method, target, content=body, headers=headers).raise_for_status()
    check_stored_study(cluster_study)
