"""What a briefing says of a study."""

import re

import lxml.html
import pytest
from made_up import collection, write_lines
from made_up_signals import briefing_of, points, run_of, signal
from test_time import indexed, years

import weaksignal
from weaksignal.analysis.describe.introductions import introduction
from weaksignal.model.documents import Document, Reference
from weaksignal.report import prose, wording
from weaksignal.report.entries import Entry
from weaksignal.report.html import render
from weaksignal.study.removing import REMOVED_NOTE


def read(study, part="main-part"):
    found = lxml.html.fromstring(weaksignal.report_page(study)).get_element_by_id(part, None)
    return "" if found is None else " ".join(found.text_content().split())


def top(study):
    page = lxml.html.fromstring(weaksignal.report_page(study))
    return [address[1:] for address in page.xpath("//ol[@class='top']//h3/a/@href")]


@pytest.fixture
def many(study, tmp_path):
    """With more weak signals than the first page holds."""
    shares = {"big": 0.4, "large": 0.28} | {f"weak{n}": 0.04 for n in range(8)}
    weaksignal.scan(study, write_lines(tmp_path / "many.jsonl", collection(500, shares=shares)))
    return study


def test_the_first_page_has_the_best_and_all_that_are_pinned_or_chosen(many, cli):
    shortlist = weaksignal.latest_run(many).shortlist
    assert len(shortlist) == 8
    assert top(many) == shortlist[:5]
    weaksignal.label(many, shortlist[7], pinned=True)
    weaksignal.label(many, shortlist[0], dismissed=True)
    assert top(many) == [*shortlist[1:5], shortlist[7]]

    chosen = [shortlist[6], shortlist[2]]
    said = cli("report", "--signals", ",".join(chosen), "--title", "Ours", "--json").json
    assert (said["path"], said["title"], said["signals"]) == ("report.html", "Ours", chosen)
    assert top(many) == chosen
    assert "And 5 more of the 7 weak signals" in read(many)
    weaksignal.label(many, chosen[0], dismissed=True)
    assert f"leaves out {chosen[0]}" in cli("report").err
    assert top(many) == chosen[1:]
    cli("report", "--signals", "", "--title", "")
    assert len(top(many)) == 5
    assert "6 weak signals in 500 documents" in read(many)


def test_changes_outlast_a_repeated_analysis_and_an_old_summary_says_so(cli):
    study = indexed(years(2022))
    weaksignal.analyze(study)
    weaksignal.analyze(study)
    assert read(study, "changes") == ""
    cli("report", "--summary", "All is calm.")
    assert "The analyst's summary All is calm." in read(study)
    indexed(years())
    run = weaksignal.analyze(study)
    changes = read(study, "changes")
    assert run.changes[0].name in changes
    weaksignal.analyze(study)
    assert read(study, "changes") == changes
    assert "summary, written for the earlier analysis of" in read(study)
    assert "Your summary was written for" in cli("report").err


def test_watched_topics_and_drill_downs_are_in_the_main_part(study, tmp_path):
    records = years()
    for record in records[-3:]:
        record["text"] = record["text"].replace("The ", "The humanoid robot and ", 1)
    run = weaksignal.scan(study, write_lines(tmp_path / "d.jsonl", records)).run
    weaksignal.watch(study, "humanoid robot")
    weaksignal.watch(study, "unheard subject")
    large = max(run.patterns, key=lambda pattern: pattern.share)
    inner = weaksignal.analyze(study, within=large.id)
    watched = read(study, "watched")
    assert "3 documents" in watched
    assert "Unheard subject No document in 2023" in watched
    assert f"A closer look at “{large.name}” Its {inner.documents} documents" in read(study)
    assert f"documents on “{large.name}”" in read(study.model_copy(update={"name": inner.name}))


def test_a_manager_meets_no_command_and_no_jargon(many):
    weaksignal.remove(many, weaksignal.latest_run(many).patterns[0].documents[0])
    text = read(many) + read(many, "signals")
    assert "Documents have been removed since this analysis." in text
    assert re.findall(r"weaksignal|`|--|\(s\)|\b(?:k|run|faint|noise|hypothesis)\b", text) == []


def test_notes_lose_their_advice_and_their_codes():
    notes = [
        REMOVED_NOTE,
        "Translated into en, term by term: 40 in de, 7 in fr.",
        "12 document(s) have no year, and are in no trend.",
        "Only documents in en were analysed: set translation.url, or see /home/me/model.",
        "No k gives a weak signal related to the hypothesis, so k was chosen to give the most.",
    ]
    removed, *others = prose.limits(run_of([], notes=notes))
    assert removed.endswith("still count them.")
    assert others == [
        "Translated into English, term by term: 40 in German, 7 in French.",
        "12 documents have no year, and are in no trend.",
        "Only documents in English were analysed.",
    ]


@pytest.mark.parametrize(
    ("counts", "status", "expected"),
    [
        ((0, 9), "new", "9 documents from 4 sources in 2024 (0.9% of all), after none in"),
        ((9, 9), "new", "9 documents from 4 sources in 2024 (0.9% of all), up from 0.3% in"),
        ((90, 0), "gone", "No document in 2024, down from 3.0% in"),
        ((30, 9), "steady", "9 documents from 4 sources in 2024 (0.9% of all), against 1.0% in"),
    ],
)
def test_the_reason_compares_the_same_periods_as_the_analysis(counts, status, expected):
    history = points({"2015": 500, "2022": counts[0], "2024": counts[1]})
    found = signal(1, counts[1], history=history, status=status, reason="9, from 4 sources")
    assert prose.why(Entry(found, run_of([found]), "shortlist")) == f"{expected} 2021–2023."


def test_periods_are_written_out():
    spans = ["2024", "2021-2023", "2021-11 to 2022-01", "2024-W03 to 2024-W07", "2024-05-07"]
    assert list(map(wording.span, spans)) == [
        "2024",
        "2021–2023",
        "November 2021 to January 2022",
        "week 3 to week 7 of 2024",
        "7 May 2024",
    ]


DEFINITION = "A heat pump is a device that moves warmth from the outside air into a building."


@pytest.mark.parametrize(
    ("rival", "date"),
    [
        ("We propose a heat pump that moves warmth from the outside air into a building.", "2024"),
        ("However, a heat pump is a device that moves warmth from the air into a house.", "2024"),
        ("The ministry has at last announced its long-awaited grants for a heat pump.", "2024"),
        ("Heat pumps outperform the other devices by 12.5% in all of the experiments.", "2024"),
        ("A heat pump is a device", "2024"),
        ("A heat pump is a machine that was once used to cool the cellars of breweries.", "2019"),
    ],
)
def test_an_introduction_says_what_a_signal_is(rival, date):
    documents = [
        Document(Reference("rival", date=date), [[rival]], ""),
        Document(Reference("best", date="2024-03"), [["Winter is here.", DEFINITION]], ""),
    ]
    found = introduction(signal(1, name="Heat pumps (HP)"), documents, run_of([]))
    assert (found.sentence, found.document.id) == (DEFINITION, "best")
    assert introduction(signal(1, name="C++ ("), documents, run_of([])) is None


@pytest.mark.parametrize("garbled", ["carriesthe warmth", "moves outsidewarmth"])
def test_an_introduction_has_no_words_run_together(garbled):
    sentences = [
        f"A heat pump is a device that {garbled} into a building, even in a hard winter.",
        "Heat pumps can use outside warmth to supply a whole building, even in a hard winter.",
    ]
    documents = [Document(Reference("d"), [sentences], "")]
    found = introduction(signal(1, name="Heat pumps"), documents, run_of([]))
    assert found.sentence == sentences[1]


def test_an_introduction_from_a_long_report_gives_its_page():
    report = Document(Reference("report"), [["Winter is here."], [DEFINITION]], "", pages=(0, 1))
    found = signal(1, name="Heat pumps")
    run = run_of([found])
    briefing = briefing_of(run, introductions={"s1": introduction(found, [report], run)})
    (source,) = lxml.html.fromstring(render(briefing)).xpath("//ol[@class='top']//cite")
    assert source.text_content().split() == ["report", "·", "page", "2"]


def test_a_renamed_signal_keeps_its_introduction_until_its_document_goes(
    any_store, source, records
):
    found = weaksignal.scan(any_store, source).run.shortlisted[0]
    teller = next(record for record in records if record["id"] == found.documents[3])
    first, others = found.name.split(" & ")[0], found.terms
    said = f"{first.capitalize()} refers to a device that is made of {', '.join(others[:6])}."
    teller["text"] += f" {said}"
    weaksignal.scan(any_store, write_lines(source, records))
    weaksignal.label(any_store, found.id, name="Electric heating")
    assert f"Electric heating “{said}”" in read(any_store, "top")
    weaksignal.remove(any_store, teller["id"])
    assert said not in weaksignal.report_page(any_store)
