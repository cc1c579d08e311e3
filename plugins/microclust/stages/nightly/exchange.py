"""Exchange: union the shards' edges into families, and gather each family's texts in one file."""

from itertools import chain

import numpy as np
import polars as pl

from microclust.clustering import representative_merge
from microclust.clustering.families import compute_duplicate_edges, compute_roots
from microclust.clustering.floods.membership import compute_flood_edges
from microclust.runtime.array_types import Array
from microclust.stages.nightly import NightlyStage
from microclust.stages.nightly.file_names import NightlyManifest
from microclust.stages.nightly.frame_schemas import FAMILY_TEXTS_SCHEMA
from microclust.stages.nightly.sharded_stages import FILTER, PREPARE
from microclust.stages.nightly.split_lookup import SplitLookup, filter_rows
from microclust.stages.progress import track_progress
from microclust.stages.spilling import write_partitions
from microclust.stages.timings import record_timing
from microclust.stages.workspace import Workspace


def exchange_families(workspace: Workspace) -> None:
    """Write the input of the link stage, unless it already exists. It omits lone comments."""
    manifest = NightlyManifest.from_workspace(workspace)
    names = manifest.list_partition_files("families")
    if workspace.has_valid_checksums(names):
        return
    splits = SplitLookup.open_verified(workspace, manifest)
    edge_stage = FILTER if manifest.is_exact_merge else PREPARE
    edge_stage.rerun_corrupt_shards(workspace, manifest.list_shard_files("edges"))
    with record_timing(workspace, NightlyStage.EXCHANGE):
        families, is_set_aside = _find_families(workspace, manifest, splits)
        is_linked = families != np.arange(len(families), dtype=families.dtype)
        is_linked[families[is_linked]] = True
        is_linked |= is_set_aside | (manifest.settings.min_size == 1)

        def select_linked(split: pl.DataFrame) -> pl.DataFrame:
            rows = split["row"].to_numpy()
            split = split.with_columns(family=families[rows], set_aside=is_set_aside[rows])
            return split.select(*FAMILY_TEXTS_SCHEMA).filter(is_linked[rows])

        batches = splits.iter_results(select_linked, reads_metadata=False)
        batches = track_progress(batches, manifest.split_count, NightlyStage.EXCHANGE, "splits")
        write_partitions(workspace, names, batches, pl.col("family").hash())


def _find_families(
    workspace: Workspace, manifest: NightlyManifest, splits: SplitLookup
) -> tuple[Array, Array]:
    """Return two arrays by row: its family, and whether it is set aside."""
    edge_files, variants = (
        manifest.list_shard_files("edges"),
        splits.read_annotations("row", "variant"),
    )
    if manifest.is_exact_merge:
        flood_members = pl.concat(batch.drop_nulls("flood") for batch in splits.iter_annotations())
        known_edges = compute_duplicate_edges(variants), compute_flood_edges(flood_members)
        edge_frames = chain(workspace.iter_batches(*edge_files), known_edges)
        return compute_roots(manifest.row_count + 1, edge_frames), splits.build_row_mask()
    edges = workspace.read_frame(*edge_files)
    rows = representative_merge.select_representatives(edges, variants)["row"]
    is_representative = splits.build_row_mask(rows)
    representatives = pl.concat(
        splits.iter_comments(lambda split: filter_rows(split, is_representative))
    )
    edges = representative_merge.merge_clusters(edges, representatives, manifest.settings)
    is_set_aside = splits.build_row_mask(edges.filter("set_aside")["row"])
    return compute_roots(manifest.row_count + 1, [edges]), is_set_aside
