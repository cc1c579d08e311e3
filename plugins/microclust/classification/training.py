"""Assembles the training set, and decides whether it is enough to train on."""

import polars as pl

from microclust.classification.model import Classifier
from microclust.classification.prediction import analyze_texts
from microclust.schemas import TrainingCounts
from microclust.scoring.ramps import Ramp
from microclust.settings import ScoringSettings

MIN_RULE_HIT_POINTS = 0.7
MIN_BENIGN_DISCOUNT = 0.5
"""From this discount on, a text reads as a warning or an appeal."""
# The rules' precision on labelled texts, with this many imaginary correct hits, sets their trust.
PRIOR_RULE_HIT_COUNT = 5
# Moderators judge the hits that score highest, so that precision is an overestimate.
RULE_TRUST_RAMP = Ramp(0.5, 0.8)

# The model needs this many texts of each kind. Labelled spam counts more than a rule hit.
MIN_LABELLED_SPAM_COUNT = 3
MIN_SEED_COUNT = 10
MIN_HARMLESS_COUNT = 30


def train_classifier(
    examples: pl.DataFrame, sample: pl.DataFrame, settings: ScoringSettings
) -> Classifier:
    """Train on labelled `examples` (`EXAMPLE_SCHEMA`) and an unlabelled `sample` (`SAMPLE_SCHEMA`).

    Of several examples with one normalized text, the first counts.
    """
    texts = _build_training_set(examples, sample, settings)
    rule_trust = _estimate_rule_trust(texts)
    is_spam, points = pl.col("is_spam"), pl.col("text_points")
    texts = texts.with_columns(is_seed=(rule_trust * points >= 1) & ~pl.col("is_benign"))

    classifier = Classifier(_count_examples(texts), rule_trust)
    has_spam = (is_spam.sum() >= MIN_LABELLED_SPAM_COUNT) | (
        is_spam.fill_null(pl.col("is_seed")).sum() >= MIN_SEED_COUNT
    )
    has_harmless = (~is_spam).fill_null(points == 0).sum() >= MIN_HARMLESS_COUNT
    if not texts.select(has_spam & has_harmless).item():
        return classifier
    # SciPy's solvers take longer to import than a small night takes to run.
    from microclust.classification.self_training import fit_classifier

    return fit_classifier(classifier, texts, settings)


def _build_training_set(
    examples: pl.DataFrame, sample: pl.DataFrame, settings: ScoringSettings
) -> pl.DataFrame:
    """Return the analyzed texts, one for each normalized form. `is_spam` is null if unlabelled."""
    texts = analyze_texts(pl.concat([examples, sample], how="diagonal"), settings)
    return (
        texts.with_columns(is_benign=pl.col("benign_discount") >= MIN_BENIGN_DISCOUNT)
        .filter(
            pl.col("normalized").replace("", None).fill_null(pl.col("text")).is_first_distinct()
        )
        .with_columns(pl.col("sample_weight").fill_null(1))
    )


def _estimate_rule_trust(texts: pl.DataFrame) -> float:
    hits = texts.filter(pl.col("text_points") >= MIN_RULE_HIT_POINTS, ~pl.col("is_benign"))
    is_spam = pl.col("is_spam")
    precision = (is_spam.sum() + PRIOR_RULE_HIT_COUNT) / (is_spam.count() + PRIOR_RULE_HIT_COUNT)
    return float(hits.select(RULE_TRUST_RAMP(precision)).item())


def _count_examples(texts: pl.DataFrame) -> TrainingCounts:
    is_spam, source = pl.col("is_spam"), pl.col("source")
    counts = texts.select(
        judged_spam=(is_spam & (source == "verdict")).sum(),
        judged_ok=(~is_spam & (source == "verdict")).sum(),
        imported_spam=(is_spam & (source == "import")).sum(),
        imported_ok=(~is_spam & (source == "import")).sum(),
        rule_hits=(is_spam.is_null() & pl.col("is_seed")).sum(),
        unlabelled=(is_spam.is_null() & ~pl.col("is_seed")).sum(),
    )
    return TrainingCounts(**counts.row(0, named=True))
