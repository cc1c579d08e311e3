"""Reads and writes vectors, centroids and cluster sums as work files."""

from collections.abc import Iterator

import polars as pl

from microclust.runtime.array_types import Array
from microclust.stages.topics.file_names import get_centroids_file, get_vectors_file
from microclust.stages.topics.frame_schemas import CENTROIDS_SCHEMA, SUMS_SCHEMA
from microclust.stages.workspace import Workspace
from microclust.topics.kmeans import Centroids, ClusterStatistics


def iter_vector_splits(workspace: Workspace, shard_index: int) -> Iterator[tuple[Array, Array]]:
    """Yield the representative indexes and the vectors of each split in a shard."""
    for split in workspace.iter_batches(get_vectors_file(shard_index)):
        yield split["representative_index"].to_numpy(), split["vector"].to_numpy()


def write_centroids(
    workspace: Workspace, round_number: int, centroids: Centroids, objectives: list[float]
) -> None:
    """Write, as one row, a round's initial `centroids` and the earlier rounds' `objectives`."""
    clusters = pl.DataFrame({"means": centroids.means, "weights": centroids.weights})
    row = clusters.select(pl.all().implode()).with_columns(
        pl.Series("objectives", [objectives], pl.List(pl.Float64)),
        sigma=pl.lit(centroids.sigma, pl.Float64),
    )
    workspace.write_frame(get_centroids_file(round_number), row, CENTROIDS_SCHEMA)


def read_centroids(workspace: Workspace, round_number: int) -> tuple[Centroids, list[float]]:
    name = get_centroids_file(round_number)
    workspace.verify_checksums([name])
    means, weights, objectives, sigma = (column[0] for column in workspace.read_frame(name))
    return Centroids(means.to_numpy(), weights.to_numpy(), sigma), objectives.to_list()


def write_sums(workspace: Workspace, name: str, sums: ClusterStatistics) -> None:
    frame = pl.DataFrame(dict(zip(SUMS_SCHEMA, sums, strict=True)))
    workspace.write_frame(name, frame, SUMS_SCHEMA)


def read_sums(workspace: Workspace, name: str) -> ClusterStatistics:
    return ClusterStatistics(*(column.to_numpy() for column in workspace.read_frame(name)))
