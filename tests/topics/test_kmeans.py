from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from microclust.topics import kmeans
from microclust.topics.kmeans import (
    Centroids,
    ClusterStatistics,
    assign_labels,
    choose_sigma,
    compute_statistics,
    fit_centroids,
    update_centroids,
)


@st.composite
def draw_problem(draw):
    """Small integers make equal points, constant attributes and empty clusters likely."""
    attribute_count, values = draw(st.integers(1, 5)), st.integers(-4, 4).map(float)
    points = draw(arrays(float, (draw(st.integers(1, 30)), attribute_count), elements=values))
    means = draw(arrays(float, (draw(st.integers(1, 5)), attribute_count), elements=values))
    return points, Centroids.from_means(means, draw(st.sampled_from([0.001, 0.1, 2.0])))


def compute_cost(point, centroids, cluster):
    return sum(
        centroids.weights[cluster] * ((point - centroids.means[cluster]) ** 2 + centroids.sigma)
    )


def run_round(points, centroids):
    return update_centroids(compute_statistics(points, centroids), centroids)


def fit_until_converged(points, means, smoothing=0.01, **options):
    initial = Centroids.from_means(np.array(means, float), choose_sigma(points, smoothing))
    return fit_centroids(points, initial, max_rounds=50, tolerance=0, **options)


@given(draw_problem())
def test_each_point_is_assigned_to_its_lowest_cost_cluster(problem):
    points, initial = problem
    centroids, _ = run_round(points, initial)
    for point, cluster in zip(points, assign_labels(points, centroids), strict=True):
        min_cost = min(
            compute_cost(point, centroids, other) for other in range(len(centroids.means))
        )
        assert compute_cost(point, centroids, cluster) == pytest.approx(min_cost)


@given(draw_problem())
def test_round_matches_the_update_formulas(problem):
    points, initial = problem
    labels = assign_labels(points, initial)
    centroids, objective = run_round(points, initial)
    for cluster in set(labels):
        members = points[labels == cluster]
        dispersions = ((members - members.mean(axis=0)) ** 2).sum(axis=0) + len(
            members
        ) * initial.sigma
        assert centroids.means[cluster] == pytest.approx(members.mean(axis=0))
        assert centroids.weights[cluster] == pytest.approx(
            dispersions.prod() ** (1 / len(dispersions)) / dispersions
        )
    assert objective == pytest.approx(
        sum(compute_cost(point, centroids, labels[index]) for index, point in enumerate(points))
    )


@given(draw_problem())
def test_objective_never_increases_and_weight_product_is_one(problem):
    points, centroids = problem
    objectives = []
    for _ in range(6):
        centroids, objective = run_round(points, centroids)
        objectives.append(objective)
        assert centroids.weights.prod(axis=1) == pytest.approx(1)
    assert all(after <= before * (1 + 1e-9) for before, after in pairwise(objectives))


@given(draw_problem(), st.integers(1, 8))
def test_merged_shard_statistics_equal_unsharded_statistics(problem, shard_count):
    points, centroids = problem
    parts = (
        compute_statistics(points[shard::shard_count], centroids) for shard in range(shard_count)
    )
    np.testing.assert_equal(
        tuple(ClusterStatistics.from_parts(parts)), tuple(compute_statistics(points, centroids))
    )


def test_block_size_does_not_change_statistics(monkeypatch):
    points = np.random.default_rng(0).normal(size=(50, 3))
    centroids = Centroids.from_means(points[:4])
    expected = compute_statistics(points, centroids)
    monkeypatch.setattr(kmeans, "BLOCK_SIZE", 7)
    for actual_field, expected_field in zip(
        compute_statistics(points, centroids), expected, strict=True
    ):
        assert actual_field == pytest.approx(expected_field)


@pytest.mark.parametrize("point_count", [1, 20])
def test_identical_points_give_unit_weights_and_zero_objective(point_count):
    centroids, objectives = fit_until_converged(np.tile([3.0, 0.1], (point_count, 1)), [[0, 0]])
    assert centroids.means[0] == pytest.approx([3, 0.1])
    assert centroids.weights[0] == pytest.approx([1, 1], rel=1e-4)
    assert objectives == pytest.approx([0, 0], abs=1e-6)


def test_constant_attribute_does_not_dominate_the_distance():
    points = np.array([[0, 7], [1, 7], [10, 7], [11, 7]], float)
    centroids, _ = fit_until_converged(points, points[:2])
    assert assign_labels(points, centroids).tolist() == [0, 0, 1, 1]
    assert np.isfinite(centroids.weights).all()


def test_empty_cluster_keeps_its_previous_mean():
    points = np.array([[-1.2], [-1], [1], [1.2]])
    initial = Centroids.from_means(np.array([[-2.1], [0], [2.1]]))
    first, _ = run_round(points, initial)
    assert compute_statistics(points, initial).counts.tolist() == [1, 2, 1]
    assert compute_statistics(points, first).counts.tolist() == [2, 0, 2]
    second, _ = run_round(points, first)
    assert second.means[:, 0] == pytest.approx([-1.1, 0, 1.1])


def test_weights_separate_elongated_clusters_that_unweighted_kmeans_splits():
    true_labels = np.repeat([0, 1], 300)
    points = np.random.default_rng(0).normal(np.array([[0, 0], [0, 1]])[true_labels], [5, 0.1])

    def compute_accuracy(weighted):
        centroids, _ = fit_until_converged(points, [[0, 0], [0.05, 1]], weighted=weighted)
        return np.mean(assign_labels(points, centroids) == true_labels)

    assert compute_accuracy(weighted=True) > 0.9 > 0.8 > compute_accuracy(weighted=False)
