"""The public Python API: clusters a list of texts in memory."""

import math
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from microclust.classification.features import BUCKET_COUNT, extract_features, sum_by_row
from microclust.clustering import representative_merge
from microclust.clustering.clusters import (
    number_clusters,
    partition_families,
    select_clusterable_rows,
)
from microclust.clustering.families import compute_families, find_families
from microclust.clustering.features import compute_features, compute_text_features
from microclust.clustering.floods.detection import FLOOD_SAMPLE_SIZE, detect_floods
from microclust.clustering.floods.membership import (
    compute_flood_edges,
    exclude_flood_members,
    find_flood_members,
)
from microclust.clustering.reference_search import find_matches
from microclust.clustering.signature_index import SignatureIndex
from microclust.clustering.text_sample import TextSample
from microclust.errors import MicroclustError
from microclust.roles.english_words import load_english_words
from microclust.runtime.ragged_array import RaggedArray
from microclust.settings import ClusteringSettings, PhraseSettings
from microclust.similarity.prefixes import partition_prefixes
from microclust.text.phonetic_tokens import convert_to_pinyin
from microclust.text.phrase_matching import find_phrases

__all__ = ["cluster", "warm"]


def cluster(
    texts: Iterable[str | None], /, *, machines: int = 1, **settings: Any
) -> NDArray[np.int64]:
    """Return each text's cluster label, or -1 if it is in no cluster. The largest cluster is 0.

    `texts` is a list, or an Arrow, Polars or pandas column. `settings` are the fields of
    `microclust.settings.ClusteringSettings`, such as `threshold=0.6`. `machines` and `split_size`
    affect the result only with `merge="representatives"`.
    """
    clustering = ClusteringSettings.validate_values(**settings)
    if not isinstance(machines, int) or machines < 1:
        raise MicroclustError(f"Invalid setting. machines must be 1 or more (got {machines!r})")
    column = _convert_to_series(texts)
    comments = column.to_frame().with_row_index("row").filter(pl.col("text").str.contains(r"\S"))

    sample = TextSample(FLOOD_SAMPLE_SIZE)
    sample.add_texts(comments["text"])
    flood_members = find_flood_members(comments, detect_floods(sample, clustering), clustering)
    if clustering.merge == "exact":
        features = exclude_flood_members(compute_features(comments, clustering), flood_members)
        families = compute_families(features, clustering, compute_flood_edges(flood_members))
    else:
        families = _merge_by_representatives(comments, clustering, machines)
    families = families.with_columns(comments["text"], is_pinned=False, is_copy=False)
    families = families.join(flood_members, on="row", how="left", maintain_order="left")
    members = partition_families(
        families.filter(select_clusterable_rows(families, clustering.min_size)), clustering
    )
    members = number_clusters(members, clustering.min_size)
    if over_budget_count := len(members.filter("set_aside", pl.col("cluster").is_null())):
        warnings.warn(
            f"{over_budget_count:,} texts exceeded the comparison budget and were set aside, "
            "with the label -1.",
            stacklevel=2,
        )
    members = members.drop_nulls("cluster")
    labels = np.full(len(column), -1, np.int64)
    labels[members["row"].to_numpy()] = members["cluster"].to_numpy()
    return labels


def warm() -> None:
    """Compile the kernels and build the character tables, which are then cached."""
    texts = pl.Series(["今天的天气真是好极了", "今天的天气真是好极了呀", "今@天@的@天@气"])
    convert_to_pinyin(texts)
    for settings in ({}, {"measure": "words"}, {"grouping": "chained"}):
        cluster(texts, machines=1, **settings)
    find_matches(texts, texts, ClusteringSettings(user_words=("天气真",)))
    find_phrases(texts, PhraseSettings())
    load_english_words()
    for buckets in extract_features(texts, texts):
        sum_by_row(buckets, np.zeros(BUCKET_COUNT, np.float32))
    defaults = ClusteringSettings()
    partition_prefixes(RaggedArray(np.zeros(1, np.uint64), np.arange(2)), 1)
    index = SignatureIndex.from_texts(pl.Series(range(len(texts))), texts, defaults)
    index.find_candidates(compute_text_features(texts, defaults), defaults)


def _convert_to_series(texts: Any) -> pl.Series:
    if isinstance(texts, str | bytes | dict | pl.DataFrame):
        raise MicroclustError(f"Expected a list or column of texts, not a {type(texts).__name__}.")
    if not hasattr(texts, "__getitem__"):
        texts = list(texts)
    try:
        column = pl.Series("text", texts)
    except UnicodeEncodeError, TypeError:
        column = pl.Series("text", list(map(_repair_text, texts)), pl.String)
    if column.dtype not in (pl.String, pl.Categorical, pl.Enum, pl.Null):
        raise MicroclustError(f"Every text must be a string or None, not {column.dtype}.")
    return column.cast(pl.String)


def _repair_text(text: object) -> str | None:
    """Replace lone surrogates, which JSON allows, and map pandas' NaN to None."""
    if isinstance(text, str):
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if text is None or (isinstance(text, float) and math.isnan(text)):
        return None
    raise MicroclustError(f"Every text must be a string or None, not {text!r}.")


def _merge_by_representatives(
    comments: pl.DataFrame, settings: ClusteringSettings, shard_count: int
) -> pl.DataFrame:
    """Return the families of `merge="representatives"`: by split, then by shard, then overall."""
    splits = list(comments.iter_slices(settings.split_size)) or [comments]
    split_features = [compute_features(split, settings) for split in splits]
    split_edges = [representative_merge.cluster_split(batch, settings) for batch in split_features]

    def merge_edges(edge_frames: Iterable[pl.DataFrame]) -> pl.DataFrame:
        return representative_merge.merge_clusters(pl.concat(edge_frames), comments, settings)

    edges = merge_edges(
        merge_edges(split_edges[shard_index::shard_count])
        for shard_index in range(min(shard_count, len(splits)))
    )
    return find_families(pl.concat(batch.variants for batch in split_features), edges)
