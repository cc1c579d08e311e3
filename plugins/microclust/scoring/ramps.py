"""Functions that scale a feature to the interval [0, 1]."""

from dataclasses import dataclass

import polars as pl


@dataclass(frozen=True)
class Ramp:
    """0 at or below `low`, 1 at or above `high`, and linear in between. Null and NaN give 0."""

    low: float
    high: float

    def __call__(self, value: str | pl.Expr) -> pl.Expr:
        """Scale `value`, which is an expression or a column name."""
        position = self._interpolate_value(pl.col(value) if isinstance(value, str) else value)
        return position.clip(0, 1).fill_nan(0).fill_null(0)

    def _interpolate_value(self, value: pl.Expr) -> pl.Expr:
        return (value.cast(pl.Float64) - self.low) / (self.high - self.low)


class LogRamp(Ramp):
    """A ramp on a logarithmic scale, for counts: every doubling adds the same amount."""

    def _interpolate_value(self, value: pl.Expr) -> pl.Expr:
        return (value / self.low).log(self.high / self.low).cast(pl.Float64)
