"""The prefixes of sets, in a form that can be joined without the sets, and partitioned.

A prefix entry is a feature whose low 16 bits are replaced by its position in its set. The other 48
bits are the key of its posting list. A collision of keys only adds candidates.
"""

from typing import NamedTuple

import numpy as np

from microclust.runtime.array_types import Array
from microclust.runtime.jit import kernel
from microclust.runtime.ragged_array import RaggedArray
from microclust.similarity.feature_sets import FeatureSets, get_prefix

_POSITION_BITS = np.uint64(16)
_POSITION_MASK = np.uint64(0xFFFF)


class PartitionedPrefixes(NamedTuple):
    """Has a row for each partition and each set that has entries in it, ordered by partition."""

    set_ids: Array
    prefixes: RaggedArray
    partition_offsets: Array


def extract_prefixes(sets: FeatureSets) -> RaggedArray:
    """Return the prefix entries of each set."""
    prefixes = RaggedArray.allocate(len(sets.signatures), len(sets.features), np.uint64)
    _write_prefixes(sets, prefixes)
    return prefixes.trim_capacity()


def partition_prefixes(prefixes: RaggedArray, partition_count: int) -> PartitionedPrefixes:
    """Distribute the entries by key, so that each posting list is in one partition."""
    row_cursors, entry_cursors = np.zeros((2, partition_count + 1), np.int64)
    last_set_ids = np.full(partition_count, -1)
    _count_entries(prefixes, last_set_ids.copy(), row_cursors[1:], entry_cursors[1:])
    offsets = row_cursors.cumsum()
    result = PartitionedPrefixes(
        np.empty(offsets[-1], np.uint32),
        RaggedArray.allocate(offsets[-1], len(prefixes.values), np.uint64),
        offsets,
    )
    result.prefixes.offsets[-1] = len(prefixes.values)
    _scatter_entries(prefixes, last_set_ids, offsets.copy(), entry_cursors.cumsum(), result)
    return result


@kernel
def get_key(entry: np.uint64) -> np.uint64:
    """Return the key of a prefix entry, or of a feature."""
    return entry >> _POSITION_BITS


@kernel
def get_position(entry: np.uint64) -> int:
    """Return a lower bound on the entry's position, which is exact below 65,535."""
    return int(np.int64(entry & _POSITION_MASK))


@kernel
def find_first_shared_key(sets: FeatureSets, left: int, right: int) -> np.uint64:
    """Return the smallest key that both sets have. They must have one."""
    i, j = np.uint64(sets.offsets[left]), np.uint64(sets.offsets[right])
    while get_key(sets.features[i]) != get_key(sets.features[j]):
        is_left_smaller = sets.features[i] < sets.features[j]
        i, j = i + np.uint64(is_left_smaller), j + np.uint64(not is_left_smaller)
    return get_key(sets.features[i])


@kernel
def _write_prefixes(sets: FeatureSets, prefixes: RaggedArray) -> None:
    """Fill `prefixes`, which has room for every feature."""
    end = 0
    for set_id in range(len(sets.signatures)):
        for position, feature in enumerate(get_prefix(sets, set_id)):
            low_bits = min(np.uint64(position), _POSITION_MASK)
            prefixes.values[end] = feature & ~_POSITION_MASK | low_bits
            end += 1
        prefixes.offsets[set_id + 1] = end


@kernel
def _get_partition(entry: np.uint64, partition_count: int) -> int:
    """Scale the key's low bits, which no `FeatureOrder` changes."""
    return int(np.int64(get_key(entry) & np.uint64(0xFFFF)) * partition_count >> 16)


@kernel
def _count_entries(
    prefixes: RaggedArray, last_set_ids: Array, row_counts: Array, entry_counts: Array
) -> None:
    """Count, per partition, the rows and entries that `_scatter_entries` writes."""
    for set_id in range(len(prefixes.offsets) - 1):
        for entry in prefixes.values[prefixes.offsets[set_id] : prefixes.offsets[set_id + 1]]:
            partition = _get_partition(entry, len(last_set_ids))
            row_counts[partition] += last_set_ids[partition] != set_id
            entry_counts[partition] += 1
            last_set_ids[partition] = set_id


@kernel
def _scatter_entries(
    prefixes: RaggedArray,
    last_set_ids: Array,
    row_cursors: Array,
    entry_cursors: Array,
    result: PartitionedPrefixes,
) -> None:
    """Write each entry at its partition's cursor. A set's first entry there starts a row."""
    for set_id in range(len(prefixes.offsets) - 1):
        for entry in prefixes.values[prefixes.offsets[set_id] : prefixes.offsets[set_id + 1]]:
            partition = _get_partition(entry, len(last_set_ids))
            if last_set_ids[partition] != set_id:
                last_set_ids[partition] = result.set_ids[row_cursors[partition]] = set_id
                result.prefixes.offsets[row_cursors[partition]] = entry_cursors[partition]
                row_cursors[partition] += 1
            result.prefixes.values[entry_cursors[partition]] = entry
            entry_cursors[partition] += 1
