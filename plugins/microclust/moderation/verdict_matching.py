"""Finds the judged texts that a comment matches, and compares its role with theirs."""

from functools import lru_cache

import polars as pl

from microclust.clustering.features import FeatureBatch, compute_features, compute_text_features
from microclust.clustering.reference_search import match_feature_batches
from microclust.moderation.flood_matching import match_judged_floods
from microclust.roles.comparison import IS_COMMENTARY, compare_roles
from microclust.schemas import MATCH_SCHEMA, TARGET_KEY, VerdictSnapshot
from microclust.settings import MatchSettings, SimilaritySettings

NEAR_THRESHOLD_FACTOR = 0.5
"""A near match of a judged advert reaches this fraction of the verdict's threshold."""
MAX_MISSING_LENGTH = 3
"""A text that is shorter than an advert by more characters has room to lack its payload."""
MAX_LENGTH_RATIO = 1.5
"""A text that is longer than an advert by a greater factor is not a rewording of it."""

_IS_SPAM = pl.col("verdict") == "spam"


def match_verdicts(
    comments: pl.DataFrame,
    snapshot: VerdictSnapshot,
    known_features: tuple[SimilaritySettings, FeatureBatch] | None = None,
    *,
    includes_near_matches: bool = False,
) -> pl.DataFrame:
    """Return `MATCH_SCHEMA` for `comments` (row, text), under each verdict's own settings.

    `known_features` are features of `comments` that the caller already has, with their settings.
    A near match has the exclusion `distant`. It can queue a comment, and never decides a verdict.
    """
    features = {known_features[0].feature_key: known_features[1]} if known_features else {}
    matches = [MATCH_SCHEMA.to_frame()]
    for (settings_json,), targets in snapshot.texts.group_by("settings"):
        settings = MatchSettings.model_validate_json(settings_json)
        if settings.feature_key not in features:
            features[settings.feature_key] = compute_features(comments, settings)
        queries = features[settings.feature_key]
        pairs = _find_pairs(queries, targets, settings).with_columns(is_distant=False)
        if includes_near_matches:
            pairs = pairs.vstack(_find_near_pairs(queries, targets, settings, pairs))
        flood_pairs = match_judged_floods(comments, targets, settings)
        matches.append(_match_flood_members(flood_pairs.filter("is_member"), settings))
        pairs = pairs.join(flood_pairs.drop("has_payload"), on=["row", *TARGET_KEY], how="left")
        if len(pairs := pairs.filter(pl.col("is_member").ne_missing(True))):
            matches.append(_compare_pairs(pairs.join(comments["row", "text"], on="row"), settings))
    return pl.concat(matches)


def _find_pairs(
    queries: FeatureBatch, targets: pl.DataFrame, settings: MatchSettings
) -> pl.DataFrame:
    references = _compute_judged_features(tuple(targets["text"]), settings)
    pairs = match_feature_batches(queries, references, settings)
    targets = targets.select(
        *TARGET_KEY, "verdict", judged_has_payload="has_payload", reference="text"
    )
    return pairs.select("row", "similarity").hstack(targets[pairs["reference_index"]])


@lru_cache(maxsize=4)
def _compute_judged_features(texts: tuple[str, ...], settings: MatchSettings) -> FeatureBatch:
    """Cached, since each split of a run, and each verdict on no cluster, has the same `texts`."""
    return compute_text_features(pl.Series(texts, dtype=pl.String), settings)


def _find_near_pairs(
    queries: FeatureBatch, targets: pl.DataFrame, settings: MatchSettings, pairs: pl.DataFrame
) -> pl.DataFrame:
    """Return the closest judged advert for each comment that is not in `pairs`."""
    threshold = NEAR_THRESHOLD_FACTOR * settings.threshold
    near_settings = settings.model_copy(update={"threshold": threshold})
    # An unrestricted text without a recognized payload is, as a whole, the payload.
    adverts = targets.filter(_IS_SPAM, pl.col("has_payload") | ~pl.col("is_restricted"))
    return (
        _find_pairs(queries, adverts, near_settings)
        .join(pairs, on="row", how="anti")
        .sort("similarity", *TARGET_KEY)
        .unique("row", keep="last")
        .with_columns(is_distant=True)
    )


def _match_flood_members(members: pl.DataFrame, settings: MatchSettings) -> pl.DataFrame:
    """A member has its flood's role. Its similarity is the threshold, whatever its noise."""
    matches = members.with_columns(similarity=settings.threshold, exclusion=None)
    return matches.select(*MATCH_SCHEMA).cast(MATCH_SCHEMA)


def _compare_pairs(pairs: pl.DataFrame, settings: MatchSettings) -> pl.DataFrame:
    length, reference_length = (pl.col(name).str.len_chars() for name in ("text", "reference"))
    # A disguise or a synonym can hide a payload from the extractors, but not the room it takes.
    may_hide_payload = (
        ((_IS_SPAM & pl.col("judged_has_payload")) | pl.col("is_distant"))
        & (length + MAX_MISSING_LENGTH >= reference_length)
        & (length <= MAX_LENGTH_RATIO * reference_length)
    )
    # Beside a flood's noise, a short complaint would pass for more noise.
    deviates_from_flood = pl.when(~pl.col("is_member")).then(pl.lit("reworded"))
    return (
        pairs.hstack(compare_roles(pairs["text"], pairs["reference"], settings))
        .with_columns(
            pl.col("similarity").round(6),
            pl.col("has_payload") | may_hide_payload,
            exclusion=pl.when("is_distant")
            .then(pl.lit("distant"))
            .otherwise(build_role_exclusion().fill_null(deviates_from_flood)),
        )
        .filter(pl.col("has_payload") | ~pl.col("is_distant"))
        .select(*MATCH_SCHEMA)
        .cast(MATCH_SCHEMA)
    )


def build_role_exclusion() -> pl.Expr:
    """Why `verdict` on the reference must not reach the text, from `COMPARISON_SCHEMA`, or null."""
    is_spam = pl.col("verdict") == "spam"
    # A shortened advert is still the advert. A shortened warning may be the advert itself.
    is_shortened_advert = is_spam & pl.col("keeps_contacts")
    has_new_payload = pl.col("adds_payload") | (~is_spam & pl.col("changes_payload"))
    return (
        pl.when(has_new_payload)
        .then(pl.lit("payload_added"))
        .when(IS_COMMENTARY)
        .then(pl.lit("commentary"))
        .when(pl.col("omits_payload") | (is_spam & pl.col("omits_hashtag")))
        .then(pl.lit("payload_removed"))
        .when(
            pl.col("replaces_clause")
            | (
                (pl.col("omits_commentary") | pl.col("reference_replaces_clause"))
                & ~is_shortened_advert
            )
        )
        .then(pl.lit("reworded"))
    )
