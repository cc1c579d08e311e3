"""The only writer of the derived verdict columns of stored comments and clusters.

The caller holds the writer lock.
"""

from collections.abc import Collection, Iterable

import polars as pl
from sqlalchemy import ColumnElement, Connection, false, func, select

from microclust.moderation.action_feed import append_verdict_actions
from microclust.moderation.active_verdicts import (
    add_judged_comments,
    read_active_verdicts,
    update_superseded_verdicts,
)
from microclust.moderation.affected_comments import iter_affected_conditions
from microclust.moderation.comment_identity import hash_texts
from microclust.moderation.verdict_counts import update_verdict_counts
from microclust.moderation.verdict_matching import match_verdicts
from microclust.moderation.verdict_resolution import (
    resolve_cluster_verdicts,
    resolve_comment_verdicts,
)
from microclust.roles.contact_offers import find_offered_contacts
from microclust.schemas import RESOLUTION_SCHEMA, VerdictSnapshot
from microclust.store.bulk_io import read_frame, update_frame
from microclust.store.id_conditions import iter_id_conditions
from microclust.store.tables import (
    clusters,
    comments,
    contacts,
    current_runs,
    runs,
    verdict_comments,
)

_COMMENT_KEY = ["run_id", "record"]
_MIN_ROWS_PER_UPDATE = 50
"""Fewer comments with one resolution are not worth a statement of their own."""

CHANGE_SCHEMA = pl.Schema(
    {
        "run_id": pl.Int64,
        "record": pl.Int64,
        "comment_id": pl.String,
        "old_verdict_id": pl.Int64,
        "verdict_id": pl.Int64,
    }
)
PUBLISHED_CHANGE_SCHEMA = pl.Schema(
    {
        "day": pl.Date,
        "comment_id": pl.String,
        "old_verdict_id": pl.Int64,
        "verdict_id": pl.Int64,
        "is_archived": pl.Boolean,
    }
)


def refresh_verdicts(connection: Connection, verdict_ids: Collection[int]) -> pl.DataFrame:
    """Update every run after `verdict_ids` were recorded or undone.

    Return `PUBLISHED_CHANGE_SCHEMA` for the changed comments of the current runs and the archive.
    """
    changed_ids = {*verdict_ids, *update_superseded_verdicts(connection)}
    run_days = {run.run_id: run.day for run in connection.execute(select(*runs.c["run_id", "day"]))}
    changes = _refresh_comments(
        connection, iter_affected_conditions(connection, changed_ids, run_days)
    )
    archived = append_verdict_actions(connection, changed_ids, changes)
    current = changes.join(read_frame(connection, select(current_runs)), on="run_id")
    frames = [
        current.with_columns(is_archived=False),
        archived.with_columns(verdict_id="new_verdict_id", is_archived=True),
    ]
    return pl.concat(frame.select(*PUBLISHED_CHANGE_SCHEMA) for frame in frames)


def refresh_run(connection: Connection, run_id: int) -> pl.DataFrame:
    """Resolve all of a run's comments and clusters again. Return `CHANGE_SCHEMA`."""
    changes = _refresh_comments(connection, [comments.c.run_id == run_id])
    # A cluster can be out of date though its comments are not, since a load inserts it later.
    query = select(clusters.c.cluster_id).where(clusters.c.run_id == run_id)
    refresh_clusters(connection, read_frame(connection, query)["cluster_id"])
    return changes


def refresh_clusters(connection: Connection, cluster_ids: pl.Series) -> None:
    """Derive the verdicts of clusters from those of their comments."""
    _write_clusters(connection, cluster_ids, read_active_verdicts(connection))


def _refresh_comments(
    connection: Connection, conditions: Iterable[ColumnElement[bool]]
) -> pl.DataFrame:
    stored = _read_comments(connection, conditions)
    if stored.is_empty():
        return CHANGE_SCHEMA.to_frame()
    texts = stored.select("text").unique().with_row_index("row")
    snapshot = add_judged_comments(
        connection,
        read_active_verdicts(connection),
        verdict_comments.c.day.in_(stored["day"].unique().to_list()),
        hash_texts(texts["text"]),
    )
    matches = (
        match_verdicts(texts, snapshot)
        .join(texts, on="row")
        .drop("row")
        .join(stored.select("row", "text"), on="text")
        .drop("text")
    )
    resolved = resolve_comment_verdicts(
        stored, _read_contacts(connection, stored), matches, snapshot
    )
    changes = resolved.join(
        stored, on=["row", *RESOLUTION_SCHEMA], how="anti", nulls_equal=True
    ).join(
        stored.select(
            "row", *_COMMENT_KEY, "comment_id", "cluster_id", old_verdict_id="verdict_id"
        ),
        on="row",
    )
    _write_comments(connection, changes)
    update_verdict_counts(connection, stored.join(changes, on="row", how="semi"), changes)
    _write_clusters(connection, changes["cluster_id"].drop_nulls(), snapshot)
    return changes.select(*CHANGE_SCHEMA)


def _read_comments(
    connection: Connection, conditions: Iterable[ColumnElement[bool]]
) -> pl.DataFrame:
    """Return the comments that any of `conditions` selects, with their day and a `row` number."""
    query = select(
        *comments.c[*_COMMENT_KEY, "cluster_id", "comment_id", "id_source", "author", "text"],
        *comments.c["role", *RESOLUTION_SCHEMA],
    )
    frames = [read_frame(connection, query.where(where)) for where in [false(), *conditions]]
    return (
        pl.concat(frames)
        .unique(_COMMENT_KEY)
        .join(read_frame(connection, select(*runs.c["run_id", "day"])), on="run_id")
        .with_columns(pl.col("role").fill_null("plain"), pl.col("id_source").fill_null("site"))
        .with_row_index("row")
    )


def _read_contacts(connection: Connection, stored: pl.DataFrame) -> pl.DataFrame:
    """Return row, value and is_offered for the contacts of `stored`.

    This is not a SQL join, which PostgreSQL plans as a quadratic loop for a run that is still
    being loaded and so has no statistics.
    """
    query = select(*contacts.c[*_COMMENT_KEY, "value", "is_offered"])
    frames = [
        read_frame(connection, query.where(contacts.c.run_id == run_id, has_record))
        for (run_id,), run_comments in stored.select(_COMMENT_KEY).group_by("run_id")
        for has_record in iter_id_conditions(contacts.c.record, run_comments["record"])
    ]
    uses = pl.concat(frames).join(stored, on=_COMMENT_KEY)
    if uses["is_offered"].has_nulls():
        uses = uses.with_columns(pl.col("is_offered").fill_null(find_offered_contacts(uses)))
    return uses.select("row", "value", "is_offered").unique()


def _write_comments(connection: Connection, changes: pl.DataFrame) -> None:
    changes = changes.select(*_COMMENT_KEY, *RESOLUTION_SCHEMA)
    group_key = ["run_id", *RESOLUTION_SCHEMA]
    is_in_large_group = pl.len().over(group_key) >= _MIN_ROWS_PER_UPDATE
    update_frame(connection, comments, changes.filter(~is_in_large_group).sort(_COMMENT_KEY))
    for (run_id, *values), group in changes.filter(is_in_large_group).group_by(group_key):
        statement = comments.update().values(dict(zip(RESOLUTION_SCHEMA, values, strict=True)))
        for is_changed in iter_id_conditions(comments.c.record, group["record"]):
            connection.execute(statement.where(comments.c.run_id == run_id, is_changed))


def _write_clusters(
    connection: Connection, cluster_ids: pl.Series, snapshot: VerdictSnapshot
) -> None:
    columns = comments.c["cluster_id", "verdict_id", "verdict_source"]
    query = select(*columns, func.count().label("comment_count")).group_by(*columns)
    for has_comment, has_cluster in zip(
        iter_id_conditions(comments.c.cluster_id, cluster_ids),
        iter_id_conditions(clusters.c.cluster_id, cluster_ids),
        strict=True,
    ):
        resolved = resolve_cluster_verdicts(
            read_frame(connection, query.where(has_comment)), snapshot
        )
        stored = read_frame(connection, select(*clusters.c[*resolved.columns,]).where(has_cluster))
        changed = resolved.join(stored, on=resolved.columns, how="anti", nulls_equal=True)
        update_frame(connection, clusters, changed)
