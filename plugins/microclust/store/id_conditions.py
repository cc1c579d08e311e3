"""Selects rows by a long list of integer ids."""

from collections.abc import Iterator
from itertools import batched

import numpy as np
import polars as pl
from sqlalchemy import ColumnElement

from microclust.store.bulk_io import build_in_condition

IDS_PER_CONDITION = 10_000
MIN_RANGE_LENGTH = 200
"""A shorter range of consecutive ids is not worth a statement of its own."""


def iter_id_conditions(column: ColumnElement[int], ids: pl.Series) -> Iterator[ColumnElement[bool]]:
    """Yield disjoint conditions that together equal `column IN ids`. One is for each statement.

    A cluster's records are consecutive, and a range is one index scan instead of one for each id.
    """
    sorted_ids = np.unique(ids.to_numpy()).astype(np.int64)
    is_start = np.diff(sorted_ids, prepend=sorted_ids[:1]) != 1
    starts = np.flatnonzero(is_start)
    lengths = np.diff(starts, append=len(sorted_ids))
    is_long = lengths >= MIN_RANGE_LENGTH
    for first_id, length in zip(sorted_ids[starts[is_long]], lengths[is_long], strict=True):
        yield column.between(int(first_id), int(first_id + length - 1))
    other_ids = sorted_ids[np.repeat(~is_long, lengths)].tolist()
    for batch in batched(other_ids, IDS_PER_CONDITION, strict=False):
        yield build_in_condition(column, batch)
