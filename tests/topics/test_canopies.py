from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from microclust import MicroclustError
from microclust.topics import canopies
from microclust.topics.canopies import Thresholds, build_canopies, find_seed_indices, normalize_rows

# Whole degrees and half-degree thresholds, so that no distance equals a threshold.
angles = st.lists(st.integers(0, 359), min_size=1, max_size=40)
distances = st.integers(0, 179).map(lambda degrees: 1 - np.cos(np.radians(degrees + 0.5)))


def make_unit_vectors(degrees):
    return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def compute_distance(left, right):
    return 1 - left @ right


@given(angles, distances, st.integers(1, 50))
def test_seeds_are_separated_and_every_point_is_near_an_earlier_seed(degrees, tight, block_size):
    points = make_unit_vectors(degrees)
    with patch.object(canopies, "BLOCK_SIZE", block_size):
        seed_indices = find_seed_indices(points, tight)
    assert all(
        compute_distance(left, right) > tight
        for left, right in combinations(points[seed_indices], 2)
    )
    for index, point in enumerate(points):
        assert any(
            compute_distance(point, points[seed]) <= tight for seed in seed_indices if seed <= index
        )


@given(angles, distances, distances, st.integers(1, 50))
def test_centroid_is_weighted_mean_of_points_within_loose_distance(
    degrees, first, second, block_size
):
    points, weights = make_unit_vectors(degrees), np.arange(len(degrees)) + 1
    loose, tight = max(first, second), min(first, second)
    with patch.object(canopies, "BLOCK_SIZE", block_size):
        result = build_canopies(points, Thresholds(loose, tight), weights)
    for centroid, seed in zip(
        result.centroids, points[find_seed_indices(points, tight)], strict=True
    ):
        is_member = compute_distance(points, seed) <= loose
        assert centroid == pytest.approx(
            np.average(points[is_member], 0, weights[is_member]), abs=1e-9
        )
    assert result.sizes.sum() == weights.sum()
    assert result.sizes.all()


def test_canopies_overlap_but_sizes_count_each_point_once():
    result = build_canopies(make_unit_vectors([0, 50, 40]), Thresholds(loose=1, tight=0.3))
    assert result.sizes.tolist() == [1, 2]
    assert result.centroids[0] == pytest.approx(result.centroids[1])


@pytest.mark.parametrize("point_count", [1, 1000])
def test_identical_points_form_one_canopy_at_distance_zero(point_count):
    point = np.random.default_rng(0).normal(size=(1, 96)).astype(np.float16)
    result = build_canopies(point.repeat(point_count, axis=0), Thresholds(0, 0))
    assert result.sizes.tolist() == [point_count]
    assert result.centroids == pytest.approx(normalize_rows(point), abs=1e-5)


def test_exceeding_max_canopies_raises_an_error(monkeypatch):
    monkeypatch.setattr(canopies, "MAX_CANOPIES", 10)
    with pytest.raises(MicroclustError, match="more than 10 canopies"):
        build_canopies(np.eye(11), Thresholds(0.03, 0.02))
