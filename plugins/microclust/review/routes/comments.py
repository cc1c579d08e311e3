"""Comment lists: by cluster, by search term, and those set aside."""

from datetime import date

import polars as pl
from fastapi import APIRouter, Response

from microclust.review.pagination import Page, get_row_range
from microclust.review.parameters import Id, PageNumber, SearchTerm
from microclust.review.request_context import ContextDependency
from microclust.store.queries.comments import CommentFilter, list_comments, read_comments
from microclust.store.queries.search import search_run
from microclust.store.queries.verdicts import VerdictFilter

router = APIRouter()


@router.get("/clusters/{cluster_id}/comments")
def show_cluster_comments(
    context: ContextDependency, cluster_id: Id, verdict: VerdictFilter = "all", page: PageNumber = 1
) -> Response:
    cluster = context.select_cluster(cluster_id)
    comment_filter = CommentFilter(cluster.run_id, cluster_id, verdict)
    comments = list_comments(context.connection, comment_filter, get_row_range(page))
    return context.render_template(
        "cluster_comments.html",
        cluster=cluster,
        verdict=verdict,
        page=Page.from_range(comments.rows, page),
        comment_count=comments.total_count,
    )


@router.get("/comments")
def show_matching_comments(
    context: ContextDependency,
    q: SearchTerm = "",
    day: date | None = None,
    run: Id | None = None,
    page: PageNumber = 1,
) -> Response:
    selected_run = context.select_run(day, run)
    records = search_run(context.connection, selected_run, q).records if q else pl.Series()
    limit, offset = get_row_range(page)
    page_records = records.slice(offset, limit).to_list()
    comments = read_comments(context.connection, selected_run.run_id, page_records)
    return context.render_template(
        "matching_comments.html",
        search_term=q,
        page=Page.from_range(comments, page),
        comment_count=len(records),
    )


@router.get("/set-aside")
def show_set_aside_comments(
    context: ContextDependency, day: date | None = None, run: Id | None = None, page: PageNumber = 1
) -> Response:
    comment_filter = CommentFilter(context.select_run(day, run).run_id, is_set_aside=True)
    comments = list_comments(context.connection, comment_filter, get_row_range(page))
    return context.render_template("set_aside.html", page=Page.from_range(comments.rows, page))
