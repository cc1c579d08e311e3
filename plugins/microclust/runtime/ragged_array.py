"""Variable-length rows in two flat arrays: the format of texts, tokens and features in kernels."""

from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import polars as pl
import pyarrow as pa

from microclust.runtime.array_types import Array


class RaggedArray(NamedTuple):
    """Row `i` is `values[offsets[i] : offsets[i + 1]]`."""

    values: Array
    offsets: Array

    @classmethod
    def allocate(cls, row_count: int, capacity: int, dtype: type[np.generic]) -> Self:
        """Allocate an output buffer for a kernel. Pages that are never written use no memory."""
        return cls(np.empty(capacity, dtype), np.zeros(row_count + 1, np.int64))

    @classmethod
    def from_series(cls, lists: pl.Series) -> Self:
        """Copy a `List(UInt64)` column."""
        result = cls.allocate(len(lists), int(lists.list.len().cast(pl.Int64).sum()), np.uint64)
        row = 0
        for chunk in filter(len, lists.get_chunks()):
            result.write_rows(row, chunk)
            row += len(chunk)
        return result

    @property
    def row_count(self) -> int:
        return len(self.offsets) - 1

    @property
    def sizes(self) -> Array:
        return np.diff(self.offsets)

    def trim_capacity(self) -> RaggedArray:
        """Return a view without the unused end of `values`."""
        return RaggedArray(self.values[: self.offsets[-1]], self.offsets)

    def truncate_rows(self, row_count: int) -> RaggedArray:
        """Return a view of the first `row_count` rows."""
        return RaggedArray(self.values, self.offsets[: row_count + 1]).trim_capacity()

    def write_rows(self, first_row: int, lists: pl.Series) -> None:
        """Copy `lists` to the rows from `first_row` on. The rows before it must be written."""
        array = lists.rechunk().to_arrow()
        offsets, values = array.offsets.to_numpy(), array.flatten().to_numpy()
        start = self.offsets[first_row]
        self.values[start : start + len(values)] = values
        self.offsets[first_row : first_row + len(offsets)] = offsets - offsets[0] + start

    def partition_rows(self, range_count: int) -> list[tuple[int, int]]:
        """Return `range_count` (start, stop) row ranges with about equal numbers of values."""
        value_boundaries = np.linspace(0, self.offsets[-1], range_count + 1)[1:-1]
        row_boundaries = np.searchsorted(self.offsets, value_boundaries)
        return list(pairwise([0, *row_boundaries.tolist(), self.row_count]))

    def to_series(self) -> pl.Series:
        return pl.Series(pa.LargeListArray.from_arrays(self.offsets, self.values))


def slice_by_groups(frame: pl.DataFrame, key: str, row_count: int) -> list[pl.DataFrame]:
    """Split `frame`, sorted by `key`, into one or more slices of about `row_count` rows.

    Rows with equal `key` are always in the same slice.
    """
    starts = frame[key].search_sorted(frame[key].gather_every(row_count), side="left")
    return [frame[start:stop] for start, stop in pairwise([*sorted({0, *starts}), len(frame)])]
