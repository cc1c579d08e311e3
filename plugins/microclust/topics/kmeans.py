"""Attribute-weighted k-means (IKA), split into the map and reduce steps of H-IKA.

It minimizes Σⱼ Σᵢ∈ⱼ Σₖ wⱼₖ ((xᵢₖ − cⱼₖ)² + σ), where the product of each cluster's weights is 1.
`compute_statistics` is the map and combine step, and `update_centroids` is the reduce step.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from microclust.runtime.array_types import Array

BLOCK_SIZE = 4096
"""The number of points processed at once. A block fits in the CPU cache."""
MIN_SIGMA = 1e-9


class Centroids(NamedTuple):
    """The model. `means` and `weights` have one row per cluster and one column per attribute."""

    means: Array
    weights: Array
    sigma: float
    """Added to every variance. It keeps the weights finite, and a larger σ moves them toward 1."""

    @classmethod
    def from_means(cls, means: Array, sigma: float = 1) -> Self:
        """Return centroids at `means` with all weights equal to 1."""
        return cls(means, np.ones_like(means), sigma)


class ClusterStatistics(NamedTuple):
    """The sufficient statistics of each cluster: its point count, Σx and Σx²."""

    counts: Array
    sums: Array
    sums_of_squares: Array

    @classmethod
    def from_parts(cls, parts: Iterable[ClusterStatistics]) -> Self:
        """Combine the statistics of disjoint sets of points."""
        return cls(*(np.sum(field, axis=0) for field in zip(*parts, strict=True)))


def choose_sigma(points: Array, smoothing: float) -> float:
    """Return `smoothing` times the mean variance of the attributes, and at least `MIN_SIGMA`."""
    return max(smoothing * float(points.var(axis=0, dtype=np.float64).mean()), MIN_SIGMA)


def assign_labels(points: Array, centroids: Centroids) -> Array:
    """Return each point's label: the cluster in which it adds least to the objective."""
    block_labels = (labels for _, labels in _iter_labelled_blocks(points, centroids))
    return np.concatenate([np.empty(0, np.intp), *block_labels])


def compute_statistics(points: Array, centroids: Centroids) -> ClusterStatistics:
    """Assign `points` to clusters, and return the statistics of each cluster."""
    cluster_count, attribute_count = centroids.means.shape
    counts = np.zeros(cluster_count, np.int64)
    power_sums = np.zeros((cluster_count, 2 * attribute_count))
    for powers, labels in _iter_labelled_blocks(points, centroids):
        point_count = len(labels)
        memberships = sparse.csc_array(
            (np.ones(point_count, powers.dtype), labels, np.arange(point_count + 1)),
            shape=(cluster_count, point_count),
        )
        power_sums += memberships @ powers
        counts += np.bincount(labels, minlength=cluster_count)
    return ClusterStatistics(
        counts, power_sums[:, :attribute_count], power_sums[:, attribute_count:]
    )


def update_centroids(
    statistics: ClusterStatistics, previous: Centroids, *, weighted: bool = True
) -> tuple[Centroids, float]:
    """Return the optimal means and weights for the assignment in `statistics`, and the objective.

    An empty cluster keeps its `previous` values, so it can receive points in a later round.
    """
    is_nonempty = statistics.counts > 0
    counts = statistics.counts[is_nonempty, None]
    means, weights = previous.means.astype(np.float64), previous.weights.astype(np.float64)
    means[is_nonempty] = statistics.sums[is_nonempty] / counts
    squared_errors = statistics.sums_of_squares[is_nonempty] - counts * means[is_nonempty] ** 2
    dispersions = np.maximum(squared_errors, 0) + counts * previous.sigma
    if weighted:
        log_dispersions = np.log(dispersions)
        weights[is_nonempty] = np.exp(log_dispersions.mean(axis=1, keepdims=True) - log_dispersions)
    objective = float(np.sum(weights[is_nonempty] * dispersions))
    return Centroids(means, weights, previous.sigma), objective


def has_converged(objectives: list[float], tolerance: float) -> bool:
    """Return whether the objective's relative decrease in the last round is within `tolerance`."""
    return len(objectives) > 1 and objectives[-2] - objectives[-1] <= tolerance * objectives[-1]


def fit_centroids(
    points: Array, centroids: Centroids, *, max_rounds: int, tolerance: float, weighted: bool = True
) -> tuple[Centroids, list[float]]:
    """Run k-means in memory, and return the model and the objective after each round."""
    objectives: list[float] = []
    while len(objectives) < max_rounds and not has_converged(objectives, tolerance):
        centroids, objective = update_centroids(
            compute_statistics(points, centroids), centroids, weighted=weighted
        )
        objectives.append(objective)
    return centroids, objectives


def _iter_labelled_blocks(points: Array, centroids: Centroids) -> Iterator[tuple[Array, Array]]:
    """Yield blocks of rows [x, x²] and their labels. The weighted distance is linear in [x, x²]."""
    means, weights, sigma = centroids
    dtype = np.result_type(points, np.float32)
    coefficients = np.hstack([-2 * weights * means, weights]).T.astype(dtype)
    intercepts = np.sum(weights * (means**2 + sigma), axis=1).astype(dtype)
    for start in range(0, len(points), BLOCK_SIZE):
        block = points[start : start + BLOCK_SIZE].astype(dtype, copy=False)
        powers = np.hstack([block, block * block])
        yield powers, np.argmin(powers @ coefficients + intercepts, axis=1)
