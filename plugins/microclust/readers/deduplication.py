"""Drops records that repeat the id and text of an earlier one."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

# The size ratio of adjacent levels. Searching a level costs far more than merging it.
LEVEL_SIZE_RATIO = 16


class Deduplicator:
    """Stores a 64-bit key for each id and text, in sorted levels like an LSM tree."""

    def __init__(self) -> None:
        self._levels: list[NDArray[np.uint64]] = []

    def drop_duplicates(self, comments: pl.DataFrame) -> pl.DataFrame:
        """Keep the first comment with each id and text, and every comment without an id."""
        if comments["comment_id"].null_count() == len(comments):
            return comments
        keys = _compute_keys(comments)
        sorted_keys = np.sort(keys.drop_nulls().to_numpy())
        is_stored = np.zeros(len(sorted_keys), bool)
        for level in self._levels:
            is_stored |= level.take(level.searchsorted(sorted_keys), mode="clip") == sorted_keys
        is_repeat = np.append(False, sorted_keys[1:] == sorted_keys[:-1])
        self._insert_keys(sorted_keys[~is_stored & ~is_repeat])
        if not (is_stored.any() or is_repeat.any()):
            return comments
        is_new = keys.is_first_distinct() & ~keys.is_in(pl.Series(sorted_keys[is_stored]).implode())
        return comments.filter(keys.is_null() | is_new)

    def _insert_keys(self, level: NDArray[np.uint64]) -> None:
        while self._levels and len(self._levels[-1]) <= LEVEL_SIZE_RATIO * len(level):
            level = np.concatenate([self._levels.pop(), level])
            level.sort(kind="stable")  # Merges two sorted halves in linear time.
        if len(level):
            self._levels.append(level)


def _compute_keys(comments: pl.DataFrame) -> pl.Series:
    comment_id = pl.col("comment_id")
    key = comment_id.hash(1) ^ pl.col("text").hash(2)
    # A spreadsheet rounds many long ids to one, which must not hide a flood of one text.
    if comments.select(
        ((comment_id.str.len_bytes() > 15) | comment_id.str.contains("+", literal=True)).any()
    ).item():
        number = comment_id.cast(pl.UInt64, strict=False)
        fits_float = (number > 2**53) & (
            number.cast(pl.Float64).cast(pl.UInt64, strict=False) == number
        )
        is_rounded = comment_id.str.contains(r"^([0-9.,]+[eE]\+[0-9]+|[0-9]{15}0+)$") | fits_float
        context = pl.struct("author", "post", "posted_at").hash(3)
        key = pl.when(is_rounded).then(key ^ context).otherwise(key)
    return comments.select(pl.when(comment_id.is_not_null()).then(key)).to_series()
