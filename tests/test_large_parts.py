"""The parts that a large study's analysis is made of."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from weaksignal.analysis.large.groups import Groups
from weaksignal.analysis.large.roster import places_among
from weaksignal.analysis.large.survey import Survey, with_terms
from weaksignal.indexer.stores.details import RunDetails
from weaksignal.model.corpus import FIRST_WORD, SENTENCE_END, Streams
from weaksignal.study.large.ledger import packed_arrays, unpacked_arrays

WORDS = 40
sentences = st.lists(st.integers(FIRST_WORD, FIRST_WORD + WORDS - 1), max_size=8)
documents = st.lists(st.lists(sentences, min_size=1, max_size=3), min_size=1, max_size=12)


def streams(texts, first=0):
    names = [str(first + number) for number in range(len(texts))]
    words = [
        np.array([w for each in text for w in (*each, SENTENCE_END)], np.int32) for text in texts
    ]
    stems = [*[None] * FIRST_WORD, *(f"t{n}" if n % 5 else None for n in range(WORDS))]
    return Streams(names, names, words, stems)


@given(documents)
def test_a_documents_survey_does_not_depend_on_the_others(texts):
    apart = Survey.joined([Survey.of(streams([text], n)) for n, text in enumerate(texts)])
    for name, together in vars(Survey.of(streams(texts))).items():
        assert np.array_equal(together, getattr(apart, name))


@given(documents, st.integers(1, 6))
def test_batches_have_every_document_once_and_keep_copies_together(texts, size):
    groups = Groups.of(Survey.of(streams(texts * 2)).sketches)
    total = 2 * len(texts)
    batches = [
        set(rows.tolist()) for rows in groups.batches(np.ones(total, bool), np.ones(total), size)
    ]
    assert sorted(row for rows in batches for row in rows) == list(range(total))
    assert all((row + len(texts)) % total in rows for rows in batches for row in rows)


def test_thousands_of_copies_make_groups_that_fit_a_batch():
    groups = Groups.of(Survey.of(streams([[[4, 5, 6, 7]]] * 1200)).sketches)
    assert sorted(np.unique(groups.of_document, return_counts=True)[1]) == [200, 500, 500]


@given(documents)
def test_documents_are_narrowed_to_those_with_all_terms_of_a_need(texts):
    def has(text, *numbers):
        return any(FIRST_WORD + number in each for each in text for number in numbers)

    expected = [str(n) for n, t in enumerate(texts) if (has(t, 1) and has(t, 2, 3)) or has(t, 4)]
    found = with_terms(streams(texts), [[{"t1"}, {"t2", "t3"}], [{"t4"}]])
    assert sorted(found) == sorted(expected)


@given(st.lists(st.integers(0, 2**64 - 1), unique=True), st.lists(st.integers(0, 2**64 - 1)))
def test_keys_are_found_in_their_places(keys, others):
    wanted = [*others, *keys[::2]]
    found = places_among(np.array(keys, np.uint64), np.array(wanted, np.uint64))
    assert found.tolist() == [keys.index(key) if key in keys else -1 for key in wanted]


def test_arrays_come_back_from_their_pages_which_are_the_same_each_time():
    arrays, details = {"numbers": np.arange(200_000), "none": np.zeros(0, bool)}, RunDetails()
    pages = packed_arrays(details.pages, arrays)
    assert len(pages) > 1
    assert pages == packed_arrays(RunDetails().pages, arrays)
    found = unpacked_arrays(details.changed(ledger={"entry": pages}), "entry")
    assert all(np.array_equal(found[name], arrays[name]) for name in arrays)
