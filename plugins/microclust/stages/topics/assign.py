"""Assign: the k-means assignment step on one shard, reduced to per-cluster counts and sums."""

from threadpoolctl import threadpool_limits

from microclust.runtime.parallel import map_in_threads
from microclust.stages.topics.array_io import iter_vector_splits, read_centroids, write_sums
from microclust.stages.topics.file_names import find_latest_round, get_sums_file
from microclust.stages.workspace import Workspace
from microclust.topics.kmeans import ClusterStatistics, compute_statistics


def assign_shard(workspace: Workspace, shard_index: int) -> None:
    with threadpool_limits(1):
        round_number = find_latest_round(workspace)
        centroids, _ = read_centroids(workspace, round_number)
        splits = (vectors for _, vectors in iter_vector_splits(workspace, shard_index))
        sums = ClusterStatistics.from_parts(
            map_in_threads(lambda vectors: compute_statistics(vectors, centroids), splits)
        )
        write_sums(workspace, get_sums_file(round_number, shard_index), sums)
