"""The queue: clusters, their groups and their contacts."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, func, select

from microclust.settings import Verdict
from microclust.store.aggregates import build_conditional_count
from microclust.store.bulk_io import build_in_condition
from microclust.store.queries.rows import (
    CountedRows,
    RowRange,
    group_rows,
    read_rows,
    select_fields,
    select_top_per_group,
)
from microclust.store.queries.verdicts import (
    VerdictFilter,
    build_verdict_condition,
)
from microclust.store.tables import IDS_PER_RUN, clusters, contacts
from microclust.store.views import FLAGGED_SCORE, run_clusters

type KindFilter = Literal["advert", "flood", "all"]


class Cluster(NamedTuple):
    """A row of `run_clusters`. Within a run, ascending `cluster_id` is the queue order."""

    cluster_id: int
    run_id: int
    day: date
    campaign_id: int | None
    family_id: int
    score: int
    reasons: str | None
    evidence: str | None
    verdict: Verdict | None
    verdict_source: str | None
    verdict_id: int | None
    uncovered: int
    size: int
    variants: int
    authors: int | None
    posts: int | None
    sample_text: str
    keywords: str | None
    role: str
    category: str | None
    group_id: int | None
    group_key: str | None

    @property
    def is_partly_covered(self) -> bool:
        """Whether some of its comments have a verdict and others have none."""
        return 0 < self.uncovered < self.size


@dataclass(frozen=True)
class QueueFilter:
    run_id: int
    verdict: VerdictFilter = "all"
    min_score: int | None = None
    family_id: int | None = None
    """Restricts the queue to one family, with an entry for each of its clusters."""
    cluster_ids: Collection[int] | None = None
    kind: KindFilter = "all"
    group_id: int | None = None
    """Restricts the queue to one group, with an entry for each of its clusters."""
    folds_groups: bool = False
    """Whether a group is one entry, instead of one for each of its families."""


class QueueEntry(NamedTuple):
    """The first cluster of a family or a group that passes the filter."""

    cluster: Cluster
    related_count: int
    """The number of other clusters in the family or group that pass the filter."""


class QueueProgress(NamedTuple):
    flagged_count: int
    judged_count: int


class ClusterContact(NamedTuple):
    cluster_id: int
    kind: str
    value: str
    comment_count: int


def read_clusters(connection: Connection, cluster_ids: Iterable[int]) -> dict[int, Cluster]:
    """Map each of `cluster_ids` that exists to its cluster, in queue order."""
    cluster_id = run_clusters.c.cluster_id
    query = select_fields(Cluster, run_clusters).where(build_in_condition(cluster_id, cluster_ids))
    rows = read_rows(connection, Cluster, query.order_by(cluster_id))
    return {cluster.cluster_id: cluster for cluster in rows}


def list_clusters(
    connection: Connection, queue_filter: QueueFilter, row_range: RowRange, after_id: int | None
) -> list[Cluster]:
    """List every cluster after `after_id` that passes the filter, in queue order."""
    cluster_id, first_id = run_clusters.c.cluster_id, queue_filter.run_id * IDS_PER_RUN
    query = (
        select(cluster_id)
        .where(*_build_queue_conditions(queue_filter))
        .where(cluster_id > (after_id or first_id), cluster_id < first_id + IDS_PER_RUN)
        .order_by(cluster_id)
    )
    cluster_ids = connection.scalars(row_range.restrict_query(query))
    return list(read_clusters(connection, cluster_ids).values())


def list_queue_entries(
    connection: Connection, queue_filter: QueueFilter, row_range: RowRange
) -> CountedRows[QueueEntry]:
    """List one entry per family or group, highest score first. `total_count` counts clusters."""
    first_id = func.min(run_clusters.c.cluster_id).label("cluster_id")
    total_count = func.sum(func.count()).over().label("total_count")
    query = (
        select(first_id, func.count().label("cluster_count"), total_count)
        .where(*_build_queue_conditions(queue_filter))
        .group_by(_build_entry_key(queue_filter))
        .order_by(first_id)
    )
    groups = connection.execute(row_range.restrict_query(query)).all()
    cluster_counts = {group.cluster_id: group.cluster_count for group in groups}
    entries = [
        QueueEntry(cluster, cluster_counts[cluster_id] - 1)
        for cluster_id, cluster in read_clusters(connection, cluster_counts).items()
    ]
    return CountedRows(entries, int(groups[0].total_count) if groups else 0)


def list_group_members(
    connection: Connection, queue_filter: QueueFilter, group_ids: Collection[int]
) -> dict[int | None, list[Cluster]]:
    """Map each of `group_ids` to its clusters that pass the filter, in queue order."""
    query = (
        select_fields(Cluster, run_clusters)
        .where(*_build_queue_conditions(queue_filter))
        .where(_is_in_groups(run_clusters, group_ids))
        .order_by(run_clusters.c.cluster_id)
    )
    return group_rows(read_rows(connection, Cluster, query), key=lambda row: row.group_id)


def list_grouped_cluster_ids(
    connection: Connection, run_id: int, group_ids: Collection[int]
) -> Sequence[int]:
    query = select(clusters.c.cluster_id).where(
        clusters.c.run_id == run_id, _is_in_groups(clusters, group_ids)
    )
    return connection.scalars(query).all()


def _is_in_groups(source: Table, group_ids: Collection[int]) -> ColumnElement[bool]:
    # Every member is flagged, and unlike group_id, score has an index.
    return (source.c.score >= FLAGGED_SCORE) & build_in_condition(source.c.group_id, group_ids)


def _build_entry_key(queue_filter: QueueFilter) -> ColumnElement[int]:
    columns = run_clusters.c
    if queue_filter.family_id or queue_filter.group_id:
        return columns.cluster_id
    if queue_filter.folds_groups:
        # The ids cannot collide: a group has the id of its first family.
        return func.coalesce(columns.group_id, columns.family_id)
    return columns.family_id


def _build_queue_conditions(queue_filter: QueueFilter) -> Iterator[ColumnElement[bool]]:
    columns = run_clusters.c
    yield columns.run_id == queue_filter.run_id
    yield build_verdict_condition(run_clusters, queue_filter.verdict)
    if queue_filter.min_score:
        yield columns.score >= queue_filter.min_score
    if queue_filter.kind != "all":
        yield columns.kind == queue_filter.kind
    if queue_filter.family_id:
        yield columns.family_id == queue_filter.family_id
    if queue_filter.group_id:
        yield build_in_condition(columns.group_id, [queue_filter.group_id])
    if queue_filter.cluster_ids is not None:
        yield build_in_condition(columns.cluster_id, queue_filter.cluster_ids)


def read_queue_progress(connection: Connection, run_id: int) -> QueueProgress:
    """Count the run's flagged clusters, and those of them that are no longer open."""
    open_count = build_conditional_count(build_verdict_condition(run_clusters, "open"))
    query = select(func.count(), func.count() - open_count).where(
        run_clusters.c.run_id == run_id, run_clusters.c.score >= FLAGGED_SCORE
    )
    return QueueProgress(*connection.execute(query).one())


def list_top_contacts(
    connection: Connection, cluster_ids: Sequence[int], limit: int
) -> dict[int, list[ClusterContact]]:
    """Map each of `cluster_ids` to its `limit` most frequent contacts."""
    keys = contacts.c["cluster_id", "kind", "value"]
    counts = (
        select(*keys, func.count().label("comment_count"))
        .where(contacts.c.cluster_id.in_(cluster_ids))
        .group_by(*keys)
    )
    order = [func.count().desc(), contacts.c.value.asc()]
    query = select_top_per_group(counts, contacts.c.cluster_id, order, limit)
    return group_rows(read_rows(connection, ClusterContact, query), key=lambda row: row.cluster_id)
