"""Our own SVD, k-means and MinHash against independent versions."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import subspace_angles
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from scipy.stats import kstest
from sklearn.utils.extmath import randomized_svd

from weaksignal.analysis.arrays import unit
from weaksignal.analysis.draws import draws
from weaksignal.analysis.kmeans import centres_of, nearest, soft_k_means, spherical_k_means
from weaksignal.analysis.prepare.reprints import candidate_pairs, find_originals
from weaksignal.analysis.prepare.weighting import log_tf_idf
from weaksignal.analysis.svd import term_vectors

SEEDS = st.integers(0, 10_000)


def topical_weights(seed, topics=12):
    rng = np.random.default_rng(seed)
    on_topic = np.arange(600) % topics == rng.integers(topics, size=(400, 1))
    return log_tf_idf(csr_array(rng.poisson(0.03 + 0.4 * on_topic).astype(np.float32)))


@pytest.mark.parametrize("seed", range(3))
def test_the_svd_finds_the_leading_directions_that_lapack_does(seed):
    weights = topical_weights(seed)
    ours = term_vectors(weights, 40, np.arange(400, dtype=np.uint64) + seed)
    _, values, exact = np.linalg.svd(weights.toarray(), full_matrices=False)
    assert np.allclose(ours.T @ ours, np.eye(40), atol=1e-4)
    assert subspace_angles(ours[:, :12], exact[:12].T).max() < 0.02
    assert np.allclose(np.linalg.norm(weights @ ours[:, :12], axis=0), values[:12], rtol=1e-3)
    kept = ((weights @ ours) ** 2).sum()
    assert kept > 0.98 * (values[:40] ** 2).sum()
    assert kept > 0.995 * (randomized_svd(weights, 40, n_iter=4, random_state=0)[1] ** 2).sum()


@given(SEEDS, st.integers(1, 6))
def test_the_svd_of_a_matrix_of_low_rank_is_exact_and_has_no_empty_directions(seed, rank):
    rng = np.random.default_rng(seed)
    dense = (rng.normal(size=(40, rank)) @ rng.normal(size=(rank, 30))).astype(np.float32)
    ours = term_vectors(csr_array(dense), 10, rng.integers(2**63, size=40, dtype=np.uint64))
    assert ours.shape == (30, rank)
    assert np.allclose(dense @ ours @ ours.T, dense, atol=1e-3)


@given(SEEDS)
def test_sharp_soft_k_means_is_the_textbook_one(seed):
    rng = np.random.default_rng(seed)
    points = unit(np.repeat(np.eye(8)[:3], 20, axis=0) + rng.normal(0, 0.15, (60, 8)))
    expected, _ = textbook_k_means(points, points[::20], 4)
    found, _ = soft_k_means(points, [points[::20], points[1::30]], 4, sharpness=300)
    assert np.allclose(found, expected, atol=0.05)


def test_draws_are_even_and_independent_and_follow_their_keys():
    keys = np.arange(5000, dtype=np.uint64)
    drawn = np.hstack([draws(keys, 10, purpose) for purpose in (0, 1)])
    assert all(kstest(column, "uniform", (-1, 2)).pvalue > 1e-4 for column in drawn.T)
    assert np.abs(np.corrcoef(drawn.T) - np.eye(20)).max() < 0.06
    assert np.array_equal(draws(keys[::-7], 10, 0), drawn[::-7, :10])


def textbook_k_means(points, centres, rounds):
    centres = centres.copy()
    for _ in range(rounds):
        labels = cdist(points, centres, "cosine").argmin(axis=1)
        for cluster in range(len(centres)):
            mean = points[labels == cluster].mean(axis=0)
            centres[cluster] = mean / np.linalg.norm(mean)
    return centres, cdist(points, centres, "cosine").argmin(axis=1)


@pytest.mark.parametrize("kind", [np.asarray, csr_array])
@given(SEEDS, st.integers(1, 5), st.integers(0, 6))
def test_k_means_equals_the_textbooks(kind, seed, k, rounds):
    points = np.random.default_rng(seed).normal(size=(80, 6))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    expected, labels = textbook_k_means(points, points[:k], rounds)
    centres = spherical_k_means(kind(points), points[:k], rounds)
    assert np.allclose(centres, expected)
    assert nearest(kind(points), centres).tolist() == labels.tolist()


def test_an_empty_cluster_has_a_centre_of_zeros():
    assert centres_of(np.eye(2), np.array([0, 2]), 3).tolist() == [[1, 0], [0, 0], [0, 1]]


@pytest.mark.parametrize("overlap", [0.2, 0.5, 0.8, 0.9])
def test_minhash_proposes_a_pair_as_often_as_theory_says(overlap):
    """The two documents share one term of three, so only the weights give them their overlap."""
    pairs = 4000
    rows = np.repeat(np.arange(2 * pairs), 2)
    columns = (3 * np.arange(pairs)[:, None] + [0, 1, 0, 2]).ravel()
    counts = csr_array((np.ones(len(rows), np.float32), (rows, columns)))
    rarity = np.tile([overlap, (1 - overlap) / 2, (1 - overlap) / 2], pairs).astype(np.float32)
    left, right = candidate_pairs(counts, rarity)
    proposed = (left // 2 == right // 2).sum() / pairs
    chance = 1 - (1 - overlap**3) ** 7
    assert proposed == pytest.approx(chance, abs=4 * np.sqrt(chance * (1 - chance) / pairs) + 1e-3)
    assert (left // 2 != right // 2).sum() < pairs / 100


@pytest.mark.parametrize("seed", range(3))
def test_reprints_are_those_that_comparing_every_pair_finds(seed):
    rng = np.random.default_rng(seed)
    stories = rng.random((80, 1500)) < 0.05
    edited = stories & (rng.random(stories.shape) > np.linspace(0, 0.5, 80)[:, None])
    present = np.vstack([stories, edited])
    rarity = np.log((len(present) + 1) / np.maximum(present.sum(axis=0), 1))
    expected = list(range(len(present)))
    for first, second in combinations(range(len(present)), 2):
        both, either = present[first] & present[second], present[first] | present[second]
        if rarity[both].sum() >= 0.8 * rarity[either].sum():
            expected[second] = first
    assert 100 < len(set(expected)) < 150
    assert find_originals(csr_array(present.astype(np.float32))).tolist() == expected
