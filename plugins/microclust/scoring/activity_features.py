"""Features from authors, posts and times. A column without values gives null or zero features."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from microclust.clustering.frame_store import Batches
from microclust.clustering.sorted_arrays import find_repeated_values
from microclust.scoring import weights
from microclust.text.anonymous_authors import is_identifiable_author

# Dates without a time of day are multiples of half an hour in UTC, whatever their time zone.
COARSE_TIMESTAMP_SECONDS = 1800


class RunActivity(NamedTuple):
    """What one cluster's activity features need to know of all the clusters in a run."""

    seconds: pl.Series
    """The time of every comment, from `collect_seconds`."""
    copier_hashes: pl.Series
    """The accounts that post specific texts in several families."""
    has_many_posts: bool

    @classmethod
    def from_batches(cls, batches: Batches) -> Self:
        """Each batch has whole families."""
        times, authors, posts = [], [], set()
        for comments in batches:
            times.append(comments["posted_at"])
            specific = comments.select("author_hash", "family", "specificity").filter(specificity=1)
            authors.append(specific.drop_nulls().unique()["author_hash"])
            posts |= {comments["post_hash"].min(), comments["post_hash"].max()} - {None}
        author_hashes = np.sort(pl.concat(authors).to_numpy())
        copier_hashes = find_repeated_values(author_hashes, weights.MIN_COPIER_FAMILY_COUNT)
        return cls(collect_seconds(times), pl.Series(copier_hashes), len(posts) > 1)


def collect_seconds(timestamps: Iterable[pl.Series]) -> pl.Series:
    """Return the times as sorted seconds, or none if they are all dates without a time of day."""
    seconds = pl.concat(chunk.drop_nulls().dt.epoch("s") for chunk in timestamps).sort()
    return seconds.clear() if (seconds % COARSE_TIMESTAMP_SECONDS == 0).all() else seconds


def add_activity_keys(comments: pl.DataFrame) -> pl.DataFrame:
    """Add author_hash, which is null if anonymous, and post_hash."""
    author, post = pl.col("author"), pl.col("post")
    return comments.with_columns(
        author_hash=pl.when(is_identifiable_author(author)).then(author.hash()),
        post_hash=pl.when(post.is_not_null()).then(post.hash()),
    )


def has_recurring_author() -> pl.Expr:
    return pl.col("author_hash").is_duplicated() & pl.col("author_hash").is_not_null()


def compute_activity_features(comments: pl.DataFrame, activity: RunActivity) -> pl.DataFrame:
    """Return the author, variant, flood, copier, post and burst features of each cluster."""
    comments = comments.select(
        "cluster",
        "family",
        "variant",
        "author_hash",
        "post_hash",
        "posted_at",
        "specificity",
    )
    features = comments.group_by("cluster").agg(
        author_count=count_distinct_values("author_hash"),
        variant_count=pl.col("variant").n_unique(),
    )
    for feature_group in (
        _compute_flood_features(comments),
        _compute_copier_features(comments, activity.copier_hashes),
        # If all comments are on the same post, the post says nothing about a cluster.
        _compute_post_features(comments if activity.has_many_posts else comments.clear()),
        find_bursts(comments.filter(pl.col("specificity") > 0), "cluster", activity.seconds),
    ):
        features = features.join(feature_group, on="cluster", how="left")
    return features


def count_repeats(comments: pl.DataFrame) -> pl.DataFrame:
    """Return repeat_count and flood_points for each recurring author_hash and family.

    The count is by family because the texts from one template span many tight clusters.
    """
    free_doublings = weights.FREE_DOUBLINGS + weights.FREE_DOUBLINGS_FOR_COMMON_PHRASE * (
        1 - pl.col("specificity")
    )
    doublings = (pl.col("repeat_count").log(2) - free_doublings).clip(0)
    return (
        comments.filter(has_recurring_author())
        .group_by("author_hash", "family")
        .agg(pl.col("specificity").max(), repeat_count=pl.len())
        .with_columns(flood_points=weights.FLOOD_POINTS_PER_DOUBLING * doublings)
    )


def count_distinct_values(column: str) -> pl.Expr:
    """Return the number of distinct non-null values in `column`."""
    return pl.col(column).n_unique() - pl.col(column).has_nulls()


def find_bursts(comments: pl.DataFrame, key: str, all_seconds: pl.Series) -> pl.DataFrame:
    """Return burst_size, burst_minutes and burst_intensity for each `key` that has a burst.

    The intensity is in [0, 1]. It is 0 for a long window, and for one that contains much of
    `all_seconds`, as any window does in a dump of a single hour.
    """
    times = comments.select(key, second=pl.col("posted_at").dt.epoch("s")).drop_nulls()
    windows = _find_shortest_windows(times if len(all_seconds) else times.clear(), key)

    start_indices = all_seconds.search_sorted(windows["second"], side="left")
    stop_indices = all_seconds.search_sorted(windows["second"] + windows["duration"], side="right")
    background_fraction = (pl.lit(stop_indices - start_indices) - pl.col("burst_size") + 1) / (
        len(all_seconds) - pl.col("comment_count") + 1
    )
    minutes = (pl.col("duration") / 60).ceil().cast(pl.Int64).clip(1)
    return windows.select(
        key,
        "burst_size",
        burst_minutes=minutes,
        burst_intensity=(1 - weights.BURST_MINUTES_RAMP(minutes))
        * (1 - weights.BURST_BACKGROUND_RAMP(background_fraction)),
    )


def _find_shortest_windows(times: pl.DataFrame, key: str) -> pl.DataFrame:
    """Return the earliest of the shortest windows that contain burst_size comments of each `key`.

    A window starts at `second` and is `duration` seconds long.
    """
    second, duration = pl.col("second"), pl.col("duration")
    burst_size = (pl.col("comment_count") * weights.BURST_FRACTION).ceil().cast(pl.Int64)
    stop_index = pl.int_range(pl.len()) + pl.col("burst_size")
    last_index = (stop_index - 1).clip(upper_bound=pl.len() - 1)
    return (
        times.with_columns(comment_count=pl.len().over(key))
        .filter(pl.col("comment_count") >= weights.MIN_BURST_SIZE)
        .sort(key, "second")
        .with_columns(burst_size=burst_size.clip(weights.MIN_BURST_SIZE))
        .with_columns(
            duration=second.gather(last_index) - second,
            ends_in_same_group=pl.col(key) == pl.col(key).gather(last_index),
        )
        .filter("ends_in_same_group", stop_index <= pl.len())
        .filter(duration == duration.min().over(key))
        .unique(key, keep="first")
    )


def _compute_flood_features(comments: pl.DataFrame) -> pl.DataFrame:
    floods = count_repeats(comments).filter(pl.col("flood_points") > 0)
    return (
        comments.join(floods, on=["author_hash", "family"])
        .group_by("cluster")
        .agg(
            pl.col("repeat_count").max(),
            flood_points_sum=pl.col("flood_points").sum(),
            flooder_count=count_distinct_values("author_hash"),
        )
    )


def _compute_copier_features(comments: pl.DataFrame, copier_hashes: pl.Series) -> pl.DataFrame:
    return (
        comments.filter(pl.col("author_hash").is_in(copier_hashes.implode()), specificity=1)
        .group_by("cluster")
        .agg(copier_comment_count=pl.len())
    )


def _compute_post_features(comments: pl.DataFrame) -> pl.DataFrame:
    return (
        comments.group_by("cluster", "post_hash")
        .len()
        .drop_nulls()
        .group_by("cluster")
        .agg(post_count=pl.len(), top_post_comment_count=pl.col("len").max())
    )
