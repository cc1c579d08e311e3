"""Partitions families into clusters, each with a representative, independently of row order."""

from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from microclust.clustering.features import compute_aligned_sets, prepare_feature_sets
from microclust.clustering.role_separation import separate_roles
from microclust.clustering.sorted_arrays import find_repeated_values
from microclust.runtime.array_types import Array
from microclust.runtime.parallel import map_in_threads
from microclust.runtime.ragged_array import slice_by_groups
from microclust.settings import ClusteringSettings
from microclust.similarity.feature_sets import FeatureSets
from microclust.similarity.leader_clustering import (
    OVER_BUDGET,
    assign_family_leaders,
    assign_nearest_leaders,
    compute_centrality,
)

# Families are partitioned in batches, for parallelism and to bound the memory of their features.
VARIANTS_PER_BATCH = 30_000
# A family that may exceed its budget gets a batch of its own, so that no other affects its cost.
MIN_ISOLATED_VARIANT_COUNT = 5_000

type LeaderAssignment = Callable[[list[FeatureSets], Array, Array], tuple[Array, Array]]


def select_clusterable_rows(comments: pl.DataFrame, min_size: int) -> pl.Series:
    """Return a mask of the rows that can be clustered or are set aside.

    It selects comments that are `set_aside`, and families that have `min_size` comments or one
    that `is_pinned`.
    """
    families = comments["family"].to_numpy()
    large_families = find_repeated_values(np.sort(families), min_size)
    pinned_families = families[comments["is_pinned"].to_numpy()]
    selected_families = pl.Series(np.concatenate([large_families, pinned_families]))
    return comments["set_aside"] | comments["family"].is_in(selected_families.implode())


def partition_families(comments: pl.DataFrame, settings: ClusteringSettings) -> pl.DataFrame:
    """Set the columns of `ASSIGNMENT_SCHEMA`. A family's result depends on no other family.

    `comments` holds whole families, with the columns of `FAMILY_SCHEMA`, `text`, `is_copy` and
    `flood`. Copies never share a cluster with other comments, and a flood's members form one.
    """
    first_row, flood = pl.col("row").min(), pl.col("flood")
    ordinary_family = pl.when(flood.is_null()).then("family")
    comments = comments.with_columns(
        partition=first_row.over(ordinary_family, flood, "is_copy")
    ).with_columns(text_id=first_row.over("partition", "text"))
    texts = comments.group_by("text_id").agg(
        pl.col("partition", "variant", "text", "flood").first(), copy_count=pl.len()
    )
    is_chained = flood.is_not_null() | (settings.grouping == "chained")
    chained_texts = _assign_representatives(
        texts.filter(is_chained), assign_family_leaders, settings
    ).with_columns(is_separated=False, is_commentary=False)
    assign_nearest = partial(
        _assign_representatives, assign_leaders=assign_nearest_leaders, settings=settings
    )
    tight_texts = separate_roles(texts.filter(~is_chained), assign_nearest, settings)
    assignments = pl.concat([tight_texts, chained_texts]).select(
        "text_id",
        "similarity",
        "is_separated",
        pl.col("is_commentary").fill_null(False),
        pl.coalesce("representative_id", "text_id"),
        is_over_budget=pl.col("representative_id").is_null(),
    )
    return (
        comments.drop(assignments.drop("text_id").columns, strict=False)
        .join(assignments, on="text_id", how="left", maintain_order="left")
        .with_columns(pl.col("set_aside") | pl.col("is_over_budget"))
        .drop("partition", "text_id", "is_over_budget")
    )


def assign_lone_comments(comments: pl.DataFrame) -> pl.DataFrame:
    """Fill the null columns of `ASSIGNMENT_SCHEMA`, making each such comment its own family."""
    return comments.with_columns(
        pl.col("family", "representative_id").fill_null(pl.col("row")),
        pl.col("set_aside", "is_separated", "is_commentary").fill_null(False),
        pl.col("similarity").fill_null(1.0),
    )


def number_clusters(comments: pl.DataFrame, min_size: int) -> pl.DataFrame:
    """Add `cluster` and `is_representative` to partitioned `comments`, and renumber `family`.

    A cluster needs `min_size` comments, or one that `is_pinned`. Clusters are numbered by
    descending size, and families in the order of their first cluster. Outside clusters, `cluster`,
    `family` and `similarity` are null.
    """
    representatives = comments.select(
        "family", "variant", "text", "is_copy", representative_id="row"
    )
    numbers = (
        comments.group_by("representative_id")
        .agg(pl.col("is_pinned").any(), size=pl.len())
        .filter((pl.col("size") >= min_size) | pl.col("is_pinned"))
        .join(representatives, on="representative_id")
        .sort("size", "variant", "text", "is_copy", descending=[True, False, False, False])
        .with_row_index("cluster")
        .select(
            "representative_id",
            "cluster",
            family=pl.col("cluster").min().over("family").rank("dense") - 1,
        )
    )
    is_clustered = pl.col("cluster").is_not_null()
    return (
        comments.drop("family")
        .join(numbers, on="representative_id", how="left", maintain_order="left")
        .with_columns(
            similarity=pl.when(is_clustered).then("similarity"),
            is_representative=is_clustered & (pl.col("row") == pl.col("representative_id")),
        )
    )


def _assign_representatives(
    texts: pl.DataFrame, assign_leaders: LeaderAssignment, settings: ClusteringSettings
) -> pl.DataFrame:
    """Add `similarity` and `representative_id`, a `text_id` that is null if over budget.

    A representative is the most frequent raw text of a leader.
    """
    copy_count = pl.col("copy_count")
    variants = texts.group_by("partition", "variant").agg(pl.col("text").first(), copy_count.sum())
    # Most partitions have a single variant, which is its own leader and needs no features.
    is_only_variant = pl.len().over("partition") == 1
    batches = _batch_partitions(variants.filter(~is_only_variant).sort("partition", "variant"))
    variants = pl.concat(
        [
            variants.filter(is_only_variant).with_columns(leader="variant", similarity=1.0),
            *map_in_threads(lambda batch: _add_leaders(batch, assign_leaders, settings), batches),
        ]
    )
    texts = texts.join(variants.drop("text", "copy_count"), on=["partition", "variant"])
    representatives = (
        texts.filter(pl.col("variant") == pl.col("leader"))
        .filter(copy_count == copy_count.max().over("partition", "leader"))
        .sort("text")
        .unique(["partition", "leader"], keep="first")
        .select("partition", "leader", representative_id="text_id")
    )
    return texts.join(representatives, on=["partition", "leader"], how="left").drop("leader")


def _batch_partitions(variants: pl.DataFrame) -> list[pl.DataFrame]:
    """Return batches of whole partitions. `variants` must be sorted by `partition`."""
    is_isolated = pl.len().over("partition") >= MIN_ISOLATED_VARIANT_COUNT
    others = variants.filter(~is_isolated)
    return [
        *variants.filter(is_isolated).partition_by("partition"),
        *(slice_by_groups(others, "partition", VARIANTS_PER_BATCH) if len(others) else []),
    ]


def _add_leaders(
    variants: pl.DataFrame, assign_leaders: LeaderAssignment, settings: ClusteringSettings
) -> pl.DataFrame:
    """Add `leader` (a variant, or null if over budget) and `similarity` to that leader.

    `variants` must be sorted by `partition` and `variant`.
    """
    families, copy_counts = (
        column.cast(pl.Int64).to_numpy(writable=True)
        for column in (variants["partition"].rle_id(), variants["copy_count"])
    )
    family_offsets = np.append(np.flatnonzero(np.diff(families, prepend=-1)), len(families))
    sets_by_measure = compute_aligned_sets(variants["text"], settings)
    centrality = sum(
        map_in_threads(
            lambda sets: compute_centrality(sets, copy_counts, family_offsets), sets_by_measure
        )
    )
    # The sort is stable, so ties are broken by the variant hash.
    order = np.lexsort((-np.asarray(centrality), -copy_counts, families))

    leader_indices, similarities = assign_leaders(
        [prepare_feature_sets(sets, settings) for sets in sets_by_measure], families, order
    )
    leaders = variants["variant"].gather(pl.Series(leader_indices).replace(OVER_BUDGET, None))
    return variants.with_columns(leader=leaders, similarity=similarities)
