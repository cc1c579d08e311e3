"""Reads the comments that a run may store, and groups them as the link stage did."""

from typing import NamedTuple

import numpy as np
import polars as pl

from microclust.clustering.clusters import assign_lone_comments, select_clusterable_rows
from microclust.clustering.frame_store import Batches, FrameStore, copy_buffers
from microclust.runtime.array_types import Array
from microclust.schemas import CONTACT_SCHEMA, HISTORY_SCHEMA, VerdictSnapshot
from microclust.scoring.label_features import label_contacts
from microclust.scoring.posting_history import HistoryComparison
from microclust.scoring.profile_features import find_advertising_profiles, select_profile_contacts
from microclust.stages.nightly.comment_selection import find_implicated_rows, find_suspect_rows
from microclust.stages.nightly.file_names import (
    HISTORY_FILE,
    MERGED_FILES,
    POSTINGS_FILE,
    NightlyManifest,
)
from microclust.stages.nightly.split_lookup import SplitLookup, filter_rows
from microclust.stages.nightly.split_scan import scan_splits
from microclust.stages.workspace import FileBatches, Workspace


class GatheredComments(NamedTuple):
    batches: Batches
    """One for each partition of the families. Beside a split's columns, they have is_pinned,
    advertising_profile, `ASSIGNMENT_SCHEMA` and `RECURRENCE_SCHEMA`."""
    text_contacts: pl.DataFrame
    contacts: pl.DataFrame
    """Those in texts and in profiles."""
    matches: pl.DataFrame


def gather_comments(
    workspace: Workspace,
    manifest: NightlyManifest,
    verdicts: VerdictSnapshot,
    min_score: int,
    store: FrameStore,
) -> GatheredComments:
    """Also write tonight's history, which covers the comments that are not stored too."""
    settings, splits = manifest.settings, SplitLookup(workspace, manifest)
    assignment_batches = FileBatches(workspace, manifest.list_partition_files("assignments"))
    matches = workspace.read_frame(*manifest.list_shard_files("matches"))
    text_contacts = workspace.read_frame(*manifest.list_shard_files("contacts"))
    text_contacts = text_contacts.sort("row", maintain_order=True)
    scan = scan_splits(workspace, splits, verdicts, min_score, settings)
    profiles = select_profile_contacts(scan.profiles)
    profile_contacts = profiles.drop_nulls("value")
    contacts = pl.concat([text_contacts, profile_contacts.select(*CONTACT_SCHEMA)])
    advertising_profiles = find_advertising_profiles(
        profiles, label_contacts(profile_contacts, verdicts, settings)
    )
    comparison = HistoryComparison(
        FileBatches(workspace, [POSTINGS_FILE]), FileBatches(workspace, [HISTORY_FILE]), settings
    )

    is_suspect = splits.build_row_mask(scan.suspects["row"])
    suspect_families = pl.concat(filter_rows(batch, is_suspect) for batch in assignment_batches)
    is_pinned = splits.build_row_mask(
        find_implicated_rows(text_contacts, matches, verdicts),
        scan.judged_comments["row"],
        find_suspect_rows(scan.suspects, suspect_families, text_contacts, settings),
        advertising_profiles["row"],
    )
    is_repeat = splits.build_row_mask(comparison.candidate_rows)
    is_selected = splits.build_row_mask(contacts["row"], scan.judged_authors["row"])
    is_selected |= is_pinned | is_repeat
    batches = _read_partitions(splits, manifest, assignment_batches, is_selected, is_pinned, store)

    history, recurrences = comparison.confirm_candidates(
        pl.concat(
            copy_buffers(filter_rows(batch.select("row", "text"), is_repeat)) for batch in batches
        )
    )
    workspace.write_batches(MERGED_FILES["history"], history, HISTORY_SCHEMA)

    def add_columns(comments: pl.DataFrame, assignments: pl.DataFrame) -> pl.DataFrame:
        added = comments.select("row", is_pinned=is_pinned[comments["row"]])
        for frame in (assignments, advertising_profiles, recurrences):
            added = added.join(frame, on="row", how="left", maintain_order="left")
        return comments.drop("partition").hstack(assign_lone_comments(added).drop("row"))

    return GatheredComments(
        store.materialize(map(add_columns, batches, assignment_batches, strict=True)),
        text_contacts,
        contacts.unique(maintain_order=True),
        matches,
    )


def _read_partitions(
    splits: SplitLookup,
    manifest: NightlyManifest,
    assignment_batches: Batches,
    is_selected: Array,
    is_pinned: Array,
    store: FrameStore,
) -> Batches:
    """Return the selected comments and the clusterable ones, with lone comments in any batch."""
    partition_indices = np.arange(manifest.family_partition_count, dtype=np.uint16)
    partitions = np.tile(partition_indices, len(is_selected) // len(partition_indices) + 1)
    for partition, assignments in enumerate(assignment_batches):
        rows = assignments["row"].to_numpy()
        partitions[rows] = partition
        is_selected[rows] |= select_clusterable_rows(
            assignments.with_columns(is_pinned=is_pinned[rows]), manifest.settings.min_size
        ).to_numpy()
    batches = (
        comments.with_columns(partition=partitions[comments["row"]])
        for comments in splits.iter_comments(lambda split: filter_rows(split, is_selected))
    )
    return store.repartition(batches, pl.col("partition"))
