"""Load: write the run to the database and, unless it is a trial, publish it."""

import logging

import polars as pl
from sqlalchemy import Engine

from microclust.runs.loading import load_run
from microclust.schemas import RowCounts, RunResult
from microclust.stages.nightly import CLUSTERING_STAGES, NightlyStage
from microclust.stages.nightly.file_names import (
    CLASSIFIER_FILE,
    MERGED_FILES,
    REJECTS_FILE,
    NightlyManifest,
    read_verdict_snapshot,
)
from microclust.stages.spilling import open_frame_store
from microclust.stages.timings import read_timings, record_timing
from microclust.stages.workspace import FileBatches, Workspace

log = logging.getLogger(__name__)


def load_result(workspace: Workspace, engine: Engine) -> int:
    """Store the run and return its id."""
    log.info("load: storing the run")
    manifest = NightlyManifest.from_workspace(workspace)
    with (
        record_timing(workspace, NightlyStage.LOAD),
        open_frame_store(workspace, manifest.family_partition_count) as store,
    ):
        return load_run(engine, _read_run_result(workspace, manifest), store)


def _read_run_result(workspace: Workspace, manifest: NightlyManifest) -> RunResult:
    index_files = manifest.list_partition_files("index_entries")
    workspace.verify_checksums(
        [REJECTS_FILE, CLASSIFIER_FILE, *MERGED_FILES.values(), *index_files]
    )
    comments = FileBatches(workspace, [MERGED_FILES["comments"]])
    counts = (batch.select(pl.col("cluster").count(), pl.sum("set_aside")) for batch in comments)
    clustered_count, over_budget_count = pl.concat(counts).sum().row(0)
    return RunResult(
        key=manifest.key,
        dump=manifest.dump_name,
        settings=manifest.settings,
        row_counts=RowCounts(
            rows=manifest.row_count,
            clustered=clustered_count,
            alone=manifest.comment_count - clustered_count - over_budget_count,
            set_aside=over_budget_count,
            blank=manifest.blank_count,
            repeated=manifest.repeated_count,
            rejected=manifest.rejected_count,
        ),
        bad_byte_count=manifest.bad_byte_count,
        timings=read_timings(
            workspace, [NightlyStage.SPLIT, *CLUSTERING_STAGES], manifest.shard_count
        ),
        verdicts=read_verdict_snapshot(workspace),
        rejects=workspace.read_frame(REJECTS_FILE),
        classifier=workspace.read_frame(CLASSIFIER_FILE),
        comments=comments,
        clusters=workspace.read_frame(MERGED_FILES["clusters"]),
        contacts=workspace.read_frame(MERGED_FILES["contacts"]),
        accounts=workspace.read_frame(MERGED_FILES["accounts"]),
        audit=workspace.read_frame(MERGED_FILES["audit"]),
        history=FileBatches(workspace, [MERGED_FILES["history"]]),
        index_entries=FileBatches(workspace, index_files),
    )
