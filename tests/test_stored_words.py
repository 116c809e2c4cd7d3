"""SQLite gives each spelling one number, however little of the vocabulary it remembers."""

import sqlite3
from contextlib import closing

import pytest
from made_up import write_lines
from test_documents import prose

import weaksignal
from weaksignal import Study
from weaksignal.indexer import pool
from weaksignal.indexer.preparing import Preparer
from weaksignal.indexer.stores import open_store, sqlite_words
from weaksignal.indexer.text import numbering
from weaksignal.model.documents import RawDocument, Reference
from weaksignal.study import adding, warming

GERMAN = "Die Batterie ist für das Auto und die Bahn, und sie ist ein Problem der Industrie."
ENGLISH = "The die and the problem of that Auto maker are with their cross-lingual Problem."


def words_and_streams(path):
    with closing(sqlite3.connect(path)) as database:
        return [
            database.execute(f"SELECT * FROM {t}").fetchall() for t in ("words", "term_vectors")
        ]


def test_two_forgetful_writers_store_what_one_writer_does(tmp_path, monkeypatch):
    texts = [GERMAN, *(prose(n, 4) for n in range(8)), ENGLISH, GERMAN, ENGLISH]
    prepare = Preparer("en")
    documents = [prepare(RawDocument(Reference(str(n)), t, "")) for n, t in enumerate(texts)]
    with open_store(Study(store=tmp_path / "one.db"), create=True) as store:
        store.add(documents)
    monkeypatch.setattr(sqlite_words, "_REMEMBERED_WORDS", 5)
    monkeypatch.setattr(numbering, "_MOST_CHUNKS", 5)
    monkeypatch.setattr(numbering, "_MOST_LISTED", 40)
    study = Study(store=tmp_path / "two.db")
    with open_store(study, create=True) as first, open_store(study) as second:
        for number, document in enumerate(documents):
            (first if number % 3 else second).add([document])
    words, streams = words_and_streams(tmp_path / "two.db")
    assert [words, streams] == words_and_streams(tmp_path / "one.db")
    assert {language for _, language, spelling, _ in words if spelling == "Auto"} == {"de", "en"}


def test_workers_number_words_as_one_process_does_and_leave_out_excluded_ones(
    tmp_path, monkeypatch
):
    records = [{"id": f"A{n}", "text": prose(n, 4)} for n in range(30)]
    records[17]["text"] += " Zymurgy."
    records[20]["text"] = "\u200b"  # nothing is left of it
    source = write_lines(tmp_path / "a.jsonl", records)
    weaksignal.index(Study(store=tmp_path / "one.db", exclude=["A17"]), source)
    monkeypatch.setattr(adding, "_BATCH_CHARACTERS", 2000)
    weaksignal.index(Study(store=tmp_path / "two.db", exclude=["A17"]), source)
    words, streams = words_and_streams(tmp_path / "two.db")
    assert [words, streams] == words_and_streams(tmp_path / "one.db")
    assert len(streams) == 28
    assert "Zymurgy" not in {spelling for _, _, spelling, _ in words}


def test_workers_that_start_early_store_what_one_process_does(tmp_path, monkeypatch, source):
    assert not warming.start_workers([source, tmp_path / "missing", "https://a.example/"])
    alone = weaksignal.index(Study(store=tmp_path / "one.db"), source)
    monkeypatch.setattr(warming, "_WORTH_WORKERS_BYTES", 1000)
    monkeypatch.setattr(pool, "COUNT", 2)
    monkeypatch.setattr(Preparer, "__call__", lambda *_: pytest.fail("prepared here"))
    assert weaksignal.index(Study(store=tmp_path / "two.db"), source) == alone
    assert words_and_streams(tmp_path / "two.db") == words_and_streams(tmp_path / "one.db")
