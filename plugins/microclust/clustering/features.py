"""Batched, parallel feature extraction."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from microclust.clustering.frame_schemas import VARIANT_SCHEMA
from microclust.runtime.parallel import map_in_threads
from microclust.runtime.ragged_array import RaggedArray
from microclust.settings import SimilaritySettings
from microclust.similarity.feature_order import FeatureOrder
from microclust.similarity.feature_sets import FeatureSets
from microclust.text.shingles import extract_features

# Small enough for a batch's arrays to fit the CPU cache, large enough to amortize Python overhead.
BATCH_BYTES = 1 << 21


class FeatureBatch(NamedTuple):
    variants: pl.DataFrame
    """`VARIANT_SCHEMA`, for every comment."""
    sets: pl.DataFrame
    """`row` and a `List(UInt64)` column per measure. Omits short texts and most exact copies."""


def iter_text_batches(comments: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Yield one or more slices of `comments`, each with about `BATCH_BYTES` of `text`."""
    end_offsets = (comments["text"].str.len_bytes().cast(pl.Int64) + 1).cum_sum().to_numpy()
    byte_count = end_offsets[-1] if len(end_offsets) else 1
    starts = np.unique(np.searchsorted(end_offsets, np.arange(0, byte_count, BATCH_BYTES)))
    for start, stop in pairwise([*starts, len(comments)]):
        yield comments.slice(start, stop - start)


def compute_features(comments: pl.DataFrame, settings: SimilaritySettings) -> FeatureBatch:
    """Return the variants and feature sets of `comments`, which has `row` and `text`."""
    batches = map_in_threads(
        lambda batch: _compute_batch_features(batch, settings), iter_text_batches(comments)
    )
    variants, sets = zip(*batches, strict=True)
    return FeatureBatch(pl.concat(variants, rechunk=False), pl.concat(sets, rechunk=False))


def compute_text_features(texts: pl.Series, settings: SimilaritySettings) -> FeatureBatch:
    """Return the features of `texts`, with each text's index as its `row`."""
    return compute_features(texts.to_frame("text").with_row_index("row"), settings)


def compute_aligned_sets(texts: pl.Series, settings: SimilaritySettings) -> list[RaggedArray]:
    """Return, per measure, one set for each of `texts`, which must be distinct variants.

    The set of a short text is empty.
    """
    sets = compute_text_features(texts, settings).sets
    set_indices = np.searchsorted(sets["row"], np.arange(len(texts) + 1))
    sets_by_measure = map_in_threads(
        RaggedArray.from_series, (sets[measure] for measure in settings.measures)
    )
    return [RaggedArray(values, offsets[set_indices]) for values, offsets in sets_by_measure]


def prepare_feature_sets(
    sets: RaggedArray, settings: SimilaritySettings, order: FeatureOrder | None = None
) -> FeatureSets:
    """Sort `sets` in place and build their signatures. `order` defaults to their frequencies."""
    (order or FeatureOrder.from_sets(sets)).sort_by_frequency(sets)
    return FeatureSets.from_sorted(sets, settings.threshold_ratio)


def _compute_batch_features(comments: pl.DataFrame, settings: SimilaritySettings) -> FeatureBatch:
    rows = comments["row"].cast(VARIANT_SCHEMA["row"])
    variants, sets = extract_features(comments["text"], settings)
    return FeatureBatch(
        pl.DataFrame({"row": rows, "variant": variants}, VARIANT_SCHEMA),
        sets.select(rows.gather(sets["index"]), *settings.measures),
    )
