"""L2-regularized logistic regression by a trust-region Newton method, as in LIBLINEAR.

scikit-learn's takes longer to import than a small night takes to run, and its LIBLINEAR solver
cannot start from an earlier solution.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array, diags_array
from scipy.special import expit
from threadpoolctl import threadpool_limits
from xxhash import xxh3_64_digest

from microclust.runtime.array_types import Array

GRADIENT_TOLERANCE = 0.5
INITIAL_TRUST_RADIUS = 30
COUNT_SMOOTHING = 10
MIN_PRIOR_VARIANCE = 0.5


def fit_logistic_regression(
    matrix: csr_array, labels: Array, row_weights: Array, initial_coefficients: Array
) -> Array:
    """Minimize the weighted log loss plus half the squared norm of the coefficients."""
    curvatures: dict[bytes, Array] = {}

    def compute_loss_and_gradient(coefficients: Array) -> tuple[float, Array]:
        margins = matrix @ coefficients
        loss = row_weights @ (np.logaddexp(0, margins) - labels * margins)
        gradient = matrix.T @ (row_weights * (expit(margins) - labels))
        return loss + coefficients @ coefficients / 2, gradient + coefficients

    def multiply_hessian(coefficients: Array, vector: Array) -> Array:
        # The solver multiplies many vectors at each point.
        if (key := xxh3_64_digest(coefficients.data)) not in curvatures:
            probabilities = expit(matrix @ coefficients)
            curvatures[key] = row_weights * probabilities * (1 - probabilities)
        return np.asarray(matrix.T @ (curvatures[key] * (matrix @ vector)) + vector)

    # BLAS sums in an order that depends on its number of threads.
    with threadpool_limits(1):
        result = minimize(
            compute_loss_and_gradient,
            initial_coefficients,
            method="trust-ncg",
            jac=True,
            hessp=multiply_hessian,
            options={"gtol": GRADIENT_TOLERANCE, "initial_trust_radius": INITIAL_TRUST_RADIUS},
        )
    return np.asarray(result.x)


def fit_with_naive_bayes_prior(
    matrix: csr_array, labels: Array, row_weights: Array, initial_coefficients: Array
) -> Array:
    """Fit with less regularization on the columns whose frequency differs between the classes.

    Columns are scaled by their naive Bayes log-count ratio, after Wang and Manning's NBSVM. The
    last column, the intercept, is not.
    """
    occurrences = matrix.sign().T
    positive, negative = (
        occurrences @ (row_weights * mask) + COUNT_SMOOTHING for mask in (labels, ~labels)
    )
    log_ratios = np.log(positive / positive.sum()) - np.log(negative / negative.sum())
    scales = np.sqrt(MIN_PRIOR_VARIANCE + np.abs(log_ratios))
    scales[-1] = 1
    scaled = matrix @ diags_array(scales)
    coefficients = fit_logistic_regression(
        scaled, labels, row_weights, initial_coefficients / scales
    )
    return np.asarray(coefficients * scales)
