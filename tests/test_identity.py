"""An id keeps its meaning as documents come, and is the same signal in every command."""

import random
from dataclasses import replace

import pytest
from made_up import collection, text_on, vocabulary, write_lines
from stores import on_both_stores
from test_emergence import FIELD, about, field
from test_time import by_theme, indexed

import weaksignal
from weaksignal import Analysis, Study
from weaksignal.analysis.methods import stable


def drifting(year, count=40):
    """A theme whose words are replaced by a third each year, so that it ends as another one."""
    words, rng = vocabulary("drift", 200)[15 * year : 15 * year + 45], random.Random(year)
    return [
        {
            "id": f"drift-{year}-{n}",
            "text": text_on(words, rng),
            "date": str(2020 + year),
            "lang": "en",
        }
        for n in range(count)
    ]


def f1(left, right):
    return 2 * len(left & right) / (len(left) + len(right))


def test_named_signals_keep_their_first_documents_as_years_are_added():
    first_documents, existed, records = {}, {}, []
    for year in range(6):
        records += collection(200, year, FIELD, date=str(2020 + year)) + drifting(year)
        study = indexed(records)
        signals = {pattern.id: pattern for pattern in weaksignal.analyze(study).patterns}
        for signal, documents in first_documents.items():
            assert f1(set(signals[signal].documents) & existed[signal], documents) > 0.9
        for signal in signals.keys() - first_documents.keys():
            weaksignal.label(study, signal, name=f"Mine {signal}")
            first_documents[signal] = set(signals[signal].documents)
            existed[signal] = {record["id"] for record in records}
    first, last = ({s for s, p in signals.items() if f"drift-{y}-1" in p.documents} for y in (0, 5))
    assert first and last - first


def test_new_documents_join_the_signals_that_the_study_has():
    first = by_theme(weaksignal.analyze(indexed(collection())).patterns)
    records = collection() + collection(100, 1)
    second = by_theme(weaksignal.analyze(indexed(records)).patterns)
    for theme, signal in second.items():
        assert (signal.id, signal.name) == (first[theme].id, first[theme].name)
        assert (
            f1(set(signal.documents), {r["id"] for r in records if r["id"].startswith(f"{theme}-")})
            > 0.95
        )


def test_a_signal_outlasts_a_new_map_that_would_not_have_found_it(monkeypatch):
    first = by_theme(weaksignal.analyze(indexed(collection())).patterns)
    find = stable.find

    def blind_to_small_themes(*given):
        found = find(*given)
        return replace(found, themes=[t for t in found.themes if t.signal_class != "weak"])

    monkeypatch.setattr(stable, "find", blind_to_small_themes)
    doubled = by_theme(weaksignal.analyze(indexed(collection() + collection(400, 1))).patterns)
    assert {theme: s.id for theme, s in doubled.items()} == {t: s.id for t, s in first.items()}
    outgrown = weaksignal.analyze(indexed(collection() + collection(400, 1) + collection(800, 2)))
    assert outgrown.of_class("weak") == []


def test_a_run_says_when_it_is_judged_by_another_period():
    def year(*days):
        return [r for day in days for r in collection(100, day, date=f"2023-{day}")]

    records = year("03-06", "03-13", "03-20", "03-27")
    assert weaksignal.analyze(indexed(records)).period == "week"
    run = weaksignal.analyze(indexed(records + year("04-03", "05-01")))
    assert run.period == "month"
    assert any('analysis.period = "week"' in note for note in run.notes)


def test_a_reworded_hypothesis_changes_no_signal():
    subject = " ".join(
        word for theme in ("big", "large", "middle") for word in vocabulary(theme)[:6]
    )
    indexed(collection(theme_words=2))
    weaksignal.analyze(Study(hypothesis=f"The {subject}."))
    indexed(collection(theme_words=2) + collection(100, 1, theme_words=2))
    before = weaksignal.analyze(Study())
    after = weaksignal.analyze(Study(hypothesis=f"The {subject} will grow."))
    assert after.changes == []
    assert {p.id: set(p.documents) for p in after.patterns} == {
        p.id: set(p.documents) for p in before.patterns
    }


def test_more_of_the_same_changes_nothing_and_a_new_theme_is_announced_once():
    edge = FIELD | {"edge": 0.02, "rim": 0.06}
    months = [collection(300, n, edge, theme_words=2, date=f"2023-{n:02}") for n in range(1, 7)]
    records = [record for month in months[:4] for record in random.Random(0).sample(month, 280)]
    weaksignal.analyze(indexed(records))
    records += random.Random(1).sample(months[4], 280)
    assert weaksignal.analyze(indexed(records)).changes == []
    records += months[5] + about("tiny", 8, "quantum sieve", "2023-06")
    (change,) = weaksignal.analyze(indexed(records)).changes
    assert (change.name, change.kind) == ("Quantum sieve", "appeared")
    assert weaksignal.analyze(Study()).changes == []


def test_a_phrase_keeps_its_id_and_takes_in_a_later_synonym():
    records = field() + about("tiny", 7, "quantum sieve")
    first = weaksignal.analyze(indexed(records)).shortlisted[0]
    records += collection(400, 5, FIELD, date="2024")
    records += about("tiny", 12, "quantum sieve", "2024") + about("tiny", 6, "sieve array", "2024")
    later = weaksignal.analyze(indexed(records)).shortlisted[0]
    assert (later.id, later.name, len(later.documents)) == (first.id, first.name, 25)


def test_new_settings_redraw_a_signal_unless_the_analyst_has_judged_it():
    study = indexed(collection(theme_words=2))
    first = by_theme(weaksignal.analyze(study).patterns)
    weaksignal.label(study, first["big"].id, name="Mine")
    strict = weaksignal.analyze(Study(analysis=Analysis(impact_cut=0.9)))
    signals = {pattern.id: set(pattern.documents) for pattern in strict.patterns}
    assert signals[first["big"].id] == set(first["big"].documents)
    assert signals[first["large"].id] < set(first["large"].documents)


@on_both_stores
def test_an_id_is_the_same_signal_in_every_command(any_store, tmp_path):
    records = field([f"{year}-0{month}" for year in (2021, 2022, 2023) for month in (2, 8)], 150)
    records += about("tiny", 8, "quantum sieve", "2023-08")
    run = weaksignal.scan(any_store, write_lines(tmp_path / "d.jsonl", records)).run

    def essence(signal):
        return signal.name, signal.documents, signal.share, signal.share_now, signal.status

    for period, count in [(None, 3), ("quarter", 6)]:
        trace = weaksignal.trace(any_store, period)
        assert (len(trace.periods), trace.shortlist) == (count, run.shortlist)
        assert {s.id: essence(s) for s in trace.signals} == {p.id: essence(p) for p in run.patterns}
        assert all(sum(p.documents for p in s.history) == len(s.documents) for s in trace.signals)
    assert essence(weaksignal.show(any_store, "s1")) == essence(trace.signals[0])
    assert len(weaksignal.list_runs(any_store)) == 1

    weaksignal.index(
        any_store, write_lines(tmp_path / "e.jsonl", about("tiny", 2, "quantum sieve", "2023-09"))
    )
    assert len(weaksignal.trace(any_store).signals[0].documents) == 10
    assert len(weaksignal.show(any_store, "s1").documents) == 10


def test_a_dismissed_signal_leaves_the_shortlist_until_it_is_restored():
    study = indexed(field() + about("tiny", 7, "quantum sieve"))
    weaksignal.analyze(study)
    weaksignal.label(study, "s1", dismissed=True)
    assert "s1" not in weaksignal.latest_run(study).shortlist + weaksignal.analyze(study).shortlist
    weaksignal.label(study, "s1", dismissed=False)
    assert weaksignal.latest_run(study).shortlist[0] == "s1"


def test_a_merge_stays_on_the_shortlist_though_it_then_covers_a_better_signal():
    best = about("tiny", 12, "quantum sieve")
    for number, record in enumerate(best[:8]):
        record["text"] += f" It has a {('copper lantern', 'paper anchor')[number % 2]}."
    others = about("left", 6, "copper lantern") + about("right", 6, "paper anchor")
    study = indexed(field() + best + others)
    run = weaksignal.analyze(study)
    assert run.shortlisted[0].name == "Quantum sieve"
    weaksignal.label(study, "Paper anchor", merge_into="Copper lantern")
    names = [signal.name for signal in weaksignal.latest_run(study).shortlisted]
    assert names[:2] == ["Quantum sieve", "Copper lantern"]


def test_a_lapsed_signal_is_explained_and_a_pin_brings_it_back():
    study = indexed(field() + about("tiny", 6, "quantum sieve"))
    weaksignal.remove(study, *weaksignal.analyze(study).shortlisted[0].documents)
    weaksignal.analyze(study)
    with pytest.raises(weaksignal.WeakSignalError, match=r"has lapsed.*label s1 --pin"):
        weaksignal.show(study, "s1")
    weaksignal.label(study, "s1", pinned=True)
    weaksignal.analyze(study)
    assert weaksignal.show(study, "s1").name == "Quantum sieve"
