"""Merges, pins and notes, and which hypothesis an analysis goes by."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import collection, vocabulary, write_lines
from stores import on_both_stores

import weaksignal
from weaksignal import Study
from weaksignal.errors import AnalysisError, SettingsError
from weaksignal.indexer.stores import open_store
from weaksignal.model.labels import heir
from weaksignal.model.records import Label
from weaksignal.study.results import write_labels

BROAD = " ".join(vocabulary("common", 20)).capitalize() + "."
OTHER = " ".join(vocabulary("common", 21)).capitalize() + "."


@pytest.fixture
def records():
    return [r | {"date": str(2020 + n % 2)} for n, r in enumerate(collection(200))]


def changed(study, **fields):
    return Study.model_validate(study.model_dump() | fields)


def signal_on(theme, run):
    return next(p for p in run.patterns if p.documents[0].startswith(f"{theme}-"))


@on_both_stores
def test_a_merge_cannot_be_turned_into_a_circle(any_store, source):
    a, b, c = weaksignal.scan(any_store, source).run.patterns[:3]
    weaksignal.trace(any_store)  # it keeps the merged signals in sight
    weaksignal.label(any_store, c.id, merge_into=b.id)
    weaksignal.label(any_store, b.id, merge_into=a.id)
    for merged in (b, c):
        with pytest.raises(SettingsError, match=f"{merged.id} is merged into {a.id} already"):
            weaksignal.label(any_store, a.id, merge_into=merged.id, name="Not kept")
    patterns = {pattern.id: pattern for pattern in weaksignal.analyze(any_store).patterns}
    assert patterns.keys().isdisjoint([b.id, c.id])
    assert set(patterns[a.id].documents) == {*a.documents, *b.documents, *c.documents}
    assert patterns[a.id].label is None


@given(st.dictionaries(st.integers(1, 12), st.integers(1, 12)))
def test_merged_signals_have_one_heir_even_in_a_circle(merges):
    labels = {f"s{a}": Label(merged_into=f"s{b}") for a, b in merges.items()}
    for signal, label in labels.items():
        end = heir(signal, labels)
        assert end == heir(label.merged_into, labels) == heir(end, labels)


def test_a_stored_circle_is_one_signal_and_can_be_cleared(study, source):
    a, b = weaksignal.scan(study, source).run.patterns[:2]
    with open_store(study) as store:
        write_labels(store, "main", {a.id: Label(merged_into=b.id), b.id: Label(merged_into=a.id)})
    weaksignal.analyze(study)
    assert set(weaksignal.show(study, b.id).documents) == {*a.documents, *b.documents}
    for signal in (a, b):
        weaksignal.label(study, signal.id, clear=True)
    assert [weaksignal.show(study, p.id).documents for p in (a, b)] == [a.documents, b.documents]


@on_both_stores
def test_a_merged_id_works_wherever_an_id_is_taken(any_store, source, cli):
    run = weaksignal.scan(any_store, source).run
    big, a, b = (signal_on(theme, run) for theme in ("big", "a", "b"))
    weaksignal.label(any_store, a.id, merge_into=big.id)
    both = {*big.documents, *a.documents}
    where = ["--store", any_store.store, "--study", any_store.cluster.study, "--json"]
    for typed in (a.id, a.id[1:], a.id.upper()):
        shown = cli("show", typed, "--all", *where).json
        assert {row["document"]["id"] for row in shown["evidence"]} == both
    hits = weaksignal.search(any_store, signal=a.id, limit=200)
    assert {hit.document.id for hit in hits} == both
    weaksignal.label(any_store, a.id, note="For both.")
    assert weaksignal.show(any_store, big.id).label.note == "For both."
    assert weaksignal.analyze(any_store, within=a.id).within == big.id
    assert weaksignal.label(any_store, b.id, merge_into=a.id).merged_into == big.id


def test_a_merge_that_was_interrupted_is_finished_by_giving_it_again(study, source):
    a, b = weaksignal.scan(study, source).run.patterns[:2]
    with open_store(study) as store:
        write_labels(store, "main", {b.id: Label(merged_into=a.id)})
    for _ in range(2):
        weaksignal.label(study, b.id, merge_into=a.id)
    assert len(weaksignal.list_runs(study)) == 2
    assert set(weaksignal.show(study, a.id).documents) == {*a.documents, *b.documents}


def test_a_look_inside_a_signal_keeps_its_name_when_that_signal_is_merged(study, source):
    study = changed(study, name="a_name_that_is_longer_than_32_letters")
    run = weaksignal.scan(study, source).run
    big, a = signal_on("big", run), signal_on("a", run)
    inside = weaksignal.analyze(study, within=big.id)
    weaksignal.label(study, big.id, merge_into=a.id)
    again = weaksignal.analyze(changed(study, name=inside.name))
    assert (again.name, again.within) == (inside.name, a.id)


@pytest.fixture
def translators(monkeypatch):
    """The settings of each translator that is asked for. None of them can translate."""
    asked = []

    def refuse(_store, settings, *_):
        asked.append(settings)
        raise weaksignal.language.NoTranslator("not in this test")

    monkeypatch.setattr("weaksignal.study.preparation.Translator", refuse)
    return asked


@pytest.fixture
def two_languages(tmp_path, records):
    return write_lines(tmp_path / "two.jsonl", records + collection(40, 1, lang="de"))


@on_both_stores
def test_a_merge_repeats_the_run_with_its_settings(any_store, two_languages, translators):
    settings = {
        "hypothesis": BROAD,
        "stop_words": ["zeolite"],
        "analysis": {"weak_from": 0.03},
        "translation": {"translator": "none"},
    }
    first = weaksignal.scan(changed(any_store, **settings), two_languages).run
    weaksignal.label(changed(any_store, hypothesis=OTHER), "s2", merge_into="s1")
    again = weaksignal.latest_run(any_store)
    assert (again.previous, again.settings, again.hypothesis) == (first.id, first.settings, BROAD)
    assert translators == []


@pytest.mark.parametrize(
    ("versions", "expected"),
    [
        ({}, []),
        ({"translator": "deepl"}, [("deepl", Study().translation.model)]),
        ({"translator": "static:my-model"}, [("local", Study().translation.model)]),
    ],
)
def test_a_run_of_format_1_is_repeated_with_the_translator_that_it_used(
    study, two_languages, translators, versions, expected
):
    run = weaksignal.scan(changed(study, translation={"translator": "none"}), two_languages).run
    settings = {key: value for key, value in run.settings.items() if key != "translation"}
    with open_store(study) as store:
        old = run.model_copy(update={"settings": settings, "versions": versions})
        store.revise_run(old, store.details(run.id))
    weaksignal.label(study, "s2", merge_into="s1")
    assert [(asked.translator, asked.model) for asked in translators] == expected
    assert weaksignal.latest_run(study).previous == run.id


@on_both_stores
def test_a_pinned_signal_that_has_faded_keeps_its_statements(any_store, source):
    about_a = " ".join(vocabulary("a", 15)).capitalize() + "."
    study = changed(any_store, hypothesis=f"{BROAD} {about_a}", analysis={"sentence_cut": 0})
    signal = signal_on("a", weaksignal.scan(study, source).run)
    assert signal.statements == [2]
    weaksignal.label(study, signal.id, pinned=True)
    weaksignal.remove(study, *signal.documents[2:])
    weaksignal.analyze(changed(study, hypothesis=f"{' '.join(vocabulary('a', 40))}."))
    faded = weaksignal.show(study, signal.id)
    assert (faded.confidence, faded.statements) == (None, [1])
    weaksignal.remove(study, *signal.documents[:2])
    weaksignal.analyze(study)
    gone = weaksignal.show(study, signal.id)
    assert (gone.documents, gone.statements, gone.related) == ([], [2], True)


@on_both_stores
def test_a_note_keeps_its_line_breaks_and_stays_plain_text(any_store, source, cli):
    weaksignal.scan(any_store, source)
    where = ["--store", any_store.store, "--study", any_store.cluster.study]
    cli("label", "s1", "--note", "One <b>\r\n\r\n  [red]two\x07\n", *where)
    assert weaksignal.show(any_store, "s1").label.note == "One <b>\n\n  [red]two"
    lines = [line.rstrip() for line in cli("show", "s1", *where).out.splitlines()]
    assert "Note: One <b>\n\n        [red]two" in "\n".join(lines)
    page = weaksignal.write_report(any_store).read_text(encoding="utf-8")
    assert "One &lt;b&gt;\n\n  [red]two</span>" in page


@on_both_stores
def test_ratings_are_shown_exported_and_taken_back(any_store, source, cli):
    weaksignal.scan(any_store, source)
    where = ["--store", any_store.store, "--study", any_store.cluster.study]
    cli("label", "s1", "--impact", "huge", *where).failed_with("low, medium, high")
    cli("label", "s1", "--impact", "high", "--horizon", "short", *where)
    assert "Impact: high\nHorizon: short, within 2 years" in cli("show", "s1", *where).out
    for path in weaksignal.export(any_store, "out.jsonl", ["signals", "assignments"]):
        rows = map(json.loads, path.read_text().splitlines())
        ratings = {(r["signal_id"] == "s1", r["rated_impact"], r["rated_horizon"]) for r in rows}
        assert ratings == {(True, "high", "short"), (False, None, None)}
    assert weaksignal.label(any_store, "s1", impact="") == Label(horizon="short")


@on_both_stores
def test_labels_are_undone_one_by_one_merges_included(any_store, source, cli):
    study = changed(any_store, hypothesis=BROAD)
    a, b = weaksignal.scan(study, source).run.patterns[:2]
    where = ["--store", study.store, "--study", study.cluster.study]
    first = weaksignal.label(study, a.id, name="First", verdicts={1: "supports"})
    assert weaksignal.label(study, a.id, verdicts={1: None}) == Label(name="First")
    weaksignal.label(study, a.id, name="First")  # no change, so nothing to undo
    weaksignal.label(study, b.id, merge_into=a.id)
    cli("label", a.id, "--undo", *where).failed_with("alone")
    assert cli("label", "--undo", "--json", *where).json["signal"] == b.id
    weaksignal.label(study, b.id, merge_into=a.id, defer=lambda _: None)
    said = cli("label", "--undo", *where).out
    assert said == f"Undone. {b.id} is no longer merged into {a.id}.\n"
    assert [weaksignal.show(study, p.id).documents for p in (a, b)] == [a.documents, b.documents]
    assert weaksignal.undo_label(study).label == weaksignal.show(study, a.id).label == first
    assert "No label." in cli("label", "--undo", *where).out
    cli("label", "--undo", *where).failed_with("no change to undo")


def test_the_analysis_after_a_merge_can_be_left_to_the_caller(study, source):
    run = weaksignal.scan(study, source).run
    a, b = run.patterns[:2]
    deferred = []
    weaksignal.label(study, a.id, pinned=True, defer=deferred.append)
    weaksignal.label(study, b.id, merge_into=a.id, defer=deferred.append)
    assert weaksignal.list_labels(study)[b.id].merged_into == a.id
    weaksignal.undo_label(study, defer=deferred.append)
    assert weaksignal.list_labels(study) == {a.id: Label(pinned=True)}
    assert (deferred, weaksignal.latest_run(study).id) == ([study, study], run.id)


@on_both_stores
def test_assignments_come_page_by_page(any_store, source):
    signal = signal_on("big", weaksignal.scan(any_store, source).run)
    for chosen in (signal.id, None):
        whole = weaksignal.list_assignments(any_store, chosen)
        pages = [
            weaksignal.list_assignments(any_store, chosen, offset=start, limit=37)
            for start in range(0, len(whole) + 37, 37)
        ]
        assert [row for page in pages for row in page] == whole
        assert (len(pages[0]), pages[-1]) == (min(37, len(whole)), [])
    with pytest.raises(SettingsError, match="offset"):
        weaksignal.list_assignments(any_store, offset=-1)


@on_both_stores
def test_a_hypothesis_is_kept_until_another_is_given(any_store, source, cli):
    where = ["--store", any_store.store, "--study", any_store.cluster.study, "--json"]
    for option, expected in [
        (["--hypothesis", BROAD], BROAD),
        ([], BROAD),
        (["--hypothesis", ""], None),
        ([], None),
    ]:
        assert cli("scan", source, *option, *where).json["hypothesis"] == expected


def test_python_and_the_command_line_keep_a_named_hypothesis_alike(study, source, cli):
    Path("study.toml").write_text(f'hypothesis = "{BROAD}"')
    assert cli("scan", source, "--as", "x", "--json").json["hypothesis"] == BROAD
    cli("analyze", "--as", "x", "--hypothesis", OTHER)
    assert cli("analyze", "--as", "x", "--json").json["hypothesis"] == OTHER
    assert weaksignal.analyze(Study(name="x")).hypothesis == OTHER
    assert weaksignal.analyze(Study.load("study.toml", {"name": "x"})).hypothesis == OTHER
    assert weaksignal.analyze(Study(name="x", hypothesis=BROAD)).hypothesis == BROAD
    assert weaksignal.analyze(Study(name="y")).hypothesis is None


def test_a_look_inside_starts_from_the_outer_hypothesis_and_then_keeps_its_own(study, source):
    study = changed(study, analysis={"sentence_cut": 0})
    big = signal_on("big", weaksignal.scan(changed(study, hypothesis=BROAD), source).run).id
    inside = weaksignal.analyze(study, within=big)
    assert inside.hypothesis == BROAD
    weaksignal.analyze(changed(study, hypothesis=OTHER), within=big)
    assert weaksignal.analyze(study, within=big).hypothesis == OTHER
    assert weaksignal.analyze(changed(study, name=inside.name)).hypothesis == OTHER
    assert weaksignal.latest_run(study).hypothesis == BROAD


@on_both_stores
def test_ideas_go_by_the_kept_hypothesis_with_sources_or_without(any_store, source):
    with pytest.raises(SettingsError, match="problem is empty"):
        weaksignal.ideas(any_store, source)
    weaksignal.scan(changed(any_store, hypothesis=BROAD), source)
    assert weaksignal.ideas(any_store).problem == BROAD
    assert weaksignal.ideas(any_store, source).problem == BROAD


@on_both_stores
def test_a_verdict_can_be_given_after_a_trace_alone(any_store, source):
    weaksignal.index(any_store, source)
    signal = weaksignal.trace(changed(any_store, hypothesis=BROAD)).signals[0]
    label = weaksignal.label(any_store, signal.id, verdicts={1: "supports"})
    assert label.verdicts == {BROAD: "supports"}


@on_both_stores
def test_every_document_can_be_shown_after_a_trace_alone(any_store, source):
    weaksignal.index(any_store, source)
    signal = weaksignal.trace(any_store).signals[0]
    rows = weaksignal.list_assignments(any_store, signal.id)
    assert [row.document.id for row in rows] == signal.documents


def test_the_hypothesis_of_a_trace_is_kept(study, source):
    weaksignal.index(study, source)
    weaksignal.trace(changed(study, hypothesis=BROAD))
    assert weaksignal.analyze(study).hypothesis == BROAD


def test_a_trace_refuses_a_hypothesis_that_matches_nothing(study, source):
    weaksignal.index(study, source)
    with pytest.raises(AnalysisError, match="matches the hypothesis"):
        weaksignal.trace(changed(study, hypothesis="Penguins waddle."))
