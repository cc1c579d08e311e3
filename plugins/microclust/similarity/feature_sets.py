"""Sorted feature sets, the prefix, positional and bitmap filters, and exact verification.

At threshold p/q, sets of sizes a and b match if they share at least p(a + b)/(p + q) features.
Equivalently, their Hamming distance (the size of their symmetric difference) is at most
(q − p)(a + b)/(p + q). All bounds use integer arithmetic.

A bitmap signature has one bit flipped for each feature. Shared features cancel, so the Hamming
distance of two signatures is a lower bound on that of their sets.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from microclust.runtime.array_types import Array, Integer
from microclust.runtime.intrinsics import count_bits
from microclust.runtime.jit import compile_inline, kernel
from microclust.runtime.parallel import CPU_COUNT, run_in_threads
from microclust.runtime.ragged_array import RaggedArray

SIGNATURE_WORD_COUNT = 4
MAX_BITS_PER_FEATURE = 32


class FeatureSets(NamedTuple):
    """Sorted sets, identified by row number, with their signatures and the match threshold."""

    features: Array
    """Empty if the sets are only sketches, which can be filtered but not verified."""
    offsets: Array
    signatures: Array
    wide_signatures: RaggedArray
    """A second signature of 8, 16, 32… words for each set that would saturate the first."""
    numerator: int
    denominator: int

    @classmethod
    def from_sorted(cls, sorted_sets: RaggedArray, threshold_ratio: tuple[int, int]) -> Self:
        """Build the signatures of `sorted_sets`, whose arrays are shared, not copied."""
        numerator, denominator = threshold_ratio
        # A lower threshold admits a larger distance, which takes more bits to exceed.
        bits_per_feature = min(math.ceil((denominator / numerator) ** 2), MAX_BITS_PER_FEATURE)
        wide_offsets = np.zeros_like(sorted_sets.offsets)
        _accumulate_wide_widths(sorted_sets.offsets, bits_per_feature, wide_offsets)
        sets = cls(
            *sorted_sets,
            np.zeros((sorted_sets.row_count, SIGNATURE_WORD_COUNT), np.uint64),
            RaggedArray(np.zeros(wide_offsets[-1], np.uint64), wide_offsets),
            *threshold_ratio,
        )
        row_ranges = sorted_sets.partition_rows(4 * CPU_COUNT)
        run_in_threads(lambda row_range: _build_signatures(sets, *row_range), row_ranges)
        return sets

    @property
    def ragged(self) -> RaggedArray:
        return RaggedArray(self.features, self.offsets)


@compile_inline
def get_features(sets: FeatureSets, set_id: Integer) -> Array:
    """Return a view of the set's features, in ascending order."""
    return sets.features[sets.offsets[set_id] : sets.offsets[set_id + 1]]


@kernel
def get_set_size(sets: FeatureSets, set_id: Integer) -> int:
    """Return the number of features in the set."""
    return int(sets.offsets[set_id + 1] - sets.offsets[set_id])


@compile_inline
def get_prefix(sets: FeatureSets, set_id: Integer) -> Array:
    """Prefix filter: the first feature that the set shares with any match is in this view."""
    features = get_features(sets, set_id)
    min_overlap = (len(features) * sets.numerator + sets.denominator - 1) // sets.denominator
    return features[: len(features) - min_overlap + 1]


@kernel
def compute_max_match_size(sets: FeatureSets, size: int, position: int) -> int:
    """Positional filter: bound the size of a match that shares no feature before `position`."""
    return (size - position) * (sets.numerator + sets.denominator) // sets.numerator - size


@kernel
def passes_bitmap_filter(sets: FeatureSets, left: Integer, right: Integer) -> bool:
    """Return False only if the signatures prove that the sets do not match."""
    distance = 0
    for word in range(SIGNATURE_WORD_COUNT):
        distance += count_bits(sets.signatures[left, word] ^ sets.signatures[right, word])
    return distance <= _compute_max_distance(sets, left, right)


@kernel
def passes_wide_bitmap_filter(sets: FeatureSets, left: Integer, right: Integer) -> bool:
    """Return False only if both sets have wide signatures, and those prove a mismatch."""
    narrower, wider = _get_wide_signature(sets, left), _get_wide_signature(sets, right)
    if len(narrower) > len(wider):
        narrower, wider = wider, narrower
    distance = 0
    for word in range(len(narrower)):
        # Folding a signature by XOR gives the same set's signature at the smaller width.
        difference = narrower[word]
        for index in range(word, len(wider), len(narrower)):
            difference ^= wider[index]
        distance += count_bits(difference)
    return distance <= _compute_max_distance(sets, left, right)


@kernel
def compute_match_similarity(sets: FeatureSets, left: Integer, right: Integer) -> float:
    """Return the sets' Jaccard similarity, or 0 if it is below the threshold."""
    max_distance = _compute_max_distance(sets, left, right)
    return compute_jaccard(get_features(sets, left), get_features(sets, right), max_distance)


@kernel
def compute_jaccard(left: Array, right: Array, max_distance: int) -> float:
    """Return the similarity of two sorted sets, or 0 if their distance exceeds `max_distance`."""
    i = j = overlap = 0
    while i < len(left) and j < len(right):
        if i + j - 2 * overlap > max_distance:
            return 0.0
        left_feature, right_feature = left[np.uint64(i)], right[np.uint64(j)]
        overlap += left_feature == right_feature
        i += left_feature <= right_feature
        j += right_feature <= left_feature
    total_size = len(left) + len(right)
    if not overlap or total_size - 2 * overlap > max_distance:
        return 0.0
    return overlap / (total_size - overlap)


@kernel
def _compute_max_distance(sets: FeatureSets, left: Integer, right: Integer) -> int:
    """Return the largest Hamming distance at which sets of these sizes match."""
    total_size = get_set_size(sets, left) + get_set_size(sets, right)
    return (sets.denominator - sets.numerator) * total_size // (sets.numerator + sets.denominator)


@kernel
def _accumulate_wide_widths(offsets: Array, bits_per_feature: int, wide_offsets: Array) -> None:
    """A width is the least power of two that suffices, or 0 if the fixed width does."""
    for set_id in range(len(offsets) - 1):
        width = SIGNATURE_WORD_COUNT
        while 64 * width < bits_per_feature * (offsets[set_id + 1] - offsets[set_id]):
            width *= 2
        wide_offsets[set_id + 1] = wide_offsets[set_id] + width * (width > SIGNATURE_WORD_COUNT)


@compile_inline
def _get_wide_signature(sets: FeatureSets, set_id: Integer) -> Array:
    """Return a view, which is empty for a small set."""
    values, offsets = sets.wide_signatures
    return values[offsets[set_id] : offsets[set_id + 1]]


@kernel
def _build_signatures(sets: FeatureSets, start: int, stop: int) -> None:
    """Fill the zeroed signatures of the sets in `range(start, stop)`."""
    for set_id in range(start, stop):
        features, wide_signature = get_features(sets, set_id), _get_wide_signature(sets, set_id)
        _flip_bits(features, sets.signatures[set_id])
        if len(wide_signature):
            _flip_bits(features, wide_signature)


@kernel
def _flip_bits(features: Array, signature: Array) -> None:
    """Flip the bit that each feature's low bits select. `len(signature)` is a power of two."""
    word_mask = np.uint64(len(signature) - 1)
    for feature in features:
        signature[feature >> np.uint64(6) & word_mask] ^= np.uint64(1) << (feature & np.uint64(63))
