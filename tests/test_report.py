import csv
import json
from pathlib import Path

import pytest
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


def test_the_report_in_a_browser(hostile, browser):
    path = weaksignal.write_report(hostile, "out/report.html").resolve()
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    for event in ("pageerror", "dialog"):
        page.on(event, lambda happening: trouble.append(happening))
    page.on("request", lambda request: request.url != path.as_uri() and trouble.append(request.url))
    page.goto(path.as_uri())

    assert page.locator("h2").all_inner_texts() == [
        "The shortlist",
        "The hypothesis, and what bears on it",
        "Problems, and ideas for them",
        "Signal map",
        "Signals",
        "Keyword maps",
        "How this was found",
    ]
    assert page.locator(".statements .contradicts").count() == 1
    assert MARKUP in page.locator("cite").first.inner_text()
    assert page.locator("img, cite b, h3 b").count() == 0
    links = page.eval_on_selector_all("a", "all => all.map(link => link.getAttribute('href'))")
    assert {link[0] if link[0] == "#" else link.split(":")[0] for link in links} == {"#", "https"}
    assert page.get_by_text("Ideas, with").count() > 0

    shown = page.locator("article:visible")
    total = shown.count()
    page.select_option("[data-filter=status]", "new")
    assert 0 < shown.count() < total
    assert shown.locator(".tag.new").count() == shown.count()
    page.select_option("[data-filter=status]", "")
    page.fill("#query", page.locator("article .terms span").first.inner_text().upper())
    assert 0 < shown.count() < total
    page.locator(".shortlist a").first.click()
    assert shown.count() == total

    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(media="print")
    assert not page.locator(".filters").is_visible()
    assert trouble == []


def test_a_report_without_dates_or_a_hypothesis_names_no_folder(cli, tmp_path, records):
    (tmp_path / "docs").mkdir()
    for record in records:
        (tmp_path / "docs" / f"{record['id']}.txt").write_text(record["text"])
    cli("scan", "docs")
    assert cli("report").code == 0
    page = Path("report.html").read_text("utf-8")
    assert "Signal map" in page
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
