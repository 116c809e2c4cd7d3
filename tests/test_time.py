"""Traces, emergence, identity and labels."""

import random
from pathlib import Path

import numpy as np
import pytest
from made_up import collection, vocabulary, write_lines

import weaksignal
from weaksignal import Analysis, Study
from weaksignal.analysis.emergence.comparison import Comparison
from weaksignal.analysis.emergence.periods import Timeline, period_of
from weaksignal.analysis.emergence.trends import TrendTest
from weaksignal.analysis.signals.changes import differences
from weaksignal.model.documents import Reference
from weaksignal.model.records import Trace

BASE = {"big": 0.45, "large": 0.3, "niche": 0.04}
YEARS = {
    2020: BASE | {"old": 0.1, "waning": 0.16, "rising": 0.02},
    2021: BASE | {"old": 0.1, "waning": 0.16, "rising": 0.03},
    2022: BASE | {"old": 0.05, "waning": 0.14, "rising": 0.04},
    2023: BASE | {"waning": 0.05, "rising": 0.14, "fresh": 0.05},
}


def years(last=2023, size=300):
    return [
        record
        for year, shares in YEARS.items()
        if year <= last
        for record in collection(size, year, shares, date=f"{year}-06-15")
    ]


def indexed(records, store="study.db"):
    study = Study(store=store)
    weaksignal.index(study, write_lines(Path("d.jsonl"), records))
    return study


def by_theme(patterns):
    """The largest pattern of each made-up theme."""
    ordered = sorted(patterns, key=lambda pattern: len(pattern.documents))
    return {pattern.documents[0].split("-")[0]: pattern for pattern in ordered if pattern.documents}


def test_a_trace_gives_each_theme_its_status_and_the_new_ones_first(cli):
    indexed([*years(), *collection(200, 9, {"big": 0.5, "old": 0.5})])
    trace = weaksignal.trace(Study(), "year")
    themes = by_theme(trace.signals)
    names = ("fresh", "rising", "niche", "waning", "old")
    assert {name: themes[name].status for name in names} == {
        "fresh": "new",
        "rising": "growing",
        "niche": "steady",
        "waning": "fading",
        "old": "gone",
    }
    assert list(by_theme(trace.signals[:2])) == ["fresh", "rising"]
    assert trace.left_out == {"no year": 200}
    fresh = themes["fresh"]
    assert [point.share for point in fresh.history] == pytest.approx([0, 0, 0, 0.05], abs=0.01)
    assert fresh.growth.low < fresh.growth.ratio < fresh.growth.high
    assert themes["rising"].history[-1].signal_class == "known"
    rising_terms = {each.term.split()[0] for each in trace.keywords if each.rising}
    assert rising_terms <= {*vocabulary("fresh"), *vocabulary("rising")} and rising_terms

    result = cli("trace", "--period", "year", "--json").json
    assert result["periods"] == ["2020", "2021", "2022", "2023"]
    assert {"period", "share", "class"} <= set(result["signals"][0]["history"][0])
    assert f"{fresh.id} " in cli("trace").out
    assert "Trend: new. 0 documents in 2020-2022, 15 in 2023" in cli("show", fresh.id).out


def test_shuffled_dates_and_a_thin_last_period_make_no_trend():
    records = years()
    dates = [record["date"] for record in records]
    random.Random(0).shuffle(dates)
    records = [record | {"date": date} for record, date in zip(records, dates, strict=True)]
    records += collection(6, 1, {"niche": 1}, date="2024-01-02")
    trace = weaksignal.trace(indexed(records), "year")
    assert {signal.status for signal in trace.signals} == {"steady"}
    assert [point.thin for point in trace.signals[0].history] == [False] * 4 + [True]


def test_a_trace_across_crawls(monkeypatch):
    for year in YEARS:
        monkeypatch.setattr("weaksignal.indexer.preparing.today", lambda year=year: f"{year}-01-05")
        study = indexed(collection(300, year, YEARS[year]))
    assert by_theme(weaksignal.trace(study, by="crawl").signals)["fresh"].status == "new"


def test_a_trace_needs_dates(cli, source):
    cli("index", source)
    cli("trace").failed_with("0 of 400 documents have a date")


def test_signals_share_their_equal_points_so_that_days_cost_little():
    days = [f"2023-06-{day:02}" for day in range(1, 21)]
    shares = dict.fromkeys(("big", "large", "old"), 0.3)
    study = indexed([r for n, day in enumerate(days) for r in collection(30, n, shares, date=day)])
    trace = weaksignal.trace(study, "day")
    for signals in (trace.signals, Trace.model_validate_json(trace.model_dump_json()).signals):
        points = [point for signal in signals for point in signal.history]
        assert len(points) == len(signals) * len(days)
        assert len(set(map(id, points))) == len(set(points)) < len(points)


def test_periods():
    assert [period_of("2024-05-17", p) for p in ("year", "quarter", "month")] == [
        "2024",
        "2024-Q2",
        "2024-05",
    ]
    assert period_of("2024", "month") is None


def test_signals_keep_their_ids_and_labels_and_a_run_says_what_changed(cli):
    study = indexed(collection())
    first = by_theme(weaksignal.analyze(study).patterns)
    cli("label", first["a"].id, "--name", "Mine", "--note", "Look.")
    indexed(collection(40, 1) + collection(20, 2, {"d": 1}) + collection(18, 3, {"b": 1}))
    result = cli("analyze", "--json").json
    second = by_theme(weaksignal.latest_run(study).patterns)
    assert all(second[theme].id == pattern.id for theme, pattern in first.items())
    assert second["a"].name == "Mine"
    assert {(each["signal"], each["kind"], each["after"]) for each in result["changes"]} == {
        (second["d"].id, "appeared", "weak"),
        (first["b"].id, "reclassified", "strong"),
    }
    assert "Since the last run: no change" in cli("analyze").out


def test_splits_and_merges_are_recorded():
    whole = weaksignal.analyze(indexed(collection())).patterns[0]
    half = len(whole.documents) // 2
    parts = [
        whole.model_copy(update={"id": name, "documents": documents})
        for name, documents in [(whole.id, whole.documents[:half]), ("s99", whole.documents[half:])]
    ]
    assert [(c.signal, c.kind, c.other) for c in differences([whole], parts)] == [
        ("s99", "split", whole.id)
    ]
    assert [(c.signal, c.kind, c.other) for c in differences(parts, [whole])] == [
        ("s99", "merged", whole.id)
    ]


def test_a_merge_holds_until_it_is_cleared(cli):
    study = indexed(collection())
    themes = by_theme(weaksignal.analyze(study).patterns)
    a, b = themes["a"], themes["b"]
    cli("label", b.id, "--merge-into", a.id)
    for run in (weaksignal.latest_run(study), weaksignal.analyze(study)):
        (merged,) = (pattern for pattern in run.patterns if pattern.id in (a.id, b.id))
        assert (merged.id, merged.signal_class) == (a.id, "strong")
        assert set(merged.documents) == {*a.documents, *b.documents}
    cli("label", b.id, "--clear")
    assert weaksignal.show(study, b.id).documents == b.documents


def test_a_pinned_signal_is_followed_as_it_fades_and_a_dismissed_one_is_hidden(cli):
    study = indexed(collection())
    themes = by_theme(weaksignal.analyze(study).patterns)
    a, b = themes["a"], themes["b"]
    cli("label", a.id, "--pin")
    cli("label", b.id, "--dismiss")
    weaksignal.remove(study, *a.documents[2:])
    assert b.name not in cli("analyze").out
    faded = weaksignal.show(study, a.id)
    assert (faded.signal_class, set(faded.documents)) == ("faint", set(a.documents[:2]))
    weaksignal.remove(study, *a.documents[:2])
    weaksignal.analyze(study)
    assert weaksignal.show(study, a.id).documents == []
    assert "dismissed" in cli("list", "signals").out


def test_bad_labels(cli):
    weaksignal.analyze(indexed(collection()))
    cli("label", "s1", "--supports", "2").failed_with("no statement 2")
    cli("label", "s1", "--merge-into", "s1").failed_with("itself")
    cli("label", "s77", "--pin").failed_with("no signal")


def test_evaluate_counts_as_the_papers_table_2(cli):
    study = indexed(collection())
    a = by_theme(weaksignal.analyze(study).patterns)["a"]
    rows = [f"{document};Mine" for document in [*a.documents[2:], "big-0-1"]]
    rows += [f"{document};" for document in [a.documents[0], "big-0-2", "big-0-3"]]
    Path("labels.csv").write_text("\n".join(["Document;Label", *rows]))
    (score,) = cli("evaluate", "labels.csv", "--json").json
    hits = len(a.documents) - 2
    assert [score[key] for key in ("signal", "tp", "fp", "fn", "unjudged")] == [a.id, hits, 1, 1, 1]
    assert score["precision"] == score["recall"] == hits / (hits + 1)
    assert score["baseline"] == (hits + 1) / (hits + 4)
    assert "Precision" in cli("evaluate", "labels.csv").out
    Path("labels.csv").write_text("document,label\nnobody,x")
    cli("evaluate", "labels.csv").failed_with("labels.csv:2", "nobody")


def trend_of(counts, sizes):
    dates = [str(2000 + year) for year, size in enumerate(sizes) for _ in range(size)]
    starts = np.cumsum([0, *sizes[:-1]])
    members = np.concatenate([at + np.arange(n) for at, n in zip(starts, counts, strict=True)])
    comparison = Comparison.of(Timeline.of(dates, "year"), [Reference("")] * len(dates), dates)
    return TrendTest(comparison, Analysis()).trend(members, 40)


def test_a_long_slow_decline_is_fading_though_no_single_step_is_beyond_chance():
    assert trend_of([18, 12, 10, 9, 7, 5, 4, 3], [150] * 8).status == "fading"
    assert trend_of([8, 9, 7, 8, 9, 7, 8, 4], [150] * 8).status == "steady"


def test_the_interval_of_a_theme_that_is_gone_holds_no_growth():
    trend = trend_of([50, 50, 50, 0], [1000, 1000, 1000, 260])
    assert trend.status == "gone"
    assert trend.growth.low <= trend.growth.ratio < trend.growth.high < 0.5
