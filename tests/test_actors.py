"""Who is behind a signal. The texts and, but for the well-known ones, the names are made up."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import collection, vocabulary, write_lines
from stores import on_both_stores

import weaksignal
from weaksignal import Study
from weaksignal.analysis.actors.directory import Directory
from weaksignal.analysis.actors.spellings import key_of
from weaksignal.indexer.stores import open_store
from weaksignal.progress import silent
from weaksignal.study.preparation import documents_to_analyse, prepare

# Each is the last sentence of one document, with the organisations that it names.
SENTENCES = {
    "Quillon Energy Corp said it would build a plant.": {"Quillon Energy Corp"},
    "Demand is strong, Quillon Energy said.": {"Quillon Energy Corp"},
    "A deal between Varnel Inc and Torbay Kelp Ltd is near, he said.": {
        "Varnel Inc",
        "Torbay Kelp Ltd",
    },
    "Bank of Zembla Governor Ann Doe said rates would rise.": {"Bank of Zembla"},
    "The Global Kelp Council (GKC) said prices fell.": {"Global Kelp Council"},
    "Stocks are low, the GKC said.": {"Global Kelp Council"},
    "The battery startup Voltaro said it has raised money.": {"Voltaro"},
    "Samples came from the University of Zembla last year.": {"University of Zembla"},
    "Officials said that the World Health Organisation agrees.": {"World Health Organization"},
    "The WHO said it agrees.": {"World Health Organization"},
    "Microsoft said it would buy the fuel.": {"Microsoft"},
    "Harrison Ford said that he met John Smith in New Zembla.": set(),
    "Fires spread across the Amazon, she said.": set(),
    "She said so on Twitter and in Google Docs.": set(),
    "We add a Dual Memory Bank to the Lie Group network, and test on Waymo scenes.": set(),
    "We train GMs with Pairwise Label Coding (PLC) for Aspect SA.": set(),
}


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    folder = tmp_path_factory.mktemp("named")
    records = [record | {"url": None} for record in collection(100)]
    for record, sentence in zip(records, SENTENCES, strict=False):
        record |= {"id": sentence, "text": f"{record['text']} {sentence}"}
    study = Study(store=folder / "study.db")
    weaksignal.index(study, write_lines(folder / "documents.jsonl", records))
    with open_store(study) as store, store.corpus() as corpus:
        analysed = documents_to_analyse(store, study, prepare(store, study, corpus, None, silent))
        directory = Directory(analysed)
    return {
        name: set(
            map(
                directory.name, directory.roles[analysed.passages.documents == row].indices.tolist()
            )
        )
        for row, name in enumerate(analysed.ids)
    }


@pytest.mark.parametrize("sentence", SENTENCES)
def test_organisations_are_told_from_people_places_and_methods(named, sentence):
    assert named[sentence] == SENTENCES[sentence]


@pytest.mark.parametrize(
    "spellings",
    [
        ["Quillon Energy Co., Ltd.", "QUILLON ENERGY CO LTD", "Quillon Energy (Japan)"],
        ["Univ Zembla", "The University of Zembla", "Univ. of Zembla (UZ)"],
        ["Zembla Inst Technol", "Zembla Institute of Technology"],
        ["Société Müller S.A.", "SOCIETE MULLER SA"],
        ["Doe & Roe GmbH", "Doe and Roe"],
    ],
)
def test_spellings_of_one_organisation_are_one(spellings):
    assert len(set(map(key_of, spellings))) == 1


def test_the_order_of_words_tells_organisations_apart():
    assert key_of("Zembla University") != key_of("University of Zembla")


@given(st.from_regex(r"[A-Z][a-z]{4,8}( [A-Z][a-z]{4,8}){0,2}", fullmatch=True))
def test_neither_case_nor_a_legal_form_changes_a_key(name):
    assert key_of(name) == key_of(f"{name.upper()}, INC.")


@pytest.fixture
def records():
    """Theme "big" has a pioneer, a leader with two spellings and a site, and a newcomer."""
    records = [r | {"date": f"{2021 + n % 3}-06-01"} for n, r in enumerate(collection(300))]
    records[0] |= {"date": "2021-01-05", "institutions": ["Pioneer Institute"]}
    for number in range(1, 7):
        records[number]["institutions"] = ["LEADER CO LTD" if number % 2 else "Leader Co., Ltd."]
    records[7]["url"] = "https://www.leader.example/news"
    records[8]["text"] += " Newcomer Kelp Inc said it would join."
    records[11] |= {"authors": ["Doe, Ann"], "institutions": ["Ann Doe"]}
    return [{"authors": [], "institutions": []} | record for record in records]


@on_both_stores
def test_who_was_first_is_most_active_and_has_just_entered(any_store, source, cli):
    run = weaksignal.scan(any_store, source).run
    signal = next(p for p in run.patterns if "big-0-0" in p.documents)
    where = ["--store", any_store.store, "--study", any_store.cluster.study]
    found = cli("actors", signal.id, "--json", *where).json
    assert found == [actor.model_dump() for actor in signal.actors]
    acting = [
        (a.name, a.roles, a.standings, len(a.documents), a.since)
        for a in signal.actors
        if not a.only_publishes
    ]
    assert acting[0] == (
        "Leader Co., Ltd.",
        ["institution", "publisher"],
        ["most active"],
        7,
        "2021-06-01",
    )
    assert sorted(acting[1:]) == [
        ("Newcomer Kelp Inc", ["named"], ["just entered"], 1, "2023-06-01"),
        ("Pioneer Institute", ["institution"], ["first"], 1, "2021-01-05"),
    ]
    assert "Newcomer Kelp Inc" in cli("show", signal.id, *where).out

    weaksignal.remove(any_store, "big-0-8")
    (path,) = weaksignal.export(any_store, "actors.jsonl", ["actors"])
    rows = {row["actor"]: row for row in map(json.loads, path.read_text().splitlines())}
    assert "Newcomer Kelp Inc" not in rows
    assert rows["Pioneer Institute"]["document"] == "big-0-0"


def test_a_signals_subject_does_not_enter_it(study, source):
    weaksignal.scan(study, source)
    first, newcomer = vocabulary("big")[0], "Newcomer Kelp Inc"

    def entered(topic):
        actors = weaksignal.watch(study, topic).signal.actors
        return [actor.name for actor in actors if "just entered" in actor.standings]

    assert newcomer in entered(f"{first} OR {newcomer}")
    assert newcomer not in entered(f"{newcomer} OR {first}")


def test_without_dates_actors_are_only_active(study, tmp_path, cli):
    run = weaksignal.scan(study, write_lines(tmp_path / "undated.jsonl", collection(300))).run
    found = weaksignal.actors(study)
    assert {(*a.standings, a.since, a.documents_now) for a in found} == {
        ("most active", None, None)
    }
    assert {actor.signal for actor in found} <= set(run.shortlist)
    assert f"Most active: {found[0].name} (" in cli("actors").out
