"""Score accounts on their own comments, so that a flood inside a benign cluster is detected."""

import polars as pl

from microclust.clustering.features import iter_text_batches
from microclust.runtime.parallel import map_in_threads
from microclust.scoring import history_weights, weights
from microclust.scoring.activity_features import (
    count_distinct_values,
    count_repeats,
    find_bursts,
    has_recurring_author,
)
from microclust.scoring.contact_features import summarize_contacts
from microclust.scoring.posting_history import RECURRENCE_SCHEMA
from microclust.scoring.signals import (
    POINT_DECIMALS,
    Signal,
    build_evidence,
    convert_points_to_score,
)
from microclust.settings import Settings
from microclust.text.normalization import normalize_texts
from microclust.text.phrase_matching import SELLING_KINDS, find_phrases

_INPUT_COLUMNS = (
    *("author", "author_hash", "post_hash", "posted_at", "cluster", "family", "specificity"),
    *("has_spam_author", "has_ok_author", "has_ok_text", *RECURRENCE_SCHEMA),
)
_HAS_EVIDENCE_ALONE = pl.col("has_spam_author") | pl.col("night_count").is_not_null()


def select_account_inputs(
    comments: pl.DataFrame, contacts: pl.DataFrame, cluster_scores: pl.DataFrame
) -> pl.DataFrame:
    """Return the rows and columns of labelled `comments` that `score_accounts` needs.

    `comments` also has the columns of `RECURRENCE_SCHEMA`, which are null for most.
    """
    spam_clusters = cluster_scores.filter(pl.col("points") >= weights.MIN_SPAM_CLUSTER_POINTS)
    has_contact = pl.col("row").is_in(contacts["row"].implode())
    return (
        comments.select(*_INPUT_COLUMNS, "is_allowed", text=pl.when(has_contact).then("text"))
        .filter(pl.col("author_hash").is_not_null() | _HAS_EVIDENCE_ALONE)
        .join(spam_clusters.select("cluster", "points"), on="cluster", how="left")
    )


def score_accounts(
    comments: pl.DataFrame, contacts: pl.DataFrame, all_seconds: pl.Series, settings: Settings
) -> pl.DataFrame:
    """Return author, comments, clusters, score, reasons and evidence.

    `comments` has all rows of `select_account_inputs` for each of its authors.
    """
    features = _add_points(_compute_features(comments, contacts, all_seconds, settings)).filter(
        (pl.col("points") >= weights.ACCOUNT_MIN_LISTED_POINTS)
        | (pl.col("repeat_count") >= weights.ACCOUNT_MIN_LISTED_REPEAT_COUNT)
    )
    evidence = build_evidence(features, "author", _build_signals(), pl.lit("nothing"))
    return features.select(
        "author",
        comments="comment_count",
        clusters="cluster_count",
        score=convert_points_to_score(pl.col("points") * ~pl.col("has_ok_author")),
    ).join(evidence.select("author", "reasons", "evidence"), on="author")


def _compute_features(
    comments: pl.DataFrame, contacts: pl.DataFrame, all_seconds: pl.Series, settings: Settings
) -> pl.DataFrame:
    """Return the features of the accounts that have enough activity to be scored."""
    comments = comments.filter(has_recurring_author() | _HAS_EVIDENCE_ALONE, ~pl.col("is_allowed"))
    features = (
        _compute_comment_features(comments)
        .join(_compute_flood_features(comments), on="author_hash", how="left")
        .join(_compute_contact_features(comments, contacts, settings), on="author_hash", how="left")
        .join(_compute_history_features(comments), on="author_hash", how="left")
        .filter(
            (pl.col("repeat_count") >= weights.ACCOUNT_MIN_REPEAT_COUNT)
            | pl.col("night_count").is_not_null()
            | (pl.col("top_contact_weight") > 0)
            | (pl.col("spam_comment_count") >= weights.ACCOUNT_MIN_SPAM_COMMENT_COUNT)
            | pl.col("has_spam_author")
        )
    )
    scored_comments = comments.join(features, on="author_hash", how="semi")
    bursts = find_bursts(scored_comments, "author_hash", all_seconds)
    return features.join(bursts, on="author_hash", how="left").fill_null(0)


def _compute_comment_features(comments: pl.DataFrame) -> pl.DataFrame:
    return comments.group_by("author_hash").agg(
        pl.col("author", "has_spam_author", "has_ok_author").first(),
        comment_count=pl.len(),
        cluster_count=count_distinct_values("cluster"),
        post_count=count_distinct_values("post_hash"),
        spam_comment_count=pl.col("points").count(),
        max_cluster_points=pl.col("points").max(),
    )


def _compute_flood_features(comments: pl.DataFrame) -> pl.DataFrame:
    """Return the largest repeat_count and flood_points of each account, and its flood totals."""
    return (
        count_repeats(comments.drop_nulls("cluster"))
        .group_by("author_hash")
        .agg(
            pl.col("repeat_count", "flood_points").max(),
            flood_points_sum=pl.col("flood_points").sum(),
            flood_count=(pl.col("flood_points") > 0).sum(),
        )
    )


def _compute_history_features(comments: pl.DataFrame) -> pl.DataFrame:
    # An ok verdict on a remark says nothing about the accounts that copy it.
    night_count = pl.when("has_ok_text").then(1).otherwise("night_count")
    return (
        comments.drop_nulls(["night_count", "author_hash"])
        .group_by("author_hash")
        .agg(pl.col("copy_count", "copy_fraction").max(), night_count=night_count.max())
    )


def _compute_contact_features(
    comments: pl.DataFrame, contacts: pl.DataFrame, settings: Settings
) -> pl.DataFrame:
    """Summarize the contacts that each account repeats, whether or not they are in a cluster."""
    suspect_comments = comments.filter(~pl.col("has_ok_text")).select("row", "author_hash", "text")
    repeated_contacts = contacts.join(suspect_comments, on="row").filter(
        pl.len().over("author_hash", "contact_hash") >= weights.ACCOUNT_MIN_REPEAT_COUNT
    )
    samples = repeated_contacts.group_by("author_hash").agg(pl.col("text").min())
    is_benign = pl.col("author_hash").is_in(_find_benign_accounts(samples, settings).implode())
    return summarize_contacts(repeated_contacts, "author_hash").with_columns(
        pl.col("top_contact_weight") * (1 - weights.ACCOUNT_BENIGN_CONTACT_DISCOUNT * is_benign)
    )


def _find_benign_accounts(samples: pl.DataFrame, settings: Settings) -> pl.Series:
    """Return the author_hash of each sample whose text has a warning or appeal phrase."""

    def search_batch(batch: pl.DataFrame) -> pl.Series:
        matches = find_phrases(normalize_texts(batch["text"]), settings)
        return batch["author_hash"][matches.filter(~pl.col("kind").is_in(SELLING_KINDS))["index"]]

    return pl.concat(map_in_threads(search_batch, iter_text_batches(samples)))


def _add_points(features: pl.DataFrame) -> pl.DataFrame:
    """Add `points`, and its terms: the *_points columns."""
    extra_flood_points = weights.ACCOUNT_EXTRA_FLOOD_FACTOR * (
        pl.col("flood_points_sum") - pl.col("flood_points")
    )
    # The account's own flood is part of the cluster's points, and must not count twice.
    inherited_points = (pl.col("max_cluster_points") - pl.col("flood_points")).clip(
        0, weights.ACCOUNT_MAX_SPAM_CLUSTER_POINTS
    )
    features = features.with_columns(
        extra_flood_points=extra_flood_points.clip(0, weights.ACCOUNT_MAX_EXTRA_FLOOD_POINTS),
        contact_points=weights.ACCOUNT_CONTACT_FACTOR
        * pl.col("top_contact_weight")
        * weights.ACCOUNT_CONTACT_COUNT_RAMP("top_contact_count"),
        spam_cluster_points=weights.ACCOUNT_SPAM_CLUSTER_FACTOR
        * inherited_points
        * (pl.col("spam_comment_count") >= weights.ACCOUNT_MIN_SPAM_COMMENT_COUNT)
        * (1 + weights.ACCOUNT_SPAM_COMMENT_COUNT_RAMP("spam_comment_count")),
        burst_points=weights.ACCOUNT_BURST_POINTS
        * pl.col("burst_intensity")
        * weights.BURST_SIZE_RAMP("burst_size"),
        night_points=history_weights.ACCOUNT_POINTS_PER_NIGHT_DOUBLING
        * pl.col("night_count").clip(1).log(2),
        copy_points=history_weights.ACCOUNT_POINTS_PER_COPY_DOUBLING
        * pl.col("copy_count").clip(1).log(2)
        * history_weights.ACCOUNT_COPY_FRACTION_RAMP("copy_fraction"),
        verdict_points=weights.SPAM_VERDICT_POINTS * pl.col("has_spam_author"),
    )
    base_points = (
        pl.col("flood_points")
        + pl.col("extra_flood_points")
        + pl.col("contact_points")
        + pl.col("spam_cluster_points")
        + pl.col("burst_points")
        + pl.col("night_points")
        + pl.col("copy_points")
    )
    spread_points = (
        weights.ACCOUNT_SPREAD_BOOST * base_points * weights.POST_COUNT_RAMP("post_count")
    )
    return features.with_columns(
        spread_points=spread_points,
        points=(base_points + spread_points + pl.col("verdict_points")).round(POINT_DECIMALS),
    )


def _build_signals() -> list[Signal]:
    # The lower limit reports every flood, and the upper limit sorts spread after the other signals.
    flood_points = pl.col("flood_points").clip(lower_bound=weights.MIN_EVIDENCE_POINTS)
    spread_points = pl.col("spread_points").clip(0, weights.MIN_EVIDENCE_POINTS)
    is_flood = pl.col("repeat_count") >= weights.ACCOUNT_MIN_REPEAT_COUNT
    top_contact = ("top_contact_kind", "top_contact_value", "top_contact_count")
    return [
        Signal("flood", flood_points * is_flood, ("repeat_count",)),
        Signal("more_floods", pl.col("extra_flood_points"), ("flood_count",)),
        Signal("same_contact", pl.col("contact_points"), top_contact),
        Signal("in_spam", pl.col("spam_cluster_points"), ("spam_comment_count",)),
        Signal("burst", pl.col("burst_points"), ("burst_size", "burst_minutes")),
        Signal("nights", pl.col("night_points"), ("night_count",)),
        Signal("copies", pl.col("copy_points"), ("copy_count",)),
        Signal("posts", spread_points, ("post_count",)),
        Signal("spam_account", pl.col("verdict_points")),
        Signal("judged_ok", -1.0 * pl.col("has_ok_author")),
    ]
