"""The exact similarity self-join: a partitioned prefix-filter join into connected components.

Each prefix feature of each set yields a posting. Postings are hash-partitioned by feature into
partitions that fit the CPU cache, then grouped into posting lists. Two matching sets share a
posting list, and the lists are independent, so threads process disjoint partitions.
"""

from itertools import pairwise

import numpy as np

from microclust.runtime.array_types import Array
from microclust.runtime.hashing import hash_to_slot, mix_hash
from microclust.runtime.intrinsics import prefetch
from microclust.runtime.jit import kernel
from microclust.runtime.parallel import CPU_COUNT, run_in_threads
from microclust.runtime.ragged_array import RaggedArray
from microclust.similarity.feature_sets import (
    SIGNATURE_WORD_COUNT,
    FeatureSets,
    compute_max_match_size,
    get_set_size,
)
from microclust.similarity.posting_list_join import (
    POSTING_DTYPE,
    JoinBuffers,
    JoinResult,
    join_posting_list,
)
from microclust.similarity.prefixes import get_key, get_position
from microclust.similarity.union_find import compress_paths

POSTINGS_PER_PARTITION = 1 << 15
# Postings are generated in several passes to bound their memory. Each pass reads every set, so
# the number of passes is limited.
POSTINGS_PER_PASS = 1 << 22
MAX_PASS_COUNT = 8
_PREFETCH_DISTANCE = 4
_MAX_PREFETCHED_POSTINGS = 8


def join_sets(sets: FeatureSets, prefixes: RaggedArray, budget: int, result: JoinResult) -> None:
    """Connect in `result` the matching sets whose first shared feature is in `prefixes`.

    Sets that are already connected are not compared. If `sets` are sketches, every pair that may
    match is connected. `budget` limits the comparisons per posting list.
    """
    posting_count = len(prefixes.values)
    partition_count = posting_count // POSTINGS_PER_PARTITION + 1
    row_ranges = prefixes.partition_rows(CPU_COUNT)
    counts = np.zeros((CPU_COUNT, partition_count), np.int64)
    run_in_threads(
        lambda thread: _count_postings(prefixes, *row_ranges[thread], counts[thread]),
        range(CPU_COUNT),
    )

    pass_count = min(posting_count // POSTINGS_PER_PASS + 1, MAX_PASS_COUNT, partition_count)
    boundaries = (partition_count * step // pass_count for step in range(pass_count + 1))
    for start, stop in pairwise(boundaries):
        partitions = _build_partitions(sets, prefixes, row_ranges, counts, start, stop)
        _join_partitions(sets, partitions, budget, result)
        del partitions  # Free this pass's postings before allocating the next.
    compress_paths(result.parents)


def _build_partitions(
    sets: FeatureSets,
    prefixes: RaggedArray,
    row_ranges: list[tuple[int, int]],
    counts: Array,
    start: int,
    stop: int,
) -> list[Array]:
    """Return the postings of each partition in `range(start, stop)`.

    `counts[thread, partition]` reserves each thread a disjoint slice of each partition.
    """
    sizes = counts[:, start:stop].T
    offsets = (np.cumsum(sizes) - sizes.ravel()).reshape(sizes.shape)
    postings = np.empty(sizes.sum(), POSTING_DTYPE)

    def write_postings(thread: int) -> None:
        cursors = offsets[:, thread].copy()
        _scatter_postings(
            sets, prefixes, *row_ranges[thread], counts.shape[1], start, cursors, postings
        )

    run_in_threads(write_postings, range(len(row_ranges)))
    return np.split(postings, offsets[1:, 0])


def _join_partitions(
    sets: FeatureSets, partitions: list[Array], budget: int, result: JoinResult
) -> None:
    """Join `partitions` in parallel, in batches that each reuse one set of buffers."""

    def join_batch(batch: list[Array]) -> None:
        capacity = max(map(len, batch), default=0)
        list_buffer, buffers = np.empty(3 * capacity + 1, np.int32), JoinBuffers.allocate(capacity)
        for postings in batch:
            _join_partition(sets, postings, list_buffer, buffers, budget, result)

    batch_count = 4 * CPU_COUNT
    run_in_threads(join_batch, (partitions[start::batch_count] for start in range(batch_count)))


@kernel
def _count_postings(prefixes: RaggedArray, start: int, stop: int, counts: Array) -> None:
    """Count, per partition, the postings that `_scatter_postings` writes for these sets."""
    for entry in prefixes.values[prefixes.offsets[start] : prefixes.offsets[stop]]:
        counts[hash_to_slot(get_key(entry), len(counts))] += 1


@kernel
def _scatter_postings(
    sets: FeatureSets,
    prefixes: RaggedArray,
    start: int,
    stop: int,
    partition_count: int,
    first_partition: int,
    cursors: Array,
    postings: Array,
) -> None:
    """Write the postings of partition `first_partition + i` at `cursors[i]`, and advance it."""
    for set_id in range(start, stop):
        size = get_set_size(sets, set_id)
        for entry in prefixes.values[prefixes.offsets[set_id] : prefixes.offsets[set_id + 1]]:
            # A negative difference wraps around, so one comparison checks both bounds.
            partition = np.uint64(hash_to_slot(get_key(entry), partition_count) - first_partition)
            if partition < np.uint64(len(cursors)):
                posting = postings[cursors[partition]]
                posting["key"] = get_key(entry)
                posting["set_id"] = set_id
                posting["max_match_size"] = compute_max_match_size(sets, size, get_position(entry))
                cursors[partition] += 1


@kernel
def _join_partition(
    sets: FeatureSets,
    postings: Array,
    list_buffer: Array,
    buffers: JoinBuffers,
    budget: int,
    result: JoinResult,
) -> None:
    """Group `postings` into one linked list per feature, and join each list of two or more.

    `heads` is an open-addressing table, less than half full. -1 is an empty slot or a list's end.
    """
    next_postings = list_buffer[: len(postings)]
    heads = list_buffer[len(postings) : 3 * len(postings) + 1]
    for slot in range(len(heads)):
        heads[slot] = -1
    for index in range(len(postings)):
        key = postings[index]["key"]
        slot = hash_to_slot(mix_hash(key), len(heads))
        while heads[slot] >= 0 and postings[heads[slot]]["key"] != key:
            slot = slot + 1 if slot + 1 < len(heads) else 0
        next_postings[index], heads[slot] = heads[slot], index

    # Most lists have one posting. Branch-free compaction avoids a misprediction for each of them.
    list_count = 0
    for head in heads:
        heads[list_count] = head
        list_count += (head >= 0) & (next_postings[max(head, 0)] >= 0) if len(postings) else False
    for index in range(list_count):
        upcoming_head = heads[min(index + _PREFETCH_DISTANCE, list_count - 1)]
        _prefetch_posting_list(sets, postings, next_postings, upcoming_head, result)
        join_posting_list(sets, postings, next_postings, heads[index], buffers, budget, result)


@kernel
def _prefetch_posting_list(
    sets: FeatureSets, postings: Array, next_postings: Array, head: int, result: JoinResult
) -> None:
    """Prefetch the first sets of a list, which are scattered in memory. Changes no data."""
    node = np.int64(head)
    for _ in range(_MAX_PREFETCHED_POSTINGS):
        set_id = np.int64(postings[node]["set_id"])
        prefetch(sets.signatures, set_id * SIGNATURE_WORD_COUNT)
        prefetch(sets.offsets, set_id)
        prefetch(result.parents, set_id)
        node = np.int64(next_postings[node])
        if node < 0:
            break
