"""What the workbench's pages say once the study has moved on."""

import shutil
from pathlib import Path

import pytest
from made_up import collection, vocabulary, write_lines
from served import problem_in, served, text_of, with_new_themes
from test_identity import about, field
from test_time import indexed

import weaksignal
from weaksignal import Study
from weaksignal.model.records import Label
from weaksignal.workbench.undoing import undone_in_words

STATEMENTS = [" ".join(vocabulary(theme)[:9]).capitalize() + "." for theme in ("fresh", "common")]
SAID = "//template"


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scanned")
    (folder / "study.toml").write_text("[analysis]\nsentence_cut = 0\n")
    weaksignal.edit_study(folder / "study.toml", hypothesis=" ".join(STATEMENTS))
    source = write_lines(folder / "d.jsonl", with_new_themes())
    weaksignal.scan(Study.load(folder / "study.toml"), source)
    return folder


@pytest.fixture
def study(scanned, tmp_path):
    shutil.copytree(scanned, tmp_path, dirs_exist_ok=True)
    return Study.load("study.toml")


@pytest.fixture
def client():
    with served() as client:
        yield client


def test_an_unchanged_summary_keeps_its_date_until_it_is_said_to_hold(study, client):
    fields = {"title": "", "summary": "All is calm.\r\n\r\nFor now."}
    assert "written for" not in text_of(client.submit("main/briefing", **fields))
    more = collection(40, 77, {"second": 0.1}, date="2023-07-15")
    weaksignal.scan(study, write_lines(Path("more.jsonl"), more))
    (link,) = client.job("main/briefing", **fields, download="yes").xpath("//a[@download]/@href")
    assert "written for the earlier analysis" in client.get(link).text
    page = client.page("main/briefing")
    assert "Your summary was written for" in text_of(page)
    assert page.xpath("//input[@name='still_holds']")
    assert "written for" not in text_of(client.submit("main/briefing", **fields, still_holds="yes"))


def test_a_merged_topic_hands_on_its_places_and_undo_names_the_merge(study, client):
    target = weaksignal.latest_run(study).shortlisted[0]
    topic = weaksignal.watch(study, vocabulary("big")[0]).signal
    weaksignal.outline_report(study, signals=[topic.id])
    merged = client.submit(f"main/signals/{topic.id}/label", merge_into=target.id)
    assert f"Merged {topic.name} into {target.name}." in text_of(merged, SAID)
    for _ in ("while the analysis is repeated", "and after it"):
        ticked = client.page("main/briefing").xpath("//*[@name='signals'][@checked]/@value")
        assert ticked == [target.id]
        watched = client.page("main/signals?list=watched")
        assert text_of(watched, "//*[@id='rows']//*[@class='name']") == target.name
        client.idle()
    assert [(p.id, p.watched) for p in weaksignal.list_watched(study)] == [
        (target.id, topic.watched)
    ]
    assert f"no longer merged into {target.name}" in text_of(client.submit("main/undo"), SAID)


@pytest.mark.parametrize(
    ("undone", "restored", "said"),
    [
        (Label(pinned=True), Label(dismissed=True), "is no longer kept and is again dismissed"),
        (Label(name="Mine", note="A"), Label(note="A"), "is no longer called “Mine”"),
        (Label(note="B"), Label(note="A"), "has its earlier note"),
        (Label(impact="high"), Label(impact="low"), "has low impact again"),
        (Label(horizon="long"), Label(), "no longer has long horizon"),
        (Label(verdicts={"X": "supports"}), Label(), "no longer supports “X”"),
        (Label(), Label(merged_into="s2"), "is again merged into s2"),
    ],
)
def test_undo_says_what_it_took_back(undone, restored, said):
    assert undone_in_words("s1", undone, restored, {"s1": "Pumps"}) == f"Undone: Pumps {said}."


def test_a_verdict_off_the_shortlist_is_shown_and_lapses_only_after_a_question(study, client):
    run = weaksignal.latest_run(study)
    other = next(p for p in run.patterns if p.id not in run.shortlist)
    weaksignal.label(study, other.id, pinned=True, verdicts={1: "contradicts"})
    statement = text_of(client.page("main/signals"), "//ol[@class='statements']/li[1]")
    assert f"{other.name}: contradicts" in statement
    reworded = {"hypothesis": f"Perhaps {' '.join(STATEMENTS)}", "addresses": "", "job": "analyze"}
    asked = client.post("main/study", data=reworded)
    assert asked.status_code == 409
    assert STATEMENTS[0] in problem_in(asked)
    assert Study.load("study.toml").hypothesis == run.hypothesis
    client.submit("main/study", **reworded | {"hypothesis": f"Prices fall.\r\n\r\n{STATEMENTS[0]}"})


def test_a_shortlist_that_was_dismissed_has_nothing_left(study, client):
    for signal in weaksignal.latest_run(study).shortlist:
        weaksignal.label(study, signal, dismissed=True)
    assert "Nothing is left" in text_of(client.page("main/signals"), "//nav")


def test_a_lapsed_signal_is_kept_by_a_button_and_an_empty_shortlist_has_a_reason(client):
    study = indexed(field() + about("tiny", 6, "quantum sieve"))
    weaksignal.remove(study, *weaksignal.analyze(study).shortlisted[0].documents)
    assert weaksignal.analyze(study).shortlist == []
    said = text_of(client.page("main/signals"), "//nav")
    assert "Nothing is rising" in said
    assert "Nothing is left" not in said
    (action,) = client.page("main/signals/s1").xpath("//main/form[button]/@action")
    client.submit(action)
    client.idle()
    assert "Quantum sieve" in text_of(client.page("main/signals?list=kept"), "//nav")


def test_a_topic_with_fewer_documents_than_its_search_says_why(study, client):
    query = " ".join(vocabulary("big")[:2])
    found = weaksignal.search_page(study, query).total
    said = text_of(client.job("main/watch", topic=query))
    assert f"A search finds {found}." in said
    assert "watched as one phrase" in said
