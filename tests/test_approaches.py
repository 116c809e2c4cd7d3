"""The default method of idea mining, and the problems that a study keeps. All text is made up."""

import csv
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import collection, text_on, vocabulary, write_lines

import weaksignal
from weaksignal.analysis.ideas.fields import from_other_fields
from weaksignal.analysis.ideas.proposals import roles_of
from weaksignal.indexer.stores import open_store
from weaksignal.model.corpus import Matrix
from weaksignal.study.problems import linked, stored_problems

PROBLEM = "The zeolite bed of our oxygen generator is damaged by moisture in the compressed air."
NOISE = "The noise of the compressor keeps patients awake on the ward."
PAPERS = {
    "membrane": (
        "A membrane dryer for oxygen generators",
        "Moisture in compressed air damages the zeolite bed of an oxygen generator in tropical "
        "clinics. We propose a membrane dryer that removes moisture through hollow polymer fibres. "
        "Experiments show that it reduces moisture in the zeolite bed by 73% over rival products.",
    ),
    "fibres": (
        "Hollow fibres in the field",
        "We present a membrane dryer of hollow polymer fibres, which protects a zeolite bed.",
    ),
    "chiller": (
        "Cold traps",
        "A thermoelectric chiller removes moisture from compressed air by condensing droplets.",
    ),
    "complaint": (
        "Humid summers",
        "However, moisture in compressed air remains a threat to each zeolite bed in summer.",
    ),
    "score": (
        "Trials",
        "We achieve a purity of 93.0% with the zeolite bed of an oxygen generator in trials.",
    ),
    "title": ("Silica wheels remove moisture from compressed air for a zeolite bed", "Koi swim."),
    "stray": ("Bakeries", "We propose a steam oven that avoids cracked crusts in dry air."),
    "silencer": (
        "Quiet nights",
        "We propose a foam enclosure that suppresses the noise of a compressor near a ward.",
    ),
}


def papers(**more):
    return [
        {"id": name, "title": title, "text": text, "lang": "en", "url": f"https://{name}.example"}
        for name, (title, text) in (PAPERS | more).items()
    ]


def mined_from(records, problem):
    return weaksignal.ideas(
        weaksignal.Study(), write_lines(Path("papers.jsonl"), records), problem=problem
    )


def test_each_approach_is_one_named_entry_with_all_its_sources():
    ideas = {idea.name: idea for idea in mined_from(papers(), PROBLEM).ideas}
    # Neither the complaint, the score, the title nor the stray match is an idea.
    assert list(ideas) == ["membrane dryer", "thermoelectric chiller"]
    best = ideas["membrane dryer"]
    assert best.text == PAPERS["membrane"][1].split(". ")[1] + "."
    assert (best.sources, best.repeats) == (2, ["fibres"])
    assert [other.text for other in best.others] == [PAPERS["fibres"][1]]


def test_an_idea_may_answer_one_sentence_of_the_problem():
    answers = {i.document: i.answers for i in mined_from(papers(), f"{PROBLEM} {NOISE}").ideas}
    assert answers == {"membrane": PROBLEM, "chiller": PROBLEM, "silencer": NOISE}


def test_a_lone_letter_tells_problems_apart():
    text = "We propose a {} that suppresses {} radiation in sensors."
    records = papers(
        p=("One", text.format("lead glass shutter", "K")),
        q=("Two", text.format("boron foil screen", "L")),
    )
    for letter, wanted in (("K", "p"), ("L", "q")):
        assert (
            mined_from(records, f"Sensors suffer from {letter} radiation.").ideas[0].document
            == wanted
        )


def test_a_long_document_gives_several_ideas():
    filler = text_on(vocabulary("filler"), random.Random(0), sentences=40)
    text = f"{PAPERS['membrane'][1]}\n\n{filler}\n\n{PAPERS['chiller'][1]}"
    ideas = mined_from([{"id": "book", "text": text, "lang": "en"}], PROBLEM).ideas
    assert sorted(idea.text[:21] for idea in ideas) == [
        "A thermoelectric chil",
        "We propose a membrane",
    ]


def test_no_idea_is_explained():
    mined = mined_from([row for row in papers() if row["id"] in ("score", "title")], PROBLEM)
    assert (mined.ideas, "proposes an approach" in mined.notes[0]) == ([], True)


@pytest.mark.parametrize(
    ("language", "sentence", "proposes"),
    [
        ("en", "engineers have developed a coating", True),
        ("en", "the noise is suppressed by a coating", True),
        ("en", "many methods have been proposed to reduce noise", False),
        ("en", "we present a brief review of noise", False),
        ("en", "our coating outperforms all others", False),
        ("de", "eine Beschichtung verhindert den Rost", True),
        ("de", "Rost ist jedoch schwierig", False),
        ("fi", "pinnoite estää ruosteen", True),
    ],
)
def test_what_proposes(language, sentence, proposes):
    words = [(word, word == "noise") for word in sentence.split()]
    assert (roles_of([words], language).sureness[0] > 0) == proposes


def test_another_field_is_told_by_its_words():
    rng = np.random.default_rng(0)
    counts = np.zeros((400, 400), np.float32)
    for row in range(400):
        counts[row, row // 40 * 40 + rng.integers(40, size=15)] = 1
    marks = from_other_fields(Matrix(counts), np.array([3, 30, 100, 399]), np.arange(10))
    assert marks.tolist() == [False, False, True, True]


def with_problems(study):
    weaksignal.index(study, write_lines(Path("all.jsonl"), collection(100) + papers()))
    weaksignal.analyze(study)
    for problem in (PROBLEM, NOISE, f" {PROBLEM}\n"):
        weaksignal.ideas(study, problem=problem)
    return study


def test_a_study_keeps_each_problem_with_its_ideas(any_store):
    kept = with_problems(any_store)
    first, second = weaksignal.list_problems(kept)
    assert (first.number, second.number, second.problem) == (1, 2, NOISE)
    page = weaksignal.write_report(kept).read_text("utf-8").partition('id="ideas"')[2]
    order = [PROBLEM, "<b>membrane dryer", "Hollow fibres in the field", NOISE, "<b>foam enclosure"]
    assert sorted(order, key=page.index) == order
    (path,) = weaksignal.export(kept, "ideas.csv", ["ideas"])
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert [(row["problem"], row["rank"], row["approach"], row["repeats"]) for row in rows] == [
        (PROBLEM, "1", "membrane dryer", "fibres"),
        (PROBLEM, "2", "thermoelectric chiller", ""),
        (NOISE, "1", "foam enclosure", ""),
    ]

    weaksignal.forget_problem(kept, 1)
    assert weaksignal.list_problems(kept) == [second]


def test_an_approach_outlives_the_removal_of_its_best_source(study):
    kept = with_problems(study)
    weaksignal.remove(kept, "membrane", "silencer")
    first, second = weaksignal.list_problems(kept)
    stated = {idea.document: (idea.text, idea.sources, idea.others) for idea in first.ideas}
    assert (stated["fibres"], second.ideas) == ((PAPERS["fibres"][1], 1, []), [])
    assert "hollow polymer fibres." not in first.model_dump_json()


def test_an_idea_is_linked_only_to_the_signals_that_it_is_about(study):
    kept = with_problems(study)
    run = weaksignal.latest_run(kept)

    def signal(name, documents, terms):
        changes = {"id": name, "documents": documents, "terms": terms}
        return run.patterns[0].model_copy(update=changes)

    patterns = [
        signal("about", ["membrane"], ["membrane dryers"]),
        signal("same document", ["membrane"], ["tropical clinics", "membrane pump"]),
        signal("same words", ["stray"], ["membrane dryers"]),
    ]
    run = run.model_copy(update={"patterns": patterns, "shortlist": ["same words", "about"]})
    with open_store(kept) as store:
        membrane, chiller = linked(store, stored_problems(store, "main"), run)[0].ideas
    assert (membrane.signals, membrane.marks) == (["about"], ["emerging signal about"])
    assert (chiller.signals, chiller.marks) == ([], [])


def test_problems_on_the_command_line(cli):
    Path("problem.txt").write_text(PROBLEM)
    cli("index", write_lines(Path("papers.jsonl"), papers()))
    out = cli("ideas", "--problem", "problem.txt").out
    assert ("membrane dryer\n" in out, "Also: Hollow fibres" in out) == (True, True)
    assert PROBLEM in cli("ideas", "--list").out
    cli("ideas", "--forget", "2").failed_with("no problem 2")
    cli("ideas", "--list", "--problem", "problem.txt").failed_with("mine nothing")
    assert cli("ideas", "--forget", "1", "--json").json == []


WORDS = "we propose by to a , . . - 1/f 7 zeolite moisture dryer self-drying removes is method"
TEXTS = st.lists(st.sampled_from([*WORDS.split(" "), "\n\n"]), max_size=40).map(" ".join)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.lists(st.tuples(TEXTS, TEXTS), max_size=4))
def test_any_text_gives_ranked_ideas_with_distinct_names(more):
    records = papers(**{f"d{number}": pair for number, pair in enumerate(more)})
    ideas = mined_from(records, PROBLEM).ideas
    scores = [idea.score for idea in ideas]
    assert scores == sorted(scores, reverse=True)
    assert 0 < scores[-1] <= scores[0] <= 1
    assert len({idea.name for idea in ideas}) == len(ideas)
    assert all(idea.name and idea.known and idea.new for idea in ideas)
