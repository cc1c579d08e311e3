"""An incremental inverted index of set prefixes, for exact similarity search."""

from typing import NamedTuple, Self

import numpy as np

from microclust.runtime.array_types import Array
from microclust.runtime.hashing import GOLDEN_RATIO, hash_to_slot
from microclust.runtime.intrinsics import prefetch
from microclust.runtime.jit import kernel
from microclust.runtime.ragged_array import RaggedArray
from microclust.similarity.feature_sets import (
    SIGNATURE_WORD_COUNT,
    FeatureSets,
    compute_match_similarity,
    compute_max_match_size,
    get_prefix,
    get_set_size,
    passes_bitmap_filter,
    passes_wide_bitmap_filter,
)

_POSTING_DTYPE = np.dtype([("set_id", np.int32), ("size", np.int32), ("max_match_size", np.int32)])
_MAX_BUCKET_COUNT = 1 << 22
_FEATURES_PER_CACHE_LINE = 8


class PrefixIndex(NamedTuple):
    """Postings in hash buckets, keyed on feature and group. Sets match only within a group."""

    sets: FeatureSets
    groups: Array
    postings: Array
    buckets: Array
    """The (start, stop) range of each bucket in `postings`."""
    last_probes: Array
    """The last probe verified against each set, so that no pair is verified twice."""

    @classmethod
    def allocate(cls, sets: FeatureSets, groups: Array, set_count: int) -> Self:
        """Return an empty index with capacity for the first `set_count` sets."""
        sizes = np.zeros(min(sets.offsets[set_count] + 1, _MAX_BUCKET_COUNT), np.int64)
        _count_bucket_postings(sets, groups, set_count, sizes)
        starts = np.cumsum(sizes) - sizes
        buckets = np.column_stack([starts, starts])
        postings = np.empty(sizes.sum(), _POSTING_DTYPE)
        return cls(sets, groups, postings, buckets, np.full(set_count, -1))


@kernel
def insert_set(index: PrefixIndex, set_id: int) -> None:
    """Append one posting for each prefix feature. A set may be inserted only once."""
    size = get_set_size(index.sets, set_id)
    for position, feature in enumerate(get_prefix(index.sets, set_id)):
        bucket = _get_bucket(feature, index.groups[set_id], len(index.buckets))
        posting = index.postings[index.buckets[bucket, 1]]
        posting["set_id"], posting["size"] = set_id, size
        posting["max_match_size"] = compute_max_match_size(index.sets, size, position)
        index.buckets[bucket, 1] += 1


@kernel
def prefetch_set(sets: FeatureSets, set_id: int) -> None:
    """Prefetch the signature and features of an upcoming probe. Changes no data."""
    prefetch(sets.signatures, set_id * SIGNATURE_WORD_COUNT)
    for offset in range(sets.offsets[set_id], sets.offsets[set_id + 1], _FEATURES_PER_CACHE_LINE):
        prefetch(sets.features, offset)


@kernel
def search_index(
    index: PrefixIndex, probe: int, matches: Array, similarities: Array
) -> tuple[int, int]:
    """Write each indexed set that matches `probe` to `matches` and `similarities`, exactly once.

    Returns the number of matches and the number of postings read.
    """
    sets, size, group = index.sets, get_set_size(index.sets, probe), index.groups[probe]
    match_count = posting_count = 0
    for feature in get_prefix(sets, probe):
        prefetch(index.buckets, 2 * _get_bucket(feature, group, len(index.buckets)))
    for position, feature in enumerate(get_prefix(sets, probe)):
        max_match_size = compute_max_match_size(sets, size, position)
        bucket = _get_bucket(feature, group, len(index.buckets))
        postings = index.postings[index.buckets[bucket, 0] : index.buckets[bucket, 1]]
        posting_count += len(postings)
        for offset in range(len(postings)):
            posting = postings[offset]
            candidate = np.int64(posting["set_id"])
            sizes_fit = (posting["size"] <= max_match_size) & (size <= posting["max_match_size"])
            if not (sizes_fit and passes_bitmap_filter(sets, probe, candidate)):
                continue
            if index.last_probes[candidate] == probe or index.groups[candidate] != group:
                continue
            index.last_probes[candidate] = probe
            if passes_wide_bitmap_filter(sets, probe, candidate):
                similarity = compute_match_similarity(sets, probe, candidate)
                matches[match_count], similarities[match_count] = candidate, similarity
                match_count += similarity > 0
    return match_count, posting_count


def find_candidate_queries(
    queries: RaggedArray, references: RaggedArray, threshold_ratio: tuple[int, int]
) -> Array:
    """Return a mask that is False only for queries that cannot match any of `references`."""
    bloom_filter = np.zeros(16 * len(references.values) + 1, np.bool_)
    is_candidate = np.empty(queries.row_count, np.bool_)
    _mark_candidates(queries, references.values, *threshold_ratio, bloom_filter, is_candidate)
    return is_candidate


def search_references(sets: FeatureSets, reference_count: int) -> tuple[Array, Array, Array]:
    """Match each later set against the first `reference_count` sets.

    Returns parallel arrays of probe ids, reference ids and similarities.
    """
    set_count = len(sets.signatures)
    index = PrefixIndex.allocate(sets, np.zeros(set_count, np.int64), reference_count)
    _insert_sets(index, reference_count)
    capacity = 2 * reference_count + (1 << 16)
    chunks: list[tuple[Array, Array, Array]] = []
    next_probe = reference_count
    while not chunks or next_probe < set_count:
        probes, matches = np.empty(capacity, int), np.empty(capacity, int)
        similarities = np.empty(capacity)
        next_probe, count = _fill_match_buffers(index, next_probe, probes, matches, similarities)
        chunks.append((probes[:count], matches[:count], similarities[:count]))
    probes, matches, similarities = map(np.concatenate, zip(*chunks, strict=True))
    return probes, matches, similarities


@kernel
def _mark_candidates(
    queries: RaggedArray,
    reference_features: Array,
    numerator: int,
    denominator: int,
    bloom_filter: Array,
    is_candidate: Array,
) -> None:
    """Test each query's overlap with the union of the references, which bounds any one overlap."""
    for feature in reference_features:
        bloom_filter[hash_to_slot(feature, len(bloom_filter))] = True
    for query in range(len(is_candidate)):
        features = queries.values[queries.offsets[query] : queries.offsets[query + 1]]
        max_overlap = 0
        for feature in features:
            max_overlap += bloom_filter[hash_to_slot(feature, len(bloom_filter))]
        is_candidate[query] = max_overlap * denominator >= len(features) * numerator


@kernel
def _insert_sets(index: PrefixIndex, set_count: int) -> None:
    """Insert the first `set_count` sets into an empty index."""
    for set_id in range(set_count):
        insert_set(index, set_id)


@kernel
def _fill_match_buffers(
    index: PrefixIndex, probe: int, probes: Array, matches: Array, similarities: Array
) -> tuple[int, int]:
    """Search from `probe` onwards, while the buffers could hold a match with every indexed set.

    Returns the next probe to search and the number of matches written.
    """
    end = 0
    while probe < len(index.groups) and end + len(index.last_probes) < len(matches):
        match_count, _ = search_index(index, probe, matches[end:], similarities[end:])
        for offset in range(end, end + match_count):
            probes[offset] = probe
        probe, end = probe + 1, end + match_count
    return probe, end


@kernel
def _get_bucket(feature: np.uint64, group: int, bucket_count: int) -> int:
    """Hash a feature with its group, so that a common feature is spread over many buckets."""
    return hash_to_slot(feature + np.uint64(group) * GOLDEN_RATIO, bucket_count)


@kernel
def _count_bucket_postings(sets: FeatureSets, groups: Array, set_count: int, sizes: Array) -> None:
    """Count the postings that each bucket holds once the first `set_count` sets are inserted."""
    for set_id in range(set_count):
        for feature in get_prefix(sets, set_id):
            sizes[_get_bucket(feature, groups[set_id], len(sizes))] += 1
