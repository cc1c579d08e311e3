import polars as pl
import pytest

from microclust.scoring.ramps import LogRamp, Ramp


@pytest.mark.parametrize(
    ("ramp", "expected"),
    [(Ramp(2, 8), [0, 0, 0, 1 / 3, 1, 1]), (LogRamp(2, 8), [0, 0, 0, 1 / 2, 1, 1])],
)
def test_ramp_interpolates_between_bounds_and_maps_null_to_zero(ramp, expected):
    frame = pl.DataFrame({"count": [None, 0, 2, 4, 8, 100]}, {"count": pl.UInt32})
    assert frame.select(ramp("count")).to_series().to_list() == pytest.approx(expected)
