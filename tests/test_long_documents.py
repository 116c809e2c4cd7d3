"""Actors, watched topics and searches keep to one passage of a long report. All is made up."""

import random
import subprocess
import sys
from pathlib import Path

import pytest
from made_up import collection, match, text_on, vocabulary, write_lines
from served import served, text_of

import weaksignal
from weaksignal import Study


def report(name, *articles):
    """Each article is a heading, a theme and a last sentence."""
    rng = random.Random(name)
    parts = (
        f"{heading}\n\n{text_on(vocabulary(theme), rng, sentences=10)} {sentence}"
        for heading, theme, sentence in articles
    )
    return {"id": name, "text": "\n\n".join(parts), "lang": "en", "institutions": ["Zembla Press"]}


APART = [
    ("Harvest", "a", "Quillon Energy Corp said that coffee is dear. Coffee sells. Coffee grows."),
    ("Markets", "big", "Nothing else has moved."),
    ("Oil", "b", "Varnel Inc said that the quota of South Africa stays. No quota is cut."),
]
TOGETHER = [
    ("Oil", "b", "South Africa has a quota for oil, and wells, and ships, and ports, and tanks."),
    ("Markets", "big", "Nothing else has moved."),
    ("Harvest", "a", "The coffee quota is back. South Africa agrees."),
]
REPORTS = [report("apart", *APART), report("apart too", *APART), report("together", *TOGETHER)]


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long")
    records = [{"institutions": []} | record for record in collection()] + REPORTS
    weaksignal.scan(Study(store=folder / "s.db"), write_lines(folder / "d.jsonl", records))
    return folder / "s.db"


@pytest.fixture
def study(prepared):
    Path("study.db").write_bytes(prepared.read_bytes())
    return Study()


def signal_on(study, theme):
    records = collection()
    return max(weaksignal.latest_run(study).patterns, key=lambda p: match(p, theme, records))


def test_actors_are_named_in_the_signals_passage(study):
    actors = {
        theme: {actor.name for actor in signal_on(study, theme).actors if not actor.only_publishes}
        for theme in "ab"
    }
    assert actors == {
        "a": {"Quillon Energy Corp", "Zembla Press"},
        "b": {"Varnel Inc", "Zembla Press"},
    }


def test_a_watched_query_meets_in_one_passage_and_is_quoted_there(study):
    (row,) = weaksignal.watch(study, '"south africa" coffee').signal.evidence
    assert (row.document.id, row.place) == ("together", 'section "Harvest"')
    without = weaksignal.watch(study, "coffee NOT quota").signal
    assert set(without.documents) == {"apart", "apart too"}


def test_a_hit_is_where_the_words_meet(study, cli):
    first, *others = weaksignal.search(study, "coffee quota")
    assert (first.document.id, first.sentence) == ("together", "The coffee quota is back.")
    assert len(others) == 2
    assert [tag.id for tag in first.signals] == [signal_on(study, "a").id]
    assert signal_on(study, "b").id in [tag.id for tag in first.signals_elsewhere]
    assert cli("search", "coffee quota", "--json").json[0]["place"] == 'section "Harvest"'
    said = cli("search", "coffee quota", "--limit", 3).out
    assert 'together, section "Harvest"' in said
    assert "signal(s) elsewhere in this document" in said
    with served() as client:
        assert 'section "Harvest"' in text_of(
            client.page("main/search?q=coffee+quota"), "//ol/li[1]"
        )


def test_a_plain_search_loads_no_scipy(study):
    code = "import sys, weaksignal as w; print(len(w.search(w.Study(), 'coffee')), *sys.modules)"
    count, *modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert count == "3"
    assert "scipy" not in modules


def test_after_a_removal_show_starts_with_its_warning(study):
    signal = signal_on(study, "a")
    assert "apart" in signal.passages
    weaksignal.remove(study, "apart")
    assert "apart" not in weaksignal.show(study, signal.id).passages
    command = [sys.executable, "-u", "-m", "weaksignal", "show", signal.id]
    said = subprocess.check_output(command, stderr=subprocess.STDOUT, encoding="utf-8")
    assert "Documents have been removed" in said.splitlines()[0]
