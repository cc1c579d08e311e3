"""The two reduce steps: canopies to initial centroids, and a round's sums to new centroids."""

import logging

from threadpoolctl import threadpool_limits

from microclust.stages.topics.array_io import read_centroids, read_sums, write_centroids
from microclust.stages.topics.file_names import (
    SAMPLE_FILE,
    THRESHOLDS_FILE,
    TopicManifest,
    get_centroids_file,
    get_sums_file,
)
from microclust.stages.topics.sharded_stages import ASSIGN, CANOPIES
from microclust.stages.workspace import Workspace
from microclust.topics import initialization, kmeans
from microclust.topics.canopies import Canopies

log = logging.getLogger(__name__)


def initialize_centroids(workspace: Workspace) -> None:
    """Write the centroids of round 1, and the thresholds that produced them."""
    manifest = TopicManifest.from_workspace(workspace)
    canopy_files = manifest.list_shard_files("canopies")
    CANOPIES.rerun_corrupt_shards(workspace, canopy_files)
    workspace.verify_checksums([SAMPLE_FILE])
    sample = workspace.read_frame(SAMPLE_FILE)["vector"].to_numpy()
    # Canopy clustering depends on input order, which must not depend on the shard count.
    frame = workspace.read_frame(*canopy_files).sort("split_key", maintain_order=True)
    canopies = Canopies(frame["centroid"].to_numpy(), frame["size"].to_numpy())
    with threadpool_limits(1):
        reduce_thresholds, centroids = initialization.initialize_centroids(
            canopies, sample, manifest.settings
        )

    log.info("start: %s canopies make %d topics", f"{len(frame):,}", len(centroids.means))
    thresholds = (*manifest.map_thresholds, *reduce_thresholds)
    workspace.write_json(
        THRESHOLDS_FILE, dict(zip(("t1", "t2", "t3", "t4"), thresholds, strict=True))
    )
    write_centroids(workspace, 1, centroids, [])


def update_centroids(workspace: Workspace, round_number: int) -> None:
    """Write the centroids of the next round, unless valid ones already exist."""
    if workspace.has_valid_checksum(get_centroids_file(round_number + 1)):
        return
    manifest = TopicManifest.from_workspace(workspace)
    sum_files = [get_sums_file(round_number, index) for index in range(manifest.shard_count)]
    ASSIGN.rerun_corrupt_shards(workspace, sum_files)
    sums = kmeans.ClusterStatistics.from_parts(read_sums(workspace, name) for name in sum_files)
    centroids, objectives = read_centroids(workspace, round_number)
    centroids, objective = kmeans.update_centroids(
        sums, centroids, weighted=manifest.settings.weighted
    )
    write_centroids(workspace, round_number + 1, centroids, [*objectives, objective])
    log.info("round %d: the objective is %s", round_number, f"{objective:,.1f}")


def is_last_round(workspace: Workspace, round_number: int) -> bool:
    """Return whether k-means converged or reached `max_rounds` in a completed round."""
    settings = TopicManifest.from_workspace(workspace).settings
    _, objectives = read_centroids(workspace, round_number + 1)
    return round_number >= settings.max_rounds or kmeans.has_converged(
        objectives, settings.tolerance
    )
