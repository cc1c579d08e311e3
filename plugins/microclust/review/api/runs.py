"""Runs, the comparison of two of them, and publishing."""

from datetime import date
from typing import Annotated, Any

import polars as pl
from fastapi import APIRouter, Query

from microclust.review.api.cursors import PageParams, QueryParams
from microclust.review.api.models import Comment, Comparison, Page, Run, RunPage
from microclust.review.parameters import Id, NonNegativeId
from microclust.review.request_context import ContextDependency
from microclust.store.queries import run_comparison, runs

router = APIRouter(prefix="/runs", tags=["Runs"])


class RunListParams(PageParams):
    day: date | None = None


class ComparisonParams(QueryParams):
    against: Id | None = None
    """The old run. The default is the current run of the same day."""


class ChangedCommentParams(ComparisonParams, PageParams):
    change: run_comparison.CommentChange


@router.get("", response_model=Page[Run])
def list_runs(context: ContextDependency, params: Annotated[RunListParams, Query()]) -> Any:
    """List the stored runs, newest first."""
    before_id = params.decode_cursor(Id)
    rows = runs.list_runs(context.connection, params.row_range, day=params.day, before_id=before_id)
    return params.split_page(rows, lambda row: row.run_id)


@router.get("/{run_id}", response_model=Run)
def get_run(context: ContextDependency, run_id: Id) -> Any:
    """Return one run."""
    return context.get_run(run_id)


@router.get("/{run_id}/comparison", response_model=Comparison)
def compare_runs(
    context: ContextDependency, run_id: Id, params: Annotated[ComparisonParams, Query()]
) -> Any:
    """Compare a run with another of the same day, with the verdicts as truth."""
    run_pair = run_comparison.get_run_pair(context.connection, params.against, run_id)
    return run_comparison.compare_runs(context.connection, *run_pair)


@router.get("/{run_id}/comparison/comments", response_model=RunPage[Comment])
def list_changed_comments(
    context: ContextDependency, run_id: Id, params: Annotated[ChangedCommentParams, Query()]
) -> Any:
    """List the comments that only the new run flags (`gained`), or only the old one (`lost`)."""
    connection = context.connection
    context.read_last_verdict_id()
    old_run, new_run = run_comparison.get_run_pair(connection, params.against, run_id)
    change = run_comparison.compare_runs(connection, old_run, new_run).get_change(params.change)
    _, after_record = params.decode_cursor(tuple[Id, NonNegativeId]) or (None, 0)
    members = change.members.filter(pl.col("record") > after_record).head(params.row_range.limit)
    rows = run_comparison.read_changed_comments(connection, change.run.run_id, members)
    return params.split_run_page(context, change.run, rows, lambda row: row.record)


@router.post("/{run_id}/publish", response_model=Run)
def publish_run(context: ContextDependency, run_id: Id) -> Any:
    """Make a trial, or a replaced run, its day's current run."""
    # Imported here because it loads numba, which most reads do not need.
    from microclust.runs import publishing

    publishing.publish_run(context.engine, run_id)
    return context.get_run(run_id)
