"""The files that analysts really have."""

import csv
import datetime
import gzip
import io
import json
import os
import time
import zipfile

import docx
import fpdf
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from test_readers import PAGE
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from weaksignal.indexer import pool
from weaksignal.indexer.preparing import Preparer
from weaksignal.indexer.readers import read_stream, workers
from weaksignal.indexer.text.cleaning import paragraphs
from weaksignal.indexer.urls import clean_url
from weaksignal.model.documents import ColumnsRead, RawDocument, Skip
from weaksignal.settings import Input

ROWS = [
    ["Title", "Abstract", "Date", "Link"],
    ["Größe, first", 'It says "yes"; twice.\nOn two lines.', "2024-05-17", "https://a.example/1"],
    ["Second", "Plain.", "2023", "https://b.example/2"],
]


def read(name, content, **settings):
    data = content.encode() if isinstance(content, str) else content
    found = workers.finish(read_stream(io.BytesIO(data), name, Input(**settings)))
    return [reading for reading in found if not isinstance(reading, ColumnsRead)]


def facts(readings):
    return [[r.reference.title, r.text, r.reference.date, r.reference.url] for r in readings]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "dd/mm/yy"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return data.getvalue()


def as_pdf(*lines, password=None):
    pdf = fpdf.FPDF()
    if password:
        pdf.set_encryption(password, password)
    pdf.add_page()
    pdf.set_font("helvetica")
    for number, line in enumerate(lines):
        pdf.text(10, 20 + 5 * number, line)
    return bytes(pdf.output())


def as_zip(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@given(
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([[], [["Export of 3 May, all fields"], []], [["sep=;"]], [["Summary"]]]),
    st.sampled_from([str.upper, str.lower, " {} ".format]),
)
def test_a_table_reads_the_same_however_it_is_saved(separator, encoding, quoting, above, rename):
    rows = [*above, list(map(rename, ROWS[0])), ROWS[1], ["", "", "", ""], ROWS[2], []]
    data = as_csv(rows, delimiter=separator, quoting=quoting).encode(encoding)
    assert facts(read("x.csv", data)) == ROWS[1:]


def test_columns_can_be_named_and_a_missing_one_is_named():
    table = "Name,Claims\nPump,A quiet pump.\n"
    (skip,) = read("x.csv", table)
    assert (skip.reason, "Name, Claims" in skip.detail) == ("no text field", True)
    columns = {"text": "claims", "title": "Name"}
    assert facts(read("x.csv", table, columns=columns)) == [["Pump", "A quiet pump.", None, None]]
    (skip,) = read("x.csv", table, columns=columns | {"date": "Filed"})
    assert '"Filed" is not among' in skip.detail


def test_a_broken_row_is_named_and_the_rest_is_read():
    found = read("x.csv", "title,text\na,one, two\nb,three\n")
    assert [(found[0].place, found[0].reason), found[1].text] == [
        ("x.csv:2", "broken row"),
        "three",
    ]


SCOPUS = (
    '\ufeff"Authors","Title","Year","Source title","DOI","Link","Affiliations","Abstract",'
    '"Language of Original Document","Source","EID"\n'
    '"Doe, A.; Roe, B.","Zeolites","2021","J",'
    '"10.1/x","https://www.scopus.com/r?eid=1","Department of Chemistry, Example University, '
    'Town, Country; Example Gases Ltd, Town, Country","They adsorb.","English","Scopus",'
    '"2-s2.0-1"\n'
)
WEB_OF_SCIENCE_TABS = (
    "PT\tAU\tTI\tAB\tC1\tPD\tPY\tDI\tUT\nJ\tDoe, A.; Roe, B.\tZeolites\tThey adsorb.\t"
    "[Doe, A.; Roe, B.] Example University, Dept Chem, Town\tMAR 15\t2021\t10.1/x\tWOS:1\t\n"
)
WEB_OF_SCIENCE_PLAIN = (
    "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Doe, A.\n   Roe, B.\nTI Zeolites\n"
    "AB They\n   adsorb.\nC1 [Doe, A.] Example University, Dept Chem, Town.\nPY 2021\nER\n\nEF\n"
)
WEB_OF_SCIENCE_SHEET = [
    [
        "Authors",
        "Article Title",
        "Abstract",
        "Affiliations",
        "Publication Date",
        "Publication Year",
    ],
    ["Doe, A.; Roe, B.", "Zeolites", "They adsorb.", "Example University", "MAR 15", 2021],
]
RIS = (
    "TY  - JOUR\nAU  - Doe, A.\nAU  - Roe, B.\nTI  - Zeolites\nAB  - They adsorb.\nPY  - 2021///\n"
    "AD  - School of Chemistry, Example University, Town\nDO  - 10.1/x\nER  - \n"
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("scopus.csv", SCOPUS),
        ("savedrecs.txt", WEB_OF_SCIENCE_TABS.encode("utf-16")),
        ("plain.txt", WEB_OF_SCIENCE_PLAIN),
        ("savedrecs.xlsx", as_xlsx(savedrecs=WEB_OF_SCIENCE_SHEET)),
        ("export.ris", RIS.replace("\n", "\r\n")),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_exports_of_literature_databases(name, content):
    (raw,) = read(name, content)
    paper = Preparer("en")(raw)
    day = "2021-03-15" if name.startswith("savedrecs") else "2021"
    assert (paper.sentences, paper.reference.date) == (["Zeolites", "They adsorb."], day)
    assert paper.reference.authors == ("Doe, A.", "Roe, B.")
    assert paper.reference.source == "Example University"


def test_a_workbook_with_a_title_real_dates_and_a_sheet_of_notes():
    rows = [["My survey"], [], ROWS[0], [*ROWS[1][:2], datetime.date(2024, 5, 17), ROWS[1][3]]]
    notes, *found = read("x.xlsx", as_xlsx(Notes=[["Read me"]], Data=[*rows, ROWS[2]]))
    assert (notes.place, notes.reason) == ("x.xlsx:Notes", "no text field")
    assert facts(found) == ROWS[1:]


@pytest.mark.parametrize("wrap", [lambda rows: rows, lambda rows: {"count": 2, "results": rows}])
def test_json(wrap):
    records = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
    assert facts(read("x.json", json.dumps(wrap(records), indent=2))) == ROWS[1:]
    assert facts(read("x.jsonl", json.dumps(records, indent=2))) == ROWS[1:]


def test_a_pdf_gives_whole_words_and_sentences():
    pdf = as_pdf("The hospital makes its oxygen by pressure swing adsorp-", "tion on its own site.")
    (raw,) = read("x.pdf", pdf)
    assert paragraphs(raw.text) == [
        "The hospital makes its oxygen by pressure swing adsorption on its own site."
    ]


def test_a_word_file_with_a_table():
    document, data = docx.Document(), io.BytesIO()
    document.add_paragraph("Zeolite ").add_run("beds.").bold = True
    document.add_table(1, 1).cell(0, 0).text = "In a cell."
    document.save(data)
    assert read("x.docx", data.getvalue())[0].text == "Zeolite beds.\n\nIn a cell."


def test_a_warc_archive():
    data = io.BytesIO()
    writer = WARCWriter(data, gzip=True)
    for status, url in [("200 OK", "https://news.example/x?utm_source=y"), ("404 No", "http://b/")]:
        headers = StatusAndHeaders(status, [("Content-Type", "text/html")], "HTTP/1.1")
        payload = io.BytesIO(PAGE.encode())
        writer.write_record(
            writer.create_warc_record(url, "response", payload, len(PAGE), http_headers=headers)
        )
    page, missing = read("x.warc.gz", data.getvalue())
    assert (page.reference.id, missing.reason) == ("https://news.example/own", "HTTP error")


def test_a_zip_is_read_member_by_member():
    files = {"a/x.csv": as_csv(ROWS), "b.pdf": b"%PDF-broken", "../c.txt": "Text.", "d.zip": b""}
    found = read("x.zip", as_zip(files | {"__MACOSX/a/._x.csv": b"\0"}))
    assert sum(isinstance(reading, RawDocument) for reading in found) == 3
    assert [(skip.place, skip.reason) for skip in found if isinstance(skip, Skip)] == [
        ("x.zip:b.pdf", "corrupt file"),
        ("x.zip:d.zip", "archive within an archive"),
    ]


BOMB = as_zip({"x.txt": b"a" * 60_000_000})
BAD_FILES = {
    "scan.pdf": (as_pdf(), "no text"),
    "locked.pdf": (as_pdf("Secret", password="x"), "encrypted file"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted file"),
    "cut.docx": (b"PK\3\4 cut short", "corrupt file"),
    "cut.xlsx": (b"PK\3\4 cut short", "corrupt file"),
    "cut.zip": (b"PK\3\4 cut short", "corrupt file"),
    "cut.jsonl.gz": (gzip.compress(b'{"text": "x"}\n' * 99)[:30], "corrupt file"),
    "wrong.warc": (b"not an archive at all\n\n", "corrupt file"),
    "wrong.ris": (b"no tags", "corrupt file"),
    "empty.csv": (b"title,text\n", "no records"),
    "deep.json": (b"[" * 100_000, "broken JSON"),
    "bomb.zip": (BOMB, "too large"),
    "bomb.docx": (BOMB, "too large"),
    "bomb.xlsx": (BOMB, "too large"),
    "bomb.jsonl.gz": (gzip.compress(b"\n" * 60_000_000), "too large"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_skipped_by_name(name):
    content, reason = BAD_FILES[name]
    assert [(skip.place, skip.reason) for skip in read(name, content)] == [(name, reason)]


def test_a_parser_that_crashes_costs_only_its_own_file():
    jobs = [*read_stream(io.BytesIO(PAGE.encode()), "a.html", Input())] * 3
    jobs.insert(1, workers.Job("crash.pdf", lambda: os._exit(1)))
    assert [type(reading) for reading in workers.finish(jobs)] == [
        RawDocument, Skip, RawDocument, RawDocument
    ]  # fmt: skip


def test_all_threads_share_one_worker_for_each_core():
    def process_id():
        time.sleep(0.05)  # so that the jobs overlap
        return [os.getpid()]

    jobs = [workers.Job("a.pdf", process_id)] * (8 * pool.COUNT)
    first, second = set(workers.finish(jobs)), set(workers.finish(jobs))
    assert len(first | second) <= pool.COUNT
    pool.stop()
    assert first.isdisjoint(workers.finish(jobs))


def test_tracking_parameters_and_passwords_are_dropped():
    url = "HTTPS://me:pw@News.Example:443/a?utm_source=x&id=7&fbclid=1&gclid=2&msclkid=3#top"
    assert clean_url(url) == "https://news.example/a?id=7"
