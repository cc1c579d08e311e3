"""What a cluster is related to: its family, its campaign, and the clusters with its contacts."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from microclust.store.aggregates import build_conditional_count, build_integer_sum
from microclust.store.bulk_io import build_in_condition
from microclust.store.queries.clusters import Cluster, read_clusters
from microclust.store.queries.rows import (
    CountedRows,
    RowRange,
    group_rows,
    read_counted_rows,
    read_rows,
    select_fields,
    select_top_per_group,
)
from microclust.store.queries.verdicts import (
    VerdictRecord,
    find_verdict,
    list_verdicts,
)
from microclust.store.tables import clusters, contacts
from microclust.store.views import moderation_queue, run_clusters


class FamilySummary(NamedTuple):
    family_id: int
    cluster_count: int
    comment_count: int
    spam_count: int
    ok_count: int


class ContactMatch(NamedTuple):
    """A cluster, and a contact that it shares with another cluster."""

    cluster: Cluster
    contact: str


def summarize_families(
    connection: Connection, run_id: int, family_ids: Sequence[int]
) -> dict[int, FamilySummary]:
    """Summarize whole families, unfiltered, because a family verdict applies to every cluster."""
    columns = run_clusters.c
    query = (
        select(
            columns.family_id,
            func.count(),
            build_integer_sum(columns.size),
            build_conditional_count(columns.verdict == "spam"),
            build_conditional_count(columns.verdict == "ok"),
        )
        .where(columns.run_id == run_id, columns.family_id.in_(family_ids))
        .group_by(columns.family_id)
    )
    return {family.family_id: family for family in read_rows(connection, FamilySummary, query)}


def list_siblings_by_family(
    connection: Connection, source_clusters: Sequence[Cluster], limit: int
) -> dict[int, list[Cluster]]:
    """Map the family of each of `source_clusters` to its first `limit` other clusters."""
    columns = clusters.c
    siblings = select(columns.cluster_id).where(
        columns.family_id.in_([cluster.family_id for cluster in source_clusters]),
        columns.cluster_id.not_in([cluster.cluster_id for cluster in source_clusters]),
    )
    query = select_top_per_group(siblings, columns.family_id, [columns.cluster_id], limit)
    rows = read_clusters(connection, connection.scalars(query)).values()
    return group_rows(rows, key=lambda cluster: cluster.family_id)


def list_siblings(connection: Connection, cluster: Cluster, limit: int) -> CountedRows[Cluster]:
    """List the first `limit` other clusters in the family of `cluster`."""
    query = (
        select(clusters.c.cluster_id)
        .where(clusters.c.family_id == cluster.family_id)
        .where(clusters.c.cluster_id != cluster.cluster_id)
        .order_by(clusters.c.cluster_id)
    )
    sibling_ids = read_counted_rows(connection, int, query, RowRange(limit))
    siblings = read_clusters(connection, sibling_ids.rows)
    return CountedRows(list(siblings.values()), sibling_ids.total_count)


def list_contact_matches(
    connection: Connection, cluster: Cluster, contact_values: Sequence[str], limit: int
) -> list[ContactMatch]:
    """List the clusters in the run's other families that contain any of `contact_values`."""
    query = (
        select(contacts.c.cluster_id, func.max(contacts.c.value).label("value"))
        .join(clusters, clusters.c.cluster_id == contacts.c.cluster_id)
        .where(contacts.c.run_id == cluster.run_id, clusters.c.family_id != cluster.family_id)
        .where(contacts.c.value.in_(contact_values))
        .group_by(contacts.c.cluster_id)
        .order_by(contacts.c.cluster_id)
        .limit(limit)
    )
    shared_contacts = {row.cluster_id: row.value for row in connection.execute(query)}
    matches = read_clusters(connection, shared_contacts).values()
    return [ContactMatch(match, shared_contacts[match.cluster_id]) for match in matches]


def list_campaign_clusters(connection: Connection, campaign_id: int, limit: int) -> list[Cluster]:
    """List the campaign's clusters in current runs, latest day first."""
    query = (
        select_fields(Cluster, moderation_queue)
        .where(build_in_condition(moderation_queue.c.campaign_id, [campaign_id]))
        .order_by(moderation_queue.c.day.desc())
    )
    return read_rows(connection, Cluster, query.limit(limit))


def list_cluster_verdicts(
    connection: Connection, cluster: Cluster, limit: int
) -> list[VerdictRecord]:
    """List the latest `limit` verdicts on the cluster's campaign, and its effective verdict.

    The effective verdict may be inherited from another campaign.
    """
    history = []
    if cluster.campaign_id:
        history = list_verdicts(connection, RowRange(limit), campaign_id=cluster.campaign_id)
    if cluster.verdict_id and all(row.verdict_id != cluster.verdict_id for row in history):
        effective_verdict = find_verdict(connection, cluster.verdict_id)
        history += [effective_verdict] if effective_verdict else []
    return history
