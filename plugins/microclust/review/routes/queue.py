"""The queue: a run's clusters by score, with one entry per family or group."""

from datetime import date
from itertools import chain
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from microclust.review.pagination import Page, get_row_range
from microclust.review.parameters import Id, PageNumber, SearchTerm
from microclust.review.request_context import ContextDependency
from microclust.store.queries.clusters import (
    KindFilter,
    QueueFilter,
    list_group_members,
    list_queue_entries,
    list_top_contacts,
    read_queue_progress,
)
from microclust.store.queries.related_clusters import list_siblings_by_family, summarize_families
from microclust.store.queries.search import search_run
from microclust.store.queries.verdicts import VerdictFilter

MAX_SIBLINGS_PER_ENTRY = 4
MAX_CONTACTS_PER_CLUSTER = 3

router = APIRouter()


class QueueParams(BaseModel):
    day: date | None = None
    run: Id | None = None
    verdict: VerdictFilter = "open"
    kind: KindFilter = "all"
    score: int = Field(0, ge=0, le=100)
    q: SearchTerm = ""
    family: Id | None = None
    group: Id | None = None
    page: PageNumber = 1


@router.get("/")
def show_queue(context: ContextDependency, params: Annotated[QueueParams, Query()]) -> Response:
    run = context.select_run(params.day, params.run)
    if not (params.day or params.run):
        # With the day in the URL, a shared link still shows this day after the next run.
        page_number = params.page if params.page > 1 else None
        return RedirectResponse(context.build_url_with_params(day=run.day, page=page_number))

    connection = context.connection
    search_result = search_run(connection, run, params.q) if params.q else None
    queue_filter = QueueFilter(
        run.run_id,
        verdict=params.verdict,
        kind=params.kind,
        min_score=params.score,
        family_id=params.family,
        group_id=params.group,
        folds_groups=True,
        cluster_ids=search_result.cluster_ids if search_result else None,
    )
    entries = list_queue_entries(connection, queue_filter, get_row_range(params.page))
    page = Page.from_range([entry.cluster for entry in entries.rows], params.page)
    group_ids = [
        cluster.group_id
        for cluster, related_count in entries.rows
        if cluster.group_id and related_count
    ]
    if params.family or params.group:
        family_ids, siblings = [params.family] if params.family else [], {}
    else:
        family_heads = [cluster for cluster in page.rows if cluster.group_id not in group_ids]
        family_ids = [cluster.family_id for cluster in family_heads]
        siblings = list_siblings_by_family(connection, family_heads, MAX_SIBLINGS_PER_ENTRY)
    cluster_ids = [cluster.cluster_id for cluster in chain(page.rows, *siblings.values())]
    return context.render_template(
        "queue.html",
        params=params,
        page=page,
        cluster_count=entries.total_count,
        families=summarize_families(connection, run.run_id, family_ids),
        siblings=siblings,
        group_members=list_group_members(connection, queue_filter, group_ids),
        contacts=list_top_contacts(connection, cluster_ids, MAX_CONTACTS_PER_CLUSTER),
        progress=read_queue_progress(connection, run.run_id),
        search_result=search_result,
    )
