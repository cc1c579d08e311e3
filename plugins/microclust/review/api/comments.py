"""Stored comments: of a run, of a cluster, and by search term."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Field

from microclust.review.api.cursors import PageParams, RunParams
from microclust.review.api.models import Comment, RunPage
from microclust.review.parameters import Id, NonNegativeId, SearchTerm
from microclust.review.request_context import ContextDependency
from microclust.store.queries.comments import CommentFilter, list_comments_after, read_comments
from microclust.store.queries.search import search_run
from microclust.store.queries.verdicts import VerdictFilter

router = APIRouter(tags=["Comments"])


class CommentParams(RunParams):
    comment_id: str | None = None
    author: str | None = None
    contact: str | None = None
    """A `value` from the queue of contacts."""
    set_aside: bool = False
    """Selects the comments of a flood that was too costly to cluster."""


class SearchParams(RunParams):
    q: SearchTerm = Field(min_length=1)
    """Part of a text or contact, or a whole account name or comment id."""


class ClusterCommentParams(PageParams):
    verdict: VerdictFilter = "all"


@router.get("/comments", response_model=RunPage[Comment])
def list_comments(context: ContextDependency, params: Annotated[CommentParams, Query()]) -> Any:
    """List the stored comments of a run that pass every filter."""
    run, after_record = params.select_run(context, NonNegativeId)
    comment_filter = CommentFilter(
        run.run_id,
        comment_id=params.comment_id,
        author=params.author,
        contact=params.contact,
        is_set_aside=params.set_aside,
    )
    rows = list_comments_after(context.connection, comment_filter, params.row_range, after_record)
    return params.split_run_page(context, run, rows, lambda row: row.record)


@router.get("/comments/search", response_model=RunPage[Comment])
def search_comments(context: ContextDependency, params: Annotated[SearchParams, Query()]) -> Any:
    """Search a run's stored comments, ignoring case, width, traditional forms and symbols."""
    run, after_record = params.select_run(context, NonNegativeId)
    records = search_run(context.connection, run, params.q).records
    records = records.filter(records > (after_record or 0)).head(params.row_range.limit)
    rows = read_comments(context.connection, run.run_id, records.to_list())
    return params.split_run_page(context, run, rows, lambda row: row.record)


@router.get("/clusters/{cluster_id}/comments", response_model=RunPage[Comment])
def list_cluster_comments(
    context: ContextDependency, cluster_id: Id, params: Annotated[ClusterCommentParams, Query()]
) -> Any:
    """List a cluster's comments."""
    run = context.select_run(run_id=context.select_cluster(cluster_id).run_id)
    _, after_record = params.decode_cursor(tuple[Id, NonNegativeId]) or (None, None)
    comment_filter = CommentFilter(run.run_id, cluster_id=cluster_id, verdict=params.verdict)
    rows = list_comments_after(context.connection, comment_filter, params.row_range, after_record)
    return params.split_run_page(context, run, rows, lambda row: row.record)
