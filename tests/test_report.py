import csv
import json
from pathlib import Path

import pytest
from browser import serious_faults
from made_up import by_paper, vocabulary, write_lines
from python_calamine import CalamineWorkbook
from test_time import years

import weaksignal
from weaksignal import Study

MARKUP = '<img src=x onerror="alert(1)"></script><b>bold</b>'
FORMULA = '=HYPERLINK("http://x.example")'


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    records = years()
    for number, record in enumerate(records):
        record["title"] = f"{FORMULA} {MARKUP}"
        record["url"] = "javascript:alert(1)" if number % 2 else record["url"]
    statements = [
        " ".join(vocabulary(theme)[:9]).capitalize() for theme in ("niche", "big", "common")
    ]
    study = Study(
        store=folder / "study.db", hypothesis=". ".join(statements), analysis={"sentence_cut": 0}
    )
    run = weaksignal.scan(study, write_lines(folder / "d.jsonl", records)).run
    weaksignal.trace(study, "year")
    weaksignal.ideas(by_paper(study), problem=records[0]["text"])
    weaksignal.label(
        study, run.patterns[0].id, name=MARKUP, note=MARKUP, verdicts={1: "contradicts"}
    )
    return study


def test_crawled_and_typed_text_stays_text_and_nothing_is_fetched(hostile, new_page):
    weaksignal.outline_report(hostile, title=MARKUP, summary=MARKUP)
    path = weaksignal.write_report(hostile, "out/report.html").resolve()
    page = new_page()
    page.goto(path.as_uri())
    page.click("#open-all")
    assert page.title() == MARKUP
    for part in ("h1", ".summary", "cite", ".key", ".card", ".judgement", "#ideas"):
        assert MARKUP in page.locator(part).first.inner_text()
    page.locator(".key a").first.hover()
    assert MARKUP in page.locator(".tip").inner_text()
    assert page.locator("img, cite b, h1 b, h3 b").count() == 0
    links = page.eval_on_selector_all("[href]", "all => all.map(a => a.getAttribute('href'))")
    kinds = {link[0] if link[0] == "#" else link.split(":")[0] for link in links}
    assert kinds == {"#", "https", "data"}
    assert all(page.locator(link).count() == 1 for link in set(links) if link[0] == "#")
    assert page.get_by_text("An idea for").count() > 0
    assert serious_faults(page) == page.trouble == []
    assert page.asked == [path.as_uri()]


def test_a_report_without_dates_or_a_hypothesis_names_no_folder(cli, tmp_path, records):
    (tmp_path / "docs").mkdir()
    for record in records:
        (tmp_path / "docs" / f"{record['id']}.txt").write_text(record["text"])
    cli("scan", "docs")
    assert cli("report").code == 0
    page = Path("report.html").read_text("utf-8")
    assert "The chart: 3 weak signals" in page
    assert ".txt" in page
    assert str(tmp_path) not in page
    cli("report", "study.db").failed_with(".html")


def test_exports_keep_formulas_as_text(hostile):
    title = f"{FORMULA} {MARKUP}"
    (workbook,) = weaksignal.export(hostile, "all.xlsx")
    sheets = CalamineWorkbook.from_path(workbook)
    assert sheets.sheet_names == ["signals", "assignments", "ideas", "history", "actors"]
    header, first, *rest = sheets.get_sheet_by_name("assignments").to_python()
    assert first[header.index("title")] == title

    paths = weaksignal.export(hostile, "all.csv")
    assert [path.name for path in paths[:2]] == ["all-signals.csv", "all-assignments.csv"]
    with paths[1].open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (len(rows), rows[0]["title"]) == (len(rest) + 1, f"'{title}")
    assert not any(row["url"].startswith("javascript") for row in rows)

    (lines,) = weaksignal.export(hostile, "signals.jsonl", ["signals"])
    signal = json.loads(lines.read_text().splitlines()[0])
    assert (signal["signal_name"], signal["signal_verdict"]) == (MARKUP, "contradicts")
