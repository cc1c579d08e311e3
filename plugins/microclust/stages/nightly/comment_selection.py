"""Decides which comments a run stores, and which small clusters stay in the queue."""

from collections.abc import Callable

import numpy as np
import polars as pl

from microclust.classification.model import Classifier
from microclust.clustering.frame_store import Batches
from microclust.clustering.sorted_arrays import is_in_sorted
from microclust.schemas import VerdictSnapshot
from microclust.settings import Settings
from microclust.store.bulk_io import truncate_indexed_text
from microclust.store.views import FLAGGED_SCORE
from microclust.text.anonymous_authors import is_identifiable_author

MIN_BORDERLINE_SCORE = 20
"""A lone comment that scores less is not worth a moderator's time."""
MIN_SUPERVISED_BORDERLINE_SCORE = 5
"""A classifier that learned from verdicts underrates the kinds of spam that it was never shown."""

_NO_ROWS = pl.Series("row", dtype=pl.UInt32)


def is_row_in(rows: pl.Series) -> pl.Expr:
    return pl.col("row").is_in(rows.implode())


def find_implicated_rows(
    contacts: pl.DataFrame, matches: pl.DataFrame, verdicts: VerdictSnapshot
) -> pl.Series:
    """Return the rows that match a judged text or have a spam contact."""
    has_spam_contact = pl.col("value").is_in(verdicts.get_spam_contacts().implode())
    return pl.concat([matches["row"], contacts.filter(has_spam_contact)["row"]])


def get_min_borderline_score(classifier: Classifier) -> int:
    return MIN_SUPERVISED_BORDERLINE_SCORE if classifier.is_supervised else MIN_BORDERLINE_SCORE


def find_suspect_rows(
    suspects: pl.DataFrame,
    assignments: pl.DataFrame,
    contacts: pl.DataFrame,
    settings: Settings,
) -> pl.Series:
    """Return the rows of `suspects` whose own text may be worth a look, even when alone.

    A site that raises `min_size` above its default wants only large clusters, and gets none.
    """
    if settings.min_size > Settings.model_fields["min_size"].default:
        return _NO_ROWS
    score = pl.col("text_score")
    suspects = suspects.join(assignments.select("row", "family"), on="row", how="left")
    suspects = suspects.with_columns(pl.col("family").fill_null(pl.col("row")))
    borderline_variants = (
        suspects.filter(score < FLAGGED_SCORE, pl.len().over("family") < settings.min_size)
        .sort(score, "variant", descending=True)
        .head(settings.max_borderline)["variant"]
    )
    # A contact's frequency adds points that `text_score` lacks.
    has_shared_contact = is_row_in(contacts.filter(pl.col("value").is_duplicated())["row"])
    return suspects.filter(
        (score >= FLAGGED_SCORE)
        | pl.col("variant").is_in(borderline_variants.implode())
        | has_shared_contact
    )["row"]


def build_author_filter(authors: pl.Series) -> Callable[[pl.DataFrame], pl.DataFrame]:
    """Return a function that keeps the comments by `authors`, ignoring names that many share."""
    accounts = authors.to_frame("author").filter(is_identifiable_author(pl.col("author")))["author"]
    hashes = np.sort(truncate_indexed_text(accounts).hash().to_numpy())

    def filter_comments(comments: pl.DataFrame) -> pl.DataFrame:
        if not len(hashes):
            return comments.clear()
        return comments.filter(
            is_in_sorted(truncate_indexed_text(comments["author"]).hash(), hashes)
        )

    return filter_comments


def select_stored_comments(comments: pl.DataFrame, contacts: pl.DataFrame) -> pl.DataFrame:
    """Keep the comments that are clustered, set aside or recurring, or that a verdict concerns."""
    columns = pl.col("cluster", "verdict_id", "exclusion", "night_count")
    has_value = pl.any_horizontal(columns.is_not_null())
    return comments.filter(has_value | pl.col("set_aside") | is_row_in(contacts["row"]))


def mark_optional_clusters(
    clusters: pl.DataFrame, comments: pl.DataFrame, verdicts: VerdictSnapshot, settings: Settings
) -> pl.DataFrame:
    """Add `is_optional`: under `min_size`, and neither flagged, judged nor an original."""
    # An `ok` on one comment is what the audit gives to ordinary comments, so it queues nothing.
    cleared_ids = verdicts.comments.filter(verdict="ok", verdict_source="comment")["verdict_id"]
    is_judged = pl.col("verdict_source").is_in(["comment", "direct", "inherited"])
    is_judged &= ~pl.col("verdict_id").is_in(cleared_ids.implode())
    is_optional = pl.all_horizontal(
        pl.col("size") < settings.min_size,
        # `rule_score` keeps a verdict from removing a cluster that a comparison counts.
        pl.max_horizontal("score", "rule_score") < FLAGGED_SCORE,
        pl.col("role") != "original",
        ~pl.col("cluster").is_in(comments.filter(is_judged)["cluster"].drop_nulls().implode()),
    )
    return clusters.with_columns(is_optional=is_optional)


def select_queued_clusters(batches: Batches, min_score: int, settings: Settings) -> Batches:
    """Drop the optional clusters, except the `max_borderline` highest. Iterates `batches` twice."""
    sort_keys = ["score", "size", "variant", "sample_text", "role"]
    kept = (
        pl.concat(
            clusters.filter("is_optional", pl.col("score") >= min_score).select(
                "cluster", *sort_keys
            )
            for clusters in batches
        )
        .sort(sort_keys, descending=[True, True, False, False, False])
        .head(settings.max_borderline)["cluster"]
    )
    is_queued = ~pl.col("is_optional") | pl.col("cluster").is_in(kept.implode())
    return (clusters.filter(is_queued) for clusters in batches)


def dissolve_other_clusters(comments: pl.DataFrame, clusters: pl.DataFrame) -> pl.DataFrame:
    """Keep only the memberships in `clusters`. A clustered comment does not count as set aside."""
    is_clustered = pl.col("cluster").is_in(clusters["cluster"].implode()).fill_null(False)
    return comments.with_columns(
        pl.when(is_clustered).then(pl.col("cluster", "family", "similarity")),
        pl.col("is_representative") & is_clustered,
        pl.col("set_aside") & ~is_clustered,
    )
