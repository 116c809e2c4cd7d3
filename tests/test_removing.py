"""A removed text is quoted nowhere."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from made_up import by_paper, collection
from stores import on_both_stores

import weaksignal
from weaksignal.indexer.stores import open_store, state
from weaksignal.settings import is_url
from weaksignal.study.mining import keep_ideas

pytestmark = on_both_stores


@pytest.fixture
def study(any_store):
    return any_store


@pytest.fixture
def records():
    return [
        record | {"date": str(2020 + number % 3), "title": f"Title {number:04}"}
        for number, record in enumerate(collection(200))
    ]


@pytest.fixture
def everything_in(request):
    """Every row of every table or index of a study, as one string."""

    def dump(study):
        if not is_url(study.store):
            with closing(sqlite3.connect(study.store)) as database:
                return "\n".join(database.iterdump())
        server = request.getfixturevalue("server")
        indices = f"/weaksignal-{study.cluster.study}-*"
        server.post(f"{indices}/_refresh")
        hits = server.get(f"{indices}/_search", params={"size": 10_000}).json()["hits"]
        assert hits["total"]["value"] == len(hits["hits"])
        return json.dumps(hits)

    return dump


def quotations(records, ids):
    chosen = [record for record in records if record["id"] in ids]
    return [text for record in chosen for text in (record["title"], *record["text"].split(". "))]


def test_removed_texts_are_quoted_nowhere(study, source, records, everything_in, cli):
    signal = weaksignal.scan(study, source).run.patterns[-1]
    other = study.model_copy(update={"name": "other"})
    weaksignal.analyze(other)
    mined = weaksignal.ideas(
        by_paper(study), problem=f"Wanted: {signal.evidence[0].evidence.lower()}"
    )
    traced = weaksignal.trace(study)
    weaksignal.analyze(study.model_copy(update={"stop_words": ["zeolite"]}))
    runs = weaksignal.list_runs(study)
    gone = {row.document.id for row in signal.evidence[:2] + traced.signals[-1].evidence}
    gone.add(mined.ideas[0].document)
    texts = quotations(records, gone)

    weaksignal.remove(study, *gone)

    weaksignal.reindex(study, "copy.db")
    copy = study.model_copy(update={"store": "copy.db"})
    where = ["--store", study.store, "--study", study.cluster.study]
    shown = cli("show", signal.id, "--all", "--json", *where).json
    outputs = [
        everything_in(study),
        everything_in(copy),
        json.dumps(shown),
        weaksignal.write_report(study).read_text(encoding="utf-8"),
        *(Path(path).read_text(encoding="utf-8") for path in weaksignal.export(study, "out.jsonl")),
    ]
    assert [text for text in texts for output in outputs if text in output] == []
    assert shown["documents"] == [name for name in signal.documents if name not in gone]
    assert shown["evidence"][0]["evidence"] in outputs[0]
    assert len(weaksignal.show(study, signal.id).evidence) == len(signal.evidence)
    assert weaksignal.list_runs(study) == runs
    assert weaksignal.latest_run(study).id == runs[-1].id
    assert "have been removed" in weaksignal.latest_run(other).notes[-1]
    with open_store(study) as store:
        assert store.read_state(state.IDEAS)["main"]["ideas"]


def test_a_run_computed_during_the_removal_does_not_quote_it(study, source, records, everything_in):
    gone = [row.document.id for row in weaksignal.scan(study, source).run.patterns[-1].evidence]
    waiting = [gone]

    def remove_meanwhile(_task, done=0, _total=None):
        if done == 3 and waiting:
            weaksignal.remove(study, *waiting.pop())

    run = weaksignal.analyze(study, progress=remove_meanwhile)
    assert weaksignal.latest_run(study) == run
    stored = everything_in(study)
    assert [text for text in quotations(records, gone) if text in stored] == []


def test_ideas_mined_during_the_removal_do_not_quote_it(study, source, records, monkeypatch):
    weaksignal.index(study, source)
    problem = records[0]["text"].split(". ")[0]
    gone = weaksignal.ideas(by_paper(study), problem=problem).ideas[0].document

    def remove_first(*arguments):
        weaksignal.remove(study, gone)
        return keep_ideas(*arguments)

    monkeypatch.setattr("weaksignal.jobs.ideas.keep_ideas", remove_first)
    ideas = weaksignal.ideas(by_paper(study), problem=problem).ideas
    assert ideas
    assert gone not in [idea.document for idea in ideas]


def test_a_copy_made_during_the_removal_does_not_quote_it(study, source, records, everything_in):
    gone = [weaksignal.scan(study, source).run.patterns[-1].evidence[0].document.id]

    def remove_meanwhile(task, *_):
        if task == "Copying runs":
            weaksignal.remove(study, *gone)

    weaksignal.reindex(study, "copy.db", progress=remove_meanwhile)
    stored = everything_in(study.model_copy(update={"store": "copy.db"}))
    assert [text for text in quotations(records, gone) if text in stored] == []


def test_a_signal_that_has_lost_every_document_can_still_be_read(study, source, cli):
    signal = weaksignal.scan(study, source).run.patterns[0]
    weaksignal.remove(study, *signal.documents)
    where = ["--store", study.store, "--study", study.cluster.study]
    assert "0 documents" in cli("show", signal.id, *where).out
    assert weaksignal.search(study, signal=signal.id) == []
    assert weaksignal.write_report(study).exists()
