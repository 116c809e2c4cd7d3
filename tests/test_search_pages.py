"""Choices, dates, pages and trends in a search, on every store."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import write_lines

import weaksignal
from weaksignal import Analysis
from weaksignal.analysis.emergence.periods import period_of
from weaksignal.model.days import days_of
from weaksignal.model.records import PERIODS

NOTES = {
    "a": ("Sodium batteries for the grid.", "2021-12-31"),
    "b": ("Lithium batteries for the grid.", "2022-01-01"),
    "c": ("Lithium batteries for phones.", "2022-06-30"),
    "d": ("A flywheel for the grid.", "2022"),
    "e": ("Sodium lamps in the street.", "2023-02"),
    "f": ("Sodium in a diet.", None),
}


def filled(study, tmp_path):
    records = [
        {"id": n, "text": text, "date": day, "lang": "en"} for n, (text, day) in NOTES.items()
    ]
    weaksignal.index(study, write_lines(tmp_path / "notes.jsonl", records))
    return study


def test_operators_and_brackets_mean_what_they_say(any_store, tmp_path):
    study = filled(any_store, tmp_path)
    expected = {
        "grid NOT lithium": "ad",
        "grid AND NOT lithium": "ad",
        "grid AND lithium": "b",
        "NOT grid": "cef",
        "grid NOT (lithium OR sodium)": "d",
        "grid -(lithium OR sodium)": "d",
        "(sodium batteries) OR flywheel": "ad",
        "(sodium OR lithium) (grid OR street)": "abe",
        "(sodium grid) OR (lithium phones)": "ac",
        "grid not lithium": "b",
    }
    hits = {query: weaksignal.search(study, query) for query in expected}
    assert {q: "".join(sorted(hit.document.id for hit in hits[q])) for q in hits} == expected


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("(sodium OR lithium", "a bracket is not closed"),
        ("grid NOT (sodium lamps)", "only words that OR joins"),
        ("grid OR NOT sodium", "OR cannot stand beside"),
        ("(grid NOT sodium) OR lamps", "OR cannot stand beside"),
        (" OR ".join(["(sodium lamps)"] * 20), "too many brackets"),
    ],
)
def test_a_query_that_cannot_be_read_is_refused_with_the_fix(cli, query, cause):
    cli("search", query).failed_with(cause, "Write it like this")


def test_choices_dates_pages_and_trends(any_store, tmp_path):
    study = filled(any_store, tmp_path)

    def found(query, **filters):
        return "".join(
            sorted(hit.document.id for hit in weaksignal.search(study, query, **filters))
        )

    def trend(query, **filters):
        points = weaksignal.search_page(study, query, trend=True, **filters).trend
        return [(point.period, point.documents, point.of) for point in points]

    assert found("sodium OR lithium grid") == "ab"
    assert found('"sodium lamps" OR flywheels OR phone') == "cde"
    assert found("sodium OR lithium -battery") == "ef"
    assert found("sodium or lithium") == ""
    assert found("OR flywheel OR") == found("the OR flywheel") == "d"
    assert found("", since="2022") == "bcde"
    assert found("", until="2021") == "a"
    assert found("batteries", since="2022-01-02", until="2022-06") == "c"
    assert found("", since="2022-Q1", until="2022-01-01") == "bd"

    pages = [
        weaksignal.search_page(study, "sodium OR lithium", limit=2, page=n) for n in (1, 2, 3, 4)
    ]
    assert [(page.total, page.pages, len(page.hits)) for page in pages] == [
        (5, 3, count) for count in (2, 2, 1, 0)
    ]
    assert [hit for page in pages for hit in page.hits] == weaksignal.search(
        study, "sodium OR lithium"
    )

    assert trend("sodium") == [("2021", 1, 1), ("2022", 0, 3), ("2023", 1, 1)]
    assert trend("grid", period="month", since="2022") == [
        ("2022-01", 1, 1),
        ("2022-06", 0, 1),
        ("2023-02", 0, 1),
    ]
    study = study.model_copy(update={"analysis": Analysis(dated_by="crawl")})
    assert found("sodium", since="2024") == "aef"


def test_json_is_a_list_until_a_page_or_a_trend_is_asked_for(study, tmp_path, cli):
    filled(study, tmp_path)
    hits = cli("search", "sodium", "--json").json
    page = cli("search", "sodium", "--page", 1, "--json").json
    assert (page["hits"], page["total"]) == (hits, 3)
    assert cli("search", "sodium", "--trend", "--json").json["trend"][0]["share"] == 1
    assert "1 to 2 of 3 document(s). --page 2" in cli("search", "sodium", "--limit", 2).out
    assert "the last page is 1" in cli("search", "sodium", "--page", 5).out
    assert "2022?" in cli("search", "sodium", "--trend").out


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["--since", "last year"], "Write it as 2021"),
        (["--until", "2022-02-30"], "is not a date"),
        (["--until", "2022-00"], "is not a date"),
        (["--since", "2023", "--until", "2022"], "Swap the two"),
        (["--page", "0"], "The first is 1"),
        (["--page", "1001"], "Narrow the search"),
        (["sodium OR -lamp"], "OR cannot stand beside"),
        (["--trend", "--since", "2030"], "no trend"),
    ],
)
def test_bad_input_gets_its_cause(study, tmp_path, cli, arguments, phrase):
    filled(study, tmp_path)
    cli("search", *arguments).failed_with(phrase)


@given(st.dates(date(1900, 1, 1), date(2100, 1, 1)), st.sampled_from(PERIODS))
def test_a_period_covers_its_own_days_and_no_other(day, period):
    name = period_of(day.isoformat(), period)
    first, last = (date.fromisoformat(end).toordinal() for end in days_of(name))
    around = (date.fromordinal(n).isoformat() for n in (first - 1, first, last, last + 1))
    assert [period_of(each, period) == name for each in around] == [False, True, True, False]
