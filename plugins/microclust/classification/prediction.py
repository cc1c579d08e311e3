"""Applies the rules and the classifier to single comments."""

import re
from itertools import batched

import numpy as np
import polars as pl

from microclust.classification.features import extract_features
from microclust.classification.model import Classifier
from microclust.clustering.features import iter_text_batches
from microclust.runtime.array_types import Array
from microclust.runtime.parallel import map_in_threads
from microclust.schemas import PREDICTION_SCHEMA
from microclust.scoring.cluster_points import convert_probability_to_points
from microclust.scoring.comment_points import add_comment_points
from microclust.scoring.content_features import normalize_for_scoring
from microclust.scoring.label_features import parse_hosts
from microclust.scoring.signals import convert_points_to_score
from microclust.settings import ScoringSettings
from microclust.text.contacts import extract_contacts
from microclust.text.quotations import strip_quotations

LOG_ODDS_PER_POINT = 2
MAX_RULE_POINTS = 2
PROBABILITY_DECIMALS = 4
SLICES_PER_BATCH = 4
"""The rules have a high fixed cost per call. The n-grams, which need more memory, do not."""


def predict_comments(
    comments: pl.DataFrame,
    contacts: pl.DataFrame,
    classifier: Classifier,
    settings: ScoringSettings,
) -> pl.DataFrame:
    """Return `PREDICTION_SCHEMA` for `comments`, which has row and text.

    `contacts` are theirs, by `row`. A comment's result depends on no other comment.
    """

    def predict_batch(batch: pl.DataFrame) -> pl.DataFrame:
        batch = analyze_comments(batch, contacts.join(batch, on="row", how="semi"), settings)
        probabilities = _compute_probabilities(batch, classifier)
        suspicion = 1 - pl.col("benign_discount")
        points = pl.max_horizontal(
            classifier.rule_trust * pl.col("text_points") * suspicion,
            convert_probability_to_points(probabilities * suspicion),
        )
        return batch.select(
            "row", spam_probability=probabilities, text_score=convert_points_to_score(points)
        )

    batches = map(pl.concat, batched(iter_text_batches(comments), SLICES_PER_BATCH, strict=False))
    return pl.concat(map_in_threads(predict_batch, batches)).cast(PREDICTION_SCHEMA)


def analyze_comments(
    comments: pl.DataFrame, contacts: pl.DataFrame, settings: ScoringSettings
) -> pl.DataFrame:
    """Add own_text and normalized, from which features are extracted, and the rules' points."""
    texts = strip_quotations(_remove_allowed_links(comments["text"], settings.allow_domains))
    comments = comments.with_columns(own_text=texts, normalized=normalize_for_scoring(texts))
    return add_comment_points(comments, contacts, settings)


def analyze_texts(texts: pl.DataFrame, settings: ScoringSettings) -> pl.DataFrame:
    """Return `analyze_comments` of a frame that has `text`, but neither rows nor contacts yet."""
    contacts = extract_contacts(texts["text"]).rename({"index": "row"})
    return analyze_comments(texts.with_row_index("row"), contacts, settings).drop("row")


def compute_rule_margins(comments: pl.DataFrame, rule_trust: float) -> Array:
    """Return the log-odds that the rules add to the model's, for analyzed `comments`."""
    points = comments["text_points"] * (1 - comments["benign_discount"])
    return np.asarray(LOG_ODDS_PER_POINT * rule_trust * points.clip(0, MAX_RULE_POINTS).to_numpy())


def _compute_probabilities(comments: pl.DataFrame, classifier: Classifier) -> pl.Series:
    def compute_margins(batch: pl.DataFrame) -> Array:
        return classifier.compute_margins(extract_features(batch["own_text"], batch["normalized"]))

    if not classifier.is_trained:
        return pl.zeros(len(comments), eager=True)
    margins = np.concatenate(list(map(compute_margins, iter_text_batches(comments))))
    margins += compute_rule_margins(comments, classifier.rule_trust)
    return pl.Series((1 / (1 + np.exp(-margins))).round(PROBABILITY_DECIMALS))


def _remove_allowed_links(texts: pl.Series, domains: tuple[str, ...]) -> pl.Series:
    """The n-grams that all links share would otherwise count against an allowed one."""
    if not domains:
        return texts
    hosts = "|".join(map(re.escape, parse_hosts(domains)))
    link = rf"(?:https?://)?(?:[a-z0-9-]+\.)*(?:{hosts})(?:[/?][!-~]*)?"
    return texts.str.replace_all(rf"(?i)(^|[^a-z0-9.-]){link}($|[^a-z0-9.-])", "$1$2")
