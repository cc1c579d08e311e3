"""Reads a run's stored comments in bounded memory."""

from collections.abc import Iterator

import polars as pl
from sqlalchemy import Connection, func, select

from microclust.store.bulk_io import BATCH_ROWS, read_frame
from microclust.store.tables import comments


def iter_stored_comments(
    connection: Connection, run_id: int, *column_names: str
) -> Iterator[pl.DataFrame]:
    """Yield one or more batches. Each is a query of its own, so the caller may write in between."""
    record, is_in_run = comments.c.record, comments.c.run_id == run_id
    last_record = connection.scalar(select(func.max(record)).where(is_in_run)) or 0
    query = select(*comments.c[column_names]).where(is_in_run)
    for start in range(0, last_record + 1, BATCH_ROWS):
        yield read_frame(connection, query.where(record.between(start, start + BATCH_ROWS - 1)))
