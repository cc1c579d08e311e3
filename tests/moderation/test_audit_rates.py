import numpy as np
import polars as pl
import pytest
from scipy.stats import binomtest, chisquare

from microclust.moderation.audit_rates import estimate_error_rates
from microclust.stages.nightly.audit_sampling import draw_sample_keys
from microclust.store.queries.report import AuditCounts
from tests.support.run_builders import make_date


def estimate_rate(*nights):
    """Each of `nights` is a tuple of its population size, judged count and error count."""
    audits = [
        AuditCounts(make_date(1), "unflagged", size, 20, judged, errors)
        for size, judged, errors in nights
    ]
    return estimate_error_rates(audits).get("unflagged")


@pytest.mark.parametrize("error_counts", [(0, 0), (1, 4), (20, 20)])
def test_equal_large_nights_give_the_exact_binomial_interval(error_counts):
    estimate = estimate_rate(*((10**9, 20, errors) for errors in error_counts))
    expected = binomtest(sum(error_counts), 40).proportion_ci()
    assert (estimate.low, estimate.high) == pytest.approx(tuple(expected), abs=1e-6)


def test_nights_are_weighted_by_population_and_unjudged_ones_are_omitted():
    estimate = estimate_rate((9000, 10, 0), (1000, 20, 10), (10**6, 0, 0))
    assert (estimate.rate, estimate.population_size, estimate.night_count) == (0.05, 10_000, 2)
    assert estimate_rate((100, 0, 0)) is None


def test_fully_judged_population_has_no_sampling_error():
    assert estimate_rate((4, 4, 1), (6, 6, 1))[:3] == (0.2, 0.2, 0.2)


@pytest.mark.parametrize(
    "nights",
    [
        [(100_000, 1000, 20)] * 7,
        [(500_000, 100_000, 5), *[(20_000, 200, 20)] * 6],
        [(30, 3, 20), (25, 10, 20), (8, 1, 8), (400, 4, 10)],
    ],
    ids=["rare errors", "one large and barely judged night", "small populations"],
)
def test_interval_covers_the_true_rate(nights):
    """Each of `nights` is a tuple of its population size, true error count and judged count."""
    generator = np.random.default_rng(0)
    sizes, error_counts, judged_counts = np.array(nights).T
    draws = generator.hypergeometric(
        error_counts, sizes - error_counts, judged_counts, (1000, len(nights))
    )
    estimates = [estimate_rate(*zip(sizes, judged_counts, draw, strict=True)) for draw in draws]
    true_rate = error_counts.sum() / sizes.sum()
    assert np.mean([e.low <= true_rate <= e.high for e in estimates]) >= 0.94


def test_every_comment_is_equally_likely_to_be_drawn_whatever_its_copy_count():
    variants = pl.Series("variant", [7] * 30 + list(range(100, 120)), pl.UInt64)
    samples = pl.concat(draw_sample_keys(variants, 10, seed) for seed in range(739_000, 739_300))
    for prefix in samples, samples.filter(position=1):
        counts = prefix.group_by("variant", "occurrence").len()["len"]
        assert chisquare(counts.extend_constant(0, len(variants) - len(counts))).pvalue > 0.001
