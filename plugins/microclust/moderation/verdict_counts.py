"""Maintains `verdict_counts`, so that the report never scans a day's comments.

The caller holds the writer lock.
"""

from datetime import date

import polars as pl
from sqlalchemy import Connection, func, select

from microclust.store.bulk_io import build_in_condition, insert_frame, read_frame
from microclust.store.tables import comments, current_runs, verdict_counts

_VERDICT_KEY = ("verdict_id", "verdict_source")


def recount_verdicts(connection: Connection, day: date, run_id: int) -> None:
    """Replace the counts of `day` with those of the comments of `run_id`."""
    key = comments.c[_VERDICT_KEY]
    query = (
        select(*key, func.count().label("comments"))
        .where(comments.c.run_id == run_id, comments.c.verdict_id.is_not(None))
        .group_by(*key)
    )
    connection.execute(verdict_counts.delete().where(verdict_counts.c.day == day))
    insert_frame(connection, verdict_counts, read_frame(connection, query), day=day)


def update_verdict_counts(connection: Connection, old: pl.DataFrame, new: pl.DataFrame) -> None:
    """Subtract `old` and add `new`: the run_id, verdict_id and verdict_source of some comments."""
    deltas = (
        pl.concat(
            frame.select("run_id", *_VERDICT_KEY, comments=pl.lit(sign, pl.Int64))
            for frame, sign in [(old, -1), (new, 1)]
        )
        .drop_nulls("verdict_id")
        .join(read_frame(connection, select(current_runs)), on="run_id")
        .drop("run_id")
    )
    if deltas.is_empty():
        return
    is_affected = build_in_condition(verdict_counts.c.verdict_id, deltas["verdict_id"].unique())
    stored = read_frame(connection, select(verdict_counts).where(is_affected))
    counts = pl.concat([stored, deltas], how="diagonal").group_by("day", *_VERDICT_KEY).sum()
    connection.execute(verdict_counts.delete().where(is_affected))
    insert_frame(connection, verdict_counts, counts.filter(pl.col("comments") > 0))
