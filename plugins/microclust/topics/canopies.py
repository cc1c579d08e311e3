"""Canopy clustering: one pass over unit vectors, with a loose and a tight cosine distance.

Each point in turn becomes the seed of a canopy, unless an earlier seed is within the tight
distance. A canopy contains every point within the loose distance of its seed, so canopies overlap.
"""

from typing import NamedTuple

import numpy as np

from microclust.errors import MicroclustError
from microclust.runtime.array_types import Array

BLOCK_SIZE = 512
MAX_CANOPIES = 5000
"""The limit for one pass, whose time is proportional to points × canopies."""
DISTANCE_TOLERANCE = 1e-5
"""Rounding can make the distance between equal points greater than zero."""


class Thresholds(NamedTuple):
    """Cosine distances from a canopy's seed."""

    loose: float
    """T1 in the map step, T3 in the reduce step."""
    tight: float
    """T2 in the map step, T4 in the reduce step."""


class Canopies(NamedTuple):
    """One row per canopy."""

    centroids: Array
    """The mean of the points within the loose distance of the seed."""
    sizes: Array
    """The number of points whose nearest seed is this canopy's."""

    def sort_by_size(self) -> Canopies:
        """Return the canopies in descending order of size."""
        order = np.argsort(-self.sizes, kind="stable")
        return Canopies(self.centroids[order], self.sizes[order])


def build_canopies(
    points: Array, thresholds: Thresholds, point_weights: Array | None = None
) -> Canopies:
    """Return the canopies of `points`.

    In the reduce step, `points` and `point_weights` are the map step's centroids and sizes.
    """
    points = normalize_rows(points)
    if point_weights is None:
        point_weights = np.ones(len(points), np.int64)
    seeds = points[find_seed_indices(points, thresholds.tight)]
    member_sums, member_counts = np.zeros(seeds.shape), np.zeros(len(seeds))
    nearest_seeds = np.empty(len(points), np.intp)
    for start in range(0, len(points), BLOCK_SIZE):
        block = slice(start, start + BLOCK_SIZE)
        cosines = points[block] @ seeds.T
        nearest_seeds[block] = cosines.argmax(axis=1)
        block_weights = point_weights[block, None].astype(points.dtype)
        memberships = _is_within_distance(cosines, thresholds.loose) * block_weights
        member_sums += memberships.T @ points[block]
        member_counts += memberships.sum(axis=0)
    sizes = np.bincount(nearest_seeds, point_weights, len(seeds)).astype(np.int64)
    return Canopies(member_sums / np.maximum(member_counts, 1)[:, None], sizes)


def find_seed_indices(points: Array, tight_distance: float) -> list[int]:
    """Return the indices of the canopy seeds among `points`, which are unit vectors."""
    seed_indices: list[int] = []
    for start in range(0, len(points), BLOCK_SIZE):
        block = points[start : start + BLOCK_SIZE]
        is_near_seed = _is_within_distance(block @ points[seed_indices].T, tight_distance)
        candidates = np.flatnonzero(~is_near_seed.any(axis=1))
        while len(candidates):
            seed, candidates = candidates[0], candidates[1:]
            seed_indices.append(start + int(seed))
            cosines = block[candidates] @ block[seed]
            candidates = candidates[~_is_within_distance(cosines, tight_distance)]
        if len(seed_indices) > MAX_CANOPIES:
            raise MicroclustError(
                f"A tight threshold of {tight_distance:g} produces more than {MAX_CANOPIES:,} "
                "canopies. Increase t2 and t4, or omit them to have them estimated from the data."
            )
    return seed_indices


def normalize_rows(vectors: Array) -> Array:
    """Scale each row to unit length, in at least single precision. Zero rows stay zero."""
    vectors = vectors.astype(np.result_type(vectors, np.float32), copy=False)
    norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.where(norms > 0, norms, 1)[:, None]


def _is_within_distance(cosines: Array, distance: float) -> Array:
    return cosines >= 1 - distance - DISTANCE_TOLERANCE
