"""The comparison of two runs of one day."""

from functools import lru_cache

from fastapi import APIRouter, Response
from sqlalchemy import Engine

from microclust.review.pagination import Page, get_row_range
from microclust.review.parameters import Id, PageNumber
from microclust.review.request_context import ContextDependency
from microclust.store.database import open_transaction
from microclust.store.queries.cluster_changes import ChangeKind, ClusterChanges, compare_clusters
from microclust.store.queries.clusters import read_clusters
from microclust.store.queries.run_comparison import (
    CommentChange,
    compare_runs,
    diff_settings,
    get_run_pair,
    read_changed_comments,
)
from microclust.store.queries.runs import RunSummary, list_runs

MAX_COUNTERPARTS = 4

router = APIRouter()


@router.get("/runs/{run_id}/comparison")
def show_comparison(
    context: ContextDependency,
    run_id: Id,
    against: Id | None = None,
    change: CommentChange | ChangeKind | None = None,
    page: PageNumber = 1,
) -> Response:
    context.select_run(run_id=run_id)
    connection = context.connection
    old_run, new_run = get_run_pair(connection, against, run_id)
    comparison = compare_runs(connection, old_run, new_run)
    cluster_changes = _get_cached_cluster_changes(context.engine, old_run, new_run)
    change_counts: dict[CommentChange | ChangeKind, int] = {
        "gained": comparison.gained.comments,
        "lost": comparison.lost.comments,
    }
    change_counts |= {kind: len(changes) for kind, changes in cluster_changes.items()}
    change = change or next((kind for kind in change_counts if change_counts[kind]), "gained")

    rows: dict[str, object]
    match change:
        case "gained" | "lost":
            changed = comparison.get_change(change)
            limit, offset = get_row_range(page)
            members = changed.members.slice(offset, limit)
            comments = read_changed_comments(connection, changed.run.run_id, members)
            rows = {"page": Page.from_range(comments, page), "changed_comments": changed}
        case _:
            change_page = Page.from_all_rows(cluster_changes[change], page)
            cluster_ids = [
                cluster_id
                for row in change_page.rows
                for cluster_id in (row.cluster_id, *row.counterpart_ids[:MAX_COUNTERPARTS])
            ]
            rows = {"page": change_page, "clusters": read_clusters(connection, cluster_ids)}
    return context.render_template(
        "comparison.html",
        old_run=old_run,
        same_day_runs=list_runs(connection, day=new_run.day),
        changed_settings=diff_settings(old_run, new_run),
        comparison=comparison,
        change_counts=change_counts,
        selected_kind=change,
        max_counterparts=MAX_COUNTERPARTS,
        **rows,
    )


@lru_cache(maxsize=8)
def _get_cached_cluster_changes(
    engine: Engine, old_run: RunSummary, new_run: RunSummary
) -> ClusterChanges:
    """The result can be cached because a stored run's cluster membership is immutable."""
    with open_transaction(engine) as connection:
        return compare_clusters(connection, old_run, new_run)
