"""Score contacts on their use over several nights, whatever the words around them.

Legitimate comments share pages and hotlines widely, but rarely a chat id. So use alone brings only
a chat id to a score of 50. Any other contact also needs sales phrases or spam verdicts.
"""

from collections.abc import Iterable

import polars as pl

from microclust.runtime.parallel import map_in_threads
from microclust.scoring import history_weights as weights
from microclust.scoring.activity_features import count_distinct_values
from microclust.scoring.contact_features import add_contact_weights
from microclust.scoring.label_features import drop_allowed_contacts
from microclust.scoring.signals import (
    POINT_DECIMALS,
    Signal,
    build_evidence,
    convert_points_to_score,
)
from microclust.scoring.weights import CHAT_CONTACT_POINTS, CONTACT_BASE_FACTOR
from microclust.settings import Settings
from microclust.text.anonymous_authors import is_identifiable_author
from microclust.text.normalization import normalize_texts
from microclust.text.phrase_matching import SELLING_KINDS, find_phrases

CONTACT_USE_SCHEMA = pl.Schema(
    {
        "kind": pl.String(),
        "value": pl.String(),
        "day": pl.Date(),
        "author": pl.String(),
        "text": pl.String(),
        "variant": pl.Int64(),
        "family": pl.Int64(),  # Unique within a day, and null outside clusters.
        "role": pl.String(),
        "exclusion": pl.String(),
        "verdict": pl.String(),
    }
)


def score_contacts(batches: Iterable[pl.DataFrame], settings: Settings) -> pl.DataFrame:
    """Return kind, value, comments, authors, days, score, reasons and evidence.

    One or more `batches` have `CONTACT_USE_SCHEMA`, with a row for each contact in each comment. A
    contact is scored if one of its uses that count is on the day of `settings`.
    """
    uses = pl.concat(map_in_threads(lambda batch: _classify_counted_uses(batch, settings), batches))
    uses = uses.filter((pl.col("day") == settings.get_day()).any().over("contact_hash"))
    features = _add_points(_compute_features(uses))
    evidence = build_evidence(features, "contact_hash", _build_signals(), pl.lit("nothing"))
    return (
        features.join(evidence, on="contact_hash")
        .select(
            "kind",
            "value",
            comments="comment_count",
            authors="author_count",
            days="day_count",
            score=convert_points_to_score(pl.col("points")),
            reasons="reasons",
            evidence="evidence",
        )
        .sort("value", "kind")
    )


def _classify_counted_uses(uses: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Return the uses that count, with their intent instead of their text."""
    is_allowed = pl.col("author").is_in(settings.allow_authors).fill_null(False)
    is_commentary = pl.any_horizontal(pl.col("role", "exclusion").eq_missing("commentary"))
    uses = uses.filter(~is_commentary, pl.col("verdict").ne_missing("ok"), ~is_allowed)
    uses = add_contact_weights(drop_allowed_contacts(uses, settings), is_whole_run=False)
    return uses.join(
        _classify_intent(uses["text"].unique(), settings), on="text", how="left"
    ).select(
        *("contact_hash", "kind", "value", "weight", "day", "variant", "family"),
        *("is_commercial", "is_appeal"),
        author=pl.when(is_identifiable_author(pl.col("author"))).then("author"),
        is_spam=pl.col("verdict").eq_missing("spam"),
    )


def _compute_features(uses: pl.DataFrame) -> pl.DataFrame:
    variant = pl.col("variant")
    return (
        uses.with_columns(
            # The near-copies in one family are one wording.
            wording=pl.when(pl.col("family").is_null())
            .then(variant)
            .otherwise(variant.min().over("day", "family")),
        )
        .group_by("contact_hash")
        .agg(
            pl.col("kind", "value", "weight").first(),
            comment_count=pl.len(),
            author_count=count_distinct_values("author"),
            day_count=pl.col("day").n_unique(),
            wording_count=pl.col("wording").n_unique(),
            commercial_comment_count=pl.col("is_commercial").sum(),
            appeal_comment_count=pl.col("is_appeal").sum(),
            spam_comment_count=pl.col("is_spam").sum(),
        )
    )


def _classify_intent(texts: pl.Series, settings: Settings) -> pl.DataFrame:
    """Return text, is_commercial and is_appeal for the `texts` that contain a listed phrase."""
    kind, selling_count = pl.col("kind"), pl.col("selling_count")
    counts = (
        find_phrases(normalize_texts(texts), settings)
        .group_by("index")
        .agg(
            selling_count=kind.is_in(SELLING_KINDS).sum(),
            is_soliciting=(kind == "soliciting").any(),
            has_appeal=(kind == "appeal").any(),
        )
    )
    is_appeal = pl.col("has_appeal") & (selling_count <= weights.MAX_SELLING_PHRASES_IN_APPEAL)
    is_selling = pl.col("is_soliciting") | (selling_count >= weights.MIN_SELLING_PHRASES_IN_ADVERT)
    return counts.select(
        text=texts.gather(counts["index"]),
        is_commercial=is_selling & ~is_appeal,
        is_appeal=is_appeal,
    )


def _add_points(features: pl.DataFrame) -> pl.DataFrame:
    """Add `points`, and its terms: the *_points columns."""

    def scale_fraction(column: str) -> pl.Expr:
        return weights.CONTACT_EVIDENCE_RAMP(pl.col(column) / pl.col("comment_count"))

    features = features.with_columns(
        base_points=weights.CONTACT_WEIGHT_FACTOR * pl.col("weight"),
        comment_points=weights.CONTACT_POINTS_PER_COMMENT_DOUBLING * pl.col("comment_count").log(2),
        wording_points=weights.CONTACT_POINTS_PER_WORDING_DOUBLING * pl.col("wording_count").log(2),
        day_points=weights.CONTACT_POINTS_PER_DAY_DOUBLING * pl.col("day_count").log(2),
    )
    use_points = pl.col("comment_points") + pl.col("wording_points") + pl.col("day_points")
    free_points = weights.MAX_HARMLESS_USE_POINTS * use_points / (use_points + 1)
    is_chat_id = pl.col("weight") >= CHAT_CONTACT_POINTS * CONTACT_BASE_FACTOR
    chat_points = (use_points - free_points) * is_chat_id
    appeal_points = chat_points * scale_fraction("appeal_comment_count")
    # Sales phrases and verdicts release the use points that the kind of contact does not.
    withheld_points = use_points - free_points - chat_points + appeal_points
    commercial_level = scale_fraction("commercial_comment_count")
    features = features.with_columns(
        neutral_points=pl.col("base_points") + free_points + chat_points - appeal_points,
        phrase_points=commercial_level * (withheld_points + weights.CONTACT_PHRASE_POINTS),
        verdict_points=scale_fraction("spam_comment_count")
        * ((1 - commercial_level) * withheld_points + weights.CONTACT_VERDICT_POINTS),
    )
    points = pl.col("neutral_points") + pl.col("phrase_points") + pl.col("verdict_points")
    return features.with_columns(points=points.round(POINT_DECIMALS))


def _build_signals() -> list[Signal]:
    has_many_authors = pl.col("author_count") > 1
    use_points = pl.col("base_points") + pl.col("comment_points")
    is_repeated = pl.col("comment_count") > 1
    return [
        Signal("used_once", use_points * ~is_repeated),
        Signal("used_often", use_points * (is_repeated & ~has_many_authors), ("comment_count",)),
        Signal("used_by_many", use_points * has_many_authors, ("comment_count", "author_count")),
        Signal("wordings", pl.col("wording_points"), ("wording_count",)),
        Signal("days", pl.col("day_points"), ("day_count",)),
        Signal("in_adverts", pl.col("phrase_points"), ("commercial_comment_count",)),
        Signal("in_judged_spam", pl.col("verdict_points"), ("spam_comment_count",)),
        Signal("in_appeals", -1.0 * pl.col("appeal_comment_count"), ("appeal_comment_count",)),
    ]
