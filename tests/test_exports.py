"""What databases export. The records in fixtures/exports are made up, in the real layouts."""

import io
import json
import shutil
from pathlib import Path

import docx
import pptx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_files import as_csv, as_pdf, facts, read

import weaksignal
from weaksignal.indexer import readers
from weaksignal.indexer.preparing import Preparer
from weaksignal.indexer.readers.stated_dates import stated_date
from weaksignal.indexer.stores import open_store
from weaksignal.model.documents import Skip
from weaksignal.settings import Input

EXPORTS = Path(__file__).parent / "fixtures" / "exports"
EXPECTED = json.loads((EXPORTS / "expected.json").read_text(encoding="utf-8"))
PREPARE = Preparer("en")
LONG = "Pressed kelp panels kept three harbour warehouses cool, and the owners spent less on power"


def export(name):
    return (EXPORTS / name).read_bytes()


def documents(name, content, **settings):
    return [PREPARE(raw) for raw in read(name, content, **settings)]


def about(name, content, *fields):
    found = documents(name, content)
    return [tuple(getattr(one.reference, field) for field in fields) for one in found]


def stored(study):
    with open_store(study) as store:
        return sorted(store.documents(list(store.versions())), key=lambda one: one.text)


@pytest.mark.parametrize("name", EXPECTED)
def test_each_export_gives_its_documents(name):
    found = {one.reference.title: one for one in documents(name, export(name))}
    assert sorted(found) == sorted(checks["title"] for checks in EXPECTED[name])
    for checks in EXPECTED[name]:
        document = found[checks["title"]]
        for check, value in checks.items():
            field, _, test = check.partition("_")
            got = str(document.text if field == "text" else getattr(document.reference, field))
            assert (value in got) == (test != "lacks"), (check, got)


@pytest.mark.parametrize(
    "name",
    ["nexis-uni.docx", "factiva.html", "pubmed-medline.txt", "wos-endnote.ciw", "scopus.bib"],
)
@pytest.mark.parametrize("other", ["x.txt", "x.doc"])
def test_a_format_is_told_by_its_content(name, other):
    assert facts(read(other, export(name))) == facts(read(name, export(name)))


@pytest.mark.parametrize("name", ["pubmed-medline.txt", "wos-endnote.ciw", "scopus.bib"])
def test_colour_codes_from_a_terminal_hide_no_field(name):
    coloured = "\n".join(f"\x1b[32m{line}\x1b[0m" for line in export(name).decode().splitlines())
    assert facts(read("x.txt", coloured)) == facts(read(name, export(name)))


def as_rtf(paragraphs):
    body = "\\par\n".join(paragraphs).replace("\xa0", "\\~").replace("©", "\\'a9")
    return "{\\rtf1\\ansi{\\fonttbl{\\f0 Arial;}}{\\header Page 1 of 2\\par}" + body + "}"


def test_nexis_reads_the_same_as_word_rtf_and_text():
    word = export("nexis-uni.docx")
    paragraphs = [paragraph.text for paragraph in docx.Document(io.BytesIO(word)).paragraphs]
    expected = facts(read("x.docx", word))
    assert facts(read("x.rtf", as_rtf(paragraphs))) == expected
    assert facts(read("x.txt", "\r\n".join(paragraphs))) == expected


def test_the_older_text_of_nexis():
    article = (
        "   {} of 2 DOCUMENTS\n\n   Northmere Courier\n\n   März {}, 2021 Montag\n"
        "   Late Edition\n\nKelp cools\n\nBYLINE: Ada Quillon\n\n"
        "LENGTH: 9 words\n\nLEEDS: It works.\n\n"
        "LOAD-DATE: January 2, 2024\n\n   Copyright 2021 Example\n\n"
    )
    text = "Terms: kelp\n\n" + article.format(1, 15) + article.format(2, 16)
    assert facts(read("x.txt", text)) == [
        ["Kelp cools", "LEEDS: It works.", day, None] for day in ("2021-03-15", "2021-03-16")
    ]


def test_factiva_as_rtf():
    head = ["Science", "Kelp panels cool the quay", "By Ada Quillon", "75 words", "15 March 2021"]
    rest = ["09:30", "Northmere Courier", "EXMPL", "English", "© 2021 Example", f"{LONG}."]
    end = ["Example Media Ltd", "Document EXMPL00020210315e3f00001{}"]
    paragraphs = [line.format(n) for n in (1, 2) for line in [*head, *rest, *end]]
    first, second = read("x.rtf", as_rtf([*paragraphs, "Search Summary", "Text kelp"]))
    assert facts([first]) == [["Kelp panels cool the quay", f"{LONG}.", "2021-03-15", None]]
    assert (second.reference.source, second.reference.authors) == (rest[1], ("Ada Quillon",))


def test_factiva_as_an_rtf_table_of_field_codes():
    fields = {"HD": "Kelp", "PD": "15 mars 2021", "SN": "Northmere Courier", "LP": "One."}
    fields |= {"TD": "Two.", "NS": "gcat : News", "AN": "Document EXMPL00020210315e3f000011"}
    rows = [rf"\trowd\cellx99\cellx999 {tag}\cell {text}\cell\row" for tag, text in fields.items()]
    assert facts(read("x.rtf", as_rtf(rows))) == [["Kelp", "One.\n\nTwo.", "2021-03-15", None]]


def test_a_report_that_says_end_of_document_is_one_document():
    text = "Minutes\nThe board\n15 March 2021\nNothing was decided.\nEnd of Document\nAnnex.\n"
    assert [raw.text for raw in read("x.txt", text)] == [text]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from([n for n in EXPECTED if not n.endswith(("docx", "html"))]), st.data())
def test_no_damage_to_an_export_raises(name, data):
    content = export(name)
    start = data.draw(st.integers(0, len(content)))
    damaged = content[:start] + data.draw(st.binary(max_size=4)) + content[start + 40 :]
    assert read(name, damaged)  # documents, or skips that say why there are none


def test_a_parser_s_error_costs_only_its_own_file(study, tmp_path, monkeypatch):
    monkeypatch.setitem(readers.READERS, ".ris", lambda *_: {}["XY"])
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.ris").write_text("TY  - JOUR\nTI  - A\nER  - \n")
    (tmp_path / "in" / "b.txt").write_text(LONG)
    indexed = weaksignal.index(study, tmp_path / "in")
    assert (indexed.added, [skip.reason for skip in indexed.skipped]) == (1, ["corrupt file"])


def test_a_ris_record_without_its_end_is_kept():
    text = "TY  - JOUR\nTI  - One\nZZ  - new\n  tag\n"
    text += "TY  - JOUR\nTI  - Two\nPY  - 2020\nDA  - 2026/01/02"
    assert about("x.ris", text, "title", "date") == [("One", None), ("Two", "2020")]


def test_bibtex_keeps_repeated_keys_and_names_a_broken_entry():
    text = (
        '@article{a, title={The {DNA} of {Fj\\"o}rdal}, author={M\\"uller, A. and {Kelp and Co}},\n'
        "month=mar, year=2021, doi={10.5555/a\\_b}}\n@article{bad, title={open\n"
        '@article{a, title="Second", note={x}, note={y}, month={7}, year={2022}}\n'
    )
    first, broken, second = read("x.bib", text)
    assert facts([first, second]) == [
        ["The DNA of Fjördal", "", "2021-03", "https://doi.org/10.5555/a_b"],
        ["Second", "", "2022-07", None],
    ]
    assert first.reference.authors == ("Müller, A.", "Kelp and Co")
    assert (broken.place, broken.reason) == ("x.bib:line 3", "broken entry")


def test_endnote_xml_expands_no_entity(tmp_path):
    (tmp_path / "private").write_text("private words")
    record = (
        '<xml><records><record><ref-type name="Newspaper Article">23</ref-type><titles><title>'
        "<style>Kelp</style></title><secondary-title>Northmere Courier</secondary-title></titles>"
        "<abstract>It cools. {}</abstract><dates><year>2021</year><pub-dates><date>Mar 15</date>"
        "</pub-dates></dates></record></records></xml>"
    )
    assert about("x.xml", record.format(""), "title", "date", "source") == [
        ("Kelp", "2021-03-15", "Northmere Courier")
    ]
    entity = f'<!DOCTYPE xml [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    (raw,) = read("x.endnote", entity + record.format("&e;"))
    assert "private" not in raw.text


def test_ovid_s_tagged_text():
    text = (
        "<1. >\nVN  - Ovid Technologies\nTI  - Kelp\nSO  - 4 (2), 2018.\nAU  - Quillon A.\n"
        "IN  - (Quillon) Unit 3, Northmere University, Exampleton, Freedonia\n"
        "      (Vantry) Eastwick Institute, Town\nAB  - Cool.\nYR  - 2018\n\n<2. >\nTI  - Clay\n"
    )
    assert about("x.cgi", text, "date", "institutions") == [
        ("2018", ("Northmere University", "Eastwick Institute")),
        (None, ()),
    ]


def test_an_mbox_gives_each_message_and_no_address_as_its_source():
    message = (
        "From x@example.org Mon Mar 15 09:00:00 2021\nFrom: {}\nSubject: =?utf-8?q?K=C3=BChl?=\n"
    )
    message += "Date: Mon, 15 Mar 2021 09:00:00 +0000\nContent-Type: text/{}\n\n{}\n\n"
    box = (
        message.format("Ada Quillon <ada@example.org>", "plain", "One.\nFrom here on, two.")
        + message.format("news@mail.example.org", "html", "<style>p {}</style><p>Three.</p>")
        + message.format("someone@gmail.com", "plain", "Four.")
    )
    assert [(one.reference.source, one.sentences) for one in documents("Inbox", box)] == [
        ("Ada Quillon", ["Kühl", "One.", "From here on, two."]),
        ("example.org", ["Kühl", "Three."]),
        (None, ["Kühl", "Four."]),
    ]


def test_slides_with_their_tables_and_notes():
    deck, data = pptx.Presentation(), io.BytesIO()
    slide = deck.slides.add_slide(deck.slide_layouts[0])
    slide.shapes.title.text, slide.placeholders[1].text = "Kelp panels", "15 March 2021"
    slide.shapes.add_table(1, 1, 0, 0, 99, 99).table.cell(0, 0).text = "In a cell."
    slide.notes_slide.notes_text_frame.text = "Said aloud."
    deck.save(data)
    text = "Kelp panels\n\n15 March 2021\n\nIn a cell.\n\nSaid aloud."
    assert facts(read("x.pptx", data.getvalue())) == [["Kelp panels", text, "2021-03-15", None]]


@pytest.mark.parametrize(
    ("rows", "date", "source"),
    [
        (
            [
                [
                    "No",
                    "Title",
                    "Inventors",
                    "Applicants",
                    "Publication number",
                    "Earliest priority",
                ],
                ["1", "Kelp", "QUILLON ADA [GB]", "NORTHMERE LTD [GB]\nEASTWICK AG [DE]", "X1", ""],
                ["Publication date", "2021-03-15 \n2022-01-02"],
            ],
            "2021-03-15",
            "NORTHMERE LTD",
        ),
        (
            [
                ["URL", "MobileURL", "Title"],
                ["https://www.news.example/1", "", "Kelp"],
                ["Date", "2021-03-15 10:00:00"],
            ],
            "2021-03-15",
            "news.example",
        ),
        (
            [
                ["Title Primary", "Authors, Primary", "URL", "Pub Year"],
                ["Kelp", "Quillon,Ada;Vantry,Dov", "https://publisher.example/1", "2021"],
                ["Pub Month & Day", "Mar"],
            ],
            "2021-03",
            "Quillon,Ada",
        ),
        (
            [
                ["Document Title", "Author Affiliations", "Date Added To Xplore"],
                ["Kelp", "NA; Dept. of Physics, Northmere Univ., Exampleton, USA", "4 Feb 2024"],
                ["Publication Year", "2021"],
            ],
            "2021",
            "Northmere Univ",
        ),
        (
            [
                ["Item Type", "Title", "Author", "Publication Title", "Abstract Note"],
                ["newspaperArticle", "Kelp", "Quillon, Ada", "Northmere Courier", ""],
                ["Date", "2021-03-15"],
            ],
            "2021-03-15",
            "Northmere Courier",
        ),
        (
            [
                ["Lens ID", "Title", "Applicants", "URL", "Publication Year"],
                ["1", "Kelp", "", "https://www.lens.org/1", "1965"],
                ["Publication Date", "21/09/65"],
            ],
            "1965-09-21",
            None,
        ),
    ],
    ids=["Espacenet", "GDELT", "RefWorks", "IEEE", "Zotero", "Lens"],
)
def test_layouts(rows, date, source):
    header, row, (name, cell) = rows
    table = as_csv([[*header, name], [*row, cell]])
    assert about("x.csv", table, "title", "date", "source") == [("Kelp", date, source)]


def test_embase_with_a_row_for_each_field():
    record = [["AUTHOR NAMES", "Quillon A.", "Vantry D."], ["PUBLICATION YEAR", "2021"], []]
    table = as_csv([["TITLE", "Kelp"], *record, ["TITLE", "Clay"], *record])
    assert about("x.csv", table, "title", "date", "source") == [
        ("Kelp", "2021", "Quillon A."),
        ("Clay", "2021", "Quillon A."),
    ]


@pytest.mark.parametrize("funding", [[], ["a"], ["a", "b", "c"]])
def test_scopus_gives_a_row_as_many_funding_cells_as_it_needs(funding):
    header = ["Title", "Funding Text 1", "Language of Original Document", "Source", "EID"]
    (raw,) = read("x.csv", as_csv([header, ["Kelp", *funding, "German", "Scopus", "2-s2.0-1"]]))
    assert (raw.reference.id, raw.reference.language) == ("2-s2.0-1", "de")


UNKNOWN = [["Nr", "Pages", "Betreff", "Meldung", "Exported", "Erschienen", "Firma", "Wo"]] + [
    [
        n,
        2000 + n,
        f"Kelp cools warehouse number {n}",
        f"{LONG} in each of the {n} years that followed.",
        "2026-01-02",
        f"1{n}.03.2021",
        "Northmere Panels GmbH",
        f"https://a.example/{n}",
    ]
    for n in range(3)
]


def test_unknown_columns_are_judged_by_their_values():
    first = documents("x.csv", as_csv(UNKNOWN, delimiter=";"))[0]
    assert first.sentences == UNKNOWN[1][2:4]
    reference = first.reference
    assert (reference.date, reference.source) == ("2021-03-10", "Northmere Panels GmbH")
    assert reference.url == "https://a.example/0"


def test_the_columns_are_printed_once_with_the_dates_not_used(cli, tmp_path):
    (tmp_path / "in").mkdir()
    for name, rows in {"a.csv": UNKNOWN, "b.csv": UNKNOWN}.items():
        (tmp_path / "in" / name).write_text(as_csv(rows))
    said = cli("index", "in").err
    assert said.count("Columns of") == 1
    assert 'date = "Erschienen"' in said
    assert 'Dates not used: "Exported"' in said
    assert "Columns of" not in cli("index", "in").err


def test_a_record_s_unknown_text_and_date_are_not_lost_in_silence():
    record = {"title": "Kelp", "story": f"{LONG} {LONG}", "seen": "2021-03-15"}
    raw, text, date = read("x.jsonl", json.dumps(record))
    assert raw.text == record["story"]
    assert '"story" was read as the text' in text.message
    assert "--column date=seen" in date.message


@pytest.mark.parametrize(
    ("fields", "source"),
    [
        ({"source": "Scopus"}, "Ada"),
        ({"source": "Made Up Letters (2021) 4:1 (10-19)"}, "Ada"),
        ({"source": "ada@example.org"}, "Ada"),
        ({"source": "Radio 2000"}, "Radio 2000"),
        ({"url": "https://www.embase.com/record/1"}, "Ada"),
        ({"url": "https://patents.google.com/patent/X1"}, "Ada"),
        ({"url": "https://ezproxy.uni.example/login?url=x"}, "Ada"),
        ({"affiliation": "Department of Physics, Exampleton, Freedonia"}, "Ada"),
        ({"affiliation": "Exampleton, Freedonia. ada@example.org"}, "Ada"),
        ({"ad": "Exampleton"}, "Ada"),
        ({"ad": "A. Quillon, Kelp, Inc., 4 University Road, Town. Email: a@b.org"}, "Kelp, Inc"),
        (
            {"institutions": ["University of Northmere, Eastwick"]},
            "University of Northmere, Eastwick",
        ),
    ],
)
def test_who_is_speaking(fields, source):
    record = {"text": LONG, "authors": ["Ada"]} | fields
    assert about("x.jsonl", json.dumps(record), "source") == [(source,)]


@pytest.mark.parametrize(
    ("page", "name", "date"),
    [
        ("Kelp\nBrussels, 15.3.2021\nText.", "x", "2021-03-15"),
        ("Kelp\nMärz 2021", "2024-01-08", "2021-03"),
        ("Received 1 May 2020; Published online: 15 March 2021", "x", "2021-03-15"),
        ("arXiv:2103.01234v2 [cs.CL] 15 Mar 2021", "x", "2021-03-15"),
        ("Downloaded on 8 January 2024\n© 2021 Example Press", "x", "2021"),
        ("1/18/2024, 10:32 AM Kelp\nAccessed: 8 January 2024", "x", None),
        ("The law was published on 15 March 1999 and repealed.\nDue by 1 May 2020.", "x", None),
        ("Kelp", "kelp_2021-03-15_final", "2021-03-15"),
        ("Kelp", "Quillon2021", "2021"),
        ("Kelp", "2103.01234v2", "2021-03"),
        ("Kelp", "download_2024-01-08", None),
        ("Kelp", "Vision 2099", None),
        ("Kelp", "1-s2.0-S0048969717309129-main", None),
    ],
)
def test_the_date_that_a_file_states_or_its_name_gives(page, name, date):
    assert stated_date(page, f"/2019/{name}.pdf") == date


def test_a_pdf_loses_its_references_and_keeps_its_appendix():
    references = ["Quillon, A. (2019). Seaweed. Letters 4.", "Vantry, D. (2020). Clay", "and heat."]
    pdf = as_pdf("15 March 2021", f"{LONG}.", "References", *references, "Appendix A", "More.")
    (paper,) = documents("x.pdf", pdf)
    assert paper.reference.date == "2021-03-15"
    assert paper.text.split() == f"15 March 2021 {LONG}. Appendix A More.".split()


def test_a_word_file_is_never_dated_by_its_properties():
    document, data = docx.Document(), io.BytesIO()
    document.add_paragraph(LONG)
    document.save(data)
    assert document.core_properties.created
    assert about("x.docx", data.getvalue(), "date") == [(None,)]


def index_as_once(study, path, monkeypatch, reader):
    """As an earlier version did, which read the file less well."""
    with monkeypatch.context() as patch:
        patch.setattr(readers, "sniffed", lambda *_: ".txt")
        patch.setitem(readers.READERS, ".txt", reader)
        patch.setattr(readers.fingerprints, "_of_program", lambda: "an earlier release")
        weaksignal.index(study, path)


def whole(stream, origin, settings):
    return readers.prose.one_document(origin, settings, {"text": stream.read().decode()})


def test_a_file_that_was_one_document_gives_way_to_its_articles(study, tmp_path, monkeypatch):
    path = Path(shutil.copy(EXPORTS / "pubmed-medline.txt", tmp_path))
    index_as_once(study, path, monkeypatch, whole)
    indexed = weaksignal.index(study, path)
    assert (indexed.added, indexed.gone) == (3, [])
    assert [one.reference.id[:15] for one in stored(study)] == ["https://doi.org"] * 3


def test_another_export_saved_over_such_a_file_does_not_remove_it(study, tmp_path, monkeypatch):
    path = tmp_path / "pubmed.txt"
    path.write_text("PMID- 1\nTI  - Sand filters\nAB  - Gravel and sand clean the water of wells.")
    index_as_once(study, path, monkeypatch, whole)
    path.write_bytes(export("pubmed-medline.txt"))
    assert weaksignal.index(study, path).gone == [str(path)]
    assert len(stored(study)) == 4


@pytest.mark.parametrize(
    ("name", "before"),
    [
        ("wos-tab-keywords-as-id.txt", {"id": "PERFORMANCE", "date": "2026-03-28"}),
        ("latex-accents.csv", {"title": None, "source": "Scopus"}),
        ("lens-patents-full-text-flag.csv", {"text": "yes", "source": "lens.org"}),
    ],
)
def test_rows_that_are_read_better_are_stored_once(study, tmp_path, monkeypatch, name, before):
    path = Path(shutil.copy(EXPORTS / name, tmp_path))
    rows = [
        {"title": raw.reference.title, "text": raw.text, "url": raw.reference.url} | before
        for raw in read(name, export(name))
    ]
    rows = [row | {"text": row["text"].replace("ö", '\\"o')} for row in rows]

    def worse(stream, origin, settings):
        lines = io.BytesIO("\n".join(map(json.dumps, rows)).encode())
        return readers.json_files.read_json_lines(lines, origin, Input())

    with monkeypatch.context() as patch:
        patch.setattr(readers.fields, "readable", str)
        index_as_once(study, path, monkeypatch, worse)
    ids = {one.reference.id for one in stored(study)}
    indexed = weaksignal.index(study, path)
    assert (indexed.added, indexed.updated, indexed.gone) == (0, 3, [])
    assert {one.reference.id for one in stored(study)} == ids
    assert weaksignal.index(study, path).unchanged == 3


def test_an_unknown_xml_file_is_refused_and_not_misread():
    found = read("x.xml", "<feed><record><title>Kelp</title></record></feed>")
    assert [type(reading) for reading in found] == [Skip]


def test_an_export_that_was_edited_and_saved_again():
    rows = [
        ["My search"],
        ["PT", "AU", "TI", "PY", "UT"],
        ["J", "Doe", "Two\nlines", "2021.0", "1"],
    ]
    table = as_csv([*rows, ["-----"]], delimiter="\t")
    assert about("x.txt", table, "title", "date") == [("Two lines", "2021")]
    text = export("pubmed-medline.txt").decode()
    retyped = text.replace("AB  - ", "AB\xa0 – ")
    assert facts(read("x.txt", retyped)) == facts(read("x.txt", text))


PATENTS = [
    ["Title", "Abstract", "Date", "Priority"],
    ["Kelp panel", LONG, "2022-03-01", "2020-05-06"],
]


def test_a_column_named_for_one_file_leaves_the_others_and_is_remembered(any_store, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "patents.csv").write_text(as_csv(PATENTS))
    shutil.copy(EXPORTS / "pubmed-medline.txt", folder)
    weaksignal.index(any_store, folder)
    before = {one.reference.title: one.reference.date for one in stored(any_store)}

    named = any_store.model_copy(update={"input": Input(columns={"date": "Priority"})})
    redated = weaksignal.index(named, folder)
    assert redated.updated == 1
    assert 'pubmed-medline.txt has no field "Priority"' in redated.warnings[0]

    again = weaksignal.index(any_store, folder)
    assert (again.updated, again.warnings) == (0, [])
    dates = {one.reference.title: one.reference.date for one in stored(any_store)}
    assert dates == before | {"Kelp panel": "2020-05-06"}


def test_csl_json_has_its_date_authors_and_source():
    paper = {"id": "a", "title": "Kelp", "abstract": LONG, "issued": {"date-parts": [["2021", 3]]}}
    paper |= {"author": [{"family": "Doe", "given": "A."}], "source": "ScienceDirect"}
    article = paper | {"id": "b", "type": "article-newspaper", "container-title": "Harbour Post"}
    assert about("x.json", json.dumps([paper, article]), "date", "authors", "source") == [
        ("2021-03", ("Doe, A.",), "Doe, A."),
        ("2021-03", ("Doe, A.",), "Harbour Post"),
    ]


@pytest.mark.parametrize(
    "record", ["%0 Journal Article\n%T Kelp {0}\n", "{0}. Kelp J. 2021 Mar;4:1.\n\nPMID: {0}\n"]
)
def test_many_records_in_a_format_without_a_reader_are_not_one_document(record):
    (skip,) = read("x.txt", "\n\n".join(map(record.format, (1, 2))))
    assert skip.reason == "unsupported file type"


def test_a_german_table_is_dated_by_its_publication():
    rows = [["Titel", "Erfasst am", "Erschienen"], ["Tang", "2024-12-01", "2021-02-03"]]
    assert about("x.csv", as_csv(rows), "date") == [("2021-02-03",)]


def test_half_width_kana_are_stored_in_their_usual_form():
    assert documents("x.txt", "新しいﾊﾞｯﾃﾘｰを開発した。")[0].text == "新しいバッテリーを開発した。"
