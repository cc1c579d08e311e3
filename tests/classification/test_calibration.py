import numpy as np
import pytest
from scipy.sparse import eye_array
from scipy.special import expit

from microclust.classification.calibration import fit_platt_scaling, predict_out_of_fold


def test_no_row_is_predicted_by_a_model_that_was_fitted_to_it():
    margins = predict_out_of_fold(eye_array(10, format="csr"), lambda is_included: 1 - is_included)
    assert margins.tolist() == [1] * 10


def test_platt_scaling_recovers_the_generating_slope_and_offset():
    generator = np.random.default_rng(0)
    margins, fixed_margins = generator.normal(0, 2, (2, 20_000))
    labels = generator.random(20_000) < expit(1.5 * margins - 1 + fixed_margins)
    assert fit_platt_scaling(margins, fixed_margins, labels) == pytest.approx((1.5, -1), abs=0.1)


def test_platt_scaling_stays_near_the_identity_on_a_few_separable_labels():
    margins = np.array([-2.0, -1, 1, 2])
    assert fit_platt_scaling(margins, np.zeros(4), margins > 0) == pytest.approx((1, 0), abs=0.1)
