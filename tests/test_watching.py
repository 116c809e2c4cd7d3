"""Watched topics."""

import json
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import collection, text_on, vocabulary, write_lines
from test_formats import old_file, released  # noqa: F401

import weaksignal
from weaksignal import Analysis, Study, WeakSignalError
from weaksignal.study.queries import split_query

BASE = {"big": 0.5, "large": 0.35, "niche": 0.06}
YEARS = {2021: BASE, 2022: BASE, 2023: BASE | {"fresh": 0.05}}


def saying(name, sentence, year=2023, title=None):
    filler = text_on(vocabulary("big"), random.Random(name))
    record = {"id": name, "text": f"{filler} {sentence}", "date": f"{year}-06-15", "lang": "en"}
    record["url"] = (
        f"https://www.site{random.Random(name).randrange(30)}.example/{name.replace(' ', '-')}"
    )
    return record | ({"title": title} if title else {})


SAID = [
    saying("plural", "Humanoid robots walk.", 2021),
    saying("singular", "A humanoid robot fell.", 2022),
    saying("hyphen", "The humanoid-robot market opened."),
    saying("apart", "The robot is hardly humanoid."),
    saying("two sentences", "It looks humanoid. Robots differ."),
    saying("toy", "Toy humanoid robots sell."),
    saying("android", "An android spoke."),
    saying("defined", "We use retrieval augmented generation (RAG) here."),
    saying("acronym", "Our RAG answers."),
    saying("cloth", "Wipe it with a rag."),
    saying("few", "We study few-shot learning."),
    saying("zero", "We study zero-shot learning."),
    saying("same form", "Recycling pays."),
    saying("in passing", "He recycled an old joke."),
    saying("about", "Cans are recycled. Towns recycle glass. Few recycle oil."),
]


def records():
    made = (collection(150, year, shares, date=f"{year}-06-15") for year, shares in YEARS.items())
    return [*(record for year in made for record in year), *SAID]


def scanned(study):
    weaksignal.scan(study, write_lines(Path("d.jsonl"), records()))
    return study


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("watching")
    weaksignal.scan(Study(store=folder / "s.db"), write_lines(folder / "d.jsonl", records()))
    return folder / "s.db"


@pytest.fixture
def study(prepared):
    Path("study.db").write_bytes(prepared.read_bytes())
    return Study()


def documents(study, topic, **more):
    return set(weaksignal.watch(study, topic, **more).signal.documents)


@pytest.mark.parametrize(
    ("topic", "expected"),
    [
        ("humanoid robots", {"plural", "singular", "hyphen", "toy"}),
        ("humanoid robots OR android", {"plural", "singular", "hyphen", "toy", "android"}),
        ('"humanoid robot" -toy', {"plural", "singular", "hyphen"}),
        ('"humanoid" walk OR fell', {"plural", "singular"}),
        ("RAG", {"defined", "acronym"}),
        ("few-shot learning", {"few"}),
        ("recycling", {"same form", "about"}),
    ],
)
def test_a_topic_holds_the_documents_that_say_it(study, topic, expected):
    assert documents(study, topic) == expected


def test_a_watch_is_a_signal_like_any_other_and_the_next_run_agrees(any_store):
    study = scanned(any_store)
    made = weaksignal.watch(study, "humanoid robots").signal
    assert (made.name, made.watched.queries) == ("Humanoid robots", ["humanoid robots"])
    assert [point.documents for point in made.history] == [1, 1, 2]
    assert all("humanoid" in row.evidence.lower() for row in made.evidence)
    assert len(weaksignal.list_runs(study)) == 1
    assert weaksignal.show(study, made.id) == made
    (hit,) = weaksignal.search(study, "toy", signal=made.id)
    assert made.id in [tag.id for tag in hit.signals]
    assert made.id in [signal.id for signal in weaksignal.trace(study).signals]
    run = weaksignal.analyze(study)
    assert run.watched == [made]
    assert run.changes == []
    weaksignal.label(study, made.id, name="Androids")
    assert [topic.name for topic in weaksignal.list_watched(study)] == ["Androids"]
    assert weaksignal.unwatch(study, "Androids") == made.id
    assert weaksignal.list_watched(study) == []


def test_a_topic_without_documents_waits_for_them_through_new_settings(study):
    made = weaksignal.watch(study, "solid-state batteries")
    assert [point.documents for point in made.signal.history] == [0, 0, 0]
    assert "No analysed document has it yet" in made.notes[0]
    assert weaksignal.write_report(study, "report.html")
    signals = weaksignal.export(study, "tables.jsonl")[0].read_text().splitlines()
    watched = [row["signal_id"] for row in map(json.loads, signals) if row["watched"]]
    assert watched == [made.signal.id]
    more = [saying(f"cell {n}", f"A solid state battery has {n} cells.") for n in range(8)]
    weaksignal.index(study, write_lines(Path("more.jsonl"), more))
    assert "8 document(s) were indexed after" in weaksignal.watch(study, made.signal.id).notes[1]
    for settings in (Analysis(), Analysis(k_max=12), Analysis(method="paper")):
        (topic,) = weaksignal.analyze(Study(analysis=settings)).watched
        assert (topic.id, len(topic.documents), topic.status) == (made.signal.id, 8, "new")


def test_a_watch_changes_no_found_signal_and_says_which_it_repeats(study):
    before = weaksignal.latest_run(study)
    found = before.shortlisted[0]
    topic = weaksignal.watch(study, " OR ".join(vocabulary("fresh")[:10])).signal
    assert topic.found_as == found.id
    for run in (weaksignal.latest_run(study), weaksignal.analyze(study)):
        assert run.shortlist == before.shortlist
        unwatched = {
            p.id: (p.name, p.status, set(p.documents)) for p in run.patterns if not p.watched
        }
        assert unwatched == {p.id: (p.name, p.status, set(p.documents)) for p in before.patterns}


def test_a_signal_found_later_gets_its_own_id():
    study = Study()
    early = [record for record in records() if record["date"] < "2023"]
    weaksignal.index(study, write_lines(Path("early.jsonl"), early))
    topic = weaksignal.watch(study, " OR ".join(vocabulary("fresh")[:10])).signal
    run = weaksignal.scan(study, write_lines(Path("late.jsonl"), records()[len(early) - 2 :])).run
    assert topic.id not in run.shortlist
    assert run.watched[0].found_as in run.shortlist


def test_an_acronym_is_proposed_and_can_be_added_and_dropped(study, cli):
    made = cli("watch", "retrieval-augmented generation", "--json").json
    assert made["proposals"][0] == {"query": "RAG", "kind": "acronym", "documents": 2, "added": 1}
    signal = made["signal"]["id"]
    assert f"weaksignal watch {signal} --add RAG" in cli("watch", signal).out
    assert documents(study, signal, add=["RAG"]) == {"defined", "acronym"}
    assert "RAG" in cli("watch").out
    assert documents(study, signal, drop=["RAG"]) == {"defined"}
    assert [topic["id"] for topic in cli("watch", "--json").json] == [signal]
    assert weaksignal.watch(study, "RAG").proposals[0].query == "retrieval augmented generation"


def test_other_forms_words_apart_and_related_phrases_are_proposed(study):
    def proposed(topic):
        return {p.kind: (p.query, p.added) for p in weaksignal.watch(study, topic).proposals[::-1]}

    assert proposed("recycling")["other form"] == ("recycled", 1)
    assert proposed("humanoid robots")["words apart"] == ('"humanoid" "robots"', 2)
    assert set(proposed(vocabulary("niche")[0])["related"][0].split()) <= set(vocabulary("niche"))


def test_what_the_hypothesis_hides_is_said(study):
    hypothesis = " ".join(vocabulary("large")[:8])
    weaksignal.analyze(Study(hypothesis=hypothesis, analysis=Analysis(method="paper")))
    watched = weaksignal.watch(study, "humanoid robots")
    assert watched.signal.documents == []
    assert "4 more document(s) have it, but are not relevant" in watched.notes[1]


def test_examples_bring_their_theme_and_later_documents_of_it(study):
    niche = {record["id"] for record in records() if record["id"].startswith("niche")}
    topic = weaksignal.watch(study, like=sorted(niche)[:3]).signal
    assert set(topic.documents) <= niche
    assert len(topic.documents) > 0.6 * len(niche)
    later = collection(100, 7, {"niche": 0.1, "big": 0.2}, date="2023-09-01")
    weaksignal.remove(study, sorted(niche)[0])
    (after,) = weaksignal.scan(study, write_lines(Path("later.jsonl"), later)).run.watched
    added = set(after.documents) - set(topic.documents)
    assert len(added) >= 6
    assert all(name.startswith("niche-7") for name in added)
    assert after.name == topic.name
    widened = weaksignal.watch(study, topic.id, like=[later[0]["id"]]).signal
    assert widened.watched.examples == [*sorted(niche)[1:3], later[0]["id"]]


def test_an_unwatched_id_is_never_reused_and_comes_back_with_its_label(study, cli):
    first = weaksignal.watch(study, "android").signal.id
    weaksignal.label(study, first, note="Ask Kim")
    assert cli("unwatch", first, "--json").json == {"unwatched": first}
    assert first not in [pattern.id for pattern in weaksignal.analyze(study).patterns]
    cli("show", first).failed_with(f"weaksignal watch {first}")
    assert weaksignal.watch(study, "RAG").signal.id != first
    again = weaksignal.watch(study, "android").signal
    assert (again.id, again.label.note) == (first, "Ask Kim")


def test_a_found_signal_that_is_merged_into_a_topic_keeps_its_place(study):
    found = weaksignal.latest_run(study).shortlisted[0]
    topic = weaksignal.watch(study, "android").signal.id
    weaksignal.label(study, found.id, merge_into=topic)
    assert weaksignal.latest_run(study).shortlist[0] == topic
    assert documents(study, topic, add=["RAG"]) == {
        *found.documents,
        "android",
        "defined",
        "acronym",
    }
    with pytest.raises(WeakSignalError, match=f"label {found.id} --clear"):
        weaksignal.unwatch(study, topic)


def test_a_topic_without_dates_has_a_share_and_stays_off_the_shortlist():
    study = Study(store="undated.db")
    weaksignal.index(study, write_lines(Path("d.jsonl"), collection(200)))
    topic = weaksignal.watch(study, " OR ".join(vocabulary("a")[:10])).signal
    assert (topic.signal_class, topic.status, topic.history) == ("weak", None, [])
    assert topic.id not in weaksignal.analyze(study).shortlist


def test_a_watch_made_during_an_analysis_is_in_its_run(study):
    made = []

    def watch_meanwhile(task, done=0, total=None):
        if done == 2 and not made:
            made.append(weaksignal.watch(study, "android").signal)

    assert weaksignal.analyze(study, progress=watch_meanwhile).watched == made != []


def test_a_study_of_the_first_format_can_be_watched(old_file):  # noqa: F811
    term = weaksignal.show(old_file, "s1").terms[0]
    assert weaksignal.watch(old_file, term).signal.documents
    assert weaksignal.show(old_file, "s1").name == "Kept"


def test_a_watch_belongs_to_its_analysis_and_follows_copies_and_removals(study):
    other = Study(name="other")
    weaksignal.watch(other, "humanoid robots")
    assert weaksignal.list_watched(study) == []
    weaksignal.remove(study, "toy")
    weaksignal.reindex(study, to="copy.db")
    copy = Study(store="copy.db", name="other")
    assert "Toy" not in weaksignal.list_watched(copy)[0].model_dump_json()
    assert len(weaksignal.analyze(copy).watched[0].documents) == 3


@pytest.mark.parametrize(
    ("arguments", "phrases"),
    [
        (["watch", "the of and"], ["only stop words", "Add a word"]),
        (["watch", "2024"], ["only stop words, numbers"]),
        (["watch", ""], ["needs words or an example"]),
        (["watch", "--", "-toy"], ["only says what to leave out"]),
        (["watch", '"robot" OR -toy'], ["OR cannot stand beside"]),
        (["watch", "--like", "nowhere"], ['no document "nowhere"', "index it first"]),
        (["watch", "robots", "--drop", "toys"], ["no `toys` to drop"]),
        (["watch", "s1"], ["label s1 --pin"]),
        (["unwatch", "robots"], ["is not watched"]),
    ],
)
def test_bad_input_gets_its_cause_and_stores_nothing(study, cli, arguments, phrases):
    cli(*arguments).failed_with(*phrases)
    assert weaksignal.list_watched(study) == []


WORDS = st.sampled_from(["salt", "ion", "or", "two words", "C++"])


@given(st.lists(st.lists(WORDS, min_size=1, max_size=3), max_size=3), st.lists(WORDS, max_size=2))
def test_a_query_is_read_as_it_was_put_together(groups, excluded):
    parts = [" OR ".join(f'"{word}"' for word in group) for group in groups]
    query = " ".join([*parts, *(f'-"{word}"' for word in excluded)])
    assert split_query(query) == (groups, excluded)


def test_a_topic_takes_operators_and_brackets(study):
    expected = {
        "humanoid AND robot NOT toy NOT market NOT looks": {"plural", "singular", "apart"},
        "(toy OR market) humanoid": {"toy", "hyphen"},
        "(toy robot) OR android": {"toy", "android"},
        "retrieval augmented generation (RAG) OR android": {"defined", "android"},
    }
    assert {q: set(weaksignal.watch(study, q).signal.documents) for q in expected} == expected


def test_a_mistyped_topic_is_offered_its_spelling(study, cli):
    said = " ".join(cli("watch", "humanoid robbots").out.split())
    (topic,) = weaksignal.list_watched(study)
    assert "Did you mean humanoid robots?" in said
    assert f"watch {topic.id} --add 'humanoid robots' --drop 'humanoid robbots'" in said
    assert not weaksignal.watch(study, "xylophone").proposals
