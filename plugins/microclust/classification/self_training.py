"""Self-training: fit, pseudo-label the unlabelled texts that the model is sure of, and refit."""

from functools import partial

import numpy as np
import polars as pl
from scipy import sparse

from microclust.classification.calibration import fit_platt_scaling, predict_out_of_fold
from microclust.classification.design_matrix import DesignMatrix
from microclust.classification.features import extract_features
from microclust.classification.logistic_regression import (
    fit_logistic_regression,
    fit_with_naive_bayes_prior,
)
from microclust.classification.model import Classifier
from microclust.classification.payloads import split_payloads
from microclust.classification.prediction import compute_rule_margins
from microclust.runtime.array_types import Array
from microclust.scoring.content_features import normalize_for_scoring
from microclust.settings import ScoringSettings

ROUND_COUNT = 3
MAX_INTERCEPT = -1.5
"""The log-odds of a text with no learned n-gram. A fit to few texts leaves the intercept near 0,
which would pseudo-label none of them harmless, and then flag them all."""

# Each text's weight in the loss. They are also the inverse strength of the regularization.
LABEL_WEIGHT = 10.0
PSEUDO_LABEL_WEIGHT = 0.4
MAX_NEAR_DUPLICATES = 5
"""A larger group of near-duplicates has the weight of this many texts."""

# Spam is reweighted towards the total weight of the other texts, within these limits.
MAX_SPAM_WEIGHT_FACTOR = 10
MAX_SPAM_WEIGHT_RATIO = 3

# An unlabelled text between these log-odds is left out of the next round.
MAX_HARMLESS_MARGIN = -1.0
MIN_SPAM_MARGIN = 1.0
MAX_HARMLESS_POINTS = 0.25
"""The same limit for the first round, in which only the rules' points are known."""
SUPERVISED_MARGIN_SHIFT = 0.9
"""Lowers both limits once spam is labelled. The first round takes the unlabelled spam that no rule
flags for harmless, which depresses the margins of all spam that resembles it."""
FULL_SHIFT_SPAM_COUNT = 50
"""Fewer labels give part of the shift. All of it would pseudo-label a site's minority language as
spam after one verdict, since few of its n-grams are known to be harmless."""

MIN_IMPORTED_COUNT_PER_LABEL = 30
"""From this many on, imported labels estimate n-gram frequencies and calibrate the model. Verdicts
do neither: they come from the top of the queue, so they are no sample of the site's comments."""


def fit_classifier(
    classifier: Classifier, texts: pl.DataFrame, settings: ScoringSettings
) -> Classifier:
    """Return `classifier` with weights fitted to the training set `texts`."""
    design = DesignMatrix(extract_features(texts["own_text"], texts["normalized"]))
    parts = split_payloads(texts, classifier.rule_trust, settings)
    split_rows = parts["index"].to_numpy()
    payloads, remarks = (_transform_texts(design, parts[name]) for name in ("payload", "remark"))
    matrix = sparse.vstack([design.matrix, payloads], format="csr")

    is_labelled = texts["is_spam"].is_not_null().to_numpy()
    labels = texts["is_spam"].fill_null(False).to_numpy()
    base_weights = np.where(is_labelled, LABEL_WEIGHT, PSEUDO_LABEL_WEIGHT * texts["sample_weight"])
    rule_margins = compute_rule_margins(texts, classifier.rule_trust)

    counts = classifier.counts
    is_calibrated = min(counts.imported_spam, counts.imported_ok) >= MIN_IMPORTED_COUNT_PER_LABEL
    solve = fit_with_naive_bayes_prior if is_calibrated else fit_logistic_regression
    margin_shift = SUPERVISED_MARGIN_SHIFT * min(labels.sum() / FULL_SHIFT_SPAM_COUNT, 1)

    def fit_rows(
        rows: sparse.csr_array, is_spam: Array, weights: Array, initial: Array, is_included: Array
    ) -> Array:
        is_used = is_included & (weights > 0)
        return _cap_intercept(solve(rows[is_used], is_spam[is_used], weights[is_used], initial))

    seems_spam = texts["is_seed"].to_numpy()
    seems_harmless = (classifier.rule_trust * texts["text_points"] < MAX_HARMLESS_POINTS).to_numpy()
    has_harmless_remark = np.ones(len(parts), np.bool_)
    coefficients = np.zeros(matrix.shape[1])
    for _ in range(ROUND_COUNT):
        is_spam = np.where(is_labelled, labels, seems_spam)
        weights = base_weights * (is_labelled | seems_spam | seems_harmless)
        _reweight_spam(weights, is_spam, design)

        # Spam is represented by its payload alone, until other spam shows its remark is spam too.
        matrix_rows = np.arange(len(texts))
        is_replaced = has_harmless_remark & is_spam[split_rows]
        matrix_rows[split_rows[is_replaced]] = len(texts) + np.flatnonzero(is_replaced)
        fit = partial(fit_rows, matrix[matrix_rows], is_spam, weights)
        coefficients = fit(coefficients, np.ones(len(texts), np.bool_))

        margins = design.matrix @ coefficients + rule_margins
        seems_spam = (margins > MIN_SPAM_MARGIN - margin_shift) & ~texts["is_benign"].to_numpy()
        seems_spam |= texts["is_seed"].to_numpy() & (margins > 0)
        seems_harmless = margins < MAX_HARMLESS_MARGIN - margin_shift
        has_harmless_remark = remarks @ coefficients < MAX_HARMLESS_MARGIN

    if is_calibrated:
        margins = predict_out_of_fold(design.matrix, partial(fit, coefficients))
        is_imported = texts["source"].eq_missing("import").to_numpy()
        slope, offset = fit_platt_scaling(
            margins[is_imported], rule_margins[is_imported], labels[is_imported]
        )
        coefficients *= slope
        coefficients[-1] += offset
    return design.fill_classifier(classifier, _cap_intercept(coefficients))


def _cap_intercept(coefficients: Array) -> Array:
    return np.append(coefficients[:-1], min(coefficients[-1], MAX_INTERCEPT))


def _transform_texts(design: DesignMatrix, texts: pl.Series) -> sparse.csr_array:
    return design.transform_features(extract_features(texts, normalize_for_scoring(texts)))


def _reweight_spam(weights: Array, is_spam: Array, design: DesignMatrix) -> None:
    """Shrink floods, and balance the classes, in place."""
    spam_rows = np.flatnonzero(is_spam)
    if not len(spam_rows):
        return
    weights[spam_rows] *= np.minimum(
        1, MAX_NEAR_DUPLICATES / design.count_near_duplicates(spam_rows)
    )
    ratio = weights[~is_spam].sum() / weights[spam_rows].sum()
    weights[spam_rows] *= min(max(ratio, 1), MAX_SPAM_WEIGHT_FACTOR, MAX_SPAM_WEIGHT_RATIO * ratio)
