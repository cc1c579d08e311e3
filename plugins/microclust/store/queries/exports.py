"""The rows that `microclust export` writes."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain
from typing import Any, NamedTuple

import polars as pl
from sqlalchemy import ColumnElement, Connection, FromClause, Table, case, select

from microclust.errors import MicroclustError, NotFoundError
from microclust.store import bulk_io, views
from microclust.store.column_types import Query
from microclust.store.queries.runs import RunSummary, list_runs
from microclust.store.queries.verdicts import VerdictFilter, build_verdict_condition


class ExportSource(NamedTuple):
    view: Table
    sort_columns: tuple[str, ...]


EXPORT_SOURCES = {
    "comments": ExportSource(views.stored_comments, ("record",)),
    "clusters": ExportSource(views.moderation_queue, ("cluster_id",)),
    "contacts": ExportSource(views.comment_contacts, ("value", "record")),
    "accounts": ExportSource(views.suspect_accounts, ("author",)),
    "suspect-contacts": ExportSource(views.suspect_contacts, ("value", "kind")),
    "set-aside": ExportSource(views.set_aside_comments, ("record",)),
    "rejected": ExportSource(views.rejected_rows, ("number",)),
}
INTERNAL_COLUMNS = {"variant", "evidence", "run_id"}


class ExportFilter(NamedTuple):
    verdict: VerdictFilter = "all"
    min_score: int | None = None
    campaign_id: int | None = None


def list_current_runs(connection: Connection, first_day: date, last_day: date) -> list[RunSummary]:
    """List the current runs from `first_day` to `last_day`, in order of day."""
    matching_runs = [
        run
        for run in reversed(list_runs(connection, order_by="day"))
        if run.status == "current" and first_day <= run.day <= last_day
    ]
    if not matching_runs:
        raise NotFoundError("No run is published for those days. `microclust runs` lists them.")
    return matching_runs


def iter_export_frames(
    connection: Connection, target: str, source_runs: Sequence[RunSummary], row_filter: ExportFilter
) -> Iterator[pl.DataFrame]:
    """Stream the rows of `source_runs` from `EXPORT_SOURCES[target]`.

    Raises `MicroclustError` before iteration if the view lacks a column that a filter needs.
    """
    queries = [_select_rows(EXPORT_SOURCES[target], run, row_filter) for run in source_runs]
    return chain.from_iterable(
        bulk_io.iter_frames(connection, query.execution_options(stream_results=True))
        for query in queries
    )


def read_export_ids(
    connection: Connection, target: str, source_runs: Sequence[RunSummary], row_filter: ExportFilter
) -> pl.DataFrame:
    """Return comment_id and id_source for the rows of `iter_export_frames`."""
    source = EXPORT_SOURCES[target]
    _require_column(source.view, "comment_id")
    queries = (_select_rows(source, run, row_filter) for run in source_runs)
    return pl.concat(
        bulk_io.read_frame(
            connection, query.with_only_columns(*query.selected_columns["comment_id", "id_source"])
        )
        for query in queries
    )


def _select_rows(source: ExportSource, run: RunSummary, row_filter: ExportFilter) -> Query:
    view = source.view if run.status == "current" else views.extend_to_all_runs(source.view)
    conditions = [view.c.run_id == run.run_id]
    if row_filter.verdict != "all":
        _require_column(source.view, "verdict")
        conditions.append(build_verdict_condition(view, row_filter.verdict))
    if row_filter.min_score is not None:
        _require_column(source.view, "score")
        conditions.append(view.c.score >= row_filter.min_score)
    if row_filter.campaign_id is not None:
        _require_column(source.view, "campaign_id")
        conditions.append(bulk_io.build_in_condition(view.c.campaign_id, [row_filter.campaign_id]))
    if source.view is views.stored_comments:
        # A verdict on an account, a contact or a comment also applies outside clusters.
        conditions.append(view.c.cluster_id.is_not(None) | view.c.verdict.is_not(None))
    order = view.c[source.sort_columns]
    return select(*_build_export_columns(view)).where(*conditions).order_by(*order)


def _build_export_columns(view: FromClause) -> list[ColumnElement[Any]]:
    columns: dict[str, ColumnElement[Any]] = {
        column.name: column for column in view.c if column.name not in INTERNAL_COLUMNS
    }
    if "id_source" in columns:
        # Such a comment_id is made from a row number, so the site must never receive it.
        has_id = view.c.id_source != "missing"
        columns["comment_id"] = case((has_id, view.c.comment_id)).label("comment_id")
    return list(columns.values())


def _require_column(view: Table, name: str) -> None:
    if name not in view.c:
        raise MicroclustError(f"{view.name} has no {name} column.")
