"""Link: verify one shard's candidate families, partition them into clusters, and read those."""

import polars as pl

from microclust.clustering.clusters import partition_families
from microclust.clustering.families import JoinPlan, verify_families
from microclust.clustering.frame_schemas import ASSIGNMENT_SCHEMA
from microclust.clustering.index_entries import build_index_entries
from microclust.roles.profiles import classify_texts
from microclust.scoring.content_features import compute_content_features
from microclust.settings import Settings
from microclust.stages.manifest import get_frame_file
from microclust.stages.nightly import NightlyStage
from microclust.stages.nightly.file_names import NightlyManifest
from microclust.stages.nightly.frame_schemas import FRAME_SCHEMAS
from microclust.stages.nightly.planning import read_join_plan
from microclust.stages.nightly.shard_output import NamedFrames
from microclust.stages.progress import track_progress
from microclust.stages.workspace import Workspace


def link_shard(workspace: Workspace, shard_index: int) -> None:
    """Write `LINKED_FRAMES`, with one partition in memory at a time."""
    manifest = NightlyManifest.from_workspace(workspace)
    plan = read_join_plan(workspace, manifest)
    partitions = manifest.list_family_partitions(shard_index)
    for partition in track_progress(partitions, len(partitions), NightlyStage.LINK, "partitions"):
        comments = workspace.read_frame(get_frame_file("families", partition)).rechunk()
        for name, frame in _link_partition(comments, manifest.settings, plan).items():
            workspace.write_frame(get_frame_file(name, partition), frame, FRAME_SCHEMAS[name])


def _link_partition(comments: pl.DataFrame, settings: Settings, plan: JoinPlan) -> NamedFrames:
    if settings.merge == "exact":
        comments = verify_families(comments, settings, plan)
    has_family = pl.len().over("family") >= min(settings.min_size, 2)
    comments = comments.filter(has_family | pl.col("set_aside")).with_columns(is_copy=False)
    comments = partition_families(comments, settings)
    members = comments.filter(pl.len().over("representative_id") >= settings.min_size).with_columns(
        cluster="representative_id", is_representative=pl.col("row") == pl.col("representative_id")
    )
    representatives = members.filter("is_representative")
    roles = representatives.select(
        "cluster", text_role=classify_texts(representatives["text"], settings)
    )
    return {
        "assignments": comments.select(*ASSIGNMENT_SCHEMA),
        "representatives": compute_content_features(members, settings).join(roles, on="cluster"),
        "index_entries": build_index_entries(members, settings),
    }
