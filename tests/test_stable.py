"""The default method, on made-up collections whose themes are known."""

import random
from functools import partial
from statistics import mean

import numpy as np
import pytest
from made_up import (
    SHARES,
    WEAK,
    best_match,
    collection,
    match,
    text_on,
    vocabulary,
    write_lines,
)
from made_up_counts import as_passages
from scipy.sparse import csr_array

import weaksignal
from weaksignal import Analysis, Study
from weaksignal.analysis.methods import stable
from weaksignal.analysis.prepare import reprints
from weaksignal.analysis.prepare.hypothesis import Statements
from weaksignal.analysis.prepare.relevance import relevant_sentences


@pytest.fixture
def scan(tmp_path, study):
    def run(records, hypothesis=None):
        source = write_lines(tmp_path / "documents.jsonl", records)
        return weaksignal.scan(Study(store=study.store, hypothesis=hypothesis), source).run

    return run


def pages(theme, count, write):
    rng = random.Random(theme)
    return [{"id": f"{theme}-{n}", "text": write(rng), "lang": "en"} for n in range(count)]


def pattern_of(run, theme, records):
    pattern = max(run.patterns, key=lambda pattern: match(pattern, theme, records))
    assert match(pattern, theme, records) > 0.8
    return pattern


def statement(*themes):
    return f"The {' '.join(word for theme in themes for word in vocabulary(theme)[:6])}."


def foreign_text(rng):
    words = vocabulary("foreign", 150)
    return " ".join(f"The {' '.join(rng.choices(words, k=10))}." for _ in range(5))


def test_finds_themes_that_are_a_seventh_of_their_documents_words(scan):
    records = collection(1000, theme_words=1)
    weak = scan(records).of_class("weak")[:10]
    assert mean(best_match(weak, theme, records) for theme in WEAK) > 0.9


@pytest.mark.parametrize(("size", "theme_words"), [(100, 4), (400, 4), (400, 2), (1000, 2)])
def test_lists_each_theme_once_and_no_slice_or_catch_all(scan, size, theme_words):
    records = collection(size, theme_words=theme_words)
    run = scan(records)
    classes = {theme: pattern_of(run, theme, records).signal_class for theme in SHARES}
    assert list(classes.values()) == ["known"] * 3 + ["strong"] + ["weak"] * 3
    assert len(run.patterns) == len(SHARES)
    assert not any(pattern.parent for pattern in run.patterns)


@pytest.mark.parametrize("size", [100, 300, 1000])
def test_is_silent_on_shuffled_words(scan, size):
    words = [word for record in collection(size) for word in record["text"].split()]
    assert scan(pages("noise", size, lambda rng: " ".join(rng.choices(words, k=60)))).patterns == []


def test_counts_reprints_once_and_lists_them(scan, records):
    story = text_on(vocabulary("a"), random.Random(1), sentences=40)

    def reprint(rng):
        header, footer = (" ".join(vocabulary(rng.random(), 2)) for _ in range(2))
        return f"{header}.\n\n{story}\n\n{footer}."

    run = scan(records + pages("reprint", 20, reprint))
    signal = pattern_of(run, "a", records)
    assert run.funnel.left_out == {"reprint": 19}
    assert sum(name.startswith("reprint") for name in signal.documents) == 1
    assert len(signal.reprints) == 19
    assert len(run.patterns) == len(SHARES)


@pytest.mark.parametrize("count", [4, 20])
def test_footers_and_quotes_form_no_pattern(scan, records, count):
    footer = text_on(vocabulary("footer"), random.Random(1), sentences=8, theme_words=8)
    for record in records[:300][:: 300 // count]:
        record["text"] += f"\n\n{footer}"
    run = scan(records)
    assert len(run.patterns) == len(SHARES)
    assert not {term for p in run.patterns for term in p.terms[:10]} & set(vocabulary("footer"))


def test_one_sources_pages_are_no_signal(scan, records):
    for record in records:
        if record["id"].startswith("a-"):
            record["url"] = f"https://firm.example/{record['id']}"
    run = scan(records)
    assert pattern_of(run, "a", records).signal_class == "noise"
    assert "firm.example" in pattern_of(run, "a", records).objection
    assert pattern_of(run, "b", records).signal_class == "weak"


@pytest.mark.parametrize("site", [None, "https://arxiv.org/abs/"])
def test_unknown_sources_and_repositories_delete_nothing(scan, records, site):
    for record in records:
        if record["id"].startswith("a-"):
            record["url"] = site and site + record["id"]
    assert pattern_of(scan(records), "a", records).signal_class == "weak"


def test_lists_a_confident_pattern_under_the_weak_band_as_faint(scan):
    records = collection(800, shares=SHARES | {"tiny": 0.015})
    assert pattern_of(scan(records), "tiny", records).signal_class == "faint"


def test_a_part_is_in_its_larger_theme_too_and_shows_within_it(scan, study):
    records = collection(500)
    for part in "xyz":
        words = vocabulary("family") + vocabulary(part)
        records += pages(f"family-{part}", 25, partial(text_on, words, theme_words=6))
    run = scan(records)
    signal, family = pattern_of(run, "family-x", records), pattern_of(run, "family", records)
    assert (signal.signal_class, signal.parent) == ("weak", family.id)
    assert set(signal.documents) <= set(family.documents)
    inside = weaksignal.analyze(study, within=family.id)
    assert (inside.within, inside.documents) == (family.id, len(family.documents))
    assert best_match(inside.patterns, "family-x", records) > 0.9
    again = weaksignal.analyze(Study(store=study.store, name=inside.name))
    assert (again.name, again.within, again.documents) == (inside.name, family.id, inside.documents)
    with pytest.raises(weaksignal.WeakSignalError, match="Choose a larger theme"):
        weaksignal.analyze(study, within=signal.id)


@pytest.mark.parametrize("size", [150, 400])
def test_keeps_surprises_and_drops_off_topic_pages_and_sections(scan, size):
    records, rng = collection(size), random.Random(1)
    for record in records[::3]:
        record["text"] += f"\n\n{foreign_text(rng)}"
    run = scan(
        records + pages("foreign", size // 2, foreign_text), statement("big", "large", "middle")
    )
    assert run.documents == len(records)
    assert all(pattern_of(run, theme, records).signal_class == "weak" for theme in WEAK)
    assert not {term for p in run.patterns for term in p.terms} & set(vocabulary("foreign", 150))


def test_drops_off_topic_pages_on_many_subjects_that_share_everyday_words(scan, records):
    chatter = vocabulary("chatter", 20)
    strays = [
        page
        for subject in range(15)
        for words in [vocabulary(subject, 5) + chatter * 2]
        for page in pages(f"stray{subject}", 20, partial(text_on, words, theme_words=3))
    ]
    run = scan(records + strays, statement("big", "large", "middle"))
    assert run.documents == len(records)
    assert all(pattern_of(run, theme, records).signal_class == "weak" for theme in WEAK)


def test_drops_a_small_foreign_theme(scan, records):
    run = scan(records + pages("foreign", 25, foreign_text), statement("big"))
    assert run.documents == len(records)


def test_keeps_themes_that_share_only_the_subject(scan):
    def write(words):
        return lambda rng: f"The oxygen {' '.join(rng.choices(words, k=20))}."

    sizes = {"big": 150, "large": 100, "middle": 60, "a": 15}
    records = [page for t, n in sizes.items() for page in pages(t, n, write(vocabulary(t, 80)))]
    assert scan(records, f"Oxygen {statement('middle')}").documents == len(records)


def test_keeps_on_topic_documents_of_one_sentence(scan):
    records = collection(400, theme_words=6)
    for record in records:
        record["text"] = record["text"].split(".")[0]
    assert scan(records, statement("big", "large")).documents >= 0.98 * len(records)


def test_related_signals_name_their_statement(scan, records):
    run = scan(records, f"{statement('big')} {statement('c')}")
    assert pattern_of(run, "c", records).statements == [2]
    assert pattern_of(run, "big", records).statements == [1]
    assert pattern_of(run, "a", records).related is False


def test_the_signal_that_a_statement_is_about_moves_up(scan, records):
    broad = statement("big", "large", "middle")
    second = scan(records, broad).patterns[1]
    theme = second.documents[0].split("-")[0]
    run = scan(records, f"{broad} The {' '.join(second.terms[:6])}.")
    assert run.patterns[0] == pattern_of(run, theme, records)


def test_a_name_with_a_joining_word_stays_whole(scan, records):
    for number, record in enumerate(records):
        if record["id"].startswith("a-"):
            record["text"] += f" The Securities and Exchange Commission has {number}." * 4
    run = scan(records)
    assert "Securities and Exchange Commission" in pattern_of(run, "a", records).terms


def test_the_smallest_collection_gives_the_same_result_twice(scan):
    records = collection(60)[-51:]
    first, second = scan(records), scan(records)
    assert first.documents == 51
    assert first.patterns == second.patterns


RANDOM = np.random.default_rng(0)
DEGENERATE = {
    "identical": np.ones((60, 30)),
    "four terms": RANDOM.integers(0, 3, (51, 4)),
    "mostly empty": np.vstack([np.zeros((55, 30)), np.ones((5, 30))]),
    "empty": np.zeros((51, 4)),
    "pairs": np.repeat(np.eye(30), 2, axis=0),
    "two blocks": np.kron(np.eye(2), np.ones((30, 20))),
    "one long row": np.vstack([np.eye(60), np.ones((1, 60))]),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", DEGENERATE)
def test_survives_degenerate_counts(name):
    counts = csr_array(DEGENERATE[name].astype(np.float32))
    rows, terms = np.arange(counts.shape[0]), [str(n) for n in range(counts.shape[1])]
    statements = Statements.of([terms[:3]], terms)
    found = stable.find(as_passages(counts), statements, Analysis())
    assert all(np.isfinite(theme.score) for theme in found.themes)
    assert len(reprints.find_originals(counts)) == len(rows)
    relevant = relevant_sentences(counts, rows, np.zeros_like(rows), statements)
    assert relevant is None or relevant[0].any()
