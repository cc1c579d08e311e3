"""Stores a run's audit samples, and chooses the run whose samples a day is reported by."""

from datetime import date

import polars as pl
from sqlalchemy import Connection, select

from microclust.moderation.comment_identity import hash_texts
from microclust.store.bulk_io import insert_frame
from microclust.store.tables import audit_comments, published_days
from microclust.store.views import audited_comments


def insert_audit(
    connection: Connection, run_id: int, audit: pl.DataFrame, comments: pl.DataFrame
) -> None:
    """`audit` has `AUDIT_SCHEMA`, and `comments` has row, record, comment_id and text."""
    sampled = audit.join(comments.select("row", "record", "comment_id", "text"), on="row")
    sampled = sampled.with_columns(hash_texts(sampled["text"]))
    insert_frame(connection, audit_comments, sampled, run_id=run_id)


def choose_audit_run(connection: Connection, day: date, run_id: int) -> int:
    """Return `run_id`, which is being published, unless the audit of `day` has begun.

    A re-run flags the spam that the audit found, so its own samples would hide those misses.
    """
    audited = audited_comments.c
    query = select(audited.run_id).where(audited.day == day, audited.verdict.is_not(None))
    return connection.scalar(query.limit(1)) or run_id


def delete_unreported_audits(connection: Connection, run_ids: list[int]) -> None:
    """Delete the samples of `run_ids`, except those that the report still needs."""
    sampled_run_id = audit_comments.c.run_id
    connection.execute(
        audit_comments.delete().where(
            sampled_run_id.in_(run_ids),
            sampled_run_id.not_in(select(published_days.c.audit_run_id)),
        )
    )
