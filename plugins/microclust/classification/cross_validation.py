"""Estimates the precision and recall that labelled examples give."""

from typing import NamedTuple

import polars as pl

from microclust.classification.prediction import predict_comments
from microclust.classification.sampling import MAX_RANDOM_TEXTS
from microclust.classification.training import train_classifier
from microclust.settings import ScoringSettings
from microclust.store.views import FLAGGED_SCORE
from microclust.text.contacts import extract_contacts
from microclust.text.normalization import normalize_texts

FOLD_COUNT = 3


class Accuracy(NamedTuple):
    precision: float | None
    """None if no text was flagged."""
    recall: float | None


def cross_validate(examples: pl.DataFrame, settings: ScoringSettings) -> Accuracy:
    """Score each fold of `examples` (text and is_spam) as a night, trained on the other folds.

    Texts with one normalized form share a fold, so that no text is tested on its own copy.
    """
    examples = examples.select(
        "text",
        "is_spam",
        source=pl.lit("import"),
        fold=normalize_texts(examples["text"]).hash() % FOLD_COUNT,
    )
    results = []
    for (fold,), night in examples.partition_by("fold", as_dict=True).items():
        sample = night.head(MAX_RANDOM_TEXTS).select("text", sample_weight=1.0)
        classifier = train_classifier(examples.filter(pl.col("fold") != fold), sample, settings)
        contacts = extract_contacts(night["text"]).rename({"index": "row"})
        comments = night.select("text").with_row_index("row")
        scores = predict_comments(comments, contacts, classifier, settings)["text_score"]
        results.append(night.select("is_spam", is_flagged=scores >= FLAGGED_SCORE))
    is_spam, is_flagged = pl.col("is_spam"), pl.col("is_flagged")
    accuracy = pl.concat(results).select(
        is_spam.filter(is_flagged).mean(), is_flagged.filter(is_spam).mean()
    )
    return Accuracy(*accuracy.row(0))
