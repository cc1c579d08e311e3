import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from microclust.classification.logistic_regression import (
    GRADIENT_TOLERANCE,
    fit_logistic_regression,
    fit_with_naive_bayes_prior,
)


def test_coefficients_match_scikit_learn():
    generator = np.random.default_rng(0)
    matrix = generator.normal(size=(300, 8))
    labels = matrix @ np.arange(8) + generator.normal(0, 4, 300) > 0
    weights = generator.uniform(0.5, 10, 300)
    expected = LogisticRegression(fit_intercept=False, tol=1e-8).fit(matrix, labels, weights).coef_
    actual = fit_logistic_regression(csr_array(matrix), labels, weights, np.zeros(8))
    # The loss is 1-strongly convex, so the gradient's norm bounds the distance to the minimum.
    assert np.linalg.norm(actual - expected[0]) < GRADIENT_TOLERANCE


def test_naive_bayes_prior_shrinks_a_column_of_one_class_less():
    labels = np.arange(200) < 100
    matrix = csr_array(np.column_stack([labels & (np.arange(200) % 2 == 0), np.ones((200, 2))]))
    plain, scaled = (
        fit(matrix, labels, np.full(200, 10.0), np.zeros(3))
        for fit in (fit_logistic_regression, fit_with_naive_bayes_prior)
    )
    assert scaled[0] > plain[0] > 0
