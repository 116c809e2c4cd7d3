"""Labels and analyses at the same time: all succeed, and every change holds."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest
from made_up import SHARES, collection, vocabulary, write_lines
from stores import on_both_stores

import weaksignal
from weaksignal.settings import is_url

pytestmark = on_both_stores


@pytest.fixture
def study(any_store):
    return any_store


@pytest.fixture
def records():
    return collection(200)


@pytest.fixture
def run(study, source):
    return weaksignal.scan(study, source).run


@pytest.fixture
def published(request, study):
    """The rows of the table `patterns`, by signal."""

    def read():
        if is_url(study.store):
            path = f"/weaksignal-{study.cluster.study}-main-patterns/_search?size=100"
            hits = request.getfixturevalue("server").get(path).json()["hits"]["hits"]
            return {hit["_source"]["signal_id"]: hit["_source"] for hit in hits}
        with closing(sqlite3.connect(study.store)) as database:
            database.row_factory = sqlite3.Row
            return {row["signal_id"]: row for row in database.execute("SELECT * FROM patterns")}

    return read


def at_once(*jobs):
    start = threading.Barrier(len(jobs))

    def run(job):
        start.wait()
        return job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def analyze_during(study, other_command, **options):
    """The other command runs from start to end when the themes have been found."""
    waiting = [other_command]

    def progress(_task, done=0, _total=None):
        if done == 3 and waiting:
            waiting.pop()()

    run = weaksignal.analyze(study, progress=progress, **options)
    assert not waiting
    return run


def theme_of(pattern):
    return pattern.documents[0].partition("-")[0]


def test_labels_at_once_all_hold(study, run, published):
    label = partial(weaksignal.label, study)
    at_once(
        partial(label, "s1", name="A"),
        partial(label, "s1", note="B"),
        partial(label, "s1", pinned=True),
        partial(label, "s2", name="C"),
    )
    assert weaksignal.show(study, "s1").label.model_dump(exclude_defaults=True) == {
        "name": "A",
        "note": "B",
        "pinned": True,
    }
    rows = published()
    assert [rows["s1"][column] for column in ("signal_name", "note", "pinned")] == ["A", "B", True]
    assert rows["s2"]["signal_name"] == "C"


def test_analyses_and_a_label_at_once_all_succeed(study, run, published, tmp_path):
    weaksignal.index(study, write_lines(tmp_path / "more.jsonl", collection(40, 1)))
    analyze = partial(weaksignal.analyze, study)
    *runs, _ = at_once(analyze, analyze, partial(weaksignal.label, study, "s1", name="A"))
    last = weaksignal.latest_run(study)
    # The later of the two finds the same as the earlier, and adds nothing.
    assert {(each.id, each.previous) for each in runs} == {(last.id, run.id), (last.id, last.id)}
    assert len(weaksignal.list_runs(study)) == 2
    assert (published()["s1"]["signal_name"], published()["s1"]["run"]) == ("A", last.id)


def test_a_label_during_an_analysis_is_published(study, run, published):
    new = analyze_during(study, partial(weaksignal.label, study, "s1", name="A"))
    assert (published()["s1"]["signal_name"], published()["s1"]["run"]) == ("A", new.id)


def test_two_analyses_at_once_give_no_id_to_two_themes(study, run, tmp_path):
    """Each of the two sees a new theme that the other does not, and one more id is free."""
    for theme in ("x", "y"):
        source = write_lines(tmp_path / f"{theme}.jsonl", collection(200, 1, {theme: 0.05}))
        weaksignal.index(study, source)
    without_x, without_y = (
        study.model_copy(update={"stop_words": vocabulary(theme)}) for theme in ("x", "y")
    )
    runs = []
    runs.append(analyze_during(without_x, lambda: runs.append(weaksignal.analyze(without_y))))
    ids = [{theme_of(p): p.id for p in each.patterns if p.confidence} for each in runs]
    assert ids[0]["x"] != ids[1]["y"]
    assert {ids[0]["x"], ids[1]["y"]}.isdisjoint(pattern.id for pattern in run.patterns)


def test_a_merge_during_an_analysis_holds(study, run, published):
    kept, merged = run.patterns[:2]
    new = analyze_during(study, partial(weaksignal.label, study, merged.id, merge_into=kept.id))
    assert weaksignal.latest_run(study).patterns == new.patterns
    assert set(weaksignal.show(study, kept.id).documents) == {*kept.documents, *merged.documents}
    assert merged.id not in published()


def test_a_pin_during_an_analysis_holds(study, run, published):
    signal = run.of_class("weak")[0]
    weaksignal.remove(study, *signal.documents[2:])
    new = analyze_during(study, partial(weaksignal.label, study, signal.id, pinned=True))
    assert signal.id in [pattern.id for pattern in new.patterns]
    assert published()[signal.id]["pinned"]


@pytest.mark.parametrize("same_settings", [False, True], ids=["plain", "for a merge"])
def test_a_hypothesis_given_during_an_analysis_holds(study, run, same_settings):
    words = " ".join(word for theme in SHARES for word in vocabulary(theme, 5))
    given = study.model_copy(update={"hypothesis": words})
    analyze_during(study, partial(weaksignal.analyze, given), same_settings=same_settings)
    assert weaksignal.latest_run(study).hypothesis == words
