"""The workbench in a real browser, at desktop and phone widths."""

import re
import shutil
import threading
from pathlib import Path

import pytest
from browser import DESKTOP, PHONE, scrolls_sideways, serious_faults
from loopback import Reply
from made_up import by_paper, vocabulary, write_lines
from playwright.sync_api import expect
from served import JOB_SECONDS, served, with_new_themes

import weaksignal
from weaksignal import Study
from weaksignal.model.records import Label

MARKUP = '<img src=x onerror="alert(1)"></script><b>bold</b>'
STATEMENTS = [" ".join(vocabulary(theme)[:9]).capitalize() + "." for theme in ("fresh", "common")]
WORD = vocabulary("rising")[0]
SETTINGS = '[analysis]\nsentence_cut = 0\n[ideas]\nmethod = "paper"\n[crawl]\ndelay = 0\n'
PROBLEM = " ".join(vocabulary("big")[:12])
JOB = {"timeout": 1000 * JOB_SECONDS}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scanned")
    records = with_new_themes()
    for number, record in enumerate(records):
        record["title"] = f"Paper {number} {MARKUP}"
        record["url"] = "javascript:alert(1)" if number % 2 else record["url"]
        record["institutions"] = [f"Institute of Number {number % 4}"]
        record["source"] = f"Journal {number % 29}"
    write_lines(folder / "d.jsonl", records)
    (folder / "study.toml").write_text(SETTINGS)
    weaksignal.edit_study(folder / "study.toml", hypothesis=" ".join(STATEMENTS))
    study = Study.load(folder / "study.toml")
    weaksignal.scan(study, folder / "d.jsonl")
    weaksignal.ideas(by_paper(study), problem=PROBLEM)
    return folder


@pytest.fixture
def study(scanned, tmp_path):
    shutil.copytree(scanned, tmp_path, dirs_exist_ok=True)
    return Study.load("study.toml")


@pytest.fixture
def workbench():
    with served() as client:
        yield client


def settled(page):
    expect(page.locator("body[aria-busy]")).to_have_count(0)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settled(page)


@pytest.mark.parametrize(
    ("viewport", "scheme"), [(DESKTOP, "light"), (DESKTOP, "dark"), (PHONE, "light")]
)
def test_every_page_is_accessible_fits_and_keeps_text_as_text(
    study, workbench, new_page, viewport, scheme
):
    first, second = weaksignal.latest_run(study).shortlisted[:2]
    said = {"name": MARKUP, "note": MARKUP, "impact": "high", "verdicts": {1: "contradicts"}}
    weaksignal.label(study, first.id, pinned=True, **said)
    weaksignal.label(study, second.id, dismissed=True)
    workbench.post("main/study/files", files={"files": (f"{MARKUP}.txt", b"Text.")})
    workbench.job("main/export", format="csv")
    page = new_page(viewport, color_scheme=scheme)
    faults = []

    def check():
        faults.extend((page.url, fault) for fault in serious_faults(page))
        assert not scrolls_sideways(page), page.url
        assert page.locator("main img, [href^='javascript'], b:text-is('bold')").count() == 0

    for address in [
        *("signals", "signals?list=all", "signals?list=watched", f"signals/{second.id}"),
        *(f"signals/{first.id}/documents", f"document?id={first.documents[0]}"),
        *("search", f"search?q={WORD}&since=2021", "search?q=the", "search?q=nowhere"),
        *("ideas", "ideas/1", "digest", "briefing", "study", "study/skipped", "jobs", "jobs/1"),
        *("../other/signals", f"signals/{first.id}"),
    ]:
        assert page.goto(f"{workbench.url}main/{address}").ok
        check()
    expect(page.locator("h1")).to_have_text(MARKUP)
    for key in "ntm?":
        page.keyboard.press(key)
        expect(page.locator("dialog[open]")).to_have_count(1)
        check()
        page.keyboard.press("Escape")
    press(page, "1")
    expect(page.locator("#toast")).to_contain_text(MARKUP)
    check()
    assert faults == page.trouble == []
    assert all(address.startswith(workbench.url) for address in page.asked)


def test_a_list_is_triaged_by_keyboard_faster_than_pages_arrive(study, workbench, new_page):
    run = weaksignal.latest_run(study)
    others = [pattern for pattern in run.patterns if pattern.id not in run.shortlist]
    a, b, c, d = [*run.shortlisted, *others][:4]
    page = new_page()
    page.goto(f"{workbench.url}main/signals?list=all")
    page.keyboard.type("j34nSix joys\nsxtsix\nkeys")
    press(page, "Control+Enter")
    assert weaksignal.list_labels(study) == {
        a.id: Label(name="Six joys", impact="high", horizon="short", pinned=True),
        b.id: Label(dismissed=True),
        c.id: Label(note="six\nkeys"),
    }
    assert page.url.endswith(f"/signals/{c.id}?list=all")
    expect(page.locator("#rows [aria-current]")).to_contain_text(c.name)
    expect(page.locator("#rows")).not_to_contain_text(b.name)

    press(page, "u", "u")
    expect(page.locator("h1")).to_have_text(b.name)
    press(page, "k", "3", "+")
    assert weaksignal.list_labels(study) == {
        a.id: Label(
            name="Six joys",
            horizon="short",
            pinned=True,
            verdicts={STATEMENTS[a.statements[0] - 1]: "supports"},
        )
    }
    page.go_back()
    expect(page.locator("h1")).to_have_text(b.name)
    page.reload()

    page.keyboard.type(f"m{d.name}\n")
    expect(page.locator("h1")).to_have_text(c.name)
    expect(page.locator("#rows")).not_to_contain_text(b.name)
    assert weaksignal.list_labels(study)[b.id].merged_into == d.id
    expect(page.locator("#activity")).to_have_text("Jobs", **JOB)
    assert set(b.documents) <= set(weaksignal.show(study, d.id).documents)
    page.goto(f"{workbench.url}main/signals/{b.id}")
    page.get_by_role("button", name="Separate it").click()
    expect(page.locator("#toast")).to_contain_text("Separated")
    assert b.id not in weaksignal.list_labels(study)
    press(page, "u")
    assert weaksignal.list_labels(study)[b.id].merged_into == d.id
    press(page, "u")
    expect(page.locator("#rows")).to_contain_text(b.name, **JOB)
    workbench.idle()

    page.goto(f"{workbench.url}main/signals/{d.id}")
    press(page, "?")
    page.get_by_label("Turn these keys off").check()
    press(page, "Escape", "x")
    assert d.id not in weaksignal.list_labels(study)
    assert page.trouble == []


def test_keys_that_wait_are_dropped_when_a_label_fails(study, workbench, new_page):
    first = weaksignal.latest_run(study).shortlist[0]
    page, held = new_page(), []
    page.goto(f"{workbench.url}main/signals/{first}")
    page.route("**/label", lambda route: held.append(route), times=1)
    page.keyboard.type("sx")
    while not held:
        page.wait_for_timeout(20)
    held[0].abort()
    expect(page.locator("#toast")).to_contain_text("does not answer")
    settled(page)
    assert weaksignal.list_labels(study) == {}


def test_a_phone_goes_from_the_list_to_a_signal_and_its_text(study, workbench, new_page):
    first, second = weaksignal.latest_run(study).shortlisted[:2]
    page = new_page(PHONE, has_touch=True)
    page.goto(workbench.url)
    page.locator("#rows a").first.tap()
    expect(page.locator("#rows")).to_be_hidden()
    page.get_by_role("button", name="Dismiss").tap()
    expect(page.locator("h1")).to_have_text(second.name)
    page.locator("#toast").get_by_role("button", name="Undo").tap()
    expect(page.locator("h1")).to_have_text(first.name)
    assert weaksignal.list_labels(study) == {}
    expect(page.locator(".actors").first).to_contain_text("Institute of Number")
    page.locator(".reading cite a").first.tap()
    page.wait_for_url("**/document?*")
    expect(page.locator("#here")).to_have_text(first.evidence[0].evidence)
    page.get_by_role("button", name="Back").tap()
    expect(page.locator("h1")).to_have_text(first.name)
    assert page.trouble == []


def test_a_search_is_watched_ideas_are_mined_and_the_briefing_downloads(study, workbench, new_page):
    page = new_page()
    page.goto(f"{workbench.url}main/signals/s1")
    # These letters must reach the search field, and not judge the signal that is still shown.
    page.keyboard.type(f"/{WORD} -six\n")
    page.wait_for_url("**/search?*")
    expect(page.get_by_label("Words to search for")).to_have_value(f"{WORD} -six")
    assert weaksignal.list_labels(study) == {}
    page.locator(".history [data-period='2023']").hover()
    expect(page.locator(".tip")).to_have_text(re.compile(r"2023: \d+ documents"))
    expect(page.locator(".entries mark").first).to_have_text(WORD)
    page.keyboard.press("w")
    page.locator("#onward, #triage").first.wait_for(**JOB)
    (watched,) = weaksignal.list_watched(study)
    page.goto(f"{workbench.url}main/signals/{watched.id}")
    expect(page.locator(".tabs [aria-current]")).to_have_text("1 Watched")
    assert serious_faults(page) == []
    page.get_by_role("button", name="Stop watching").click()
    expect(page.locator(".none")).to_contain_text("No topic is watched")

    page.keyboard.type("gi")
    page.wait_for_url("**/ideas")
    page.get_by_label("The problem").fill(" ".join(vocabulary("large")[:12]))
    page.keyboard.press("Control+Enter")
    page.wait_for_url("**/ideas/2", **JOB)
    expect(page.locator(".ideas > li").first).to_be_visible()

    page.evaluate("window.confirm = () => true; null")
    page.get_by_role("button", name="Forget this problem").click()
    expect(page.locator("#toast")).to_contain_text("forgotten")
    assert [mined.number for mined in weaksignal.list_problems(study)] == [1]

    page.keyboard.type("gb")
    page.wait_for_url("**/briefing")
    page.get_by_label("Title").fill("x" * 500)
    page.get_by_role("button", name="Only save").click()
    expect(page.locator("#toast.fault")).to_contain_text("title")
    expect(page.get_by_label("Title")).to_have_value("x" * 500)
    page.get_by_label("Title").fill("For the board")
    first, second = weaksignal.latest_run(study).shortlisted[:2]
    for signal in (first, second):
        page.locator(f"[name=signals][value={signal.id}]").check()
    page.get_by_label(f"Move {second.name} up").click()
    with page.expect_download(**JOB) as download:
        page.get_by_role("button", name="Download the briefing").click()
    assert "For the board" in Path(download.value.path()).read_text("utf-8")
    outline = weaksignal.outline_report(study)
    assert (outline.title, outline.signals) == ("For the board", [second.id, first.id])


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE])
def test_a_study_starts_from_dropped_files_and_its_scan_survives_a_reload(new_page, site, viewport):
    released = threading.Event()
    site["/feed"] = lambda _: released.wait(JOB_SECONDS) and Reply(status=404)
    text = write_lines(Path("d.jsonl"), with_new_themes()).read_text()
    page = new_page(viewport)
    with served("--set", "crawl.timeout=200") as workbench:
        page.goto(workbench.url)
        page.get_by_role("link", name="Start the study").click()
        page.wait_for_url("**/study")
        page.get_by_label("Feeds and pages").fill("news.example")
        dropped = page.evaluate_handle(
            """(text) => {
                const dropped = new DataTransfer();
                dropped.items.add(new File([], "empty.txt"));
                dropped.items.add(new File([text], "dropped.jsonl"));
                return dropped;
            }""",
            text,
        )
        page.dispatch_event(".drop", "drop", {"dataTransfer": dropped})
        expect(page.locator("#toast")).to_contain_text("Added 1 file. empty.txt is empty")
        chosen = {"name": "chosen.txt", "mimeType": "text/plain", "buffer": b"A short note."}
        page.locator("#choose-files").set_input_files(chosen)
        expect(page.locator("#files li > :first-child")).to_have_text(
            ["chosen.txt", "dropped.jsonl"]
        )
        page.get_by_role("button", name="Save and scan").click()
        expect(page.locator("#toast")).to_contain_text('"news.example" is not a web address')
        page.get_by_label("Feeds and pages").fill(f"{site.url}/feed")
        page.get_by_role("button", name="Save and scan").click()
        expect(page.locator(".progress")).to_contain_text("Documents indexed", **JOB)
        page.reload()
        expect(page.locator(".progress")).to_contain_text("Documents indexed")
        assert serious_faults(page) == []
        released.set()
        page.get_by_role("link", name="Go to the shortlist").click(**JOB)
        shortlist = weaksignal.latest_run(Study.load("study.toml")).shortlisted
        expect(page.locator("#rows .name")).to_have_text([signal.name for signal in shortlist])


def test_unsaved_text_and_verdicts_are_not_lost_without_a_question(study, workbench, new_page):
    first = weaksignal.latest_run(study).shortlist[0]
    weaksignal.label(study, first, verdicts={1: "supports"})
    page = new_page()  # which answers every question with "Cancel"
    page.goto(f"{workbench.url}main/signals")
    page.keyboard.type("gb")
    page.get_by_label("Title").fill("Unsaved")
    page.get_by_role("button", name="CSV").click()
    page.get_by_role("link", name="Study").click()
    page.evaluate("history.back()")
    expect(page).to_have_url(re.compile("/briefing$"))
    while len(page.trouble) < 3:
        page.wait_for_timeout(20)
    assert all("not saved" in question for question in page.trouble)
    with page.expect_event("dialog"):
        page.evaluate("setTimeout(() => location.reload())")
    expect(page.get_by_label("Title")).to_have_value("Unsaved")
    page.get_by_role("button", name="Only save").click()
    expect(page.locator("#toast")).to_have_text("Saved.")

    page.get_by_role("link", name="Study").click()
    page.locator("#hypothesis").fill(STATEMENTS[1])
    page.get_by_role("link", name="Ideas").click()
    assert len(page.trouble) == 5
    page.get_by_role("button", name="Save, and analyse").click()
    expect(page.locator("#toast")).to_have_text("Nothing was saved.")
    assert any("1 verdict will lapse" in question for question in page.trouble)
    assert Study.load("study.toml").hypothesis == " ".join(STATEMENTS)
    page.evaluate("window.confirm = () => true; null")
    page.get_by_role("button", name="Save, and analyse").click()
    page.wait_for_url("**/jobs/1")
    assert Study.load("study.toml").hypothesis == STATEMENTS[1]


def test_a_verdict_key_on_a_signal_without_a_statement_says_so(study, workbench, new_page):
    unrelated = next(p for p in weaksignal.latest_run(study).patterns if not p.statements)
    page = new_page()
    page.goto(f"{workbench.url}main/signals/{unrelated.id}")
    press(page, "+")
    expect(page.locator("#toast")).to_contain_text("It bears on no statement")
    expect(page.locator("#supports-1")).to_be_visible()
    assert weaksignal.list_labels(study) == {}
