"""Writes a nightly run to the database, in one transaction."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import polars as pl
from sqlalchemy import Connection, Engine

from microclust import __version__
from microclust.clustering.frame_store import FrameStore
from microclust.errors import MicroclustError
from microclust.moderation.active_verdicts import read_active_verdicts
from microclust.moderation.campaign_tracking import assign_campaign_ids
from microclust.moderation.verdict_refresh import refresh_run
from microclust.moderation.verdict_resolution import resolve_cluster_verdicts
from microclust.moderation.verdict_snapshots import lock_and_snapshot_verdicts
from microclust.roles.contact_offers import mark_offered_contacts
from microclust.runs.audit_storage import insert_audit
from microclust.runs.classifier_storage import insert_classifier
from microclust.runs.cluster_groups import assign_group_ids
from microclust.runs.comment_storage import CommentSummary, insert_comments, summarize_comments
from microclust.runs.contact_ranking import insert_contact_scores
from microclust.runs.history_storage import write_history
from microclust.runs.publishing import mark_run_published
from microclust.runs.replacement_guard import is_too_small_to_publish
from microclust.runs.run_rows import insert_run
from microclust.schemas import RunResult
from microclust.store import tables
from microclust.store.bulk_io import insert_frame, read_frame, truncate_indexed_text
from microclust.store.database import open_transaction, refresh_statistics
from microclust.store.views import FLAGGED_SCORE


def load_run(engine: Engine, result: RunResult, store: FrameStore | None = None) -> int:
    """Store `result`, publish it unless it is a trial, and return its run id.

    A run that an earlier attempt has already stored is left unchanged. The comments are sorted in
    `store`, or in memory.
    """
    counts = asdict(result.row_counts)
    if not counts["clustered"] + counts["alone"] + counts["set_aside"]:
        raise MicroclustError(f"{result.dump} has no comments, so nothing was stored or replaced.")
    with open_transaction(engine) as connection:
        run_id, is_new = insert_run(
            connection,
            tables.runs,
            result.key,
            day=result.settings.get_day(),
            dump=result.dump,
            settings=result.settings.model_dump_json(),
            version=__version__,
            last_verdict_id=result.verdicts.last_verdict_id,
            clusters=len(result.clusters),
            flagged=len(result.clusters.filter(pl.col("score") >= FLAGGED_SCORE)),
            bad_bytes=result.bad_byte_count,
            records=counts.pop("rows"),
            **counts,
        )
        if is_new:
            clusters = assign_group_ids(_assign_cluster_ids(result.clusters, run_id))
            summary = summarize_comments(result, clusters)
            _insert_run_data(connection, run_id, result, summary, store or FrameStore())
            # Up to here, concurrent loads do not wait for each other.
            lock_and_snapshot_verdicts(connection)
            _insert_clusters(connection, run_id, result, clusters, summary)
    return run_id


def _assign_cluster_ids(clusters: pl.DataFrame, run_id: int) -> pl.DataFrame:
    """Number clusters in queue order. A family takes the id of its first cluster."""
    first_id = run_id * tables.IDS_PER_RUN + 1
    return (
        clusters.sort("score", "size", "sample_text", "role", descending=[True, True, False, False])
        .with_columns(cluster_id=first_id + pl.int_range(pl.len(), dtype=pl.Int64))
        .with_columns(family_id=pl.col("cluster_id").min().over("family"))
    )


def _insert_run_data(
    connection: Connection,
    run_id: int,
    result: RunResult,
    summary: CommentSummary,
    store: FrameStore,
) -> None:
    """Insert every table that needs no lock."""
    with ThreadPoolExecutor(1) as pool:
        contacts = pool.submit(_build_contact_rows, result.contacts, summary.referenced)
        insert_comments(connection, run_id, result, summary.keys, store)
    timings = pl.DataFrame([asdict(timing) for timing in result.timings], infer_schema_length=None)
    frames = {
        tables.contacts: contacts.result(),
        tables.accounts: result.accounts,
        tables.rejects: result.rejects.with_row_index("number", 1),
        tables.timings: timings.with_row_index("step", 1),
    }
    for table, frame in frames.items():
        insert_frame(connection, table, frame, run_id=run_id)
    write_history(connection, run_id, result.history)
    insert_audit(connection, run_id, result.audit, summary.referenced)
    insert_classifier(connection, run_id, result.classifier)
    insert_contact_scores(connection, run_id, result, summary.referenced)


def _build_contact_rows(contacts: pl.DataFrame, comments: pl.DataFrame) -> pl.DataFrame:
    return (
        mark_offered_contacts(contacts, comments)
        .with_columns(truncate_indexed_text(contacts["value"]))
        .unique()
        .join(comments.select("row", "record", "cluster_id"), on="row")
        .sort("record")
    )


def _insert_clusters(
    connection: Connection,
    run_id: int,
    result: RunResult,
    clusters: pl.DataFrame,
    summary: CommentSummary,
) -> None:
    """Insert the clusters and publish the run. The caller holds the writer lock."""
    settings, members = result.settings, summary.keys.drop_nulls("cluster_id")
    counts = members.group_by("cluster_id", "verdict_id", "verdict_source").len("comment_count")
    counts = counts.cast({"verdict_source": pl.String})
    clusters = clusters.join(resolve_cluster_verdicts(counts, result.verdicts), on="cluster_id")
    should_publish = settings.publish and not is_too_small_to_publish(
        connection, run_id, settings.min_comment_ratio
    )
    if should_publish:
        members = members.select(
            "cluster_id", pl.col("variant").reinterpret(signed=True), "verdict_id"
        )
        campaign_ids = assign_campaign_ids(
            connection, settings.get_day(), settings, clusters, members
        )
        clusters = clusters.join(campaign_ids, on="cluster_id")
    insert_frame(connection, tables.clusters, clusters.sort("cluster_id"), run_id=run_id)
    _insert_anonymous_authors(connection, summary.anonymous_authors)

    active = read_active_verdicts(connection)
    if active.fingerprint != result.verdicts.fingerprint:
        refresh_run(connection, run_id)
        # As `undo_verdicts` does for the runs that are already stored.
        if len(result.verdicts.verdicts.join(active.verdicts, on="verdict_id", how="anti")):
            is_run = tables.runs.c.run_id == run_id
            connection.execute(tables.runs.update().where(is_run).values(last_verdict_id=0))
    if should_publish:
        mark_run_published(connection, run_id)
    else:
        refresh_statistics(connection)


def _insert_anonymous_authors(connection: Connection, authors: pl.Series) -> None:
    if len(authors):
        stored = read_frame(connection, tables.anonymous_authors.select())
        names = truncate_indexed_text(authors).to_frame()
        insert_frame(
            connection, tables.anonymous_authors, names.join(stored, on="author", how="anti")
        )
