"""Runs a costly transformation only on the texts that a cheap pattern selects."""

from collections.abc import Callable

import polars as pl

type Transform = Callable[[pl.Series], pl.Series]


def find_matching_rows(texts: pl.Series, pattern: str) -> pl.Series:
    """Return the indices of the `texts` that contain `pattern`."""
    return pl.select(pl.lit(texts).str.contains(pattern).arg_true()).to_series()


def replace_matching(texts: pl.Series, trigger: str, transform: Transform) -> pl.Series:
    """Apply `transform` to the `texts` that contain `trigger`, and keep the others."""
    rows = find_matching_rows(texts, trigger)
    if rows.is_empty():
        return texts
    if len(rows) == len(texts):
        return transform(texts)
    return texts.clone().scatter(rows, transform(texts.gather(rows)))


def create_conditional_step(trigger: str, *steps: Transform) -> Transform:
    """Return a transform that applies `steps`, in order, to the texts that contain `trigger`."""

    def apply_steps(texts: pl.Series) -> pl.Series:
        for step in steps:
            texts = step(texts)
        return texts

    return lambda texts: replace_matching(texts, trigger, apply_steps)
