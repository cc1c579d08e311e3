"""The queues of clusters, accounts and contacts."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Field

from microclust.review.api.cursors import Count, DayParams, RunParams
from microclust.review.api.models import Account, Cluster, ClusterDetail, Contact, RunPage
from microclust.review.parameters import Id, SearchTerm
from microclust.review.request_context import ContextDependency
from microclust.store.queries import accounts, clusters, contacts
from microclust.store.queries.search import normalize_contact, search_run
from microclust.store.queries.verdicts import VerdictFilter

MAX_CONTACTS_PER_CLUSTER = 100

router = APIRouter(tags=["Queues"])


class QueueParams(DayParams):
    verdict: VerdictFilter = "open"
    """`open` selects what is still to judge."""
    q: SearchTerm = ""
    """A search term, as on the page."""


class ClusterParams(QueueParams, RunParams):
    kind: clusters.KindFilter = "all"
    min_score: int = Field(0, ge=0, le=100)
    family_id: Id | None = None
    group_id: Id | None = None


@router.get("/clusters", response_model=RunPage[Cluster])
def list_clusters(context: ContextDependency, params: Annotated[ClusterParams, Query()]) -> Any:
    """List a run's clusters, highest score first."""
    run, after_id = params.select_run(context, Id)
    connection = context.connection
    queue_filter = clusters.QueueFilter(
        run.run_id,
        verdict=params.verdict,
        kind=params.kind,
        min_score=params.min_score,
        family_id=params.family_id,
        group_id=params.group_id,
        cluster_ids=search_run(connection, run, params.q).cluster_ids if params.q else None,
    )
    rows = clusters.list_clusters(connection, queue_filter, params.row_range, after_id)
    return params.split_run_page(context, run, rows, lambda row: row.cluster_id)


@router.get("/clusters/{cluster_id}", response_model=ClusterDetail)
def get_cluster(context: ContextDependency, cluster_id: Id) -> Any:
    """Return one cluster, with its contacts."""
    cluster = context.select_cluster(cluster_id)
    top = clusters.list_top_contacts(context.connection, [cluster_id], MAX_CONTACTS_PER_CLUSTER)
    return cluster._asdict() | {
        "contacts": top[cluster_id],
        "last_verdict_id": context.last_verdict_id,
    }


@router.get("/accounts", response_model=RunPage[Account])
def list_accounts(context: ContextDependency, params: Annotated[QueueParams, Query()]) -> Any:
    """List a day's suspect accounts, highest score first."""
    run, after = params.select_current_run(context, tuple[Count, Count, str])
    matches = accounts.list_suspect_accounts(
        context.connection,
        run.run_id,
        params.row_range,
        verdict=params.verdict,
        name_substring=params.q,
        after=after,
    )
    return params.split_run_page(context, run, matches.rows, lambda row: row.sort_key)


@router.get("/contacts", response_model=RunPage[Contact])
def list_contacts(context: ContextDependency, params: Annotated[QueueParams, Query()]) -> Any:
    """List a day's contacts, highest score first."""
    run, after = params.select_current_run(context, tuple[Count, Count, str, str])
    matches = contacts.list_suspect_contacts(
        context.connection,
        run.run_id,
        params.row_range,
        verdict=params.verdict,
        value_substring=params.q and normalize_contact(params.q),
        after=after,
    )
    return params.split_run_page(context, run, matches.rows, lambda row: row.sort_key)
