"""The page of one cluster."""

from fastapi import APIRouter, Response

from microclust.review.pagination import PAGE_SIZE, Page, get_row_range
from microclust.review.parameters import Id, PageNumber
from microclust.review.request_context import ContextDependency
from microclust.store.queries.accounts import read_account_scores, read_account_verdicts
from microclust.store.queries.cluster_statistics import read_cluster_statistics
from microclust.store.queries.clusters import list_top_contacts
from microclust.store.queries.comments import CommentFilter, list_comments
from microclust.store.queries.related_clusters import (
    list_campaign_clusters,
    list_cluster_verdicts,
    list_contact_matches,
    list_siblings,
)
from microclust.store.queries.rows import RowRange

MAX_LIST_LENGTH = 8
"""Applies to the accounts, posts, contacts, related clusters and uncovered comments."""

router = APIRouter(prefix="/clusters/{cluster_id}")


@router.get("")
def show_cluster(context: ContextDependency, cluster_id: Id, page: PageNumber = 1) -> Response:
    cluster = context.select_cluster(cluster_id)
    connection = context.connection
    statistics = read_cluster_statistics(connection, cluster, get_row_range(page), MAX_LIST_LENGTH)
    authors = list(statistics.author_counts)
    contacts = list_top_contacts(connection, [cluster_id], MAX_LIST_LENGTH)[cluster_id]
    contact_values = [contact.value for contact in contacts]
    campaign_clusters = []
    if cluster.campaign_id:
        campaign_clusters = list_campaign_clusters(connection, cluster.campaign_id, PAGE_SIZE)
    uncovered_comments = []
    if cluster.is_partly_covered:
        is_open = CommentFilter(cluster.run_id, cluster_id, verdict="open")
        uncovered_comments = list_comments(connection, is_open, RowRange(MAX_LIST_LENGTH)).rows
    return context.render_template(
        "cluster.html",
        cluster=cluster,
        statistics=statistics,
        uncovered_comments=uncovered_comments,
        page=Page.from_range(statistics.variants, page),
        account_scores=read_account_scores(connection, cluster.run_id, authors),
        account_verdicts=read_account_verdicts(connection, authors, cluster.day),
        contacts=contacts,
        siblings=list_siblings(connection, cluster, MAX_LIST_LENGTH),
        contact_matches=list_contact_matches(connection, cluster, contact_values, MAX_LIST_LENGTH),
        campaign_clusters=campaign_clusters,
        history=list_cluster_verdicts(connection, cluster, PAGE_SIZE),
    )
