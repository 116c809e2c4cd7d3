"""Files and rows that are stored already are not read again, and the outcome is as if they were."""

import csv
import gzip
import json
import os
import shutil
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from stores import on_both_stores
from test_documents import prose

import weaksignal
from weaksignal import Study
from weaksignal.errors import SourceError
from weaksignal.indexer import readers
from weaksignal.indexer.readers.fields import Fields
from weaksignal.indexer.stores import open_store
from weaksignal.indexer.stores.state import HOLDERS, RECEIPT_PAGES, RECEIPTS, SKIPPED
from weaksignal.settings import Input
from weaksignal.study import receipts


@pytest.fixture(autouse=True)
def short_pages(monkeypatch):
    monkeypatch.setattr(receipts, "_PAGE_ENTRIES", 4)


@pytest.fixture
def parsed(monkeypatch):
    """The places of the records that have been made into documents."""
    places, original = [], Fields._document

    def document(self, place, record):
        places.append(Path(place).name)
        return original(self, place, record)

    monkeypatch.setattr(Fields, "_document", document)
    return places


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "docs").mkdir()
    return tmp_path / "docs"


def rows(numbers):
    return [{"id": f"A{n}", "date": "2024-05-17", "text": prose(n, 3)} for n in numbers]


def save(path, records):
    lines = "".join(json.dumps(record) + "\n" for record in records)
    if path.suffix == ".csv":
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, ["id", "date", "year", "text", "body of it"])
            writer.writeheader()
            writer.writerows(records)
    elif path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("inner.jsonl", lines)
    elif path.suffix == ".txt":
        path.write_text("\n\n".join(record.get("text", "") for record in records))
    elif path.suffix == ".gz":
        path.write_bytes(gzip.compress(lines.encode(), mtime=0))
    else:
        path.write_text(json.dumps(records) if path.suffix == ".json" else lines)


def counts(indexed):
    return indexed.added, indexed.updated, indexed.unchanged


def forget(study, *sections):
    with open_store(study, create=True) as store:
        for section in sections:
            store.write_state(section, dict.fromkeys(store.read_state(section)))


@on_both_stores
def test_only_the_new_file_is_parsed(any_store, folder, parsed):
    study = any_store
    save(folder / "a.jsonl", [*rows(range(10)), {"id": "empty", "text": ""}])
    save(folder / "b.csv", rows(range(8, 14)))
    (folder / "c.txt").write_text(prose(99, 3))
    first = weaksignal.index(study, folder)
    parsed.clear()
    save(folder / "d.jsonl", rows([20]))
    again = weaksignal.index(study, folder)
    assert parsed == ["d.jsonl:1"]
    assert counts(again) == (1, 0, 15)
    assert [skip.reason for skip in again.skipped] == ["no text", "duplicate id", "duplicate id"]
    assert (again.skipped, again.columns, again.gone) == (first.skipped, first.columns, [])


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.zip", "a.jsonl.gz"])
def test_of_a_changed_file_only_the_first_row_and_the_new_ones_are_parsed(
    study, folder, parsed, name
):
    save(folder / name, rows(range(30)))
    weaksignal.index(study, folder)
    parsed.clear()
    save(folder / name, rows([*range(10), 50, *range(11, 30), 51]))
    again = weaksignal.index(study, folder)
    assert len(parsed) == 3
    assert (counts(again), again.gone) == ((2, 0, 29), ["A10"])


def test_an_edit_is_seen_though_the_size_and_the_time_stay(study, folder):
    path = folder / "a.txt"
    path.write_text(prose(1, 5) + " Yes.")
    weaksignal.index(study, folder)
    before = path.stat()
    path.write_text(prose(1, 5) + " Not.")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert counts(weaksignal.index(study, folder)) == (0, 1, 0)


def test_files_that_have_moved_are_parsed_once_more_and_keep_their_ids(study, folder, parsed):
    for number in range(3):
        (folder / f"{number}.txt").write_text(prose(number, 3))
    weaksignal.index(study, folder)
    moved = folder.rename(folder.with_name("moved"))
    assert counts(weaksignal.index(study, moved)) == (0, 0, 3)
    parsed.clear()
    shutil.copy(moved / "2.txt", moved / "0 copy.txt")
    assert counts(weaksignal.index(study, moved)) == (1, 0, 3)
    assert parsed == ["0 copy.txt"]
    with open_store(study) as store:
        origins = {about.id: about.origin for about in store.references()}
    assert origins[str(folder / "2.txt")] == str(moved / "2.txt")


def test_other_settings_or_another_program_read_everything(study, folder, parsed, monkeypatch):
    save(folder / "a.jsonl", rows(range(6)))
    weaksignal.index(study, folder)
    study = study.model_copy(update={"input": Input(date_order="DMY")})
    weaksignal.index(study, folder)
    monkeypatch.setattr(readers.fingerprints, "_of_program", lambda: "the next release")
    weaksignal.index(study, folder)
    weaksignal.index(study, folder)
    assert len(parsed) == 3 * 6


def test_a_file_that_is_written_while_it_is_read_is_not_known_by_its_earlier_bytes(
    study, folder, monkeypatch
):
    save(folder / "a.jsonl", rows([1]))
    original = readers.read_file

    def read_too_late(path, *rest):
        save(path, rows([2, 3]))
        return original(path, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(readers, "read_file", read_too_late)
        weaksignal.index(study, folder)
    save(folder / "a.jsonl", rows([1]))
    again = weaksignal.index(study, folder)
    assert (counts(again), again.gone) == ((1, 0, 0), ["A2", "A3"])


def test_a_file_that_failed_is_tried_again(study, folder, monkeypatch):
    save(folder / "a.jsonl", rows([1]))
    (folder / "b.txt").write_text(prose(2, 3))
    with monkeypatch.context() as patch:
        patch.setitem(readers.READERS, ".txt", lambda *_: bytes(2**62))
        assert weaksignal.index(study, folder).skipped[0].detail == "MemoryError"
    assert counts(weaksignal.index(study, folder)) == (1, 0, 1)


def test_the_known_rows_of_a_file_that_breaks_off_still_count(study, folder):
    path = folder / "a.jsonl.gz"
    # Text that is not ASCII ends the search for the encoding before the break.
    records = [{"id": n, "text": f"Café {n} " * 1000} for n in range(250)]
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    path.write_bytes(gzip.compress(lines.encode())[:-20])
    first, again = weaksignal.index(study, folder), weaksignal.index(study, folder)
    assert again.unchanged == first.added > 100
    assert again.skipped == first.skipped


def test_receipts_that_were_lost_in_part_are_mended_and_those_of_vanished_files_go(
    study, folder, parsed
):
    save(folder / "a.jsonl", rows(range(10)))
    (folder / "b.txt").write_text(prose(99, 3))
    weaksignal.index(study, folder)
    forget(study, RECEIPT_PAGES)
    assert counts(weaksignal.index(study, folder)) == (0, 0, 11)
    parsed.clear()
    assert counts(weaksignal.index(study, folder)) == (0, 0, 11)
    assert not parsed
    (folder / "a.jsonl").unlink()
    weaksignal.index(study, folder)
    with open_store(study) as store:
        assert [Path(file).name for file in store.read_state(RECEIPTS)] == ["b.txt"]
        assert not store.read_state(RECEIPT_PAGES)


def test_documents_that_a_kill_left_unstored_are_read_again(study, folder, monkeypatch):
    save(folder / "a.jsonl", rows(range(10)))

    def kill(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("weaksignal.study.adding.DocumentAdder._store_prepared", kill)
        weaksignal.index(study, folder)
    with open_store(study) as store:
        assert store.read_state(RECEIPTS)
    assert counts(weaksignal.index(study, folder)) == (10, 0, 0)


NAMES = ["a.jsonl", "b.jsonl", "c.csv", "d.json", "e.zip", "f.txt", "g.txt"]
DATES = ["2024-05-17", "01/02/2024", "13/02/2024", "02/13/2024", "01.02.2024", "soon"]
some_records = st.builds(
    lambda named, dated, field, text, edit: named | dated | {field: text and text + edit},
    st.sampled_from([{}, *({"id": name} for name in ("1", "2", "3", "10.1/A", "doi:10.1/a"))]),
    st.fixed_dictionaries({}, optional=dict.fromkeys(("date", "year"), st.sampled_from(DATES))),
    st.sampled_from(["text", "text", "text", "body of it"]),
    st.sampled_from([*(prose(n, 3) for n in range(8)), ""]),
    st.sampled_from(["", "", " Fixed."]),
)
steps = st.tuples(
    st.sampled_from([*["insert"] * 4, "drop", "copy", "move", "delete", "remove", "prune"]),
    st.sampled_from(NAMES),
    st.integers(0, 20),
    st.lists(some_records, min_size=1, max_size=6),
)


def dated(*dates):
    return [{"id": date, "date": date, "text": prose(DATES.index(date), 3)} for date in dates]


def outcome_of(study, folder, *, prune):
    try:
        indexed = weaksignal.index(study, folder, prune=prune)
    except SourceError as error:
        indexed = str(error)
    with open_store(study, create=True) as store:
        documents = list(store.documents(sorted(store.versions())))
        return indexed, documents, store.read_state(HOLDERS), store.read_state(SKIPPED)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(steps, min_size=3, max_size=7))
@example(
    [
        ("insert", "a.jsonl", 0, dated("2024-05-17", "13/02/2024", "01/02/2024", "01.02.2024")),
        ("insert", "a.jsonl", 1, dated("02/13/2024")),
    ]
)
def test_any_history_ends_as_it_would_if_every_file_were_read_in_full(history):
    home = Path(tempfile.mkdtemp(dir=".")).resolve()
    quick, thorough = Study(store=home / "quick.db"), Study(store=home / "thorough.db")
    (folder := home / "docs").mkdir()
    (folder / "note.txt").write_text(prose(50, 3))
    files = {}
    for action, name, at, records in history:
        before = files.get(name, [])
        at_row = at % (len(before) + 1)
        if action == "insert":
            files[name] = [*before[:at_row], *records, *before[at_row:]]
        elif action == "drop":
            files[name] = [*before[:at_row], *before[at_row + 1 :]]
        elif action in ("copy", "move") and files:
            other = list(files)[at % len(files)]
            if action == "move":
                (folder / other).unlink()
            files[name] = files.pop(other) if action == "move" else files[other]
        elif action == "delete" and files.pop(name, None) is not None:
            (folder / name).unlink()
        elif action == "remove":
            for study in (quick, thorough):
                with open_store(study, create=True) as store:
                    store.remove(sorted(store.versions())[at % 3 :: 3])
        if name in files:
            save(folder / name, files[name])
        forget(thorough, RECEIPTS)
        prune = action == "prune"
        assert outcome_of(quick, folder, prune=prune) == outcome_of(thorough, folder, prune=prune)
    shutil.rmtree(home)
