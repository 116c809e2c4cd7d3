"""What a command writes replaces only its own earlier output, and is never read back."""

import os
import stat
from pathlib import Path

import pytest
from made_up import by_paper, collection, write_lines
from stores import on_both_stores
from test_files import as_csv, as_xlsx, read

import weaksignal
from weaksignal import Study
from weaksignal.errors import SettingsError
from weaksignal.indexer.stores import open_store
from weaksignal.indexer.stores.state import GLOSSARIES
from weaksignal.model.documents import Skip
from weaksignal.writing import drafts_of

COMMANDS = {
    "out.xlsx": ["export"],
    "out.csv": ["export", "--table", "assignments"],
    "out.jsonl": ["export", "--table", "signals"],
    "out.html": ["report"],
    "words.csv": ["glossary", "--export"],
    "out.ndjson": ["kibana", "--output"],
}


@pytest.fixture
def scanned(any_store, tmp_path):
    run = weaksignal.scan(any_store, write_lines(tmp_path / "papers.jsonl", collection(150))).run
    weaksignal.ideas(by_paper(any_store), problem=run.patterns[0].evidence[0].evidence)
    with open_store(any_store) as store:
        store.write_state(GLOSSARIES, {"en": {"languages": {"de": [["Anlage", "plant", 3]]}}})
    return any_store


@on_both_stores
def test_a_command_replaces_only_its_own_unedited_output(scanned, cli):
    def write(name, *more):
        where = ["--store", scanned.store, "--study", scanned.cluster.study]
        return cli(*COMMANDS[name], name, *where, *more)

    for name in COMMANDS:
        Path(name).write_text("My own notes.")
        write(name).failed_with(name, "--force")
        assert Path(name).read_text() == "My own notes."
        assert write(name, "--force").code == 0
    before = Path("out.csv").read_bytes()
    weaksignal.label(scanned, "s1", name="Changed since")
    for name in COMMANDS:
        assert write(name).code == 0
        edited = Path(name).read_bytes() + b"\nedited"
        Path(name).write_bytes(edited)
        write(name).failed_with(name, "--force")
        assert Path(name).read_bytes() == edited
    assert b"Changed since" not in before
    assert b"Changed since" in Path("out.csv").read_bytes()
    assert not list(Path().glob(".weaksignal*"))


@pytest.mark.parametrize("any_store", ["sqlite"], indirect=True)
def test_one_file_in_the_way_stops_the_whole_export(scanned):
    weaksignal.glossary(scanned, "all-ideas.csv")
    with pytest.raises(SettingsError, match=r"all-ideas\.csv"):
        weaksignal.export(scanned, "all.csv")
    assert [path.name for path in Path().glob("all*")] == ["all-ideas.csv"]
    with pytest.raises(SettingsError, match="exists already"):
        weaksignal.export(scanned, "papers.jsonl", ["ideas"])


@on_both_stores
def test_our_own_outputs_are_passed_over(scanned):
    written = [
        *weaksignal.export(scanned, "findings.xlsx"),
        *weaksignal.export(scanned, "findings.csv"),
        *weaksignal.export(scanned, "findings.jsonl"),
        weaksignal.write_report(scanned).rename("renamed.html"),
        weaksignal.write_kibana(scanned, "objects.ndjson"),
    ]
    weaksignal.glossary(scanned, "words.xlsx")
    assert Path("findings-ideas.jsonl").stat().st_size
    again = weaksignal.index(scanned, ".")
    assert (again.added, again.updated, again.unchanged) == (0, 0, len(collection(150)))
    passed_over = {Path(s.place.split(":")[0]).name for s in again.skipped if "own" in s.reason}
    assert passed_over == {"words.xlsx", *(path.name for path in written if path.stat().st_size)}


def test_an_edited_export_is_passed_over_unless_its_special_column_is_named():
    names = ["Mine", "signal_id", "signal_name", "signal_class", "text", "evidence"]
    rows = [names, ["good", "s1", "Pumps", "weak", "A passage.", "A quote."]]
    skip, paper = read("x.xlsx", as_xlsx(ideas=rows, more=[["text"], ["A paper."]]))
    assert (skip.reason, paper.text) == ("our own output", "A paper.")
    assert isinstance(read("x.csv", as_csv(rows), columns={"text": "text"})[0], Skip)
    assert read("x.csv", as_csv(rows), columns={"text": "evidence"})[0].text == "A quote."


def test_a_report_without_a_seal_and_the_objects_of_another_study_are_ours(study, source):
    weaksignal.scan(study, source)
    Path("report.html").write_text('<html><head><meta name="generator" content="weaksignal">')
    assert "Weak signal briefing" in weaksignal.write_report(study).read_text()
    weaksignal.write_kibana(Study(name="other"), "objects.ndjson")
    assert "default/main" in weaksignal.write_kibana(study, "objects.ndjson").read_text()


def test_a_study_file_is_replaced_only_by_force(cli):
    Path("study.toml").write_text("# mine")
    cli("init").failed_with("exists already")
    assert cli("init", "--force").code == 0
    assert "hypothesis" in Path("study.toml").read_text()


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_write_that_fails_leaves_the_earlier_files_whole(failure):
    paths = [Path("a.csv"), Path("b.csv")]
    paths[0].write_text("earlier")
    with pytest.raises((SettingsError, KeyboardInterrupt)), drafts_of(paths) as drafts:
        drafts[0].write_text("half")
        raise failure
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("a.csv", "earlier")]


def test_a_link_is_written_through_and_permissions_stay():
    Path("real.csv").touch(0o600)
    Path("link.csv").symlink_to("real.csv")
    with drafts_of([Path("link.csv")]) as (draft,):
        draft.write_text("new")
    assert Path("real.csv").read_text() == "new"
    assert stat.S_IMODE(os.lstat("real.csv").st_mode) == 0o600
