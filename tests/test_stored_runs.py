"""Runs do not pile up, and a label changes the tables as publishing them again would."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import by_paper, collection, write_lines
from stores import on_both_stores

import weaksignal
from weaksignal import Reference, Skip
from weaksignal.indexer.stores import open_store
from weaksignal.indexer.stores.details import Pages, RunDetails
from weaksignal.model.records import Assignment


@pytest.fixture
def records():
    return [r | {"date": str(2020 + n % 3)} for n, r in enumerate(collection(200))]


def add_documents(study, seed):
    weaksignal.index(study, write_lines(Path(f"more-{seed}.jsonl"), collection(20, seed)))


@on_both_stores
def test_labels_give_the_tables_that_reindexing_gives(any_store, tmp_path, tables):
    source = write_lines(tmp_path / "undated.jsonl", collection(200))
    run = weaksignal.scan(any_store, source).run
    first, second, third = run.shortlisted[:3]
    mined = weaksignal.ideas(by_paper(any_store), problem=first.evidence[0].evidence)
    assert first.id in mined.ideas[0].emerging
    before = tables(any_store)
    weaksignal.label(any_store, first.id, name="First", impact="high", note="Kelp.")
    weaksignal.label(any_store, second.id, horizon="long", pinned=True)
    weaksignal.label(any_store, third.id, dismissed=True)
    for dismissed in (False, True):
        weaksignal.label(any_store, first.id, dismissed=dismissed)
        amended = tables(any_store)
        weaksignal.reindex(any_store)
        assert amended == tables(any_store) != before


def test_a_label_reaches_the_history_and_the_search_of_notes(study, source):
    weaksignal.scan(study, source)
    weaksignal.label(study, "s1", name="Mine", note="Kelp.")
    with closing(sqlite3.connect(study.store)) as database:
        names = database.execute("SELECT signal_name FROM history WHERE signal_id = 's1'")
        assert names.fetchall() == [("Mine",)] * 3
        assert database.execute("SELECT note FROM patterns_fts('kelp')").fetchall() == [("Kelp.",)]


@on_both_stores
def test_an_identical_run_adds_nothing_and_reports_no_change(any_store, source, tables):
    weaksignal.scan(any_store, source)
    weaksignal.index(
        any_store, write_lines(Path("x.jsonl"), collection(200, 1, {"x": 0.1}, date="2022"))
    )
    run = weaksignal.analyze(any_store)
    assert run.changes
    before = tables(any_store)
    weaksignal.trace(any_store, "year")
    again = weaksignal.analyze(any_store)
    assert again == run.model_copy(update={"changes": [], "previous": run.id})
    assert (weaksignal.latest_run(any_store), tables(any_store)) == (run, before)
    assert len(weaksignal.list_runs(any_store)) == 2


@on_both_stores
def test_older_runs_keep_their_figures_but_not_their_lists(any_store, source, tmp_path):
    first = weaksignal.scan(any_store, source).run
    label = weaksignal.label(any_store, "s1", note="Kept.")
    other = weaksignal.analyze(any_store.model_copy(update={"name": "other"}))
    for seed in (1, 2):
        add_documents(any_store, seed)
        weaksignal.analyze(any_store)
    weaksignal.reindex(any_store, tmp_path / "copy.db")
    for study in (any_store, any_store.model_copy(update={"store": str(tmp_path / "copy.db")})):
        assert [run.is_abridged for run in weaksignal.list_runs(study)] == [True] + [False] * 3
        with open_store(study) as store:
            kept = store.run(first.id)
            assert store.details(first.id) == RunDetails()
            assert store.run(other.id) == other
        figures = {"id", "name", "signal_class", "share", "share_now", "status", "terms"}
        assert [p.model_dump(include=figures) for p in kept.patterns] == [
            p.model_dump(include=figures) for p in first.patterns
        ]
        assert not any(p.documents or p.evidence or p.actors for p in kept.patterns)
        assert weaksignal.show(study, "s1").label == label


def test_reindex_gives_back_the_space_of_runs_that_had_piled_up(study, source):
    run = weaksignal.scan(study, source).run
    size = Path(study.store).stat().st_size
    with open_store(study) as store:
        rows = list(store.details(run.id).assignments())
        for number in range(19, -1, -1):
            other = [row.model_copy(update={"impact": row.impact + number}) for row in rows]
            store.save_run(
                run.model_copy(update={"id": f"copy {number}"}), RunDetails.of(other, []), {}
            )
    assert Path(study.store).stat().st_size > 2 * size
    weaksignal.reindex(study)
    assert Path(study.store).stat().st_size < 1.3 * size
    with closing(sqlite3.connect(study.store)) as database:
        sql = "INSERT INTO assignments_fts (assignments_fts, rank) VALUES ('integrity-check', 1)"
        database.execute(sql)
    assert weaksignal.list_assignments(study) == rows


@given(
    st.lists(st.integers(0, 450), max_size=4),
    st.integers(0, 4),
    st.integers(0, 700),
    st.none() | st.integers(1, 300),
)
def test_a_page_of_assignments_is_a_slice_and_loads_little_more(sizes, chosen, offset, limit):
    rows = [
        Assignment(
            signal=f"s{number}",
            document=Reference(str(row)),
            impact=1,
            evidence="",
            marks={},
            reprints=[],
        )
        for number, size in enumerate(sizes, 1)
        for row in range(size)
    ]
    skips = [Skip(str(n), "why") for n in range(offset)]
    details = RunDetails.of(rows, skips)
    pages, asked = dict(details.pages.texts(details.contents.names)), []
    stored = RunDetails(details.contents, Pages(lambda names: asked.extend(names) or pages))
    signal = f"s{chosen}" if chosen else None
    expected = [row for row in rows if signal in (None, row.signal)][offset:][:limit]
    assert list(stored.assignments(signal, offset, limit)) == expected
    assert len(asked) <= 2 + len({row.signal for row in expected}) + len(expected) // 200
    assert (list(stored.assignments()), list(stored.left_out())) == (rows, skips)


@on_both_stores
@pytest.mark.parametrize("method", ["stable", "paper"])
def test_a_merge_reuses_the_themes_and_gives_what_an_analysis_gives(
    any_store, records, tmp_path, monkeypatch, method
):
    rising = collection(200, 1, {"x": 0.1}, date="2022")
    study = any_store.model_copy(update={"analysis": weaksignal.Analysis(method=method)})
    first = weaksignal.scan(study, write_lines(tmp_path / "all.jsonl", records + rising)).run
    a, b = first.patterns[:2]
    with monkeypatch.context() as patch:
        patch.delattr("weaksignal.study.computing.search")
        weaksignal.label(study, b.id, merge_into=a.id)
        weaksignal.undo_label(study)
        undone = weaksignal.latest_run(study)
        weaksignal.label(study, b.id, merge_into=a.id)
    assert (undone.shortlist, undone.patterns) == (first.shortlist, first.patterns)
    merged = weaksignal.latest_run(study)
    assert weaksignal.analyze(study).id == merged.id

    add_documents(study, 2)
    weaksignal.undo_label(study)
    assert weaksignal.latest_run(study).documents > first.documents
