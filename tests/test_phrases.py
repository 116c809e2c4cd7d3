"""Phrases against a slow, plain version, and acronyms."""

import re
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import write_lines

import weaksignal
from weaksignal.analysis.arrays import commonest
from weaksignal.analysis.prepare.phrases import PhraseIndex
from weaksignal.analysis.prepare.selection import Selection
from weaksignal.indexer.stores import open_store

TERMS = ["zinc", "salt", "pump"]
SENTENCES = st.lists(
    st.sampled_from([*TERMS, *TERMS, "of", "the", "7", ","]), min_size=1, max_size=9
)


@contextmanager
def index_of(texts):
    with tempfile.TemporaryDirectory() as folder:
        study = weaksignal.Study(store=Path(folder, "study.db"))
        records = [{"id": f"d{n}", "text": text, "lang": "en"} for n, text in enumerate(texts)]
        weaksignal.index(study, write_lines(Path(folder, "d.jsonl"), records))
        with open_store(study) as store, store.corpus() as corpus:
            kept = np.ones(len(corpus.sentences.document), bool)
            rows = np.arange(len(corpus.entries))
            yield corpus, PhraseIndex(corpus, Selection(rows, corpus.counts, kept, {}, [], {}, []))


def plain_phrases(words, lengths=(1, 2, 3)):
    return {
        " ".join(run).replace("of", "_of")
        for length in lengths
        for start in range(len(words) - length + 1)
        for run in [words[start : start + length]]
        if run[0] in TERMS and run[-1] in TERMS and set(run) <= {*TERMS, "of"}
    }


@settings(max_examples=25)
@given(st.lists(SENTENCES, min_size=1, max_size=6), st.integers(1, 3))
def test_phrases_and_their_documents_are_those_of_a_plain_search(documents, fewest):
    expected = {f"d{n}": plain_phrases(words) for n, words in enumerate(documents)}
    spread = Counter(phrase for phrases in expected.values() for phrase in phrases)
    with index_of([f"The {' '.join(words)} {n}." for n, words in enumerate(documents)]) as (
        corpus,
        index,
    ):
        found = index.text(np.arange(len(corpus.entries))).frequent(fewest)
        assert {index.stems(phrase) for phrase in found} == {
            p for p in spread if spread[p] >= fewest
        }
        for phrase, row in zip(found, index.mentions(found).members.toarray(), strict=True):
            holders = {name for name, phrases in expected.items() if index.stems(phrase) in phrases}
            assert set(corpus.ids(np.flatnonzero(row))) == holders
            assert index.phrase(index.stems(phrase)) == phrase


@settings(max_examples=25)
@given(st.lists(SENTENCES, min_size=1, max_size=6), st.randoms())
def test_any_choice_of_phrases_of_any_length_is_found(documents, random):
    expected = {f"d{n}": plain_phrases(words, range(1, 10)) for n, words in enumerate(documents)}
    wanted = [p for p in sorted(set().union(*expected.values())) if random.random() < 0.5]
    random.shuffle(wanted)
    texts = [f"The {' '.join(words)} {n}." for n, words in enumerate(documents)]
    with index_of(texts) as (corpus, index):
        members = index.mentions([index.phrase(stems) for stems in wanted]).members.toarray()
        assert [set(corpus.ids(np.flatnonzero(row))) for row in members] == [
            {name for name, phrases in expected.items() if stems in phrases} for stems in wanted
        ]
        text, first = index.text(np.arange(len(documents))), np.array([0])
        assert text.frequent(1, holding=first) == [p for p in text.frequent(1) if 0 in p]


@given(st.lists(st.integers(-1, 4), max_size=12), st.floats(1, 5))
def test_the_commonest_value_is_that_of_a_plain_count(values, fewest):
    counts = Counter(sorted(value for value in values if value >= 0))
    best = [value for value, count in counts.most_common(1) if count >= fewest]
    places = [place for place, value in enumerate(values) if value in best]
    assert commonest(np.array(values, int), fewest).tolist() == places


@pytest.mark.parametrize(
    ("text", "long_form"),
    [
        ("We study new neural radiance fields (NeRF) here.", "neural radiance fields"),
        ("Such large language models (LLMs) are big.", "large language models"),
        ("It uses chain-of-thought (CoT) prompts.", "chain-of-thought"),
        ("The price rose sharply (NASA) again.", None),
    ],
)
def test_acronyms_are_read_from_their_definitions(text, long_form):
    with index_of([text]) as (corpus, index):
        found = {a.spelling: corpus.words.spelled(a.long_forms[0]) for a in index.acronyms}
    assert found == ({re.search(r"\((\w+?)s?\)", text)[1]: long_form} if long_form else {})


def test_a_long_form_with_another_word_is_no_spelling_of_the_usual_one():
    forms = ["multimodal large language models"] * 3 + ["multimodal large language model"]
    texts = [
        f"We test {form} (MLLM) here." for form in [*forms, "multilingual large language models"]
    ]
    with index_of([f"{text} Case {TERMS[n % 3]} {n}." for n, text in enumerate(texts)]) as (
        corpus,
        index,
    ):
        (acronym,) = index.acronyms
        assert {corpus.words.spelled(form) for form in acronym.long_forms} == set(forms)
