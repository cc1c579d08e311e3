"""The merge of patent CN101178720: cluster each split, then cluster the representatives.

A comment with no match in its own split has no representative, so its matches in other splits
are never found.
"""

import polars as pl

from microclust.clustering.families import compute_families
from microclust.clustering.features import FeatureBatch, compute_features
from microclust.settings import SimilaritySettings


def cluster_split(features: FeatureBatch, settings: SimilaritySettings) -> pl.DataFrame:
    """Return an edge from each comment to the lowest row of its family (`EDGE_SCHEMA`)."""
    edges = compute_families(features, settings).select("row", root="family", set_aside="set_aside")
    return edges.filter((pl.col("row") != pl.col("root")) | pl.col("set_aside"))


def select_representatives(edges: pl.DataFrame, comments: pl.DataFrame) -> pl.DataFrame:
    """Return the `comments` that are the root of a tree of two or more rows in `edges`."""
    edges = edges.filter(pl.col("row") != pl.col("root"))
    parents = comments.join(edges.select(row="root"), on="row", how="semi")
    return parents.join(edges, on="row", how="anti")


def merge_clusters(
    edges: pl.DataFrame, comments: pl.DataFrame, settings: SimilaritySettings
) -> pl.DataFrame:
    """Add to `edges` those between matching representatives, which must be in `comments`."""
    features = compute_features(select_representatives(edges, comments), settings)
    return pl.concat([edges, cluster_split(features, settings)])
