"""Estimates error rates from the audit, as a stratified sample with one stratum for each night."""

from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from microclust.store.queries.audit import Population
from microclust.store.queries.report import AuditCounts
from microclust.store.queries.rows import group_rows

CONFIDENCE_LEVEL = 0.95


class RateEstimate(NamedTuple):
    rate: float
    low: float
    high: float
    population_size: int
    """This and the counts below cover only the nights that have a judged comment."""
    night_count: int
    judged_count: int
    error_count: int


def estimate_error_rates(audits: Iterable[AuditCounts]) -> dict[Population, RateEstimate]:
    """Return an estimate for each population that has a judged comment."""
    judged = group_rows((audit for audit in audits if audit.judged), attrgetter("population"))
    return {population: _estimate_rate(nights) for population, nights in judged.items()}


def _estimate_rate(nights: list[AuditCounts]) -> RateEstimate:
    """Return the rate with its Korn-Graubard interval.

    That is the Clopper-Pearson interval at the effective sample size. Unlike a normal
    approximation, it holds when the sample has few errors or none.
    """
    strata = [(night.population_size, night.judged, night.errors) for night in nights]
    sizes, judged_counts, error_counts = np.array(strata).T
    weights, rates = sizes / sizes.sum(), error_counts / judged_counts
    rate = float(np.average(rates, weights=sizes))
    # A stratum's variance is this factor, which is 0 if all of it was judged, times p(1 - p).
    factors = weights**2 * (1 - judged_counts / sizes) / judged_counts
    # Kish's effective size assumes one rate for all nights. The observed rates can only lower it.
    inverse_size = factors.sum()
    if 0 < rate < 1:
        inverse_size = max(inverse_size, factors @ (rates * (1 - rates)) / (rate * (1 - rate)))
    interval = _compute_clopper_pearson(rate, 1 / inverse_size) if inverse_size else (rate, rate)
    size, judged_count, error_count = map(sum, zip(*strata, strict=True))
    return RateEstimate(rate, *interval, size, len(strata), judged_count, error_count)


def _compute_clopper_pearson(rate: float, sample_size: float) -> tuple[float, float]:
    """`scipy.stats.binomtest` gives the same interval, but only for whole numbers."""
    errors, successes = rate * sample_size, (1 - rate) * sample_size
    tail = (1 - CONFIDENCE_LEVEL) / 2
    return (
        float(betaincinv(errors, successes + 1, tail)) if errors else 0.0,
        float(betaincinv(errors + 1, successes, 1 - tail)) if successes else 1.0,
    )
