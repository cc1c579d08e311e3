"""Joins one posting list: the sets that have a given feature in their prefixes.

The list is joined by flood fill. A probe is compared with the pending postings, and those that
match become probes themselves. Sets that are already connected are never compared, so a million
variants of one advert take one scan.

A posting is in its set's *index prefix* if the positional filter still admits a match of equal
size. Otherwise it is only in the longer *probe prefix*. If two sets match and this is their first
shared feature, the smaller one has it in its index prefix. Probe-prefix postings therefore need
not be compared with each other.

A list is *oversized* if it has more pairs than the budget. It gets a limited number of scans, whose
outcome does not depend on what other threads have connected meanwhile, and so is repeatable.
"""

from typing import NamedTuple, Self

import numpy as np

from microclust.runtime.array_types import Array
from microclust.runtime.intrinsics import count_bits
from microclust.runtime.jit import kernel
from microclust.similarity.feature_sets import (
    SIGNATURE_WORD_COUNT,
    FeatureSets,
    compute_match_similarity,
    get_set_size,
    passes_wide_bitmap_filter,
)
from microclust.similarity.prefixes import find_first_shared_key
from microclust.similarity.union_find import create_union_find, find_root, union_sets

POSTING_DTYPE = np.dtype([("key", np.uint64), ("set_id", np.int32), ("max_match_size", np.int32)])

# The comparisons allowed per posting list, for up to a million texts. Real text needs far fewer.
COMPARISON_BUDGET = 250_000_000
# An oversized list gets this many scans: enough if its sets are connected.
MAX_TRIAL_SCANS = 128
# The cost of verifying a pair exactly, in signature comparisons.
VERIFICATION_COST = 32
# Sets of this size saturate the fixed-width signature, so their pairs all need verification.
MIN_LARGE_SET_SIZE = 128

# Pending postings are stored by column, so that scans vectorize. The signature words come first.
_SIZE, _MAX_MATCH_SIZE, _ROOT, _SET_ID, _COLUMN_COUNT = range(
    SIGNATURE_WORD_COUNT, SIGNATURE_WORD_COUNT + 5
)


class JoinResult(NamedTuple):
    parents: Array
    """The union-find whose components are the connected sets."""
    is_over_budget: Array
    """True for sets still pending after the scans of an oversized list. The rest are exact."""

    @classmethod
    def allocate(cls, set_count: int) -> Self:
        return cls(create_union_find(set_count), np.zeros(set_count, np.bool_))


class JoinBuffers(NamedTuple):
    """One thread's working memory."""

    index_prefix_columns: Array
    probe_prefix_columns: Array
    probe_stack: Array
    is_candidate: Array

    @classmethod
    def allocate(cls, posting_count: int) -> Self:
        # A stride of an odd number of cache lines keeps the columns in different cache sets.
        shape = (_COLUMN_COUNT, (posting_count // 16 + 1) * 16 + 8)
        return cls(
            index_prefix_columns=np.empty(shape, np.int64),
            probe_prefix_columns=np.empty(shape, np.int64),
            probe_stack=np.empty((posting_count, _COLUMN_COUNT), np.int64),
            is_candidate=np.empty(posting_count, np.bool_),
        )


class _ListContext(NamedTuple):
    """What stays the same throughout one posting list."""

    sets: FeatureSets
    key: np.uint64
    is_oversized: bool
    buffers: JoinBuffers
    parents: Array


def compute_budget(text_count: int) -> int:
    """Scale the budget quadratically, since a posting list's length grows with `text_count`."""
    return int(COMPARISON_BUDGET * max(1, text_count / 1_000_000) ** 2)


@kernel
def join_posting_list(
    sets: FeatureSets,
    postings: Array,
    next_postings: Array,
    head: int,
    buffers: JoinBuffers,
    budget: int,
    result: JoinResult,
) -> None:
    """Connect the matching sets in the linked list that starts at `head`.

    Afterwards, two matching sets whose first shared feature is this list's are in one component,
    unless one of them is marked in `result.is_over_budget`.
    """
    parents, key = result.parents, postings[head]["key"]
    index_columns, probe_columns = buffers.index_prefix_columns, buffers.probe_prefix_columns
    index_pending, probe_prefix_count, large_count = _load_columns(
        sets, postings, next_postings, head, buffers, parents
    )
    max_cost = index_pending * (index_pending + 2 * probe_prefix_count) // 2
    is_oversized = max_cost + VERIFICATION_COST * large_count * large_count // 2 > budget
    if is_oversized and not len(sets.features):
        # The exact join decides about this list, and needs all of its sets for that.
        _connect_list(postings, next_postings, head, parents)
        return
    budget = min(budget, MAX_TRIAL_SCANS * (index_pending + probe_prefix_count))
    context = _ListContext(sets, key, is_oversized, buffers, parents)

    while index_pending and index_pending + probe_prefix_count > 1:
        # Probe-prefix postings never probe each other, so all are pending for each new component.
        index_pending, probe_pending, stack_size = index_pending - 1, probe_prefix_count, 1
        _copy_posting(index_columns[:, index_pending], buffers.probe_stack[0])
        while stack_size and index_pending + probe_pending:
            if is_oversized and budget < 0:
                for set_id in index_columns[_SET_ID, :index_pending]:
                    result.is_over_budget[set_id] = True
                for set_id in probe_columns[_SET_ID, :probe_pending]:
                    result.is_over_budget[set_id] = True
                return
            stack_size -= 1
            probe = _read_posting(buffers.probe_stack[stack_size])
            index_pending, stack_size, cost = _push_matches(
                context, probe, index_columns, index_pending, stack_size
            )
            budget -= cost
            if probe[_MAX_MATCH_SIZE] >= probe[_SIZE]:
                probe_pending, stack_size, cost = _push_matches(
                    context, probe, probe_columns, probe_pending, stack_size
                )
                budget -= cost


@kernel
def _load_columns(
    sets: FeatureSets,
    postings: Array,
    next_postings: Array,
    head: int,
    buffers: JoinBuffers,
    parents: Array,
) -> tuple[int, int, int]:
    """Copy the linked list into the column buffers.

    Returns the numbers of index-prefix postings, probe-prefix postings and large sets.
    """
    index_prefix_count = probe_prefix_count = large_count = 0
    node = np.int64(head)
    while node >= 0:
        set_id = np.int64(postings[node]["set_id"])
        max_match_size = postings[node]["max_match_size"]
        node = np.int64(next_postings[node])
        size = get_set_size(sets, set_id)
        in_index_prefix = max_match_size >= size
        posting = (
            buffers.index_prefix_columns[:, index_prefix_count]
            if in_index_prefix
            else buffers.probe_prefix_columns[:, probe_prefix_count]
        )
        for word in range(SIGNATURE_WORD_COUNT):
            posting[word] = np.int64(sets.signatures[set_id, word])
        posting[_SIZE], posting[_MAX_MATCH_SIZE], posting[_SET_ID] = size, max_match_size, set_id
        posting[_ROOT] = find_root(parents, set_id)
        index_prefix_count += in_index_prefix
        probe_prefix_count += not in_index_prefix
        large_count += size >= MIN_LARGE_SET_SIZE
    return index_prefix_count, probe_prefix_count, large_count


@kernel
def _connect_list(postings: Array, next_postings: Array, head: int, parents: Array) -> None:
    """Put every set of the linked list in one component."""
    node = np.int64(head)
    while node >= 0:
        union_sets(parents, np.int64(postings[head]["set_id"]), np.int64(postings[node]["set_id"]))
        node = np.int64(next_postings[node])


@kernel
def _push_matches(
    context: _ListContext,
    probe: tuple[int, ...],
    columns: Array,
    pending_count: int,
    stack_size: int,
) -> tuple[int, int, int]:
    """Push onto the probe stack the pending postings that match or are connected to `probe`.

    The first `pending_count` postings in `columns` are pending. A pushed posting is swapped past
    that range, not overwritten. Returns the new `pending_count` and `stack_size`, and the cost.
    """
    sets, key, is_oversized, buffers, parents = context
    cost, root = pending_count, -1 if is_oversized else probe[_ROOT]
    if not _mark_candidates(sets, probe, root, columns, buffers.is_candidate[:pending_count]):
        return pending_count, stack_size, cost
    for index in range(pending_count - 1, -1, -1):
        if not buffers.is_candidate[index]:
            continue
        probe_id, candidate_id = probe[_SET_ID], columns[_SET_ID, index]
        if is_oversized or find_root(parents, probe_id) != find_root(parents, candidate_id):
            cost += VERIFICATION_COST
            if not _verify_pair(sets, probe_id, candidate_id, key):
                continue
            union_sets(parents, probe_id, candidate_id)
        pending_count -= 1
        _copy_posting(columns[:, index], buffers.probe_stack[stack_size])
        for column in range(_COLUMN_COUNT):
            columns[column, index], columns[column, pending_count] = (
                columns[column, pending_count],
                columns[column, index],
            )
        stack_size += 1
    return pending_count, stack_size, cost


@kernel
def _mark_candidates(
    sets: FeatureSets, probe: tuple[int, ...], root: int, columns: Array, is_candidate: Array
) -> int:
    """Mark and count postings that pass the bitmap and positional filters or have this `root`.

    The loop has no branch and no division, so that it vectorizes.
    """
    p, q = sets.numerator, sets.denominator
    candidate_count = 0
    for index in range(len(is_candidate)):
        distance = (
            count_bits(columns[0, index] ^ probe[0])
            + count_bits(columns[1, index] ^ probe[1])
            + count_bits(columns[2, index] ^ probe[2])
            + count_bits(columns[3, index] ^ probe[3])
        )
        size = columns[_SIZE, index]
        is_marked = (
            (distance * (p + q) <= (q - p) * (size + probe[_SIZE]))
            & (size <= probe[_MAX_MATCH_SIZE])
            & (probe[_SIZE] <= columns[_MAX_MATCH_SIZE, index])
        ) | (columns[_ROOT, index] == root)
        is_candidate[index] = is_marked
        candidate_count += is_marked
    return candidate_count


@kernel
def _verify_pair(sets: FeatureSets, left: int, right: int, key: np.uint64) -> bool:
    """Return whether the sets match or, if they are sketches, whether they may.

    Large sets share many posting lists, so they are verified only in that of their first shared
    feature, and reported as a mismatch in the others.
    """
    if not passes_wide_bitmap_filter(sets, left, right):
        return False
    if not len(sets.features):
        return True
    is_large = get_set_size(sets, left) >= MIN_LARGE_SET_SIZE
    if is_large and find_first_shared_key(sets, left, right) != key:
        return False
    return compute_match_similarity(sets, left, right) > 0


@kernel
def _copy_posting(source: Array, target: Array) -> None:
    """Copy every column. Slice assignment would need an allocation."""
    for column in range(_COLUMN_COUNT):
        target[column] = source[column]


@kernel
def _read_posting(row: Array) -> tuple[int, ...]:
    """Copy a posting by value, so that it stays valid when its stack slot is reused."""
    return row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7]
