"""Filter: join one shard's partitions of the sketches, which gives the candidate matches."""

import polars as pl

from microclust.clustering.sketches import compute_candidate_edges
from microclust.stages.nightly import NightlyStage
from microclust.stages.nightly.file_names import NightlyManifest
from microclust.stages.nightly.shard_output import write_shard_frames
from microclust.stages.progress import track_progress
from microclust.stages.workspace import Workspace


def filter_shard(workspace: Workspace, shard_index: int) -> None:
    """Write a spanning forest for each partition and measure, with only one in memory."""
    manifest = NightlyManifest.from_workspace(workspace)

    def compute_edges(frame_name: str) -> pl.DataFrame:
        names = manifest.list_shard_files(frame_name)
        byte_count = sum(map(workspace.get_file_size, names))
        return compute_candidate_edges(
            workspace.iter_batches(*names), byte_count, manifest.settings, manifest.comment_count
        )

    frame_names = manifest.list_sketch_frames(manifest.list_sketch_partitions(shard_index))
    batches = (
        {"edges": compute_edges(name)}
        for name in track_progress(frame_names, len(frame_names), NightlyStage.FILTER, "partitions")
    )
    write_shard_frames(workspace, shard_index, ["edges"], batches)
