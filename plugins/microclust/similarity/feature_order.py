"""The global feature order of the prefix filter: least frequent first, on every machine.

Any order gives the same matches. This one minimizes the candidates, because matching sets must
share a prefix feature and rare features have short posting lists.
"""

from typing import NamedTuple, Self

import numpy as np

from microclust.runtime.array_types import Array
from microclust.runtime.jit import kernel
from microclust.runtime.parallel import CPU_COUNT, run_in_threads
from microclust.runtime.ragged_array import RaggedArray

# Rank sort is quadratic, but it is branch-free and vectorizes. On the pinyin sets of a million
# comments it takes 0.1 s of CPU time, against 7 s for Polars' `list.sort`.
_MAX_RANK_SORT_SIZE = 384
_MAX_SKETCH_BITS = 22
_POSITION_BITS = 9


def create_count_sketch(text_count: int) -> Array:
    """Return zeroed counters, indexed by a feature's high bits and sized for `text_count` texts."""
    return np.zeros(1 << min(max(text_count, 16).bit_length() + 5, _MAX_SKETCH_BITS), np.uint32)


def count_features(features: Array, counts: Array) -> None:
    """Add `features` to the sketch `counts`."""
    # Arrow arrays are read-only. Making every input read-only avoids a second compilation.
    features = features.view()
    features.flags.writeable = False
    _increment_counts(features, counts)


class FeatureOrder(NamedTuple):
    ranks: Array
    """The rank of each slot of the count sketch, by ascending count."""

    @classmethod
    def from_counts(cls, counts: Array) -> Self:
        # Quantizing the counts to 256 logarithmic levels allows a linear-time counting sort.
        levels = (8 * np.log2(counts + np.float32(1), dtype=np.float32)).astype(np.uint8)
        ranks = np.empty(len(counts), np.uint32)
        _rank_slots(levels, np.zeros(257, np.int64), ranks)
        return cls(ranks)

    @classmethod
    def from_sets(cls, sets: RaggedArray) -> Self:
        counts = create_count_sketch(sets.row_count)
        count_features(sets.values, counts)
        return cls.from_counts(counts)

    def sort_by_frequency(self, sets: RaggedArray) -> None:
        """Remap the features so that rarer ones are smaller, and sort each set, in place."""

        def sort_rows(row_range: tuple[int, int]) -> None:
            start, stop = row_range
            offsets = sets.offsets[start : stop + 1]
            _remap_features(sets.values[offsets[0] : offsets[-1]], self.ranks)
            unsorted = np.empty(_MAX_RANK_SORT_SIZE, np.uint64)
            keys = np.empty(_MAX_RANK_SORT_SIZE, np.int32)
            _rank_sort_sets(sets.values, offsets, unsorted, keys)
            for row in np.flatnonzero(np.diff(offsets) > _MAX_RANK_SORT_SIZE):
                sets.values[offsets[row] : offsets[row + 1]].sort()

        run_in_threads(sort_rows, sets.partition_rows(4 * CPU_COUNT))


@kernel
def _increment_counts(features: Array, counts: Array) -> None:
    """Increment the slot that each feature's high bits select."""
    shift = _get_slot_shift(len(counts))
    for feature in features:
        counts[feature >> shift] += 1


@kernel
def _get_slot_shift(slot_count: int) -> np.uint64:
    """Return the right shift that maps a feature to a slot. `slot_count` is a power of two."""
    bit_count = 0
    while 1 << bit_count < slot_count:
        bit_count += 1
    return np.uint64(64 - bit_count)


@kernel
def _rank_slots(levels: Array, starts: Array, ranks: Array) -> None:
    """Set `ranks` to a permutation: each slot's index in a stable counting sort by level."""
    for level in levels:
        starts[level + 1] += 1
    for level in range(1, len(starts)):
        starts[level] += starts[level - 1]
    for slot, level in enumerate(levels):
        ranks[slot] = starts[level]
        starts[level] += 1


@kernel
def _remap_features(features: Array, ranks: Array) -> None:
    """Replace each feature's slot bits by the slot's rank, and keep its low 42 bits or more.

    `ranks` is a permutation, so distinct features remain distinct.
    """
    shift = _get_slot_shift(len(ranks))
    low_mask = (np.uint64(1) << shift) - np.uint64(1)
    for index in range(len(features)):
        feature = features[index]
        features[index] = np.uint64(ranks[feature >> shift]) << shift | feature & low_mask


@kernel
def _rank_sort_sets(features: Array, offsets: Array, unsorted: Array, keys: Array) -> None:
    """Sort every set of at most `len(keys)` features.

    A key is a feature's high bits followed by its position, so keys are distinct, and the number
    of smaller keys is the feature's rank.
    """
    for row in range(len(offsets) - 1):
        row_features = features[offsets[row] : offsets[row + 1]]
        if len(row_features) > len(keys):
            continue
        # Padding to a multiple of the vector width avoids the loop's scalar remainder.
        padded_keys = keys[: (len(row_features) + 31) // 32 * 32]
        for index in range(len(padded_keys)):
            padded_keys[index] = np.iinfo(np.int32).max
        for index in range(len(row_features)):
            unsorted[index] = row_features[index]
            high_bits = np.int64(row_features[index] >> np.uint64(64 - _MAX_SKETCH_BITS))
            padded_keys[index] = high_bits << _POSITION_BITS | index
        for index in range(len(row_features)):
            key, rank = padded_keys[index], np.int32(0)
            for other in range(len(padded_keys)):
                rank = np.int32(rank + np.int32(padded_keys[other] < key))
            row_features[np.uint32(rank)] = unsorted[index]
        _sort_ties(row_features)


@kernel
def _sort_ties(features: Array) -> None:
    """Insertion-sort `features`, in which only neighbours with equal high bits are unordered."""
    for index in range(1, len(features)):
        while index and features[index - 1] > features[index]:
            features[index - 1], features[index] = features[index], features[index - 1]
            index -= 1
