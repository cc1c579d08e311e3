"""Extends a verdict on a flood to its other comments, which seldom match the judged text."""

from collections.abc import Collection, Iterator

import polars as pl
from sqlalchemy import ColumnElement, Connection, select

from microclust.clustering.floods.description import Flood
from microclust.clustering.floods.detection import MIN_CLUSTER_TEXT_COUNT, describe_cluster
from microclust.clustering.floods.membership import match_floods
from microclust.schemas import TARGET_KEY
from microclust.settings import MatchSettings
from microclust.store.bulk_io import build_in_condition, read_frame
from microclust.store.id_conditions import iter_id_conditions
from microclust.store.tables import clusters, comments, verdict_targets
from microclust.store.views import FLAGGED_SCORE


def describe_floods(members: pl.DataFrame, settings: MatchSettings) -> pl.DataFrame:
    """Return cluster_id and `flood`, as JSON, for the clusters of `members` that are floods."""
    large = members.filter(pl.len().over("cluster_id") >= MIN_CLUSTER_TEXT_COUNT)
    rows = [
        (cluster_id, flood.model_dump_json())
        for (cluster_id,), cluster in large.group_by("cluster_id")
        if (flood := describe_cluster(cluster["text"], settings))
    ]
    return pl.DataFrame(rows, {"cluster_id": pl.Int64, "flood": pl.String}, orient="row")


def match_judged_floods(
    texts: pl.DataFrame, targets: pl.DataFrame, settings: MatchSettings
) -> pl.DataFrame:
    """Return row, is_member, `TARGET_KEY` and has_payload for texts with a judged core."""
    targets = targets.drop_nulls("flood")
    floods = [Flood.model_validate_json(flood) for flood in targets["flood"]]
    matches = match_floods(texts, floods, settings)
    judged = targets.select(*TARGET_KEY, "has_payload")
    return matches.select("row", "is_member").hstack(judged[matches["flood"]])


def iter_flood_conditions(
    connection: Connection, verdict_ids: Collection[int], run_ids: Collection[int]
) -> Iterator[ColumnElement[bool]]:
    """Select the comments that have a verdict on a flood, or are in a cluster that it may cover.

    No index finds a flood's members, so only large and flagged clusters are searched.
    """
    target = verdict_targets.c
    target_query = select(*target[*TARGET_KEY, "has_payload", "settings", "flood"]).where(
        build_in_condition(target.verdict_id, verdict_ids), target.flood.is_not(None)
    )
    if (targets := read_frame(connection, target_query)).is_empty():
        return
    has_verdict = build_in_condition(comments.c.verdict_id, targets["verdict_id"].unique())
    yield build_in_condition(comments.c.run_id, run_ids) & has_verdict

    cluster_query = select(clusters.c.cluster_id, clusters.c.sample_text.label("text")).where(
        (clusters.c.score >= FLAGGED_SCORE) | (clusters.c.size >= MIN_CLUSTER_TEXT_COUNT)
    )
    stored = read_frame(connection, cluster_query).with_row_index("row")
    for (settings_json,), group in targets.group_by("settings"):
        settings = MatchSettings.model_validate_json(settings_json)
        rows = match_judged_floods(stored, group, settings)["row"]
        yield from iter_id_conditions(comments.c.cluster_id, stored["cluster_id"][rows])
