"""Families: the connected components of the match graph."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from microclust.clustering.features import FeatureBatch, compute_features, prepare_feature_sets
from microclust.clustering.floods.membership import compute_flood_edges
from microclust.clustering.frame_schemas import EDGE_SCHEMA, FAMILY_SCHEMA, VARIANT_SCHEMA
from microclust.clustering.sorted_arrays import find_repeated_values
from microclust.runtime.array_types import Array
from microclust.runtime.ragged_array import RaggedArray
from microclust.settings import Measure, SimilaritySettings
from microclust.similarity.feature_order import FeatureOrder
from microclust.similarity.posting_list_join import JoinResult, compute_budget
from microclust.similarity.prefixes import extract_prefixes
from microclust.similarity.self_join import join_sets
from microclust.similarity.union_find import compress_paths, create_union_find, union_edges


class JoinPlan(NamedTuple):
    """What every part of a run's join shares, so that all parts have the same posting lists."""

    orders: dict[Measure, FeatureOrder]
    """A measure without one is ordered by the frequencies in the sets that are joined."""
    text_count: int
    """The size of the whole run, which sets the comparison budget."""


def compute_families(
    features: FeatureBatch, settings: SimilaritySettings, *known_edges: pl.DataFrame
) -> pl.DataFrame:
    """Return the family of every comment in `features` (`FAMILY_SCHEMA`), computed in memory."""
    variants = features.variants
    return find_families(
        variants,
        compute_match_edges(features.sets, settings, JoinPlan({}, len(variants))),
        compute_duplicate_edges(variants),
        *known_edges,
    )


def verify_families(
    comments: pl.DataFrame, settings: SimilaritySettings, plan: JoinPlan
) -> pl.DataFrame:
    """Replace the candidate families of `comments` by the true ones, and set `set_aside`.

    `comments` holds whole candidate families, with `FAMILY_SCHEMA`, `text` and `flood`.
    """
    # Rows are renumbered, so that the union-find is as small as `comments`.
    indexed = comments.sort("row").with_columns(row=pl.int_range(pl.len(), dtype=pl.UInt32))
    variants = indexed.select(*VARIANT_SCHEMA)
    texts = (
        indexed.filter(pl.col("flood").is_null())
        .unique("variant")
        .filter(pl.len().over("family") > 1)
        # The outcome of an oversized posting list depends on the order of its sets.
        .sort("variant")
    )
    families = find_families(
        variants,
        compute_match_edges(compute_features(texts, settings).sets, settings, plan),
        compute_duplicate_edges(variants),
        compute_flood_edges(indexed.drop_nulls("flood")),
    )
    rows = comments["row"].sort()
    return indexed.with_columns(rows, families["set_aside"], family=rows.gather(families["family"]))


def compute_match_edges(
    sets: pl.DataFrame, settings: SimilaritySettings, plan: JoinPlan
) -> pl.DataFrame:
    """Join `sets`, as in `FeatureBatch`, and return a spanning forest (`EDGE_SCHEMA`)."""
    result = JoinResult.allocate(len(sets))
    # `sounds` connects more texts, which `words` then need not compare.
    for measure in reversed(settings.measures):
        feature_sets = prepare_feature_sets(
            RaggedArray.from_series(sets[measure]), settings, plan.orders.get(measure)
        )
        prefixes = extract_prefixes(feature_sets)
        join_sets(feature_sets, prefixes, compute_budget(plan.text_count), result)
    return convert_to_edges(sets["row"], result)


def convert_to_edges(rows: pl.Series, result: JoinResult) -> pl.DataFrame:
    """Return `EDGE_SCHEMA` for the sets of `rows`. A set that has a match is not set aside."""
    parents = result.parents
    has_parent = parents != np.arange(len(parents), dtype=np.uint32)
    is_set_aside = result.is_over_budget & ~has_parent
    is_set_aside[parents[has_parent]] = False
    set_ids = np.flatnonzero(has_parent | is_set_aside)
    return pl.DataFrame(
        {
            "row": rows.gather(set_ids),
            "root": rows.gather(parents[set_ids]),
            "set_aside": is_set_aside[set_ids],
        },
        EDGE_SCHEMA,
    )


def compute_duplicate_edges(variants: pl.DataFrame) -> pl.DataFrame:
    """Return an edge from each comment to the lowest row of its variant (`EDGE_SCHEMA`)."""
    repeated_hashes = pl.Series(find_repeated_values(np.sort(variants["variant"].to_numpy())))
    return (
        variants.filter(pl.col("variant").is_in(repeated_hashes.implode()))
        .select("row", root=pl.col("row").min().over("variant"), set_aside=False)
        .filter(pl.col("row") != pl.col("root"))
        .cast(EDGE_SCHEMA)
    )


def find_families(variants: pl.DataFrame, *edge_frames: pl.DataFrame) -> pl.DataFrame:
    """Return `variants` with the other columns of `FAMILY_SCHEMA`, computed from the edges."""
    edges = pl.concat(edge_frames)
    rows = variants["row"].to_numpy()
    parents = compute_roots(int(rows.max(initial=0)) + 1, [edges])
    over_budget = variants.join(edges.filter("set_aside"), on="row", how="semi")["variant"]
    return variants.with_columns(
        family=parents[rows], set_aside=pl.col("variant").is_in(over_budget.implode())
    ).cast(FAMILY_SCHEMA)


def compute_roots(row_count: int, edge_frames: Iterable[pl.DataFrame]) -> Array:
    """Return the lowest row that the edges connect to each row in `range(row_count)`."""
    parents = create_union_find(row_count)
    for edges in edge_frames:
        union_edges(parents, *(edges[name].to_numpy(writable=True) for name in ("row", "root")))
    compress_paths(parents)
    return parents
