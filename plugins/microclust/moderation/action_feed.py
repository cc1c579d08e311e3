"""Appends to the action feed. The caller holds the writer lock, so ids are in commit order.

The feed identifies a comment by its day and its site id. The comment is *deleted* while its last
action is a `delete`. Every deleted comment is either spam in its day's current run or a row of
`comment_archive`, so a moderator can always restore it.
"""

from collections.abc import Collection
from datetime import UTC, datetime

import polars as pl
from sqlalchemy import ColumnElement, Connection, false, select

from microclust.moderation import comment_archive
from microclust.moderation.site_ids import SITE_KEY, build_site_id_filter, read_by_site_key
from microclust.store.bulk_io import insert_frame, read_frame
from microclust.store.id_conditions import iter_id_conditions
from microclust.store.tables import actions, comments, current_runs, runs, verdicts

_ACTION_COLUMNS = [*SITE_KEY, "author", "post", "text", "verdict_id", "verdict_source"]
_IS_SPAM = comments.c.verdict_id.in_(
    select(verdicts.c.verdict_id).where(verdicts.c.verdict == "spam")
)


def append_verdict_actions(
    connection: Connection, verdict_ids: Collection[int], changes: pl.DataFrame
) -> pl.DataFrame:
    """Append the actions that follow from recording, undoing or superseding `verdict_ids`.

    `changes` has run_id, record, old_verdict_id and verdict_id, and is already stored. Return the
    archived comments that changed, as `comment_archive.refresh_archive` does.
    """
    query = select(verdicts.c.verdict_id).where(verdicts.c.verdict == "spam")
    spam_ids = read_frame(connection, query)["verdict_id"].implode()
    is_spam = pl.col("verdict_id").is_in(spam_ids).fill_null(False)
    was_spam = pl.col("old_verdict_id").is_in(spam_ids).fill_null(False)
    current_run_ids = connection.scalars(select(current_runs.c.run_id)).all()
    flipped = changes.filter(is_spam != was_spam, pl.col("run_id").is_in(current_run_ids))

    spam = [
        _read_changed_comments(connection, run_id, run_changes)
        for (run_id,), run_changes in flipped.filter(is_spam).group_by("run_id")
    ]
    cleared = [
        _read_cleared_comments(connection, run_id, run_changes)
        for (run_id,), run_changes in flipped.filter(was_spam).group_by("run_id")
    ]
    for frame in spam:
        comment_archive.discard_comments(connection, frame)
    archived = comment_archive.refresh_archive(connection, verdict_ids)
    # Restores come first, so a site that has one id on two days ends with the delete.
    _append_actions(connection, "restore", [*cleared, archived.filter(~pl.col("is_spam"))])
    _append_actions(connection, "delete", [*spam, archived.filter("is_spam")])
    return archived


def append_run_actions(connection: Connection, run_id: int) -> None:
    """Append a `delete` for each spam comment of `run_id` that is not yet deleted."""
    spam = _read_current_spam(connection, run_id)
    comment_archive.discard_comments(connection, spam)
    _append_actions(connection, "delete", [spam])


def archive_deleted_comments(connection: Connection, run_id: int) -> None:
    """Archive the spam of a run that is about to be replaced, pruned or resolved again."""
    spam = _read_current_spam(connection, run_id)
    if len(spam):
        deletions = _read_deletions(connection, spam)
        deleted = spam.unique(SITE_KEY, keep="first").join(deletions, on=SITE_KEY)
        comment_archive.insert_comments(connection, run_id, deleted)


def _append_actions(connection: Connection, action: str, frames: list[pl.DataFrame]) -> None:
    """Append `action` for each comment in `frames`, unless the feed already has that effect."""
    candidates = pl.concat(frame.select(_ACTION_COLUMNS) for frame in frames)
    if candidates.is_empty():
        return
    new_actions = (
        candidates.unique(SITE_KEY, keep="first")
        .join(
            _read_deletions(connection, candidates),
            on=SITE_KEY,
            how="anti" if action == "delete" else "semi",
        )
        .sort("day", pl.col("comment_id").str.len_bytes(), "comment_id")
    )
    # PostgreSQL's default would be the start of the transaction, which a load makes minutes early.
    created_at = datetime.now(UTC).replace(microsecond=0)
    insert_frame(connection, actions, new_actions, action=action, created_at=created_at)


def _read_deletions(connection: Connection, candidates: pl.DataFrame) -> pl.DataFrame:
    """Return `SITE_KEY` and action_id for each of `candidates` that is deleted."""
    query = select(*actions.c[*SITE_KEY, "action_id", "action"])
    history = read_by_site_key(connection, query, candidates)
    last_actions = history.sort("action_id").unique(SITE_KEY, keep="last")
    return last_actions.filter(action="delete").drop("action")


def _read_current_spam(connection: Connection, run_id: int) -> pl.DataFrame:
    """Return the spam comments of `run_id`, or none if it is a trial or has been replaced."""
    is_current = connection.scalar(select(current_runs).where(current_runs.c.run_id == run_id))
    return _read_site_comments(connection, run_id, _IS_SPAM if is_current else false())


def _read_cleared_comments(
    connection: Connection, run_id: int, changes: pl.DataFrame
) -> pl.DataFrame:
    """Return the comments in `changes`, except those whose id is also on a row that is spam."""
    cleared = (
        _read_changed_comments(connection, run_id, changes)
        .join(changes.select("record", "old_verdict_id"), on="record", maintain_order="left")
        .with_columns(pl.coalesce("verdict_id", "old_verdict_id"))
    )
    if cleared.is_empty():
        return cleared
    query = (
        select(runs.c.day, comments.c.comment_id)
        .join_from(runs, comments, comments.c.run_id == runs.c.run_id)
        .where(comments.c.run_id == run_id, comments.c.id_source.is_(None), _IS_SPAM)
    )
    spam = read_by_site_key(connection, query, cleared)
    return cleared.join(spam, on="comment_id", how="anti")


def _read_changed_comments(
    connection: Connection, run_id: int, changes: pl.DataFrame
) -> pl.DataFrame:
    conditions = iter_id_conditions(comments.c.record, changes["record"])
    return _read_site_comments(connection, run_id, *conditions)


def _read_site_comments(
    connection: Connection, run_id: int, *conditions: ColumnElement[bool]
) -> pl.DataFrame:
    """Return the comments of a run that have a site id and meet any of `conditions`."""
    run = connection.execute(select(runs).where(runs.c.run_id == run_id)).one()
    query = select(*comments.c[*_ACTION_COLUMNS[1:], "record", "role", "id_source"])
    query = query.where(comments.c.run_id == run_id)
    frames = [read_frame(connection, query.where(where)) for where in conditions or [false()]]
    return (
        pl.concat(frames)
        .filter(build_site_id_filter(run.version, run.records))
        .with_columns(day=run.day)
        .sort("record")
    )
