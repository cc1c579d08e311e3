"""Stores each run's posting history, and reads that of the nights before a run."""

from collections.abc import Iterable, Iterator
from datetime import date

import polars as pl
from sqlalchemy import Connection, Engine

from microclust.runs.run_rows import list_previous_runs
from microclust.schemas import HISTORY_SCHEMA
from microclust.scoring.history_weights import ACCOUNT_WINDOW_DAYS
from microclust.store.blobs import iter_blob_segments, write_blob
from microclust.store.database import open_transaction
from microclust.store.tables import posting_histories

SEGMENT_ROWS = 1_000_000


def write_history(connection: Connection, run_id: int, history: Iterable[pl.DataFrame]) -> None:
    """Store `history`, frames of `HISTORY_SCHEMA` whose `day` is optional, as Arrow IPC files."""
    segments = (
        segment.drop("day", strict=False).write_ipc(None).getvalue()
        for frame in history
        for segment in frame.iter_slices(SEGMENT_ROWS)
    )
    write_blob(connection, posting_histories, segments, run_id=run_id)


def iter_run_history(connection: Connection, run_id: int) -> Iterator[pl.DataFrame]:
    """Yield the segments of a run's history, without `day`. One from schema 0001 has none."""
    return map(pl.read_ipc, iter_blob_segments(connection, posting_histories, run_id=run_id))


def iter_history(engine: Engine, day: date) -> Iterator[pl.DataFrame]:
    """Yield one or more frames of `HISTORY_SCHEMA`: the current runs of the week before `day`."""
    yield HISTORY_SCHEMA.to_frame()
    with open_transaction(engine) as connection:
        for run_day, run_id in list_previous_runs(connection, day, ACCOUNT_WINDOW_DAYS).items():
            for segment in iter_run_history(connection, run_id):
                yield segment.with_columns(day=run_day).select(*HISTORY_SCHEMA)
