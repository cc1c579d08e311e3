"""Set operations on sorted arrays, which take far less time and memory than a hash table."""

import numpy as np
import polars as pl

from microclust.runtime.array_types import Array


def find_repeated_values(sorted_values: Array, min_count: int = 2) -> Array:
    """Return each value that occurs at least `min_count` times."""
    later_values = sorted_values[min_count - 1 :]
    return np.asarray(np.unique(later_values[later_values == sorted_values[: len(later_values)]]))


def is_in_sorted(values: pl.Series, sorted_values: Array) -> pl.Series:
    """Return whether each of `values` is in `sorted_values`, which may be far larger."""
    queries = np.sort(values.to_numpy())  # Sorted queries hit the CPU cache.
    indices = sorted_values.searchsorted(queries)
    is_inside = indices < len(sorted_values)
    queries = queries[is_inside]
    return values.is_in(pl.Series(queries[sorted_values[indices[is_inside]] == queries]).implode())
