"""The row of a nightly or topics run, and the pointer from its day to it."""

from datetime import date, timedelta
from typing import Any

from sqlalchemy import Connection, Table, select
from sqlalchemy.exc import IntegrityError

from microclust.store.database import refresh_statistics
from microclust.store.tables import current_runs


def insert_run(connection: Connection, runs: Table, key: str, **values: Any) -> tuple[int, bool]:
    """Begin a transaction with a row in `runs`. Return its id, and whether it is new."""
    try:
        result = connection.execute(runs.insert().values(run_key=key, **values))
    except IntegrityError:
        connection.connection.rollback()
        stored_id = connection.scalar(select(runs.c.run_id).where(runs.c.run_key == key))
        if stored_id is None:
            raise
        return stored_id, False
    primary_key: Any = result.inserted_primary_key
    return primary_key.run_id, True


def list_previous_runs(connection: Connection, day: date, window_days: int) -> dict[date, int]:
    """Map each earlier day of the `window_days` that end on `day` to its current run."""
    query = select(current_runs).where(
        current_runs.c.day < day, current_runs.c.day > day - timedelta(window_days)
    )
    return {run.day: run.run_id for run in connection.execute(query)}


def set_current_run(connection: Connection, days: Table, day: date, run_id: int) -> None:
    """Update `current_runs` or `current_topic_runs`. The caller holds the writer lock."""
    connection.execute(days.delete().where(days.c.day == day))
    connection.execute(days.insert().values(day=day, run_id=run_id))
    refresh_statistics(connection)
