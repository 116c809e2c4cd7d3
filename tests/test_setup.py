"""Editing the study file, and the copies of added files."""

import io
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from stores import on_both_stores

import weaksignal
from weaksignal import Study, WeakSignalError, limits

WRITTEN = """# Oxygen, for the board
hypothesis = "Old."  # as of May
sources = [
    "papers/",  # scanned
    "https://old.example/feed",
    "https://kept.example/feed",  # weekly
]

[analysis]
k_max = 30
"""


def add(name, content=b"Some text.", path="study.toml"):
    return weaksignal.add_file(path, name, io.BytesIO(content)).name


def test_an_edit_keeps_comments_paths_and_other_settings():
    file = Path("study.toml")
    file.write_text(WRITTEN)
    weaksignal.edit_study(file, hypothesis="Old.", services=[], queries={"en": []})
    assert file.read_text() == WRITTEN
    addresses = ["https://kept.example/feed", "https://new.example/feed"]
    weaksignal.edit_study(file, hypothesis='Say "yes".\r\nOr C:\\no.', addresses=addresses)
    study = Study.load(file)
    assert study.hypothesis == 'Say "yes".\nOr C:\\no.'
    assert (study.sources, study.analysis.k_max) == (["papers", *addresses], 30)
    for comment in ("# Oxygen", "# as of May", "# scanned", "# weekly"):
        assert comment in file.read_text()


def test_a_setting_that_the_file_lacks_does_not_fall_into_its_last_section():
    Path("study.toml").write_text("[analysis]\nk_max = 30\n")
    weaksignal.edit_study(hypothesis="New.", addresses=["https://a.example/"])
    study = Study.load("study.toml")
    assert (study.hypothesis, study.sources) == ("New.", ["https://a.example/"])


def test_a_search_without_queries_gets_proposed_ones():
    weaksignal.edit_study(hypothesis="Hospitals will make medical oxygen.", services=["arxiv"])
    assert any("medical oxygen" in query for query in Study.load("study.toml").queries["en"])
    weaksignal.edit_study(services=["openalex"], queries={"en": ["zeolite"], "de": ["Sauerstoff"]})
    study = Study.load("study.toml")
    assert study.queries == {"en": ["zeolite"], "de": ["Sauerstoff"]}
    assert study.search.services == ["openalex"]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"addresses": ["notes/private.txt"]}, "not a web address"),
        ({"addresses": ["https://"]}, "not a valid address"),
        ({"services": ["altavista"]}, "search.services"),
        ({"services": ["arxiv"], "hypothesis": ""}, "needs a query"),
        ({"hypothesis": "x" * 100_001}, "hypothesis"),
    ],
)
def test_a_bad_edit_leaves_the_file_as_it_was(change, said):
    Path("study.toml").write_text(WRITTEN)
    with pytest.raises(WeakSignalError, match=said):
        weaksignal.edit_study(**change)
    assert Path("study.toml").read_text() == WRITTEN


@given(st.text(max_size=300) | st.text("./\\:~$ aé字", max_size=300))
@example("../../study.toml")
@example("C:\\papers\\CON.txt")
@example("字" * 200 + ".pdf")
@example("a." + "字" * 200)
def test_any_name_gives_one_visible_file_in_the_folder(name):
    with tempfile.TemporaryDirectory() as top:
        file = Path(top, "study", "study.toml")
        file.parent.mkdir()
        file.write_text("")
        copy = file.parent / "added-files" / add(name, path=file)
        assert {path for path in Path(top).rglob("*") if path.is_file()} == {file, copy}
        assert not copy.name.startswith((".", "~$"))


def test_no_file_is_replaced_and_its_kind_is_kept():
    assert add("Études 2024.csv.gz") == add("Études 2024.csv.gz") == "Études 2024.csv.gz"
    assert add("Études 2024.csv.gz", b"Other text.") == "Études 2024 (2).csv.gz"
    assert add("x" * 400 + ".pdf").endswith("x.pdf")
    assert len(weaksignal.list_files()) == 3
    assert Study.load("study.toml").sources == ["added-files"]


def test_an_empty_file_or_one_over_the_limit_leaves_nothing(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2 * limits.MEGABYTE)
    for content, said in ((b"", "is empty"), (b"x" * (limits.FILE_BYTES + 1), "over 2 MB")):
        with pytest.raises(WeakSignalError, match=said):
            add("a.txt", content)
    assert [path for path in Path().rglob("*") if path.is_file()] == []


@on_both_stores
def test_removing_a_file_takes_out_its_documents_alone(any_store):
    add("a.txt", b"Zeolite beds make oxygen for the clinic.")
    add("b.txt", b"Ceramic membranes are the newer way.")
    weaksignal.index(any_store, *Study.load("study.toml").sources)
    with pytest.raises(WeakSignalError, match="No file"):
        weaksignal.remove_file(any_store, "study.toml", "../study.toml")
    (removed,) = weaksignal.remove_file(any_store, "study.toml", "a.txt")
    (left,) = weaksignal.search(any_store)
    assert "Ceramic" in weaksignal.read_document(any_store, left.document.id).text
    with pytest.raises(WeakSignalError, match="no document"):
        weaksignal.read_document(any_store, removed)
    weaksignal.remove_file(any_store, "study.toml", "b.txt")
    assert Study.load("study.toml").sources == weaksignal.list_files() == []
