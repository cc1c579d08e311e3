"""Assigns campaign ids to a run's clusters when it is published. The caller holds the lock."""

from datetime import date
from itertools import product

import polars as pl
from sqlalchemy import Connection, select

from microclust.clustering.reference_search import find_matches
from microclust.roles.comparison import HAS_DIFFERENT_ROLE, compare_roles
from microclust.settings import MatchSettings
from microclust.store.bulk_io import build_in_condition, insert_frame, read_frame, update_frame
from microclust.store.tables import (
    IDS_PER_RUN,
    campaign_counter,
    campaign_variants,
    campaigns,
    clusters,
    current_runs,
    runs,
    verdicts,
)
from microclust.store.views import FLAGGED_SCORE

MAX_VARIANTS_PER_CLUSTER = 10_000
"""A flood's million random tails would fill `campaign_variants` and never recur."""
MAX_CANDIDATE_CLUSTERS = 100_000
"""A cluster with no known variant is compared with so many recent ones, and all flagged ones."""
CLUSTERS_PER_SEARCH = 50_000
PAIRS_PER_COMPARISON = 100_000
_VARIANTS_PER_QUERY = 5_000

_CANDIDATE_SCHEMA = pl.Schema(
    dict.fromkeys(["cluster_id", "campaign_id", "comment_count"], pl.Int64)
)


def assign_campaign_ids(
    connection: Connection,
    day: date,
    settings: MatchSettings,
    run_clusters: pl.DataFrame,
    members: pl.DataFrame,
) -> pl.DataFrame:
    """Return cluster_id and campaign_id for each of `run_clusters`, creating campaigns as needed.

    `run_clusters` has cluster_id, role, size and sample_text. `members` has cluster_id, variant
    and verdict_id. A cluster only continues a campaign in its own role.
    """
    last_id = connection.execute(select(campaign_counter.c.last_campaign_id)).scalar_one()
    roles = run_clusters.select("cluster_id", "role")
    members = members.group_by("cluster_id", "variant", "verdict_id").len("comment_count")
    variants = _select_top_variants(members).join(roles, on="cluster_id")
    variant_campaigns = _read_variant_campaigns(
        connection, variants if last_id else variants.clear()
    )
    candidates = _find_known_candidates(connection, members, variant_campaigns)
    unmatched_clusters = run_clusters.join(candidates, on="cluster_id", how="anti")
    candidates = _add_similar_candidates(connection, day, settings, unmatched_clusters, candidates)
    continued = resolve_campaign_ids(candidates)

    new_campaigns = (
        roles.join(continued, on="cluster_id", how="anti")
        .sort("cluster_id")
        .with_columns(campaign_id=last_id + 1 + pl.int_range(pl.len(), dtype=pl.Int64))
    )
    insert_frame(connection, campaigns, new_campaigns)
    connection.execute(
        campaign_counter.update().values(last_campaign_id=last_id + len(new_campaigns))
    )
    without_role = variant_campaigns.filter("lacks_role")
    first_roles = continued.join(without_role, on="campaign_id", how="semi").join(
        roles, on="cluster_id"
    )
    update_frame(connection, campaigns, first_roles.select("campaign_id", "role"))

    assignments = pl.concat([continued, new_campaigns.drop("role")])
    # A variant belongs to the newest campaign that has held it. A part that split off therefore
    # keeps its id, and campaigns that merged under a low threshold separate under a high one.
    new_variants = (
        variants.join(assignments, on="cluster_id")
        .join(variant_campaigns, on=["cluster_id", "variant"], how="left", suffix="_before")
        .filter(pl.col("campaign_id") > pl.col("campaign_id_before").fill_null(0))
        .select("variant", "campaign_id")
    )
    stored_variants = _read_campaign_variants(
        connection, new_variants.join(continued, on="campaign_id")
    )
    new_variants = new_variants.join(stored_variants, on=new_variants.columns, how="anti")
    insert_frame(connection, campaign_variants, new_variants.sort("variant"))
    return assignments


def resolve_campaign_ids(candidates: pl.DataFrame) -> pl.DataFrame:
    """Return cluster_id and campaign_id, each at most once, from `_CANDIDATE_SCHEMA`.

    When a campaign splits, its largest part keeps the id. When several merge, the oldest id stays.
    """
    return _select_winners(candidates).group_by("cluster_id").agg(pl.col("campaign_id").min())


def _sort_by_rank(candidates: pl.DataFrame) -> pl.DataFrame:
    return candidates.sort("comment_count", "cluster_id", descending=[True, False])


def _select_winners(candidates: pl.DataFrame) -> pl.DataFrame:
    """Return each campaign's candidate of the highest rank."""
    return _sort_by_rank(candidates).unique("campaign_id", keep="first")


def _drop_outranked(candidates: pl.DataFrame, winners: pl.DataFrame) -> pl.DataFrame:
    """Keep, in order, the `candidates` that would displace their campaign's row in `winners`."""
    count, winning_count = pl.col("comment_count"), pl.col("comment_count_winner").fill_null(0)
    wins_tie = (count == winning_count) & (pl.col("cluster_id") < pl.col("cluster_id_winner"))
    return (
        candidates.join(
            winners, on="campaign_id", how="left", suffix="_winner", maintain_order="left"
        )
        .filter((count > winning_count) | wins_tie)
        .select(candidates.columns)
    )


def _select_top_variants(members: pl.DataFrame) -> pl.DataFrame:
    """Return each cluster's most frequent variants. Ties are broken by hash, so they recur."""
    variants = members.group_by("cluster_id", "variant").agg(pl.sum("comment_count"))
    if (variants["cluster_id"].unique_counts() > MAX_VARIANTS_PER_CLUSTER).any():
        variants = variants.sort("comment_count", "variant", descending=[True, False]).filter(
            pl.int_range(pl.len()).over("cluster_id") < MAX_VARIANTS_PER_CLUSTER
        )
    return variants.select("cluster_id", "variant")


def _read_campaign_variants(connection: Connection, variants: pl.DataFrame) -> pl.DataFrame:
    """Return variant, campaign_id and campaign_role for each campaign that has held a variant."""
    query = select(campaign_variants, campaigns.c.role.label("campaign_role")).join_from(
        campaign_variants, campaigns, campaigns.c.campaign_id == campaign_variants.c.campaign_id
    )
    distinct = variants.select(pl.col("variant").unique().sort())
    return pl.concat(
        read_frame(
            connection,
            query.where(build_in_condition(campaign_variants.c.variant, batch["variant"])),
        )
        for batch in [*distinct.iter_slices(_VARIANTS_PER_QUERY)] or [distinct]
    )


def _read_variant_campaigns(connection: Connection, variants: pl.DataFrame) -> pl.DataFrame:
    """Return, for each cluster's variant, the newest campaign in that role that has held it."""
    lacks_role = pl.col("campaign_role").is_null()
    return (
        variants.join(_read_campaign_variants(connection, variants), on="variant")
        .filter(lacks_role | (pl.col("campaign_role") == pl.col("role")))
        .sort("campaign_id")
        .unique(["cluster_id", "variant"], keep="last")
        .select("cluster_id", "variant", "campaign_id", lacks_role=lacks_role)
    )


def _find_known_candidates(
    connection: Connection, members: pl.DataFrame, variant_campaigns: pl.DataFrame
) -> pl.DataFrame:
    """A comment counts for the campaign that has held its variant, or else for its verdict's."""
    is_used = build_in_condition(verdicts.c.verdict_id, members["verdict_id"].drop_nulls().unique())
    query = select(*verdicts.c["verdict_id", "campaign_id"]).where(
        is_used, verdicts.c.family_id.is_(None)
    )
    return (
        members.join(variant_campaigns, on=["cluster_id", "variant"], how="left")
        .join(read_frame(connection, query), on="verdict_id", how="left", suffix="_judged")
        .group_by("cluster_id", campaign_id=pl.coalesce("campaign_id", "campaign_id_judged"))
        .agg(pl.sum("comment_count"))
        .drop_nulls()
        .cast(_CANDIDATE_SCHEMA)
    )


def _add_similar_candidates(
    connection: Connection,
    day: date,
    settings: MatchSettings,
    unmatched_clusters: pl.DataFrame,
    candidates: pl.DataFrame,
) -> pl.DataFrame:
    """A cluster of new variants counts for the campaigns whose representatives match its own.

    Only each campaign's winner matters, so the result omits most other candidates.
    """
    if unmatched_clusters.is_empty():
        return candidates
    queries = unmatched_clusters.select("cluster_id", "role", "sample_text", comment_count="size")
    winners = _select_winners(candidates)
    for query_batch, stored_batch in product(
        _sort_by_rank(queries).cast({"comment_count": pl.Int64}).iter_slices(CLUSTERS_PER_SEARCH),
        _read_candidate_clusters(connection, day).iter_slices(CLUSTERS_PER_SEARCH),
    ):
        winners = _update_winners(winners, query_batch, stored_batch, settings)
    return winners


def _update_winners(
    winners: pl.DataFrame, queries: pl.DataFrame, stored: pl.DataFrame, settings: MatchSettings
) -> pl.DataFrame:
    """Compare each campaign's matches in the order of `queries`, until one is in the same role.

    The number of matching pairs can be quadratic, and comparing roles is far slower than matching.
    """
    best_query = queries["cluster_id", "comment_count"].head(1)
    stored = _drop_outranked(stored.join(best_query, how="cross"), winners)
    matches = find_matches(queries["sample_text"], stored["stored_text"], settings)
    # A disguise can hide a payload from the extractor, which the comparison allows for.
    role, stored_role = (
        pl.lit(roles.replace("payload", "plain")).gather(pl.col(index))
        for roles, index in [(queries["role"], "text"), (stored["stored_role"], "reference_index")]
    )
    matches = matches.filter(role == stored_role.fill_null(role))
    pending = matches.hstack(queries["cluster_id", "comment_count"][matches["text"]]).with_columns(
        stored["campaign_id"].gather(matches["reference_index"])
    )
    pairs_per_campaign = 1
    while len(pending := _drop_outranked(pending, winners)):
        is_next = pl.int_range(pl.len()).over("campaign_id") < pairs_per_campaign
        confirmed = [winners]
        for pairs in pending.filter(is_next).iter_slices(PAIRS_PER_COMPARISON):
            texts = queries["sample_text"][pairs["text"]]
            comparisons = compare_roles(
                texts, stored["stored_text"][pairs["reference_index"]], settings
            )
            confirmed.append(
                pairs.hstack(comparisons).filter(~HAS_DIFFERENT_ROLE).select(winners.columns)
            )
        winners, pending = _select_winners(pl.concat(confirmed)), pending.filter(~is_next)
        pairs_per_campaign *= 4
    return winners


def _read_candidate_clusters(connection: Connection, day: date) -> pl.DataFrame:
    """Return campaign_id, stored_role and stored_text of current clusters, nearest day first."""
    current = connection.execute(
        select(*runs.c["run_id", "day", "clusters"]).join_from(runs, current_runs)
    ).all()
    query = select(
        clusters.c.campaign_id,
        clusters.c.role.label("stored_role"),
        clusters.c.sample_text.label("stored_text"),
    )
    remaining_count, frames = MAX_CANDIDATE_CLUSTERS, []
    for run in sorted(current, key=lambda run: (abs(run.day - day), run.day)):
        is_within_limit = clusters.c.cluster_id <= run.run_id * IDS_PER_RUN + remaining_count
        run_query = query.where(
            clusters.c.run_id == run.run_id, is_within_limit | (clusters.c.score >= FLAGGED_SCORE)
        )
        frames.append(read_frame(connection, run_query))
        remaining_count -= run.clusters
    return pl.concat(frames).unique() if frames else pl.DataFrame()
