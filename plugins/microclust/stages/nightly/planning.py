"""Plans the join from a sample: the feature order, and partitions that fit `max_memory_mb`."""

import math
from typing import NamedTuple

import polars as pl

from microclust.clustering.families import JoinPlan
from microclust.clustering.features import compute_text_features
from microclust.clustering.sketches import choose_partition_count
from microclust.clustering.text_sample import TextSample
from microclust.runtime.ragged_array import RaggedArray
from microclust.settings import Settings
from microclust.similarity.feature_order import FeatureOrder
from microclust.stages.nightly.file_names import NightlyManifest, get_order_file
from microclust.stages.nightly.frame_schemas import FEATURE_ORDER_SCHEMA
from microclust.stages.workspace import Workspace

ORDER_SAMPLE_SIZE = 100_000
PROCESS_MEGABYTES = 900
"""The interpreter, libraries, tables and buffers of a job."""
LINK_BYTES_PER_TEXT_BYTE = 12
"""If every text has a near-duplicate."""


class PartitionCounts(NamedTuple):
    """Both are multiples of the shard count."""

    sketch_partition_count: int
    family_partition_count: int


def write_join_plan(
    workspace: Workspace,
    sample: TextSample,
    comment_count: int,
    text_bytes: int,
    shard_count: int,
    settings: Settings,
) -> PartitionCounts:
    """Write the feature order of each measure. Any order gives the same matches."""
    sets = compute_text_features(sample.texts, settings).sets
    scale = comment_count / len(sample.texts)
    max_bytes = (settings.max_memory_mb - PROCESS_MEGABYTES) * 10**6
    sketch_counts = []
    for measure in settings.measures:
        ragged = RaggedArray.from_series(sets[measure])
        ranks = pl.DataFrame({"rank": FeatureOrder.from_sets(ragged).ranks})
        workspace.write_frame(get_order_file(measure), ranks, FEATURE_ORDER_SCHEMA)
        sketch_counts.append(choose_partition_count(ragged.sizes, scale, settings, max_bytes))

    def round_up(partition_count: float) -> int:
        return shard_count * math.ceil(partition_count / shard_count)

    return PartitionCounts(
        round_up(max(sketch_counts)) if settings.merge == "exact" else 0,
        round_up(LINK_BYTES_PER_TEXT_BYTE * text_bytes / max_bytes),
    )


def read_join_plan(workspace: Workspace, manifest: NightlyManifest) -> JoinPlan:
    orders = {
        measure: FeatureOrder(
            workspace.read_frame(get_order_file(measure))["rank"].to_numpy(writable=True)
        )
        for measure in manifest.settings.measures
    }
    return JoinPlan(orders, manifest.comment_count)
