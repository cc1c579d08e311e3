"""Canopies: the map step of canopy clustering, on each split of one shard."""

import logging

import polars as pl
from threadpoolctl import threadpool_limits

from microclust.runtime.array_types import Array
from microclust.runtime.parallel import map_in_threads
from microclust.stages.topics.array_io import iter_vector_splits
from microclust.stages.topics.file_names import (
    TopicManifest,
    get_canopies_file,
)
from microclust.stages.topics.frame_schemas import CANOPIES_SCHEMA
from microclust.stages.workspace import Workspace
from microclust.topics import canopies

log = logging.getLogger(__name__)


def build_shard_canopies(workspace: Workspace, shard_index: int) -> None:
    thresholds = canopies.Thresholds(*TopicManifest.from_workspace(workspace).map_thresholds)

    def build_split_canopies(split: tuple[Array, Array]) -> pl.DataFrame:
        representative_indexes, vectors = split
        centroids, sizes = canopies.build_canopies(vectors, thresholds)
        # Sorting by this key restores the order of the splits, whatever the shard count.
        split_key = pl.lit(int(representative_indexes.max(initial=0)), pl.UInt32)
        frame = pl.DataFrame({"centroid": centroids, "size": sizes})
        return frame.with_columns(split_key=split_key)

    with threadpool_limits(1):
        splits = iter_vector_splits(workspace, shard_index)
        shard_canopies = pl.concat(map_in_threads(build_split_canopies, splits))
        log.info("canopies: %s in shard %d", f"{len(shard_canopies):,}", shard_index)
        workspace.write_frame(get_canopies_file(shard_index), shard_canopies, CANOPIES_SCHEMA)
