"""Going back to an earlier date, and judging past shortlists."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from made_up import collection, write_lines
from scipy.stats import binom

import weaksignal
from weaksignal import Study
from weaksignal.analysis.hindsight import judgement
from weaksignal.model.backtests import Outcome

BASE = {"big": 0.45, "large": 0.3, "niche": 0.05, "nook": 0.05}
YEARS = {
    2019: BASE,
    2020: BASE,
    2021: BASE | {"lasting": 0.04, "passing": 0.04},
    2022: BASE | {"lasting": 0.12, "later": 0.04},
    2023: BASE | {"lasting": 0.2, "later": 0.04},
}


def years(first=2019, last=2023):
    made = (collection(200, y, YEARS[y], date=f"{y}-06-15") for y in range(first, last + 1))
    return [record for year in made for record in year]


def indexed(study, records):
    weaksignal.index(study, write_lines(Path("d.jsonl"), records))
    return study


def theme_of(signal):
    return signal.documents[0].split("-")[0]


def contents(file):
    with closing(sqlite3.connect(file)) as database:
        return list(database.iterdump())


def test_going_back_gives_the_run_of_a_study_that_ends_there(any_store):
    uncertain = collection(30, 9, {"undated": 1}) + collection(30, 8, {"vague": 1}, date="2021")
    study = indexed(any_store, [*reversed(years()), *uncertain])
    present = weaksignal.analyze(study)
    weaksignal.label(study, "s1", name="Known today", dismissed=True)
    weaksignal.watch(study, "robots")
    past = weaksignal.analyze(study, until="2021-06")
    alone = weaksignal.analyze(indexed(Study(store="alone.db"), years(last=2021)))
    assert set(map(theme_of, past.shortlisted)) >= {
        "lasting",
        "passing",
    }
    assert past.shortlist == alone.shortlist
    assert (past.patterns, past.keywords) == (alone.patterns, alone.keywords)
    assert [run.id for run in weaksignal.list_runs(study)] == [present.id]


def test_going_back_and_back_testing_store_nothing(cli):
    weaksignal.analyze(indexed(Study(), years(last=2022)))
    assert cli("digest").code == 0
    before = contents("study.db")
    shown = cli("analyze", "--until", "2021").out
    assert "Nothing was stored" in shown
    assert "weaksignal show" not in shown
    assert cli("analyze", "--until", "2021", "--json").json["until"] == "2021"
    assert "weak evidence" in cli("backtest", "--last", "1").out
    assert contents("study.db") == before


def test_a_back_test_says_what_became_of_each_signal(any_store):
    study = indexed(any_store, years())
    tested = weaksignal.backtest(study)
    first, second, third = tested.periods
    assert (first.period, first.later, third.later) == ("2020", "2021-2023", "2023")
    then = weaksignal.analyze(study, until="2021").shortlisted
    assert [each.name for each in second.shortlist] == [signal.name for signal in then]
    outcomes = dict(zip(map(theme_of, then), second.shortlist, strict=True))
    assert (outcomes["lasting"].fate, outcomes["passing"].fate) == ("grew", "faded")
    assert outcomes["lasting"].later_documents == pytest.approx(64, rel=0.3)
    assert outcomes["passing"].later_documents <= 2
    assert 0 < outcomes["lasting"].base_rate < 0.5
    assert sum(tally.grew for tally in tested.by_trend.values()) == tested.tally.grew > 0
    every = [each for past in tested.periods for each in past.shortlist]
    assert tested.tally.signals == sum(not each.listed_before for each in every)


def test_a_shortlist_of_passing_fashions_is_not_called_a_success(cli):
    fashions = {year: BASE | {f"{year}{n}": 0.04 for n in "abc"} for year in range(2019, 2023)}
    made = (collection(200, year, shares, date=str(year)) for year, shares in fashions.items())
    indexed(Study(), [record for year in made for record in year])
    shown = cli("backtest").out
    assert "no better than the base rate" in shown
    assert "faded more often than other themes" in shown


@pytest.mark.parametrize(("grew", "judged"), [(2, "worse"), (9, "no better"), (14, "better")])
def test_the_judgement_is_a_binomial_test_where_base_rates_are_equal(grew, judged):
    fates = ["grew"] * grew + ["held"] * (40 - grew)
    outcomes = [Outcome.model_construct(fate=f, base_rate=0.2, fading_rate=0.2) for f in fates]
    assert judgement(outcomes) == (judged, pytest.approx(binom.sf(grew - 1, 40, 0.2)))


def test_bad_input_gets_its_cause_and_its_fix(cli):
    study = indexed(Study(), years(2020, 2021))
    cli("analyze", "--until", "2019").failed_with("first is of 2020-06-15", "later date")
    cli("analyze", "--until", "June").failed_with("is not a date", "2021-06")
    cli("analyze", "--until", "").failed_with("is not a date")
    cli("backtest").failed_with("needs three periods", "fill 2", "Index older documents")
    cli("backtest", "--last", "0").failed_with("at least 1")
    large = weaksignal.analyze(study).of_class("known")[0].id
    cli("analyze", "--until", "2020", "--within", large).failed_with("has no past")
    indexed(Study(store="undated.db"), collection(100))
    cli("analyze", "--until", "2020", "--store", "undated.db").failed_with("No document has a date")
    cli("backtest", "--store", "undated.db").failed_with("needs three periods", "fill 0")
