"""Estimate the canopy thresholds from the data, which determine the initial centroids."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from microclust.runtime.array_types import Array
from microclust.settings import MAX_TOPICS
from microclust.topics import canopies, kmeans
from microclust.topics.canopies import Canopies, Thresholds
from microclust.topics.kmeans import Centroids
from microclust.topics.settings import TopicSettings

SAMPLE_SIZE = 5000
"""The number of points on which thresholds are evaluated."""
TARGET_CANOPY_COUNT = 250
"""The map thresholds are tight enough when they give this many canopies on the sample."""
MAX_MAP_DISTANCE = 0.9
"""Unrelated texts are at distance 1, so a looser canopy would contain nearly all points."""
MIN_CANOPY_FRACTION = 0.005
"""A canopy with a smaller fraction of the points is dropped as noise."""
SMOOTHING = 1.0
"""σ as a multiple of the mean variance. Less helps long texts a little and harms short ones."""
MAX_TRIALS_WITH_K = 12
MAX_TRIALS_WITHOUT_K = 24

# From a single canopy to one canopy per point, in steps of 4%.
THRESHOLD_GRID = [
    *(Thresholds(1.05 * tight, tight) for tight in (1.9 * 0.96 ** np.arange(160)).tolist()),
    Thresholds(0, 0),
]


class Initialization(NamedTuple):
    """Initial centroids for k-means, and the reduce thresholds that produced them."""

    thresholds: Thresholds
    centroids: Centroids


def choose_map_thresholds(sample: Array, settings: TopicSettings) -> Thresholds:
    """Return t1 and t2 if set, or else the loosest thresholds that give enough canopies."""
    if configured := _make_thresholds(settings.t1, settings.t2):
        return configured
    points = canopies.normalize_rows(sample)
    target_count = max(min(TARGET_CANOPY_COUNT, len(points) // 2), 2 * (settings.k or 1))
    target_count = min(target_count, len(points))
    for thresholds in (step for step in THRESHOLD_GRID if step.loose < MAX_MAP_DISTANCE):
        if len(canopies.find_seed_indices(points, thresholds.tight)) >= target_count:
            break
    return thresholds


def initialize_centroids(
    map_canopies: Canopies, sample: Array, settings: TopicSettings
) -> Initialization:
    """Reduce `map_canopies` with several thresholds, and return the result of lowest cost.

    The cost is the squared error on `sample` after a few rounds of unweighted k-means, plus a
    penalty per topic, without which more topics would always be better.
    """
    if not len(sample):
        return Initialization(THRESHOLD_GRID[0], Centroids.from_means(map_canopies.centroids))
    sample = sample.astype(np.float32)
    sigma = kmeans.choose_sigma(sample, SMOOTHING)
    total_squared_error = len(sample) * float(sample.var(axis=0).sum())
    topic_penalty = total_squared_error * _compute_penalty_fraction(int(map_canopies.sizes.sum()))

    def evaluate_candidate(candidate: Initialization) -> tuple[float, Initialization]:
        centroids, objectives = kmeans.fit_centroids(
            sample, candidate.centroids, max_rounds=10, tolerance=1e-3, weighted=False
        )
        cost = objectives[-1] + topic_penalty * len(centroids.means)
        return cost, Initialization(candidate.thresholds, centroids._replace(sigma=sigma))

    configured = _make_thresholds(settings.t3, settings.t4)
    if not settings.k:
        configured = configured or _make_thresholds(settings.t1, settings.t2)
    trials = islice(
        iter_initializations(
            map_canopies, settings.k, [configured] if configured else THRESHOLD_GRID
        ),
        MAX_TRIALS_WITH_K if settings.k else MAX_TRIALS_WITHOUT_K,
    )
    _, best_candidate = min(map(evaluate_candidate, trials), key=lambda result: result[0])
    return best_candidate


def iter_initializations(
    map_canopies: Canopies, k: int | None, threshold_grid: list[Thresholds]
) -> Iterator[Initialization]:
    """Yield the reduce step's result for each threshold pair that gives a new canopy count.

    Thresholds that give fewer than `k` canopies are skipped, except for the last pair tried.
    """
    map_canopies = map_canopies.sort_by_size()
    seen_counts = set()
    for thresholds in threshold_grid:
        reduced = canopies.build_canopies(
            map_canopies.centroids, thresholds, map_canopies.sizes
        ).sort_by_size()
        canopy_count = len(reduced.sizes)
        is_last = canopy_count == len(map_canopies.sizes) or thresholds == threshold_grid[-1]
        if canopy_count not in seen_counts and (canopy_count >= (k or 1) or is_last):
            seen_counts.add(canopy_count)
            means = reduced.centroids[: k or _count_significant_canopies(reduced.sizes)]
            yield Initialization(thresholds, Centroids.from_means(means, sigma=0))
        if is_last:
            return


def _make_thresholds(loose: float | None, tight: float | None) -> Thresholds | None:
    return None if loose is None or tight is None else Thresholds(loose, tight)


def _count_significant_canopies(descending_sizes: Array) -> int:
    """Return the number of canopies that are not noise: from 1 to `MAX_TOPICS`."""
    min_size = min(max(MIN_CANOPY_FRACTION * descending_sizes.sum(), 2), descending_sizes[0])
    return min(int(np.sum(descending_sizes >= min_size)), MAX_TOPICS)


def _compute_penalty_fraction(point_count: int) -> float:
    """Return the fraction of the variance that a topic must explain: 1.2% for 10,000 points."""
    return 0.12 / math.pow(point_count, 0.25)
