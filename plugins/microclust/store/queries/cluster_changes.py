"""The clusters that differ between two runs of one day."""

from typing import Literal, NamedTuple

import polars as pl
from sqlalchemy import Connection, func, select

from microclust.store import bulk_io
from microclust.store.queries.run_comparison import COMMENT_KEY, build_comparable_condition
from microclust.store.queries.runs import RunSummary
from microclust.store.tables import IDS_PER_RUN, clusters, comments

type ChangeKind = Literal["appeared", "vanished", "merged", "split", "resized"]
type ClusterChanges = dict[ChangeKind, list[ClusterChange]]

_CHECKSUM_MODULUS = 2**31 - 1  # Keeps a sum of 64-bit hashes from overflowing.


class ClusterChange(NamedTuple):
    cluster_id: int
    """In the old run if the cluster vanished or split, and otherwise in the new run."""
    counterpart_ids: list[int]
    """The clusters in the other run that share a comment with it."""


def compare_clusters(
    connection: Connection, old_run: RunSummary, new_run: RunSummary
) -> ClusterChanges:
    """Classify the clusters that differ between two runs of one day."""
    # An unchanged cluster has the same checksums in both runs, so its comments need not be read.
    cluster_id, *checksum_columns = (
        select(
            comments.c.cluster_id,
            func.count().label("size"),
            func.sum(comments.c.variant % _CHECKSUM_MODULUS).label("variant_sum"),
            func.min(comments.c.comment_id).label("first_id"),
            func.max(comments.c.comment_id).label("last_id"),
        )
        .join_from(clusters, comments, comments.c.cluster_id == clusters.c.cluster_id)
        .where(build_comparable_condition(old_run) | build_comparable_condition(new_run))
        .group_by(comments.c.cluster_id)
        .subquery()
        .c
    )
    changed_clusters = (
        select(func.min(cluster_id).label("cluster_id"))
        .group_by(*checksum_columns)
        .having(func.count() == 1)
        .subquery()
    )
    query = select(*comments.c["cluster_id", *COMMENT_KEY]).join_from(
        changed_clusters, comments, comments.c.cluster_id == changed_clusters.c.cluster_id
    )
    members = bulk_io.read_frame(connection, query)
    is_old = pl.col("cluster_id") // IDS_PER_RUN == old_run.run_id
    return classify_changes(members.filter(is_old), members.filter(~is_old))


def classify_changes(old_members: pl.DataFrame, new_members: pl.DataFrame) -> ClusterChanges:
    """Classify clusters by their overlap with the other run's, in queue order.

    Both frames have one row per comment: cluster_id, comment_id and variant.
    """
    old_clusters = _find_counterparts(old_members, new_members)
    new_clusters = _find_counterparts(new_members, old_members)
    counterparts = pl.col("counterpart_ids").list
    split_clusters = old_clusters.filter(counterparts.len() > 1)
    is_split_part = counterparts.first().is_in(split_clusters["cluster_id"].implode())
    changes: dict[ChangeKind, pl.DataFrame] = {
        "appeared": new_clusters.filter(counterparts.len() == 0),
        "vanished": old_clusters.filter(counterparts.len() == 0),
        "merged": new_clusters.filter(counterparts.len() > 1),
        "split": split_clusters,
        "resized": new_clusters.filter(counterparts.len() == 1, ~is_split_part),
    }
    return {kind: list(map(ClusterChange._make, frame.rows())) for kind, frame in changes.items()}


def _find_counterparts(members: pl.DataFrame, other_members: pl.DataFrame) -> pl.DataFrame:
    counterparts = other_members.group_by(COMMENT_KEY).agg(counterpart_id=pl.min("cluster_id"))
    return (
        members.join(counterparts, on=COMMENT_KEY, how="left")
        .group_by("cluster_id")
        .agg(counterpart_ids=pl.col("counterpart_id").drop_nulls().unique().sort())
        .sort("cluster_id")
    )
