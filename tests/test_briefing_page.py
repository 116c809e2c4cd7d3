"""The briefing as its reader meets it, in a browser. The signals are made up."""

import re
from pathlib import Path

import pypdfium2
import pytest
from browser import DESKTOP, PHONE, scrolls_sideways, serious_faults
from made_up_signals import briefing_of, points, run_of, signal
from playwright.sync_api import expect

from weaksignal.model.actors import Actor
from weaksignal.model.briefing import Since
from weaksignal.model.records import Change, Keyword, Label
from weaksignal.model.written import Claim, Quotation, SuggestedVerdict, Written
from weaksignal.report.html import render

NAME = "U.S., EU and UK hydrogen"
STATEMENTS = ["Hydrogen will get cheaper.", "Rules will tighten."]
RISING, ALL = 13, 48
at_both_widths = pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])


def full_briefing():
    judged = Label(
        verdicts={STATEMENTS[0]: "supports"}, impact="high", horizon="short", note="Act."
    )
    cited = [Quotation(sentence="A sentence.", document=signal(3).evidence[0].document)]
    written = Written(
        model="made-up",
        created="2025",
        documents=["d3"],
        summary=[Claim(text="A model wrote this.", cites=cited)],
        verdicts=[
            SuggestedVerdict(text="It says so.", cites=cited, statement=2, verdict="supports")
        ],
    )
    actor = Actor(
        signal="s1",
        name="Acme",
        roles=["named"],
        standings=["first"],
        documents=["d1"],
        documents_now=0,
        since="2022-03",
    )
    special = {
        1: {"name": NAME, "actors": [actor]},
        2: {"label": judged},
        3: {"written": written, "statements": [2], "relatedness": [0, 1]},
        4: {"status": "growing", "history": points({"2009": 2, "2012": 3, "2015": 1, "2024": 9})},
        13: {"status": "tentative"},
        30: {"name": "Crystal growth"},
        31: {"name": "Solid électrolytes"},
        32: {"name": "Electrolytes, solid"},
        33: {"name": "全固体電池"},
    }
    signals = [
        signal(n, now=5 + n, growth=1 + 30 / n, **special.get(n, {}))
        if n <= RISING
        else signal(n, now=n, growth=1, status="steady", **special.get(n, {}))
        for n in range(1, ALL + 1)
    ]
    keywords = [
        Keyword(
            term=f"topic {n}",
            documents=n,
            diffusion=n / 1000,
            diffusion_growth=1 + 9 / n,
            visibility=n / 500,
            visibility_growth=1 + 8 / n,
            rising=n < 5,
        )
        for n in range(1, 91)
    ]
    run = run_of(signals, RISING, statements=STATEMENTS, keywords=keywords)
    changes = [
        Change(signal=each.id, name=each.name, kind="appeared", before=None, after="faint")
        for each in run.shortlisted
    ]
    return briefing_of(run, since=Since(earlier=run_of([]), changes=changes))


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    path = tmp_path_factory.mktemp("briefing") / "report.html"
    path.write_text(render(full_briefing()), "utf-8")
    return path.as_uri()


@pytest.fixture
def read(new_page, address):
    pages = []

    def open_page(viewport=DESKTOP, briefing=None, **options):
        pages.append(page := new_page(viewport, **options))
        if briefing:
            Path("other.html").write_text(render(briefing), "utf-8")
        page.goto(Path("other.html").resolve().as_uri() if briefing else address)
        return page

    yield open_page
    assert [trouble for page in pages for trouble in page.trouble] == []


def listed(page):
    return page.eval_on_selector_all(".card:not([hidden])", "all => all.map(card => card.id)")


def printed(page, paper="A4"):
    return [
        " ".join(sheet.get_textpage().get_text_range().split())
        for sheet in pypdfium2.PdfDocument(page.pdf(format=paper))
    ]


def smallest_text(page):
    """In pixels, as drawn."""
    return page.evaluate(
        """Math.min(...[...document.querySelectorAll("main *")]
            .filter((e) => e.checkVisibility() && [...e.childNodes].some((n) => n.data?.trim()))
            .map((e) => parseFloat(getComputedStyle(e).fontSize) * (e.getScreenCTM?.().a ?? 1)))"""
    )


@at_both_widths
def test_a_verdict_alone_puts_a_signal_under_its_statement(read, viewport):
    page = read(viewport)
    page.select_option("[name=statement]", "1")
    assert listed(page) == ["s2"]
    expect(page.locator("#s2").get_by_text("Supports statement 1")).to_be_visible()
    assert "Topic 2" in page.locator(".side.is-supports").inner_text()
    first_page = page.locator(".top > li").nth(1).inner_text()
    for said in ("High impact", "Within 2 years", "Act.", f"Supports “{STATEMENTS[0]}”"):
        assert said in first_page


@at_both_widths
def test_a_dot_or_a_bar_tells_its_name_and_value_and_leads_to_its_card(read, viewport):
    page = read(viewport, has_touch=True)
    tip, dot = page.locator(".tip"), page.locator("#map .dot[href='#s6'] circle:visible")
    dot.hover(force=True)
    expect(tip).to_have_text(
        "Topic 6: 1.1% of the latest documents, about 6 times its earlier share"
    )
    dot.tap(force=True)
    expect(page.locator("#s6 .body")).to_be_in_viewport()
    page.locator("#s6 .history [data-period='2024']").tap()
    expect(tip).to_have_text("Topic 6, 2024: 11 documents (1.1%)")
    expect(tip).to_be_in_viewport(ratio=1)

    page.click("#words summary")
    words = page.locator("#words .map").first.locator(".dot:visible")
    tips = words.evaluate_all("all => all.map(dot => dot.dataset.tip)")
    assert [text.split(":")[0] for text in tips] == [f"topic {n}" for n in range(1, 91)]
    words.nth(1).locator("circle").click()
    expect(page.locator("#s2 .body")).to_be_in_viewport()


@at_both_widths
def test_without_dates_the_axis_is_true(read, viewport):
    undated = {"share_now": None, "status": None, "history": []}
    signals = [
        signal(n, share=share, **undated).model_copy(update={"growth": None})
        for n, share in enumerate((0.02, 0.015, 0.005), 1)
    ]
    page = read(viewport, briefing_of(run_of(signals, compared=None, period=None)))
    ticks = page.locator(".shares .tick")
    assert ticks.all_text_contents() == ["0%", "0.5%", "1%", "1.5%", "2%"]
    bar, tick = page.locator(".shares .bar").nth(1).bounding_box(), ticks.nth(3).bounding_box()
    assert bar["x"] + bar["width"] == pytest.approx(tick["x"] + tick["width"] / 2, abs=1.5)
    assert serious_faults(page) == []
    page.locator(".shares a").nth(1).click()
    expect(page.locator("#s2 .body")).to_be_visible()


@at_both_widths
def test_years_without_documents_are_a_gap(read, viewport):
    page = read(viewport)
    page.click("#s4 > summary")
    a, b, c, d = (bar.bounding_box()["x"] for bar in page.locator("#s4 .history .bar").all())
    assert (c - b, d - c) == pytest.approx((b - a, 3 * (b - a)), abs=1)


@at_both_widths
def test_a_name_is_never_cut(read, viewport):
    page = read(viewport)
    assert f"“{NAME}” ranks first" in page.locator(".summary").inner_text()
    for place in (".top h3 a", "#map .dot .name:visible", ".key a > :last-child"):
        assert page.locator(place).first.text_content() == NAME


@at_both_widths
def test_there_is_one_count_and_what_is_not_shown_is_counted(read, viewport):
    page = read(viewport)
    counts = re.findall(r"(\d+) (?:rising|weak) signals", page.locator("main").inner_text())
    assert len(counts) > 3
    assert set(counts) == {str(RISING)}
    assert page.locator("h1").inner_text().startswith(f"{RISING} rising signals")
    for marks in ("#map .dot:visible", "#map .key a", "#inside-shortlist .card"):
        assert page.locator(marks).count() == RISING
    assert page.locator(".top > li").count() == 5
    assert "And 8 more" in page.locator("#top").inner_text()
    assert page.locator("#changes a").count() == 8
    assert "and 5 more" in page.locator("#changes").inner_text()


def test_filtering_while_scrolled_down_shows_the_first_match(read):
    page = read()
    page.click("#open-all")
    page.locator("#s20").scroll_into_view_if_needed()
    page.fill("[name=query]", "crystal")
    expect(page.locator("#s30 > summary")).to_be_in_viewport(ratio=1)
    bar = page.locator(".filters").bounding_box()
    assert page.locator("#s30").bounding_box()["y"] >= bar["y"] + bar["height"]


@at_both_widths
def test_after_back_the_filters_and_the_list_agree(read, viewport):
    page = read(viewport)
    page.select_option("[name=trend]", "steady")
    page.fill("[name=query]", "solid")
    page.locator(".top h3 a").first.click()
    assert (len(listed(page)), page.input_value("[name=query]")) == (ALL, "")
    expect(page.locator("#s1 .body")).to_be_in_viewport()
    for leave in (lambda: None, lambda: page.goto("about:blank")):
        leave()
        page.go_back()
        expect(page.locator("[name=query]")).to_have_value("solid")
        assert (listed(page), page.input_value("[name=trend]")) == (["s32", "s31"], "steady")
    page.click("#filtered button")
    assert len(listed(page)) == ALL


@at_both_widths
def test_the_search_reads_the_signals_and_not_the_page_around_them(read, viewport):
    page = read(viewport)
    for query, found in {
        "growth": ["s30"],
        "share": [],
        "SOLID electro": ["s32", "s31"],
        '"solid electrolytes"': ["s31"],
        "“Topic 4”": ["s4"],
        'solid -"solid electrolytes"': ["s32"],
        "u.s.": ["s1"],
        "acme": ["s1"],
        "電池": ["s33"],
    }.items():
        page.fill("[name=query]", query)
        assert listed(page) == found, query


def test_everything_is_legible_on_a_phone(read):
    page = read(PHONE)
    page.click("#open-all")
    page.click("#words summary")
    assert not scrolls_sideways(page)
    assert smallest_text(page) >= 11
    boxes = page.locator("svg text:visible, .legend > span, .key a").evaluate_all(
        "all => all.map(mark => mark.getBoundingClientRect().toJSON())"
    )
    assert all(box["left"] >= 0 and box["right"] <= PHONE["width"] for box in boxes)
    numbers = page.locator("#map .dot .number:visible").all_text_contents()
    key = [" ".join(text.split()) for text in page.locator(".key a").all_inner_texts()]
    assert key == [f"{n} {NAME if n == '1' else f'Topic {n}'}" for n in numbers]


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_print_is_a_few_legible_pages_with_addresses(read, paper):
    page = read()
    sheets = printed(page, paper)
    main_part = next(place for place, text in enumerate(sheets) if "APPENDIX" in text)
    assert main_part <= 4
    assert len(sheets) <= 7
    for said in (NAME, "Topic 5", "And 8 more", "https://journal.example/1", "A signal is"):
        assert said in sheets[0]
    assert all(f"Topic {n} " in " ".join(sheets) for n in range(34, ALL + 1))
    page.emulate_media(media="print")
    assert smallest_text(page) * 0.75 >= 7.99


def test_print_states_the_filter(read):
    page = read()
    page.select_option("[name=trend]", "steady")
    page.fill("[name=query]", "crystal")
    page.click("#open-all")
    text = " ".join(printed(page))
    assert f"shows 1 of its {ALL} rows. Filter: Search for crystal; Steady." in text
    assert "https://journal.example/30" in text


@at_both_widths
def test_the_focus_is_never_under_the_filters(read, viewport):
    page = read(viewport)
    page.locator("#s14 > summary").focus()
    for _ in range(40):
        page.keyboard.press("Shift+Tab")
        is_seen, outline = page.evaluate(
            """async () => {
                await new Promise(requestAnimationFrame);
                const at = document.activeElement, { left, top } = at.getBoundingClientRect();
                const seen = at.contains(document.elementFromPoint(left + 3, top + 3));
                return [seen, getComputedStyle(at).outlineStyle];
            }"""
        )
        assert (is_seen, outline) == (True, "solid")


@at_both_widths
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_in_forced_colours_the_charts_take_the_readers_colours(read, viewport, scheme):
    page = read(viewport, forced_colors="active", color_scheme=scheme)
    page.click("#s1 > summary")

    def colours(selector, part):
        each = f"all => all.map(mark => getComputedStyle(mark).{part})"
        return set(page.locator(f"{selector}:visible").evaluate_all(each))

    ink, link = colours("h1", "color"), colours(".more a", "color")
    assert colours("svg :is(.tick, .period, .name, .bar.latest)", "fill") == ink
    assert colours(".dot .number", "fill") == link
    ground = colours(".map > svg", "backgroundColor") | colours(".dot circle", "fill")
    assert ground == colours(".sheet", "backgroundColor")
    assert not ground & (ink | link)


@pytest.mark.parametrize(("viewport", "scheme"), [(DESKTOP, "dark"), (PHONE, "light")])
def test_axe_finds_no_serious_fault(read, viewport, scheme):
    page = read(viewport, color_scheme=scheme)
    for part in ("#s2", "#s3", "#words details", "#settings"):
        page.click(f"{part} > summary")
    page.fill("[name=query]", "topic")
    assert serious_faults(page) == []


def test_what_a_model_wrote_is_marked_and_is_no_verdict(read):
    page = read()
    third = " ".join(page.locator(".top > li").nth(2).inner_text().split())
    assert "A model wrote this. Written by a language model" in third
    assert "Paper 3" in third
    second = page.locator(".statements > li").nth(1)
    assert "A language model suggests that it supports the statement" in second.inner_text()
    assert second.locator(".is-supports").count() == 0


def test_it_can_be_read_without_scripts(read):
    page = read(java_script_enabled=False)
    page.click("#s1 > summary")
    assert page.locator("#s1 .history").is_visible()
    assert not page.locator(".filters").is_visible()
