"""Lock-free union-find.

Invariant: `parents[node] <= node`, so the root of a component is its smallest node, whatever
the order of the unions.
"""

import numpy as np

from microclust.runtime.array_types import Array, Integer
from microclust.runtime.intrinsics import compare_and_swap
from microclust.runtime.jit import kernel


def create_union_find(node_count: int) -> Array:
    """Return a `parents` array in which every node is its own root."""
    return np.arange(node_count, dtype=np.uint32)


@kernel
def find_root(parents: Array, node: Integer) -> int:
    """Return the root of `node`, with path splitting.

    No lock is needed, because any ancestor is a valid parent and roots are never written.
    """
    child, parent = np.uint32(node), parents[node]
    while parents[parent] != parent:
        grandparent = parents[parent]
        parents[child] = grandparent
        child, parent = parent, grandparent
    return int(parent)


@kernel
def union_sets(parents: Array, left: Integer, right: Integer) -> None:
    """Attach the larger root to the smaller, retrying if another thread attaches it first."""
    while True:
        left_root, right_root = find_root(parents, left), find_root(parents, right)
        low, high = np.uint32(min(left_root, right_root)), np.uint32(max(left_root, right_root))
        if low == high or compare_and_swap(parents, np.intp(high), high, low):
            return


@kernel
def union_edges(parents: Array, sources: Array, targets: Array) -> None:
    """Put `sources[i]` and `targets[i]` in one component, for every `i`."""
    for edge in range(len(sources)):
        union_sets(parents, np.int64(sources[edge]), np.int64(targets[edge]))


@kernel
def compress_paths(parents: Array) -> None:
    """Point every node at its root. One pass suffices, because parents precede their children."""
    for node in range(len(parents)):
        parents[node] = parents[parents[node]]
