"""Hypotheses in other words than the documents', on made-up collections of real words."""

import random
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from made_up import match, vocabulary, write_lines

import weaksignal
from weaksignal import Study
from weaksignal.analysis.describe.bearings import BearingFinder
from weaksignal.analysis.prepare.hypothesis import Statements
from weaksignal.analysis.prepare.meaning import Meanings
from weaksignal.analysis.prepare.selection import OFF_TOPIC
from weaksignal.analysis.themes import Theme
from weaksignal.errors import AnalysisError
from weaksignal.indexer.stores import open_store
from weaksignal.progress import silent
from weaksignal.study.preparation import documents_to_analyse, prepare

SUBJECTS = {
    "football": "goal striker league match referee stadium coach penalty keeper season club fans",
    "cooking": "recipe oven flour butter garlic onion sauce bake simmer dough pepper kitchen",
    "music": "guitar concert album singer melody drums band chorus piano lyrics tour violin",
    "oil": "crude barrel refinery pipeline OPEC drilling gasoline oil tanker wells diesel price",
    "reactor": "power nuclear reactor uranium plant fission turbine radiation coolant atomic grid",
    "union": "union strike wages employees labour picket pay negotiation contract staff walkout",
}
SIZES = {"football": 110, "cooking": 80, "music": 65, "oil": 15, "reactor": 15, "union": 15}
EVERYDAY = (
    "said report week people today local group early later recent several large small "
    "morning evening city town region country visit story account view comment question answer "
    "reason result change plan idea place month weekend number part side example detail"
)
OIL, WORKERS = "Petroleum will become dearer.", "Workers will gain bargaining power."
NO_MODEL = {"meaning": {"model": "none"}}


def pages(subject, count, everyday=EVERYDAY, **fields):
    rng = random.Random(f"{subject}{fields}")

    def sentence():
        words = rng.sample(SUBJECTS[subject].split(), 3) + rng.sample(everyday.split(), 5)
        return f"The {' '.join(rng.sample(words, len(words)))}."

    return [
        {
            "id": f"{subject}-{fields.get('date')}-{number}",
            "text": " ".join(sentence() for _ in range(3)),
            "lang": "en",
        }
        | fields
        for number in range(count)
    ]


RECORDS = [page for subject, count in SIZES.items() for page in pages(subject, count)]


@pytest.fixture
def scan(study, encoder):
    def run(hypothesis, records=RECORDS, **settings):
        source = write_lines(Path("documents.jsonl"), records)
        return weaksignal.scan(
            Study(store=study.store, hypothesis=hypothesis, **settings), source
        ).run

    return run


def signal_on(subject, run, records=RECORDS):
    signal = max(run.patterns, key=lambda pattern: match(pattern, subject, records))
    assert match(signal, subject, records) > 0.8
    return signal


def test_a_signal_bears_on_what_a_statement_means_and_not_on_a_shared_word(scan):
    run = scan(f"{OIL} {WORKERS}")
    assert (signal_on("oil", run).statements, signal_on("union", run).statements) == ([1], [2])
    assert 2 not in signal_on("reactor", run).statements
    assert signal_on("music", run).related is False
    assert run.versions["encoder"] == "all-MiniLM-L6-v2"


def test_without_a_model_words_are_matched_and_the_run_says_so(scan):
    run = scan(f"{OIL} {WORKERS}", **NO_MODEL)
    assert signal_on("union", run).statements == []
    assert "power" in signal_on("reactor", run).bearings[0].sentence
    assert any("not by its meaning: meaning.model is none" in note for note in run.notes)
    assert "encoder" not in run.versions


def test_a_hypothesis_with_no_word_of_the_documents_is_refused_only_without_a_model(scan):
    assert scan(OIL).documents == len(RECORDS)
    with pytest.raises(AnalysisError, match=r"matches the hypothesis.*meaning\.model"):
        scan(OIL, **NO_MODEL)


def test_a_signal_can_bear_on_two_statements(scan):
    run = scan(f"Crude oil prices will rise. OPEC will pump less oil. {WORKERS}")
    signal = signal_on("oil", run)
    assert sorted(signal.statements) == [1, 2]
    assert [row.statement for row in signal.bearings] == signal.statements


@pytest.mark.parametrize(("subject", "statement"), [("oil", OIL), ("union", WORKERS)])
def test_the_signal_that_a_statement_means_comes_first(scan, subject, statement):
    run = scan(statement)
    assert run.shortlist[0] == signal_on(subject, run).id


def test_the_sentence_that_shows_it_is_quoted_until_its_document_is_removed(scan, study, cli):
    telling = "Crude oil and gasoline <b> cost more by the barrel, as OPEC lifts the diesel price."
    records = [dict(record) for record in RECORDS]
    teller = next(record for record in records if record["id"].startswith("oil"))
    teller["text"] += f" {telling}"
    signal = signal_on("oil", scan("Petroleum will cost more.", records))
    (bearing,) = cli("show", signal.id, "--json").json["bearings"]
    assert (bearing["statement"], bearing["document"]["id"]) == (1, teller["id"])
    assert bearing["sentence"] == telling
    assert f'Petroleum will cost more.\n  "{telling}"' in cli("show", signal.id).out
    assert cli("report").code == 0
    (report,) = Path().glob("*.html")
    statements = report.read_text("utf-8").split('<ol class="statements">')[1].split("</ol>")[0]
    assert telling.replace("<b>", "&lt;b&gt;") in statements
    assert cli("remove", teller["id"]).code == 0
    assert "lifts" not in cli("show", signal.id, "--json").out


def test_rising_and_carried_signals_bear_on_statements_too(scan, study):
    records = [
        page
        for year in ("2021", "2022", "2023")
        for subject in ("football", "cooking", "music")
        for page in pages(subject, SIZES[subject], date=year)
    ] + pages("oil", 12, date="2023")
    signal = scan(OIL, records).shortlisted[0]
    assert match(signal, "oil", records) > 0.8
    assert [row.statement for row in signal.bearings] == signal.statements == [1]
    weaksignal.label(study, signal.id, note="Watch this.")
    later = scan(f"{WORKERS} {OIL}", records[:-9])
    carried = next(pattern for pattern in later.patterns if pattern.id == signal.id)
    assert [row.statement for row in carried.bearings] == carried.statements == [2]


def test_a_field_that_lacks_the_words_stays_for_its_meaning_and_one_that_lacks_both_goes(scan):
    trade = "futures traders output supply exports quota cargo market million demand stocks"
    chores = "spoon bowl pan stir chop slice serve salt taste minutes heat"
    records = [
        *pages("football", 150),
        *pages("oil", 70, everyday=trade),
        *pages("cooking", 70, everyday=chores),
    ]
    hypothesis = f"The league and each club will lose fans. {OIL}"
    assert scan(hypothesis, records, **NO_MODEL).documents == 150
    run = scan(hypothesis, records)
    assert run.funnel.left_out[OFF_TOPIC] > 60
    assert not any(match(signal, "cooking", records) for signal in run.patterns)
    assert signal_on("oil", run, records).statements == [2]


@pytest.mark.parametrize(
    ("hypothesis", "settings"),
    [
        (None, {}),
        ("The league will lose fans.", {"analysis": {"method": "paper"}}),
        (f"The goal of {' '.join(vocabulary('a', 3))}.", {}),
    ],
    ids=["no hypothesis", "the paper's method", "invented words"],
)
def test_no_model_is_loaded_where_it_is_of_no_use(scan, monkeypatch, hypothesis, settings):
    monkeypatch.setattr("weaksignal.study.statements.load_encoder", pytest.fail)
    assert "encoder" not in scan(hypothesis, **settings).versions


@pytest.mark.parametrize(
    ("own", "rows", "statements"),
    [
        ([0.1, 0], range(10), [0]),
        ([0.1, 0], range(39, 49), []),
        ([0.1, 0.22], range(10), [0]),
        ([0, 0.32], range(10), [1]),
    ],
    ids=["a part", "a neighbour", "a chance likeness", "a narrow statement"],
)
def test_a_narrow_theme_bears_on_what_the_theme_around_it_does(
    study, encoder, own, rows, statements
):
    weaksignal.index(study, write_lines(Path("documents.jsonl"), RECORDS))
    study = Study(store=study.store, hypothesis=f"{OIL} {WORKERS}")
    with open_store(study) as store, store.corpus() as corpus:
        prepared = prepare(store, study, corpus, study.hypothesis, silent)
        analysed = documents_to_analyse(store, study, prepared)
    terms, weights = np.array([analysed.corpus.words.column_of["goal"]]), np.ones(1)
    themes = {
        name: Theme(0, "weak", 0, np.array(members), weights, terms, weights, np.array(closeness))
        for name, members, closeness in [("whole", range(40), [0.4, 0]), ("narrow", rows, own)]
    }
    finder = BearingFinder(analysed, themes, themes.values(), analysed.statements.related_cut)
    assert finder.statements == {"whole": [0], "narrow": statements}


def test_a_theme_that_a_statement_names_counts_even_if_the_encoder_sees_no_likeness():
    terms = ["power", "bakuk", "dilok", "plant"]
    statements = Statements.of([["bakuk", "dilok", "win"], ["power", "gain"]], terms)
    blind = SimpleNamespace(encode=lambda texts, _: np.zeros((len(texts), 2)))
    statements = replace(statements, meanings=Meanings(blind, np.eye(2), terms))
    (relatedness,) = statements.closeness([np.arange(4)])
    assert statements.borne_on(relatedness, np.arange(4), np.full(2, 0.2)) == [0]

    # The second statement has the theme's first term, so a fair likeness is enough.
    fair, cuts = np.array([0.44, 0.32]), np.full(2, 0.2)
    assert statements.borne_on(fair, np.array([0, 3]), cuts) == [0, 1]
    assert statements.borne_on(fair, np.array([3, 0]), cuts) == [0]

    # Where every theme is about as near, as in one narrow field, only those that stand out bear.
    field = [np.full(len(statements), 0.22)] * 20
    assert statements.cuts(field[:5], statements.related_cut)[0] == statements.related_cut
    assert statements.cuts(field, statements.related_cut)[0] == pytest.approx(0.3)
    assert statements.cuts(field, 0.15)[0] == 0.15
