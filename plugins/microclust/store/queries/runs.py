"""Stored runs, their timings and their rejected rows."""

from datetime import date, datetime
from typing import Literal, NamedTuple

from sqlalchemy import Connection, select

from microclust.errors import NotFoundError
from microclust.store.queries.rows import RowRange, read_first_row, read_rows, select_fields
from microclust.store.tables import current_runs, rejects, timings
from microclust.store.views import run_summary


class RunSummary(NamedTuple):
    """A row of `run_summary`."""

    run_id: int
    day: date
    status: Literal["current", "replaced", "trial"]
    dump: str
    settings: str
    version: str
    loaded_at: datetime
    clusters: int
    flagged: int
    bad_bytes: int
    records: int
    clustered: int
    alone: int
    set_aside: int
    blank: int
    repeated: int
    rejected: int


class RunTiming(NamedTuple):
    stage: str
    machine: str
    seconds: float
    cpu_seconds: float
    transfer_seconds: float
    note: str | None


class RejectedRow(NamedTuple):
    location: str
    reason: str
    excerpt: str | None


def find_run(connection: Connection, run_id: int) -> RunSummary | None:
    query = select_fields(RunSummary, run_summary).where(run_summary.c.run_id == run_id)
    return read_first_row(connection, RunSummary, query)


def get_run(connection: Connection, run_id: int) -> RunSummary:
    run = find_run(connection, run_id)
    if run is None:
        raise NotFoundError(f"There is no run {run_id}. `microclust runs` lists them.")
    return run


def find_current_run(connection: Connection, day: date | None = None) -> RunSummary | None:
    """Return the current run of `day`, which defaults to the latest published day."""
    query = select_fields(RunSummary, run_summary).where(run_summary.c.status == "current")
    if day:
        query = query.where(run_summary.c.day == day)
    return read_first_row(connection, RunSummary, query.order_by(run_summary.c.day.desc()))


def get_current_run(connection: Connection, day: date | None = None) -> RunSummary:
    if run := find_current_run(connection, day):
        return run
    if latest_run := find_current_run(connection):
        raise NotFoundError(f"No run is published for {day}. The latest is for {latest_run.day}.")
    raise NotFoundError("No run is published yet. Start with `microclust run DUMP`.")


def list_published_days(connection: Connection) -> list[date]:
    """List the days that have a current run, latest first."""
    return list(connection.scalars(select(current_runs.c.day).order_by(current_runs.c.day.desc())))


def list_runs(
    connection: Connection,
    row_range: RowRange | None = None,
    *,
    day: date | None = None,
    before_id: int | None = None,
    order_by: Literal["run_id", "day"] = "run_id",
) -> list[RunSummary]:
    """List runs in descending order of `order_by`, and then newest first."""
    query = select_fields(RunSummary, run_summary)
    if day:
        query = query.where(run_summary.c.day == day)
    if before_id:
        query = query.where(run_summary.c.run_id < before_id)
    if order_by == "day":
        query = query.order_by(run_summary.c.day.desc())
    query = query.order_by(run_summary.c.run_id.desc())
    if row_range:
        query = row_range.restrict_query(query)
    return read_rows(connection, RunSummary, query)


def list_timings(connection: Connection, run_id: int) -> list[RunTiming]:
    query = select_fields(RunTiming, timings).where(timings.c.run_id == run_id)
    return read_rows(connection, RunTiming, query.order_by(timings.c.step))


def list_rejected_rows(
    connection: Connection, run_id: int, row_range: RowRange
) -> list[RejectedRow]:
    query = (
        select(*rejects.c["place", "reason", "excerpt"])
        .where(rejects.c.run_id == run_id)
        .order_by(rejects.c.number)
    )
    return read_rows(connection, RejectedRow, row_range.restrict_query(query))
