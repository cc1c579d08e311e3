"""A compact index of texts, which finds every possible match of a query without their features.

Each feature set is stored as a Bloom filter with one hash function. The number of a query's
features that hit the filter bounds the intersection from above, so no match is missed.
"""

from dataclasses import dataclass
from io import BytesIO
from typing import Self, get_args

import numpy as np
import polars as pl

from microclust.clustering.features import FeatureBatch, iter_text_batches
from microclust.runtime.array_types import Array
from microclust.runtime.intrinsics import count_bits
from microclust.runtime.jit import kernel
from microclust.runtime.parallel import map_in_threads
from microclust.runtime.ragged_array import RaggedArray
from microclust.settings import Measure, SimilaritySettings
from microclust.text.shingles import extract_features

MIN_BITS_PER_FEATURE = 4

SIGNATURE_SCHEMA = pl.Schema(
    {"variant": pl.UInt64()}
    | {f"{measure}_size": pl.Int32() for measure in get_args(Measure.__value__)}
    | {f"{measure}_filter": pl.List(pl.UInt64) for measure in get_args(Measure.__value__)}
)
"""A text's set sizes and Bloom filters. They are null for a short text or an unused measure."""


@dataclass(frozen=True)
class SignatureIndex:
    arrays: dict[str, Array]
    """`variant_keys` and `variants`, and for each measure `*_keys`, `*_sizes` and `*_filters`,
    in ascending order of size."""

    @classmethod
    def from_texts(cls, keys: pl.Series, texts: pl.Series, settings: SimilaritySettings) -> Self:
        """Index `texts` under their 32-bit `keys`, which need not be distinct."""
        signatures = map_in_threads(
            lambda batch: compute_signatures(batch["text"], settings),
            iter_text_batches(texts.to_frame("text")),
        )
        return cls.from_signatures(keys, pl.concat(signatures), settings)

    @classmethod
    def from_signatures(
        cls, keys: pl.Series, signatures: pl.DataFrame, settings: SimilaritySettings
    ) -> Self:
        """Index each row of `signatures`, which has `SIGNATURE_SCHEMA`, under its key."""
        entries = signatures.select(*SIGNATURE_SCHEMA, key=keys.cast(pl.Int32))
        entries = entries.filter(pl.struct("variant", "key").is_first_distinct())
        arrays = {
            "variant_keys": entries["key"].to_numpy(),
            "variants": _truncate_variants(entries["variant"]),
        }
        for measure in settings.measures:
            by_size = entries.select("key", size=f"{measure}_size", filter=f"{measure}_filter")
            by_size = by_size.drop_nulls("size").sort("size")
            arrays[f"{measure}_keys"] = by_size["key"].to_numpy()
            arrays[f"{measure}_sizes"] = by_size["size"].to_numpy(writable=True)
            arrays[f"{measure}_filters"] = RaggedArray.from_series(by_size["filter"]).values
        return cls(arrays)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        with np.load(BytesIO(content)) as archive:
            return cls(dict(archive))

    def to_bytes(self) -> bytes:
        np.savez(buffer := BytesIO(), allow_pickle=False, **self.arrays)
        return buffer.getvalue()

    def find_candidates(self, queries: FeatureBatch, settings: SimilaritySettings) -> Array:
        """Return the keys of every text that matches one of `queries`, and of a few others."""
        is_copy = np.isin(self.arrays["variants"], _truncate_variants(queries.variants["variant"]))
        keys = [self.arrays["variant_keys"][is_copy]]
        for measure in settings.measures:
            sizes, filters = self.arrays[f"{measure}_sizes"], self.arrays[f"{measure}_filters"]
            offsets = _compute_filter_offsets(sizes)
            is_candidate = np.zeros(len(sizes), np.bool_)
            _mark_candidates(
                RaggedArray.from_series(queries.sets[measure]),
                RaggedArray(filters, offsets),
                sizes,
                *settings.threshold_ratio,
                np.empty(np.diff(offsets[-2:]).sum(), np.uint64),
                is_candidate,
            )
            keys.append(self.arrays[f"{measure}_keys"][is_candidate])
        return np.unique(np.concatenate(keys))


def compute_signatures(texts: pl.Series, settings: SimilaritySettings) -> pl.DataFrame:
    """Return `SIGNATURE_SCHEMA`, with a row for each of `texts`."""
    variants, sets = extract_features(texts, settings)
    columns = {"variant": pl.Series(variants[sets["index"].to_numpy()])}
    for measure in settings.measures:
        features = RaggedArray.from_series(sets[measure])
        offsets = _compute_filter_offsets(features.sizes)
        filters = RaggedArray(np.zeros(offsets[-1], np.uint64), offsets)
        _write_filters(features, offsets, filters.values)
        columns[f"{measure}_size"] = pl.Series(features.sizes, dtype=pl.Int32)
        columns[f"{measure}_filter"] = filters.to_series()
    signatures = pl.DataFrame({"variant": variants}).join(
        pl.DataFrame(columns), on="variant", how="left", maintain_order="left"
    )
    return signatures.match_to_schema(SIGNATURE_SCHEMA, missing_columns="insert")


def _truncate_variants(variants: pl.Series) -> Array:
    return variants.to_numpy().astype(np.uint32)


def _compute_filter_offsets(sizes: Array) -> Array:
    offsets = np.zeros(len(sizes) + 1, np.int64)
    _accumulate_word_counts(sizes.astype(np.int32, copy=False), offsets)
    return offsets


@kernel
def _accumulate_word_counts(sizes: Array, offsets: Array) -> None:
    """A filter has a power of two of 64-bit words."""
    for row in range(len(sizes)):
        word_count = 1
        while 64 * word_count < MIN_BITS_PER_FEATURE * sizes[row]:
            word_count *= 2
        offsets[row + 1] = offsets[row] + word_count


@kernel
def _write_filters(sets: RaggedArray, offsets: Array, filters: Array) -> None:
    """Set each feature's bit in its set's filter, which must be zeroed."""
    for row in range(len(offsets) - 1):
        features = sets.values[sets.offsets[row] : sets.offsets[row + 1]]
        _set_bits(features, filters[offsets[row] : offsets[row + 1]])


@kernel
def _set_bits(features: Array, words: Array) -> None:
    """Bits 6 and up of a feature select the word, and its low 6 bits select the bit."""
    mask = np.uint64(len(words) - 1)
    for feature in features:
        words[feature >> np.uint64(6) & mask] |= np.uint64(1) << (feature & np.uint64(63))


@kernel
def _count_hits(features: Array, words: Array) -> int:
    """Count the `features` whose bit is set: an upper bound on the intersection."""
    mask, hit_count = np.uint64(len(words) - 1), 0
    for feature in features:
        word = words[feature >> np.uint64(6) & mask]
        hit_count += int(word >> (feature & np.uint64(63)) & np.uint64(1))
    return hit_count


@kernel
def _mark_candidates(
    queries: RaggedArray,
    filters: RaggedArray,
    sizes: Array,
    numerator: int,
    denominator: int,
    scratch: Array,
    is_candidate: Array,
) -> None:
    """Mark each row whose bound on the intersection with a query reaches the threshold.

    Each bit of the query's own filter that a row lacks is a missing feature. That bound is looser
    than `_count_hits`, but rejects most rows with one population count for each word.
    """
    for query_row in range(len(queries.offsets) - 1):
        query = queries.values[queries.offsets[query_row] : queries.offsets[query_row + 1]]
        query_words = scratch[:0]
        for row in range(len(sizes)):
            if sizes[row] * denominator < len(query) * numerator:
                continue
            if sizes[row] * numerator > len(query) * denominator:
                break
            words = filters.values[filters.offsets[row] : filters.offsets[row + 1]]
            if len(words) != len(query_words):
                query_words = scratch[: len(words)]
                for index in range(len(words)):
                    query_words[index] = 0
                _set_bits(query, query_words)
            max_shared = len(query)
            for index in range(len(words)):
                max_shared -= count_bits(query_words[index] & ~words[index])
            scaled_min_shared = numerator * (len(query) + sizes[row])
            if max_shared * (numerator + denominator) >= scaled_min_shared:
                hit_count = _count_hits(query, words)
                is_candidate[row] |= hit_count * (numerator + denominator) >= scaled_min_shared
