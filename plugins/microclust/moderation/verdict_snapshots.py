"""Snapshots pending verdicts: copies what they judged, so that no re-run or pruning changes it.

Every writer does this first. A verdict inserted by SQL therefore applies to exactly the rows that
the moderator saw, however long it stays pending.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import polars as pl
from sqlalchemy import ColumnElement, Connection, Engine, Row, Table, false, select, true

from microclust.moderation.action_feed import append_run_actions, archive_deleted_comments
from microclust.moderation.active_verdicts import (
    add_judged_comments,
    read_active_verdicts,
    update_superseded_verdicts,
)
from microclust.moderation.comment_archive import find_archived_day
from microclust.moderation.comment_identity import hash_texts
from microclust.moderation.comment_lookup import locate_comments, read_first_flagged_days
from microclust.moderation.verdict_refresh import (
    PUBLISHED_CHANGE_SCHEMA,
    refresh_run,
    refresh_verdicts,
)
from microclust.moderation.verdict_targets import (
    copy_last_snapshot,
    read_clusters,
    read_family,
    snapshot_clusters,
)
from microclust.schemas import VerdictSnapshot
from microclust.store.bulk_io import build_in_condition, insert_frame, update_frame
from microclust.store.database import acquire_writer_lock, open_transaction
from microclust.store.tables import (
    archived_comments,
    clusters,
    comments,
    runs,
    verdict_comment_texts,
    verdict_comments,
    verdicts,
)
from microclust.store.verdict_sql import select_account_day, select_target_cluster

type VerdictRow = Row[*tuple[Any, ...]]

_JUDGED_COMMENT_SCHEMA = pl.Schema(
    {"verdict_id": pl.Int64, "day": pl.Date}
    | dict.fromkeys(["comment_id", "author", "text", "role"], pl.String)
)


@dataclass
class SnapshotResult:
    changes: pl.DataFrame = field(default_factory=PUBLISHED_CHANGE_SCHEMA.to_frame)
    """The current and archived comments whose resolution changed."""
    excluded_clusters: list[pl.DataFrame] = field(default_factory=list)
    """For each family verdict, the rows of `read_family` that it left out."""


def snapshot_active_verdicts(engine: Engine, day: date) -> VerdictSnapshot:
    """Return the active verdicts for a run of `day`, after applying any that are pending."""
    with open_transaction(engine) as connection:
        lock_and_snapshot_verdicts(connection)
        snapshot = read_active_verdicts(connection)
        return add_judged_comments(connection, snapshot, verdict_comments.c.day == day)


def lock_and_snapshot_verdicts(connection: Connection) -> None:
    """Acquire the writer lock, and bring every run up to date with every verdict."""
    acquire_writer_lock(connection)
    snapshot_pending_verdicts(connection)
    is_stale = runs.c.is_stale == true()
    if stale_run_ids := connection.scalars(select(runs.c.run_id).where(is_stale)).all():
        update_superseded_verdicts(connection)
        for run_id in stale_run_ids:
            archive_deleted_comments(connection, run_id)
            refresh_run(connection, run_id)
            append_run_actions(connection, run_id)
        connection.execute(runs.update().where(is_stale).values(is_stale=False))


def snapshot_pending_verdicts(
    connection: Connection, comment_conditions: Mapping[int, ColumnElement[bool]] | None = None
) -> SnapshotResult:
    """Snapshot and apply every pending verdict. The caller holds the writer lock.

    `comment_conditions` selects, by verdict id, the exact comment that a verdict is on.
    """
    pending = connection.execute(
        select(
            verdicts,
            select_target_cluster(verdicts).label("target_id"),
            select_account_day(verdicts).label("default_day"),
        )
        .where(verdicts.c.has_snapshot == false())
        .order_by(verdicts.c.verdict_id)
    ).all()
    result = SnapshotResult()
    if not pending:
        return result
    result.excluded_clusters = _snapshot_campaigns(
        connection, [verdict for verdict in pending if verdict.campaign_id is not None]
    )
    _snapshot_comments(
        connection,
        [verdict for verdict in pending if verdict.comment_id is not None],
        comment_conditions or {},
    )
    _set_account_days(connection, [verdict for verdict in pending if verdict.author is not None])
    # By id, since a SQL client may insert another verdict at any moment.
    verdict_ids = [verdict.verdict_id for verdict in pending]
    is_listed = build_in_condition(verdicts.c.verdict_id, verdict_ids)
    connection.execute(verdicts.update().where(is_listed).values(has_snapshot=True))
    result.changes = refresh_verdicts(connection, verdict_ids)
    return result


def _snapshot_campaigns(connection: Connection, pending: list[VerdictRow]) -> list[pl.DataFrame]:
    """Snapshot verdicts on campaigns, and return the clusters that each family verdict left out."""
    named = pl.DataFrame(
        [(row.verdict_id, row.verdict, row.target_id, row.family_id) for row in pending],
        {"verdict_id": pl.Int64, "verdict": pl.String, "cluster_id": pl.Int64, "family": pl.Int64},
        orient="row",
    ).drop_nulls("cluster_id")
    is_named = build_in_condition(clusters.c.cluster_id, named["cluster_id"])
    named = read_clusters(connection, is_named).join(named, on="cluster_id")
    update_frame(connection, verdicts, named.select("verdict_id", "cluster_id", "day"))

    targets, excluded_clusters = [named.filter(pl.col("family").is_null())], []
    for row in named.drop_nulls("family").iter_rows(named=True):
        family = read_family(connection, row["cluster_id"], row["verdict"])
        family = family.with_columns(
            verdict_id=pl.lit(row["verdict_id"], pl.Int64), verdict=pl.lit(row["verdict"])
        )
        targets.append(family.filter(pl.col("exclusion").is_null()))
        excluded_clusters.append(family.drop_nulls("exclusion"))
    for group in pl.concat(targets, how="diagonal").partition_by("settings"):
        snapshot_clusters(connection, group)
    for verdict in pending:
        if verdict.target_id is None and verdict.day is None:
            copy_last_snapshot(connection, verdict.verdict_id, verdict.campaign_id)
    return excluded_clusters


def _snapshot_comments(
    connection: Connection, pending: list[VerdictRow], conditions: Mapping[int, ColumnElement[bool]]
) -> None:
    """Snapshot verdicts on comments. A verdict on an id that is not stored has no effect."""
    rows = []
    for verdict, day, table, condition in _iter_named_comments(connection, pending, conditions):
        _set_verdict_day(connection, verdict, day)
        query = select(*table.c["comment_id", "author", "text", "role"]).where(condition)
        rows += [(verdict.verdict_id, day, *row) for row in connection.execute(query)]
    judged = pl.DataFrame(rows, _JUDGED_COMMENT_SCHEMA, orient="row")
    judged = judged.with_columns(
        hash_texts(judged["text"]), number=pl.int_range(pl.len()).over("verdict_id")
    )
    insert_frame(connection, verdict_comments, judged)
    insert_frame(connection, verdict_comment_texts, judged.filter(number=0))


def _iter_named_comments(
    connection: Connection, pending: list[VerdictRow], conditions: Mapping[int, ColumnElement[bool]]
) -> Iterator[tuple[VerdictRow, date, Table, ColumnElement[bool]]]:
    """Yield each verdict whose comment is stored, with its day, its table and its condition."""
    ids_by_day = defaultdict(list)
    for verdict in pending:
        if verdict.verdict_id not in conditions:
            ids_by_day[verdict.day].append(verdict.comment_id)
    locations = {
        day: locate_comments(connection, comments.c.comment_id, comment_ids, day)
        for day, comment_ids in ids_by_day.items()
    }
    for verdict in pending:
        if verdict.verdict_id in conditions:
            yield verdict, verdict.day, comments, conditions[verdict.verdict_id]
        elif location := locations[verdict.day].get(verdict.comment_id):
            has_record = build_in_condition(comments.c.record, location.records)
            is_named = (comments.c.run_id == location.run_id) & has_record
            yield verdict, location.day, comments, is_named
        elif day := find_archived_day(connection, verdict.comment_id, verdict.day):
            archived = archived_comments.c
            is_named = (archived.comment_id == verdict.comment_id) & (archived.day == day)
            yield verdict, day, archived_comments, is_named


def _set_verdict_day(connection: Connection, verdict: VerdictRow, day: date | None) -> None:
    if day != verdict.day:
        is_verdict = verdicts.c.verdict_id == verdict.verdict_id
        connection.execute(verdicts.update().where(is_verdict).values(day=day))


def _set_account_days(connection: Connection, pending: list[VerdictRow]) -> None:
    """Store the first day that each account verdict applies to, or NULL for every day.

    The default is the first day that could have drawn a moderator to the account. A verdict also
    covers the days of a `spam` verdict that it replaces, and of an equal one.
    """
    authors = {verdict.author for verdict in pending if verdict.day is None}
    active_days = read_first_flagged_days(connection, authors)
    latest = locate_comments(connection, comments.c.author, authors - active_days.keys(), None)
    active_days |= {author: location.day for author, location in latest.items()}
    for verdict in pending:
        days: list[date | None] = [verdict.default_day]
        if verdict.day is None and verdict.author in active_days:
            days.append(active_days[verdict.author])
        previous = connection.execute(
            select(*verdicts.c["verdict", "day"])
            .where(verdicts.c.author == verdict.author, verdicts.c.undone_at.is_(None))
            .where(verdicts.c.verdict_id < verdict.verdict_id)
            .order_by(verdicts.c.verdict_id.desc())
        ).first()
        if previous and previous.verdict in ("spam", verdict.verdict):
            days.append(previous.day)
        _set_verdict_day(connection, verdict, None if None in days else min(filter(None, days)))
