"""Floors under the stable method's quality, and the job of each of its parts.

Removing any part that benchmarks/parts.py lists must fail a test here.
"""

import math
from dataclasses import replace
from statistics import mean

import numpy as np
import pytest
from made_up_counts import as_passages, generate
from scipy.sparse import csr_array

from weaksignal import Analysis
from weaksignal.analysis.arrays import indicator
from weaksignal.analysis.kmeans import centres_of, nearest
from weaksignal.analysis.methods import stable
from weaksignal.analysis.methods.stable.candidates import propose
from weaksignal.analysis.methods.stable.ranking import best_first
from weaksignal.analysis.methods.stable.sweep import sweep_k
from weaksignal.analysis.prepare.hypothesis import Statements
from weaksignal.analysis.prepare.passages import Passages
from weaksignal.analysis.prepare.weighting import log_tf_idf, term_profiles

RUNS = 48


def themes_in(counts, *statements):
    named = Statements.of(statements, range(counts.shape[1]))
    return stable.find(as_passages(csr_array(counts, dtype=np.float32)), named, Analysis()).themes


def documents_of(themes, signal_class=None):
    return [set(theme.members) for theme in themes if signal_class in (None, theme.signal_class)]


def f1(truth, found):
    return 2 * len(truth & found) / (len(truth) + len(found))


def mean_f1(truths, found):
    return mean(max((f1(truth, rows) for rows in found), default=0) for truth in truths)


@pytest.fixture(scope="module")
def runs():
    """Hard collections, each with the themes found in it."""
    collections = [generate(seed) for seed in range(8)]
    return [(collection, themes_in(collection.counts)) for collection in collections]


@pytest.fixture(scope="module")
def sweep():
    return sweep_k(as_passages(generate(0).counts), RUNS, Analysis())


def test_finds_the_small_themes_and_the_large_ones(runs):
    """Measured: 0.84 and 0.73."""
    assert mean(mean_f1(c.apart, documents_of(themes, "weak")) for c, themes in runs) > 0.8
    assert mean(mean_f1(c.large, documents_of(themes, "known")) for c, themes in runs) > 0.65


def test_themes_that_stand_apart_come_before_the_sub_topics_of_large_ones(runs):
    """Measured: 0.84, but 0.72 without echo and 0.61 without leakage."""
    weak = [(collection, documents_of(themes, "weak")) for collection, themes in runs]
    assert all(len(found) > 15 for _, found in weak)
    assert mean(mean_f1(collection.apart, found[:4]) for collection, found in weak) > 0.8


def test_no_weak_theme_is_listed_twice(runs):
    for collection, themes in runs:
        for truth in collection.apart:
            assert sum(f1(truth, rows) > 0.5 for rows in documents_of(themes, "weak")) <= 1


def test_unrelated_tiny_themes_are_seldom_listed_as_one(runs):
    """Measured: 4, but 16 if catch-alls are not dropped."""
    catch_alls = [
        rows
        for collection, themes in runs
        for rows in documents_of(themes)
        if sum(len(rows & tiny) > len(tiny) / 2 for tiny in collection.tail) >= 4
    ]
    assert len(catch_alls) <= 11


@pytest.mark.parametrize("seed", range(3))
def test_a_large_theme_without_sub_topics_is_listed_whole_and_not_in_slices(seed):
    collection = generate(seed, theme=0.6, sub_topic=0, other_theme=0)
    found = documents_of(themes_in(collection.counts))
    for truth in collection.large:
        (inside,) = [rows for rows in found if len(rows & truth) > 0.9 * len(rows)]
        assert f1(truth, inside) > 0.95


def test_everyday_words_form_no_theme_even_if_some_documents_share_a_phrase():
    counts = generate(0, theme=0, sub_topic=0, other_theme=0).counts.toarray()
    assert themes_in(counts) == []
    counts[:30, -4:] = 3
    assert themes_in(counts) == []


def test_a_statement_about_a_low_ranked_theme_moves_it_into_the_first_ten(runs):
    collection, themes = runs[0]
    weak = [theme for theme in themes if theme.signal_class == "weak"]
    named = weak[15]
    again = themes_in(collection.counts, named.terms[:5].tolist())
    again.sort(key=lambda theme: -theme.score)
    assert set(named.members) in documents_of(again, "weak")[:10]


def test_weights_favour_rare_terms_and_those_that_recur():
    counts = np.random.default_rng(0).poisson(np.linspace(0.03, 2, 12), (30, 12))
    expected = np.zeros(counts.shape)
    for term, column in enumerate(counts.T):
        local = {row: 1 + math.log(count) for row, count in enumerate(column) if count}
        if len(local) > 1:
            rarity, burstiness = math.log(31 / len(local)), mean(local.values())
            for row, value in local.items():
                expected[row, term] = value * rarity**1.1 * math.sqrt(burstiness)
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    assert np.allclose(log_tf_idf(csr_array(counts.astype(float))).toarray(), expected)


def test_a_theme_is_not_led_by_a_term_that_few_of_its_members_use():
    weights = np.zeros((100, 2))
    weights[:2, 0], weights[:20, 1] = 1, 0.08
    members = csr_array((np.arange(100) < 20)[None].astype(float))
    assert term_profiles(members, csr_array(weights)).argmax() == 1


def test_the_runs_take_turns_between_a_view_for_rare_terms_and_a_plain_one(sweep):
    rare, plain = sweep.points.views

    def moved(view, run):
        """How many documents one more round of k-means would move."""
        labels = sweep.clusters[sweep.starts[run] : sweep.starts[run + 1]].argmax(axis=0)
        return (nearest(view, centres_of(view, labels, sweep.ks[run])) != labels).sum()

    in_rare_view = [moved(rare, run) < moved(plain, run) for run in range(RUNS - 10, RUNS)]
    assert in_rare_view == [True, False] * 5


def test_a_term_that_the_space_hardly_reflects_counts_for_more_in_the_view_for_rare_terms(sweep):
    rare, plain = np.hsplit(sweep.space.axes, [sweep.space.rare_dimensions])
    lengths = np.linalg.norm(plain[:, : rare.shape[1]], axis=1)
    assert np.allclose(np.linalg.norm(rare, axis=1), np.sqrt(lengths), atol=1e-4)


def test_a_passage_outside_the_sample_is_placed_and_judged_as_one_inside_it(sweep):
    candidates = propose(sweep, Analysis())
    outside = candidates.impacts_of(sweep.sample.counts)
    assert np.corrcoef(outside.ravel(), candidates.impacts.ravel())[0, 1] > 0.98


def test_the_space_settles_documents_that_the_runs_disagree_on(sweep):
    truth = generate(0).apart[0]
    member, stray = min(truth) + 1, 0
    labels = np.zeros((sweep.weights.shape[0], 10), int)
    labels[list(truth)] = 1
    labels[member, 4:], labels[stray, :7] = 0, 1  # in four runs of ten, and in seven
    clusters = indicator(labels + np.arange(0, 20, 2), 20)
    divided = replace(sweep, centres=[np.zeros((2, 1))] * 10, clusters=clusters)
    candidates = propose(divided, Analysis())
    found = set(candidates.members[[candidates.members.sum(axis=1).argmin()]].indices)
    assert member in found
    assert stray not in found
    assert f1(truth, found) > 0.95


EVEN = np.full(RUNS, 0.6)
BEST_AT_THE_ENDS = np.where((np.arange(RUNS) < 6) | (np.arange(RUNS) >= 40), 1, 0.55)


@pytest.mark.parametrize(
    "difference",
    [
        {"agreement": [EVEN - 0.1, EVEN]},
        {"agreement": [BEST_AT_THE_ENDS, EVEN]},
        {"strength": [2, 3]},
    ],
    ids=["more persistent", "more persistent in the middle", "stronger"],
)
def test_of_two_variants_the_firmer_is_listed(sweep, difference):
    given = {"agreement": [EVEN, EVEN], "strength": [3, 3]} | difference
    agreement, strengths = map(np.array, given.values())
    twins = replace(propose(sweep, Analysis()).only(np.array([0, 0])), agreement=agreement)
    assert best_first(twins, ["weak"] * 2, strengths, Analysis())[0].tolist() == [1]


def test_persistence_adds_to_merit(sweep):
    twins = propose(sweep, Analysis()).only(np.array([0, 0]))
    twins = replace(twins, agreement=np.array([EVEN, EVEN + 0.1]))
    _, merits = best_first(twins, ["weak"] * 2, np.array([3, 3]), Analysis())
    assert merits[0] > 1


def test_a_theme_is_not_listed_again_with_other_members_and_the_same_terms(sweep):
    truth = sorted(generate(0).large[0])
    impacts = np.zeros((2, len(sweep.sample)))
    impacts[0, truth[::2]], impacts[1, truth] = 1, 1
    twins = replace(propose(sweep, Analysis()).only(np.array([0, 0])), impacts=impacts)
    assert len(best_first(twins, ["strong", "known"], np.ones(2), Analysis())[0]) == 1


def test_one_more_document_leaves_the_first_ten_nearly_as_they_were(runs):
    """Measured: 0.94."""
    agreements = []
    for collection, themes in runs:
        counts, keys = collection.counts, as_passages(collection.counts).keys
        fewer = Passages(counts[1:], np.arange(len(keys) - 1), keys[1:], np.arange(len(keys) - 1))
        before = stable.find(fewer, Statements.of([], range(counts.shape[1])), Analysis()).themes
        earlier = [{row + 1 for row in rows} for rows in documents_of(before, "weak")[:10]]
        agreements.append(mean_f1(earlier, documents_of(themes, "weak")[:10]))
    assert mean(agreements) > 0.9
