"""Convert points to a score, and signals to evidence and reasons."""

from dataclasses import dataclass

import polars as pl

from microclust.scoring.reason_messages import describe_evidence
from microclust.scoring.weights import MIN_EVIDENCE_POINTS

# Rounding to this precision removes the effect of summation order on scores and on ties.
POINT_DECIMALS = 6
# Each feature column's key in the stored evidence, which is also its placeholder in the messages.
EVIDENCE_KEYS = {
    "advertising_profile": "profile",
    "appeal_comment_count": "in_appeals",
    "author_count": "authors",
    "benign_phrase": "goodwill",
    "burst_minutes": "minutes",
    "burst_size": "burst",
    "comment_count": "comments",
    "commercial_comment_count": "in_adverts",
    "commercial_phrases": "phrases",
    "contact_count": "contacts",
    "copier_comment_count": "copiers",
    "copy_count": "copies",
    "day_count": "days",
    "flood_count": "floods",
    "flooder_count": "repeaters",
    "generated_comment_count": "comments",
    "night_count": "nights",
    "post_count": "posts",
    "repeat_count": "repeats",
    "spam_author_comment_count": "by_spammers",
    "spam_comment_count": "in_spam",
    "spam_words": "words",
    "top_contact_count": "carriers",
    "top_contact_kind": "kind",
    "top_contact_value": "value",
    "variant_count": "variants",
    "wording_count": "wordings",
}


@dataclass(frozen=True)
class Signal:
    """One item of evidence, defined over a frame of features."""

    name: str
    """A key of `SIGNAL_MESSAGES`. It is stored in the evidence."""
    points: pl.Expr
    """The effect on the score: positive for spam, negative against."""
    detail_columns: tuple[str, ...] = ()
    """The feature columns whose values the message shows."""


def convert_points_to_score(points: pl.Expr) -> pl.Expr:
    """Return a score from 0 to 100. Each point halves the distance to 100: 50, 75, 88."""
    return (100 * (1 - 0.5**points)).round().cast(pl.Int16)


def build_evidence(
    features: pl.DataFrame, key: str, signals: list[Signal], default_signal_name: pl.Expr
) -> pl.DataFrame:
    """Return `key`, evidence (JSON) and reasons (English) for each row of `features`.

    Signals are in descending order of points. A row with no signal of at least
    `MIN_EVIDENCE_POINTS` in magnitude gets `default_signal_name`.
    """
    points = features.select(
        signal.points.cast(pl.Float64).alias(signal.name) for signal in signals
    )
    items = (
        pl.concat(_encode_signal(features, key, signal, points[signal.name]) for signal in signals)
        .sort("points", descending=True, maintain_order=True)
        .group_by(key)
        .agg("item")
    )
    default_item = '{"sign":"' + default_signal_name + '"}'
    evidence = features.join(items, on=key, how="left").select(
        key, evidence="[" + pl.coalesce(pl.col("item").list.join(","), default_item) + "]"
    )
    return evidence.join(_format_reasons(evidence["evidence"].unique()), on="evidence")


def _encode_signal(
    features: pl.DataFrame, key: str, signal: Signal, points: pl.Series
) -> pl.DataFrame:
    """Return `key`, item (a JSON object) and points for the rows that report `signal`."""
    indices = (points.abs() >= MIN_EVIDENCE_POINTS).arg_true()
    details = (pl.col(column).alias(EVIDENCE_KEYS[column]) for column in signal.detail_columns)
    item = pl.struct(pl.lit(signal.name).alias("sign"), *details).struct.json_encode()
    return features.select(key, *signal.detail_columns)[indices].select(
        key, item=item, points=points[indices].round(POINT_DECIMALS)
    )


def _format_reasons(evidence: pl.Series) -> pl.DataFrame:
    reasons = ["; ".join(describe_evidence(document)) for document in evidence]
    return pl.DataFrame({"evidence": evidence, "reasons": pl.Series(reasons, dtype=pl.String)})
