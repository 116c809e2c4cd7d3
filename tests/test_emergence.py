"""Early warning, on made-up collections in which what rises is known."""

import random
import re
import sqlite3
from contextlib import closing
from datetime import date, timedelta

import pytest
from made_up import best_match, collection, text_on, vocabulary
from test_time import by_theme, indexed

import weaksignal
from weaksignal import Analysis, Study
from weaksignal.analysis.emergence.periods import Timeline

FIELD = {"big": 0.4, "large": 0.3, "middle": 0.26, "niche": 0.04}
YEARS = ("2020", "2021", "2022", "2023")


def field(periods=YEARS, size=400):
    return [
        r for seed, when in enumerate(periods) for r in collection(size, seed, FIELD, date=when)
    ]


def about(theme, count, phrase, when="2023", context=None, **fields):
    """Documents that have a phrase in their title and in their text, among words of their own."""
    rng, words = random.Random(f"{theme}{phrase}{when}"), context or vocabulary(theme)
    return [
        {
            "id": f"{theme}-{phrase}-{when}-{number}",
            "title": f"On the {phrase} of {rng.choice(words)} and {rng.choice(words)}",
            "text": f"{text_on(words, rng)} It is a {phrase}, and {rng.choice(words)} {number}.",
            "url": f"https://www.site{number}.example/{theme}/{rng.random()}",
            "date": when,
            "lang": "en",
        }
        | fields
        for number in range(count)
    ]


def analysed(records, **settings):
    return weaksignal.analyze(Study(store=indexed(records).store, **settings))


def test_six_documents_are_the_first_signal_with_a_name_and_a_reason(cli):
    records = field() + about("tiny", 6, "quantum sieve")
    run = analysed(records)
    first = run.shortlisted[0]
    assert (first.id, first.name, first.status) == ("s1", "Quantum sieve", "new")
    assert (first.signal_class, first.share_now) == ("faint", round(6 / 406, 4))
    assert first.reason == "0 documents in 2020-2022, 6 in 2023 (1.5%), from 6 sources"
    assert best_match([first], "tiny", records) == 1
    assert by_theme(run.patterns)["niche"].id not in run.shortlist

    out = cli("analyze").out
    assert out.index("Quantum sieve") < out.index("Established themes")
    assert first.reason in out
    assert "Quantum sieve" in weaksignal.write_report(Study()).read_text()
    with closing(sqlite3.connect("study.db")) as store:
        sql = "SELECT signal_id, signal_class, reason FROM patterns WHERE shortlist = 1"
        assert store.execute(sql).fetchall() == [("s1", "faint", first.reason)]


def test_the_class_is_that_of_the_present_share():
    late = collection(130, 9, {"boom": 1}, date="2023") + collection(
        60, 8, {"bust": 1}, date="2020"
    )
    themes = by_theme(analysed(field() + late).patterns)
    assert 0.06 < themes["boom"].share < 0.1
    assert (themes["boom"].signal_class, themes["boom"].status) == ("known", "new")
    assert (themes["bust"].signal_class, themes["bust"].share_now) == ("faint", 0)


def test_the_words_of_a_large_rising_theme_are_not_signals_of_their_own():
    run = analysed(field() + collection(70, 9, {"boom": 1}, date="2023"))
    (boom,) = (p for p in run.patterns if p.documents[0].startswith("boom"))
    assert len(boom.documents) == 70


def test_a_theme_with_no_shared_phrase_is_found():
    records = field() + collection(8, 9, {"tiny": 1}, theme_words=2, date="2023")
    assert best_match(analysed(records).shortlisted[:1], "tiny", records) > 0.85


def test_a_sharp_rise_is_not_lost_among_synonyms_that_are_too_many_to_be_news():
    sharp = about("tiny", 16, "flow lattice")
    others = [r for word in ("tuning", "probe") for r in about("tiny", 30, f"lattice {word}")]
    first = analysed(field() + sharp + others).shortlisted[0]
    assert set(first.documents) == {record["id"] for record in sharp}


def test_an_acronym_a_long_form_and_a_variant_are_one_signal():
    records = [
        *about("tiny", 6, "neural flow lattice (NFL)"),
        *about("tiny", 5, "NFL"),
        *about("tiny", 5, "lattice tuning"),
    ]
    run = analysed(field() + records)
    (signal,) = (p for p in run.patterns if p.documents[0].startswith("tiny"))
    assert (signal.name, len(signal.documents)) == ("Neural flow lattice (NFL)", 16)


@pytest.mark.parametrize("phrase", ["few-shot sorting", "chain of beads", "ore-to-metal route"])
def test_a_stop_word_does_not_cut_a_phrase(phrase):
    first = analysed(field() + about("tiny", 7, phrase)).shortlisted[0]
    assert first.name == phrase.capitalize()


def test_style_markup_and_the_calendar_make_no_signal():
    records, rng = field(), random.Random(0)
    latest = [record for record in records if record["date"] == "2023"]
    for record in rng.sample(latest, 20):
        record["text"] += (
            f" These {rng.choice(vocabulary('common'))} results underscore {rng.random()}."
        )
    for record in [record for record in latest if record["id"].startswith("niche")][:12]:
        record["text"] += rf" Let \mathbb{{F}} be {rng.random()}, and \mathbb{{R}} too."
    seasonal = about("report", 15, "1st qtr")
    run = analysed(records + seasonal + about("expo", 9, "Expo2023"))
    assert not [p.name for p in run.patterns if p.status in ("new", "growing", "tentative")]
    assert not {"underscore", "mathbb"} & {word.term for word in run.keywords if word.rising}
    assert not [p.name for p in run.patterns if re.search("mathbb|qtr", p.name)]


def test_new_feeds_are_not_growth_but_a_theme_across_old_sources_is():
    feeds = [
        record | {"url": f"https://feed{number % 4}.example/{number}"}
        for number, record in enumerate(collection(80, 9, {"niche": 1}, date="2023"))
    ]
    run = analysed(field() + feeds + about("tiny", 7, "quantum sieve"))
    assert [p.name for p in run.shortlisted] == ["Quantum sieve"]
    assert by_theme(run.patterns)["niche"].status == "steady"
    assert any("mix of sources" in note for note in run.notes)


def test_a_common_word_in_headlines_that_share_nothing_else_ranks_under_a_name():
    def headline(word, number):
        """Two share a word, as two outlets' headlines on one event do."""
        words = [*vocabulary(f"{word}{number}", 3), *vocabulary(f"{word} event{number // 2}", 1)]
        text, url = f"The {' and the '.join(words)} of a {word}.", f"https://{word}{number}.example"
        return {"text": text, "date": "2023", "lang": "en", "url": url}

    def headlines(word, count):
        return [headline(word, number) for number in range(count)]

    run = analysed(field() + headlines("walk", 9) + headlines("Zorbatov", 8))
    assert [signal.phrases for signal in run.shortlisted[:2]] == [["Zorbatov"], ["walk"]]


def test_one_source_makes_no_signal():
    alone = [
        r | {"url": f"https://firm.example/{n}"}
        for n, r in enumerate(about("tiny", 6, "quantum sieve"))
    ]
    assert "Quantum sieve" not in [p.name for p in analysed(field() + alone).shortlisted]


def test_a_rise_short_of_chance_is_tentative(cli):
    earlier = about("tiny", 3, "quantum sieve", "2022")
    first = analysed(field() + earlier + about("tiny", 6, "quantum sieve")).shortlisted[0]
    assert (first.name, first.status) == ("Quantum sieve", "tentative")
    assert "shuffled dates" in cli("show", first.id).out


def test_shuffled_dates_raise_hardly_any_alarm():
    records = field() + [r for n in range(12) for r in about(f"t{n}", 9, vocabulary(n, 1)[0])]

    def alarms(seed):
        dates = [record["date"] for record in records]
        dates = random.Random(seed).sample(dates, len(dates)) if seed else dates
        dated = [record | {"date": when} for record, when in zip(records, dates, strict=True)]
        run = weaksignal.analyze(indexed(dated, f"{seed}.db"))
        return sum(pattern.status in ("new", "growing") for pattern in run.patterns)

    assert alarms(0) == 12
    assert alarms(1) + alarms(2) + alarms(3) <= 1


def test_bearing_on_the_hypothesis_raises_a_signal_but_the_surprise_stays():
    records = field() + about("x", 12, "quantum sieve") + about("y", 12, "coral battery")
    first, second = (pattern.name for pattern in analysed(records).shortlisted[:2])
    run = analysed(records, hypothesis=f"A {second}.", analysis={"sentence_cut": 0})
    assert [pattern.name for pattern in run.shortlisted[:2]] == [second, first]


def test_without_dates_the_shortlist_is_the_weak_signals_and_says_so(cli, source):
    run = cli("scan", source, "--json").json
    assert run["shortlist"] == [p["id"] for p in run["patterns"] if p["class"] == "weak"] != []
    assert {pattern["share_now"] for pattern in run["patterns"]} == {None}
    assert "cannot tell new themes from old" in cli("analyze").out
    names = [pattern["name"] for pattern in run["patterns"]]
    assert len(set(names)) == len(names)


def test_the_papers_method_looks_for_no_phrases_and_classes_by_the_whole():
    run = analysed(field() + about("tiny", 6, "quantum sieve"), analysis=Analysis(method="paper"))
    assert not any(pattern.phrases for pattern in run.patterns)
    assert all(0.02 <= pattern.share < 0.06 for pattern in run.of_class("weak"))


@pytest.mark.parametrize(
    ("period", "step", "now"), [("week", 7, "2024-W13"), ("day", 1, "2024-03-07")]
)
def test_news_is_followed_by_week_or_by_day(period, step, now):
    days = [str(date(2024, 3, 4) + timedelta(step * number)) for number in range(4)]
    run = analysed(field(days) + about("tiny", 7, "port strike", days[-1]))
    assert (run.period, run.compared.now, run.shortlisted[0].name) == (period, now, "Port strike")
    with closing(sqlite3.connect("study.db")) as store:
        assert store.execute("SELECT max(date) FROM history").fetchone() == (days[-1],)


def test_a_thin_last_period_joins_the_one_before_and_an_empty_one_is_a_gap():
    records = field(("2017", "2018", "2021", "2022")) + collection(20, 9, FIELD, date="2023")
    records += about("tiny", 4, "quantum sieve", "2022") + about("tiny", 4, "quantum sieve")
    run = analysed(records)
    assert (run.compared.before, run.compared.now) == ("2017-2021", "2022-2023")
    assert run.shortlisted[0].reason.startswith("0 documents in 2017-2021, 8 in 2022-2023")


def test_the_period_is_the_longest_that_fills_three_windows():
    def period(**sizes):
        dates = [day[1:].replace("_", "-") for day, size in sizes.items() for _ in range(size)]
        return Timeline.fitting(dates).period

    assert period(d2021_01_01=50, d2022_01_01=50, d2023_01_01=50) == "year"
    assert period(d2023_01_01=50, d2023_02_01=50, d2023_03_01=50) == "month"
    # A sliver of last year's documents does not make a history of quarters.
    assert period(d2022_09_01=30, d2023_03_01=900, d2023_04_01=900, d2023_05_01=900) == "month"
    assert Timeline.fitting(["2023-01-01"] * 99) is None


def test_a_period_that_the_dates_cannot_fill_is_refused(cli):
    indexed(field())
    cli("analyze", "--set", "analysis.period=week").failed_with("two periods of a week")
