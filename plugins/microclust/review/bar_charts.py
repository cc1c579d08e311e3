"""The geometry of stacked bar charts by day, as fractions of the plot's width and height."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import accumulate
from typing import NamedTuple

MIN_SLOT_COUNT = 7
"""Keeps the bars of a short range narrow."""


class Segment(NamedTuple):
    day: date
    series_index: int
    value: int
    left: float
    top: float
    height: float


class BarChart(NamedTuple):
    segments: list[Segment]
    slot_width: float
    """Each calendar day has a slot, so a day without a run leaves a gap."""
    axis_maximum: int
    day_labels: dict[date, float]
    """The centers of the first and the last day's slots."""


def build_bar_chart(
    days: Sequence[date], *series: Mapping[date, int], max_series: int | None = None
) -> BarChart:
    """Stack `series` for the ascending `days`. Those after `max_series` are summed into one."""
    if not days:
        return BarChart([], 1, _round_axis_maximum(0), {})
    stacks = {day: [values.get(day, 0) for values in series] for day in days}
    if max_series:
        stacks = {day: [*row[:max_series], sum(row[max_series:])] for day, row in stacks.items()}
    maximum = _round_axis_maximum(max(map(sum, stacks.values())))
    day_count = (days[-1] - days[0]).days + 1
    slot_width = 1 / max(day_count, MIN_SLOT_COUNT)
    margin = (1 - day_count * slot_width) / 2
    lefts = {day: margin + (day - days[0]).days * slot_width for day in days}
    segments = [
        Segment(day, index, value, lefts[day], top=1 - total / maximum, height=value / maximum)
        for day, stack in stacks.items()
        for index, (value, total) in enumerate(zip(stack, accumulate(stack), strict=True))
        if value
    ]
    day_labels = {day: lefts[day] + slot_width / 2 for day in (days[0], days[-1])}
    return BarChart(segments, slot_width, maximum, day_labels)


def _round_axis_maximum(value: int) -> int:
    """Round `value` up to a number whose half, the middle gridline, is round too."""
    power: int = 10 ** int(math.log10(max(value, 1)))
    factors = (2, 4, 6, 8, 10) if power == 1 else (1, 2, 3, 4, 5, 6, 8, 10)
    return next(factor * power for factor in factors if factor * power >= value)
