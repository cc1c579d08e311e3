"""Platt scaling: an affine map of the margins, fitted to out-of-fold predictions."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from microclust.runtime.array_types import Array

FOLD_COUNT = 3
# The precisions of Gaussian priors around the identity map, which a few labels should not move.
# A fold's model has less data and smaller margins, so the unregularized slope would be too high.
SLOPE_PRIOR_PRECISION = 40
OFFSET_PRIOR_PRECISION = 1


def predict_out_of_fold(matrix: csr_array, fit: Callable[[Array], Array]) -> Array:
    """Return each row's margin under `fit(is_included)` of the rows in the other folds."""
    folds = np.arange(matrix.shape[0]) % FOLD_COUNT
    margins = np.empty(len(folds))
    for fold in range(FOLD_COUNT):
        margins[folds == fold] = matrix[folds == fold] @ fit(folds != fold)
    return margins


def fit_platt_scaling(margins: Array, fixed_margins: Array, labels: Array) -> tuple[float, float]:
    """Return the slope and offset for the log-odds `slope * margins + offset + fixed_margins`."""

    def compute_loss(parameters: Array) -> float:
        slope, offset = parameters
        log_odds = slope * margins + offset + fixed_margins
        penalty = SLOPE_PRIOR_PRECISION * (slope - 1) ** 2 + OFFSET_PRIOR_PRECISION * offset**2
        return float((np.logaddexp(0, log_odds) - labels * log_odds).sum() + penalty / 2)

    slope, offset = minimize(compute_loss, [1, 0]).x
    return float(slope), float(offset)
