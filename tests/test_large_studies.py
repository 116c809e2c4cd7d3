"""A study that is larger than its sample: searched in part, counted in full, and updated."""

import random
from pathlib import Path

import pytest
from loopback import Reply, serve
from made_up import (
    SHARES,
    best_match,
    by_paper,
    collection,
    match,
    text_on,
    vocabulary,
    write_lines,
)
from stores import on_both_stores

import weaksignal
from weaksignal.indexer.stores import open_store
from weaksignal.jobs import analyze as analyzing
from weaksignal.settings import Analysis, Translation

SAMPLE, YEARS, A_YEAR = 500, range(2020, 2024), 400


def with_sample(study, size=SAMPLE, **changes):
    return study.model_copy(update={"analysis": Analysis(sample=size), **changes})


def newcomers(name, count, seed=0):
    """The latest year's documents on a subject that their titles name."""
    rng, words = random.Random(f"{name}{seed}"), vocabulary(name, 12)
    return [
        {
            "id": f"{name}-{seed}-{number}",
            "title": f"{words[0]} {words[1]} of {rng.choice(words[2:])}",
            "text": text_on(words[2:], rng),
            "url": f"https://www.site{number}.example/{name}/{seed}",
            "lang": "en",
            "date": str(YEARS[-1]),
        }
        for number in range(count)
    ]


def more(seed, count=50):
    return collection(count, seed, date=str(YEARS[-1]))


@pytest.fixture
def records():
    usual = [record for year in YEARS for record in collection(A_YEAR, year, date=str(year))]
    return usual + newcomers("rising", 12)


@pytest.fixture
def large(study):
    return with_sample(study)


def scan(study, records):
    """The run, and the steps that it took."""
    steps = set()
    path = write_lines(Path(f"{len([*Path().glob('*.jsonl')])}.jsonl"), records)
    weaksignal.index(study, path)
    return weaksignal.analyze(study, progress=lambda step, *_: steps.add(step)), steps


def searched(steps):
    return "Searching a sample" in steps


def signal_on(run, theme, records):
    return max(run.patterns, key=lambda pattern: match(pattern, theme, records))


def require_sound(study, run):
    """Its lists, its rows and its funnel tell the same."""
    with open_store(study) as store:
        details, stored = store.details(run.id), len(store.versions())
        for pattern in run.patterns:
            rows = list(details.assignments(pattern.id))
            assert [row.document.id for row in rows] == pattern.documents
            assert len(set(pattern.documents)) == len(rows)
            assert sorted(name for row in rows for name in row.reprints) == sorted(pattern.reprints)
            assert {row.document.id for row in pattern.evidence} <= set(pattern.documents)
            assert pattern.evidence or not rows
        assert run.documents + len(list(details.left_out())) == run.funnel.stored == stored


@on_both_stores
def test_a_sample_finds_the_themes_and_all_documents_are_counted(any_store, records):
    study = with_sample(any_store)
    run, _ = scan(study, records)
    assert run.documents == len(records)
    assert "sample" in run.notes[0]
    assert all(best_match(run.patterns, theme, records) > 0.95 for theme in SHARES)
    assert match(run.shortlisted[0], "rising", records) == 1
    assert run.shortlisted[0].reason.startswith("0 documents in 2020-2022, 12 in 2023")
    assert run.compared.now_documents == A_YEAR + 12
    require_sound(study, run)


def test_a_theme_too_small_for_chance_to_draw_is_found(large):
    records = [*collection(2000, 1, date="2022"), *collection(3000, 2, date="2023")]
    records += newcomers("rising", 25)
    run, _ = scan(large, records)
    assert match(run.shortlisted[0], "rising", records) == 1


def test_the_result_does_not_depend_on_the_order_of_indexing(large, records, tmp_path):
    first, _ = scan(large, records)
    second, _ = scan(large.model_copy(update={"store": str(tmp_path / "b.db")}), records[::-1])
    assert [(p.id, p.name, p.documents, p.growth) for p in first.patterns] == [
        (p.id, p.name, p.documents, p.growth) for p in second.patterns
    ]


@on_both_stores
def test_an_update_reads_only_what_is_new_and_agrees_with_a_fresh_run(any_store, records, tables):
    study = with_sample(any_store)
    first, _ = scan(study, records)
    changed = records[0] | {"text": text_on(vocabulary("b"), random.Random(0))}
    copy = records[1] | {"id": "copy", "url": "https://copies.example/1"}
    added = [*more(1), *newcomers("rising", 2, seed=1)]
    updated, steps = scan(study, [*added, changed, copy])
    assert not searched(steps)
    assert updated.shortlist == first.shortlist
    assert updated.funnel.left_out == {"reprint": 1}
    assert changed["id"] in signal_on(updated, "b", records).documents
    require_sound(study, updated)
    published = tables(study)
    weaksignal.reindex(study)
    assert tables(study) == published
    assert searched(scan(study, more(1))[1])

    fresh = weaksignal.analyze(study.model_copy(update={"name": "fresh"}))
    assert (fresh.funnel, fresh.compared) == (updated.funnel, updated.compared)
    for theme in (*SHARES, "rising"):
        ours, theirs = (signal_on(run, theme, records + added) for run in (updated, fresh))
        assert len(set(ours.documents) ^ set(theirs.documents)) <= 0.05 * len(theirs.documents)
        assert (ours.status, ours.signal_class) == (theirs.status, theirs.signal_class)


def test_an_identical_run_adds_nothing(large, records):
    first, _ = scan(large, records)
    assert weaksignal.analyze(large).id == first.id
    updated, _ = scan(large, more(1))
    assert [weaksignal.analyze(large).id for _ in range(2)] == [updated.id] * 2


def test_a_new_subject_in_a_small_update_is_found_at_once(large, records):
    first, _ = scan(large, records)
    added = [*more(1, 20), *newcomers("sudden", 10)]
    run, steps = scan(large, added)
    assert searched(steps)
    assert best_match(run.shortlisted, "sudden", added) == 1
    assert {p.id for p in first.patterns} <= {p.id for p in run.patterns}
    assert [change.kind for change in run.changes] == ["appeared"]
    require_sound(large, run)


def test_the_sample_is_searched_again_as_changes_add_up(large, records):
    scan(large, records)
    assert [searched(scan(large, more(seed, 100))[1]) for seed in (1, 2, 3)] == [False, True, False]
    assert searched(scan(large, collection(A_YEAR // 4, 4, date="2024"))[1])


def test_afresh_searches_again_and_keeps_the_ids(large, records, cli):
    first, _ = scan(large, records)
    updated, _ = scan(large, more(1))
    options = "--store", large.store, "--set", f"analysis.sample={SAMPLE}"
    run = cli("analyze", "--afresh", "--json", *options).json
    assert {p["id"] for p in run["patterns"]} == {p.id for p in first.patterns}
    assert run["previous"] == updated.id != run["id"]


@on_both_stores
def test_removed_documents_leave_and_may_come_back(any_store, records, tables):
    study = with_sample(any_store)
    first, _ = scan(study, records)
    signal = first.shortlisted[0]
    gone = [row.document.id for row in signal.evidence[:2]]
    weaksignal.remove(study, *gone)
    run, steps = scan(study, [record for record in records if record["id"] == gone[0]])
    assert not searched(steps)
    assert set(run.shortlisted[0].documents) == set(signal.documents) - {gone[1]}
    require_sound(study, run)
    published = tables(study)
    assert gone[1] + '"' not in str(published).replace("'", '"')
    weaksignal.reindex(study)
    assert tables(study) == published


def test_reprints_are_found_however_far_apart_they_were_indexed(large, records):
    copies = [
        record | {"id": f"copy-{n}", "text": f"{record['text']} Read on.", "url": None}
        for n, record in enumerate(records[::20])
    ]
    run, _ = scan(large, records + copies)
    assert run.funnel.left_out == {"reprint": len(copies)}
    require_sound(large, run)


def test_a_watched_topic_is_counted_in_all_documents(large, records):
    rare = [
        r | {"text": f"{r['text']} We grow sugar kelp at site {n}."}
        for n, r in enumerate(records[::300])
    ]
    scan(large, [*{r["id"]: r for r in records + rare}.values()])
    watched = weaksignal.watch(large, "sugar kelp").signal
    assert sorted(watched.documents) == sorted(record["id"] for record in rare)
    assert "sugar kelp" in watched.evidence[0].evidence
    run, steps = scan(large, [more(1)[0] | {"title": "Sugar kelp"}])
    assert not searched(steps)
    assert len(run.watched[0].documents) == len(rare) + 1
    weaksignal.unwatch(large, "sugar kelp")
    run, steps = scan(large, more(2))
    assert not searched(steps)
    assert not run.watched
    require_sound(large, run)


def test_a_merge_joins_all_documents_and_can_be_undone(large, records, tables):
    first, _ = scan(large, records)
    a, b = (signal_on(first, theme, records) for theme in "ab")
    scan(large, more(2))
    a, b = (weaksignal.show(large, signal.id) for signal in (a, b))
    weaksignal.label(large, a.id, merge_into=b.id)
    assert set(weaksignal.show(large, b.id).documents) == {*a.documents, *b.documents}
    run, steps = scan(large, more(1))
    assert not searched(steps)
    require_sound(large, run)
    weaksignal.undo_label(large)
    for before in (a, b):
        assert (
            match(
                weaksignal.show(large, before.id),
                before.documents[0][0],
                records + more(1) + more(2),
            )
            > 0.95
        )
    published = tables(large)
    weaksignal.reindex(large)
    assert tables(large) == published


def test_a_narrow_hypothesis_is_searched_among_the_relevant_documents(study):
    def field(name, theme, count):
        rng, words = random.Random(theme), vocabulary(name, 60)
        texts = (
            " ".join(
                " ".join(rng.choices(words, k=7) + rng.choices(vocabulary(theme), k=3)).capitalize()
                + "."
                for _ in range(6)
            )
            for _ in range(count)
        )
        return [
            {"id": f"{theme}-0-{n}", "text": text, "lang": "en"} for n, text in enumerate(texts)
        ]

    relevant = [record for theme in "abcd" for record in field("wanted", theme, 100)]
    others = [record for name in "wx" for record in field(f"far {name}", name, 300)]
    study = with_sample(study, hypothesis=" ".join(vocabulary("wanted", 8)) + ".")
    run, _ = scan(study, relevant + others)
    assert run.documents == len(relevant)
    assert all(best_match(run.patterns, theme, relevant) > 0.9 for theme in "abcd")
    require_sound(study, run)


def test_a_digest_counts_all_new_documents(large, records):
    first, _ = scan(large, records)
    assert [news.signal for news in weaksignal.digest(large).entered] == first.shortlist
    added = [*more(1), *newcomers("sudden", 10)]
    run, _ = scan(large, added)
    digest = weaksignal.digest(large)
    (news,) = digest.entered
    assert digest.documents == len(added)
    assert news.signal == signal_on(run, "sudden", added).id
    assert news.quotation.document.id.startswith("sudden-")


def test_the_past_and_the_inside_of_a_theme_can_be_analysed(large, records):
    run, _ = scan(large, records)
    past = weaksignal.analyze(large, until="2022")
    assert (past.documents, past.compared.now) == (3 * A_YEAR, "2022")
    assert best_match(past.patterns, "rising", records) == 0
    for theme in ("big", "strong"):
        outer = signal_on(run, theme, records)
        assert weaksignal.analyze(large, within=outer.id).documents == len(outer.documents)
    assert weaksignal.trace(large).sizes == [A_YEAR] * 3 + [A_YEAR + 12]


def test_ideas_and_the_back_test_read_a_part_and_say_so(large, records):
    scan(large, records)
    mined = weaksignal.ideas(by_paper(large), problem=records[-1]["text"])
    assert mined.documents == SAMPLE
    assert mined.ideas[0].document.startswith("rising-")
    assert "large" in mined.notes[0]
    assert f"{SAMPLE} random documents" in weaksignal.backtest(large).notes[0]


def in_german(record):
    """Each invented word has a German one, which ends in "kx"."""
    text = record["text"].replace("k ", "kx ").replace("k.", "kx.")
    return record | {
        "text": text.replace("The ", "Die ").replace(" of ", " und der "),
        "lang": "de",
    }


def test_batches_are_translated_as_the_sample_was(large, records):
    def answer(request):
        sent.extend(request.json["q"])
        return Reply({"translatedText": [word.removesuffix("x") for word in request.json["q"]]})

    sent = []
    mixed = [in_german(record) if n % 3 else record for n, record in enumerate(records[:-12])]
    with serve(answer) as url:
        study = with_sample(large, translation=Translation(translator="libretranslate", url=url))
        scan(study, mixed)
        asked, added = len(sent), [*map(in_german, more(2, 25)), *more(3, 25)]
        run, _ = scan(study, added)
    assert len(sent) == asked > 0
    assert run.documents == len(mixed + added)
    assert all(best_match(run.patterns, theme, mixed + added) > 0.95 for theme in SHARES)


def test_a_label_or_a_removal_during_an_update_holds(large, records, monkeypatch, tables):
    first, _ = scan(large, records)
    signal, keep_run = first.shortlisted[0], analyzing.keep_run
    interruptions = [
        lambda: weaksignal.label(large, signal.id, name="Ours"),
        lambda: weaksignal.remove(large, signal.documents[0]),
        lambda: None,
    ]

    def interrupted(store, draft):
        interruptions.pop(0)()
        return keep_run(store, draft)

    monkeypatch.setattr(analyzing, "keep_run", interrupted)
    assert scan(large, more(1))[0].shortlisted[0].name == "Ours"
    run, _ = scan(large, more(2))
    assert not interruptions
    assert sorted(run.shortlisted[0].documents) == sorted(signal.documents[1:])
    require_sound(large, run)
    published = tables(large)
    weaksignal.reindex(large)
    assert tables(large) == published


def test_a_watch_and_an_undone_merge_leave_the_other_signals_as_they_were(large, records):
    scan(large, records)
    before, _ = scan(large, more(1))
    weaksignal.watch(large, vocabulary("a")[0])
    weaksignal.label(large, before.shortlist[0], merge_into=before.patterns[-1].id)
    weaksignal.undo_label(large)
    after = weaksignal.latest_run(large)
    assert after.shortlist == before.shortlist
    assert {
        p.id: (set(p.documents), p.status, p.name) for p in after.patterns if not p.watched
    } == {p.id: (set(p.documents), p.status, p.name) for p in before.patterns}
