"""Long documents, documents on several subjects, short reprints and spellings."""

import random

import docx
import fpdf
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import SHARES, WEAK, collection, match, text_on, vocabulary, write_lines
from scipy.sparse import csr_array
from stores import on_both_stores

import weaksignal
from weaksignal.analysis.describe.places import places_in
from weaksignal.analysis.methods.stable.sampling import sample_of
from weaksignal.analysis.prepare.passages import Passages
from weaksignal.indexer.text.pages import first_sentences
from weaksignal.model.documents import Document, Reference


def scan(study, tmp_path, records, *files):
    return weaksignal.scan(study, write_lines(tmp_path / "documents.jsonl", records), *files).run


def signal_of(run, theme, records):
    return max(run.patterns, key=lambda pattern: match(pattern, theme, records))


def sections(themes, rng):
    return [text_on(vocabulary(theme), rng, sentences=8) for theme in themes]


def report(name, themes, rng):
    return {"id": name, "text": "\n\n".join(sections(themes, rng)), "lang": "en"}


def holding(run, document):
    return {pattern.id for pattern in run.patterns if document in pattern.documents}


@on_both_stores
def test_a_document_on_two_signals_is_in_both_whenever_it_comes(any_store, tmp_path, records):
    rng = random.Random(0)
    run = scan(any_store, tmp_path, [*records, report("first", "ab", rng)])
    a, b, c = (signal_of(run, theme, records).id for theme in WEAK)
    assert holding(run, "first") == {a, b}
    places = {
        row.signal: row.place
        for row in weaksignal.list_assignments(any_store)
        if row.document.id == "first"
    }
    assert places == {a: "paragraph 1", b: "paragraph 2"}
    later = report("later", ["c", *["big", "large"] * 10, "b"], rng)
    run = weaksignal.scan(any_store, write_lines(tmp_path / "later.jsonl", [later])).run
    assert holding(run, "later") & {a, b, c} == {b, c}


def test_themes_are_found_in_sections_and_shares_count_documents(study, tmp_path, records):
    rng = random.Random(0)
    for record in records:
        parts = [record["text"], *sections(rng.sample("uvwxyz", 3), rng)]
        record["text"] = "\n\n".join(rng.sample(parts, 4))
    run = scan(study, tmp_path, records)
    for theme in WEAK:
        signal = signal_of(run, theme, records)
        assert match(signal, theme, records) > 0.9
        assert signal.share == pytest.approx(SHARES[theme], abs=0.01)
        assert set(" ".join(signal.terms[:3]).split()) <= set(vocabulary(theme))


@pytest.mark.parametrize("between", ["\n\n", " "], ids=["in paragraphs", "as one paragraph"])
def test_a_few_books_change_no_theme_and_form_none(study, tmp_path, records, between):
    rng = random.Random(0)
    books = [
        {"id": f"book-{n}", "text": between.join(sections([f"only {n}", "big"] * 100, rng))}
        | {"lang": "en"}
        for n in range(3)
    ]
    run = scan(study, tmp_path, records + books)
    assert len(run.patterns) == len(SHARES)
    assert all(match(signal_of(run, t, records), t, records) > 0.9 for t in SHARES)
    assert holding(run, "book-0") == {signal_of(run, "big", records).id}
    assert set(" ".join(signal_of(run, "big", records).terms[:5]).split()) <= set(vocabulary("big"))


@on_both_stores
def test_evidence_gives_the_page_or_the_section(any_store, tmp_path, records):
    rng, pdf, word = random.Random(0), fpdf.FPDF(), docx.Document()
    pdf.set_font("helvetica")
    for text in sections(["big", "large", "a"], rng):
        pdf.add_page()
        pdf.multi_cell(0, 5, text)
    pdf.output(tmp_path / "report.pdf")
    for heading, text in zip(["The market", "Outlook"], sections(["big", "a"], rng), strict=True):
        word.add_heading(heading)
        word.add_paragraph(text)
    word.save(tmp_path / "memo.docx")
    files = tmp_path / "report.pdf", tmp_path / "memo.docx"
    signal = signal_of(scan(any_store, tmp_path, records, *files), "a", records)
    places = {row.place for row in weaksignal.list_assignments(any_store, signal.id)}
    assert places == {"page 3", 'section "Outlook"', None}


@given(st.lists(st.integers(0, 4), min_size=2, max_size=8), st.randoms(use_true_random=False))
def test_each_page_starts_at_its_first_sentence(lengths, rng):
    pages = [
        [f"{' '.join(vocabulary(10 * p + s, 6))}." for s in range(n)] for p, n in enumerate(lengths)
    ]
    printed = [
        " ".join(page).replace("k ", rng.choice(["k\n", "-\nk ", "k  "])) + " 12" for page in pages
    ]
    starts = first_sentences(printed, [sentence for page in pages for sentence in page])
    assert starts == np.cumsum([0, *lengths[:-1]]).tolist()


@given(st.lists(st.integers(1, 300), min_size=1, max_size=40))
def test_no_document_fills_the_sample(sizes):
    documents = np.repeat(np.arange(len(sizes)), sizes)
    keys = np.random.default_rng(0).integers(2**63, size=len(documents), dtype=np.uint64)
    passages = Passages(csr_array((len(keys), 1)), documents, keys, np.arange(len(keys)))
    sample = sample_of(passages, 30, 500)
    given = np.bincount(documents[sample])
    assert 0 < len(sample) <= 500
    assert np.count_nonzero(given) <= 30
    assert given.max() <= 4 * np.median(sizes)


def test_a_short_story_between_headers_and_footers_counts_once(study, tmp_path, records):
    rng = random.Random(0)
    story = text_on(vocabulary("a"), rng, sentences=3)

    def line(name):
        return f"{' '.join(vocabulary(name, 7)).capitalize()}."

    reprints = [
        {"id": f"reprint-{n}", "text": f"{line(f'head {n}')}\n\n{story}\n\n{line(f'foot {n}')}"}
        for n in range(2)
    ]
    alone = {"id": "reprint-alone", "text": story}
    run = scan(study, tmp_path, records + [each | {"lang": "en"} for each in [*reprints, alone]])
    assert run.funnel.left_out == {"reprint": 2}


def test_short_stories_with_one_long_disclaimer_stay_apart(study, tmp_path, records):
    disclaimer = text_on(vocabulary("legal"), random.Random(0), sentences=9)
    for record in records[::10]:
        record["text"] += f"\n\n{disclaimer}"
    assert scan(study, tmp_path, records).funnel.left_out == {}


@on_both_stores
def test_british_and_american_spellings_are_one_term(any_store, tmp_path):
    british = ["dialogue", "summarisation", "colour", "fibre", "sulphur", "anaemia", "defence"]
    american = ["dialog", "summarization", "color", "fiber", "sulfur", "anemia", "defense"]
    rng, records = random.Random(0), collection(400)
    for number in range(20):
        words = (british, american)[number % 2]
        records.append({"id": f"both-{number}", "text": text_on(words, rng), "lang": "en"})
    for number, record in enumerate(records):
        record["text"] += f" The {('four poets', 'for pets')[number % 2]} {number}."
    run = scan(any_store, tmp_path, records)
    assert match(signal_of(run, "both", records), "both", records) > 0.95
    watched = {word: weaksignal.watch(any_store, word) for word in ("dialogue", "poet")}
    counts = {word: len(each.signal.documents) for word, each in watched.items()}
    assert counts["dialogue"] > 15
    assert counts["poet"] == len(records) / 2


@pytest.mark.parametrize(
    ("line", "is_heading"),
    [
        ("Japan warns of retaliation against the U.S.", True),
        ("'No quotas' is the message from the largest of the coffee growers at their talks", True),
        ("Will prices hold?", True),
        ("Prices held.", False),
        ("- a point in a list", False),
        ("12.5 13.1 14.0", False),
    ],
)
def test_what_is_taken_for_a_heading(line, is_heading):
    (body,) = sections(["a"], random.Random(0))
    document = Document(Reference("report"), [[body], [line], [body]], "")
    expected = f'section "{line}"' if is_heading else "paragraph 3"
    assert places_in(document, [0, 2], is_divided=True) == ["paragraph 1", expected]


def test_reports_give_their_titles_and_only_their_true_dates(study, tmp_path):
    word, pdf = docx.Document(), fpdf.FPDF()
    word.add_heading("Kelp farming", level=0)
    word.add_paragraph("Growers sold more kelp than ever.")
    word.save(tmp_path / "a.docx")
    (tmp_path / "b.md").write_text("# Salmon\n\nDate: 2023-12-15\n\nFarms moved on land.")
    pdf.add_page()
    pdf.set_font("helvetica")
    pdf.multi_cell(
        0, 5, "The mussel harvest was the largest on record since the one of\nDecember 1985."
    )
    pdf.output(tmp_path / "c.pdf")
    weaksignal.index(study, *(tmp_path / name for name in ("a.docx", "b.md", "c.pdf")))
    found = [
        weaksignal.search(study, word)[0].document for word in ("kelp", "farms moved", "mussel")
    ]
    assert [(about.title, about.date) for about in found] == [
        ("Kelp farming", None),
        ("Salmon", "2023-12-15"),
        (None, None),
    ]


def test_a_unit_is_no_term_of_a_signal(study, tmp_path, records):
    for number, record in enumerate(records):
        if record["id"].startswith("a-"):
            record["text"] += f" The load has {number} lbs of lard." * 3
    terms = signal_of(scan(study, tmp_path, records), "a", records).terms
    assert "lbs" not in terms
    assert any("lard" in term for term in terms)
