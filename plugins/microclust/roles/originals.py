"""Separates the authors of a remark from the accounts that copy it."""

from collections.abc import Iterable

import polars as pl

from microclust.roles.profiles import build_profiles
from microclust.settings import MatchSettings
from microclust.text.anonymous_authors import is_identifiable_author
from microclust.text.shingles import find_short_texts

# An account is a copier if it repeats someone's earlier text in this many families, or this many
# times in one.
MIN_COPIED_FAMILIES = 2
MIN_REPEAT_COUNT = 3
MIN_COPY_FRACTION = 0.5


def find_copiers(batches: Iterable[pl.DataFrame], settings: MatchSettings) -> pl.Series:
    """Return the hashes of the accounts that repeat others' long texts in several families.

    Each batch has whole families, with the columns that `assign_copy_roles` needs.
    """

    def hash_repeating_authors(comments: pl.DataFrame) -> pl.Series:
        repeats = _summarize_authors(comments, settings, pl.col("text").min()).filter("is_later")
        return repeats["author"].filter(~find_short_texts(repeats["text"], settings)).hash()

    counts = pl.concat(map(hash_repeating_authors, batches)).value_counts()
    return counts.filter(pl.col("count") >= MIN_COPIED_FAMILIES)["author"]


def assign_copy_roles(
    comments: pl.DataFrame, copiers: pl.Series, settings: MatchSettings
) -> pl.DataFrame:
    """Return `row` and `copy_role`, original or copy, for the comments of each copied remark.

    `comments` has row, family, author, posted_at and text. A family is a copied remark if its
    texts are long and sell nothing, and copiers wrote most of its comments but not the earliest.
    All the other accounts' comments count as original, since nothing suggests that they copy.
    """
    is_later, is_copier = pl.col("is_later"), pl.col("is_copier")
    authors = _summarize_authors(comments, settings).with_columns(
        is_copier=pl.col("author").hash().is_in(copiers.implode())
        | (pl.col("comment_count") >= MIN_REPEAT_COUNT)
    )

    later_count = pl.col("comment_count") * is_later
    copied_families = (
        authors.select(
            "family",
            later_count=later_count,
            copy_count=later_count * is_copier,
            has_original=~is_later & ~is_copier,
        )
        .group_by("family")
        .agg(pl.col("later_count", "copy_count").sum(), pl.col("has_original").any())
        .filter("has_original", pl.col("copy_count") > MIN_COPY_FRACTION * pl.col("later_count"))
    )
    remarks = comments.join(copied_families, on="family", how="semi").join(
        authors.select("family", "author", "is_copier"), on=["family", "author"], how="left"
    )
    texts = remarks["text"].unique()
    profiles = build_profiles(texts, settings)
    is_remark = (
        (profiles["role"] == "plain")
        & ~profiles["has_selling_word"]
        & ~find_short_texts(texts, settings)
    )
    return remarks.filter(pl.col("text").is_in(texts.filter(is_remark).implode())).select(
        "row", copy_role=pl.when(is_copier).then(pl.lit("copy")).otherwise(pl.lit("original"))
    )


def _summarize_authors(
    comments: pl.DataFrame, settings: MatchSettings, *aggregates: pl.Expr
) -> pl.DataFrame:
    """Return a row for each author and family, with whether it `is_later` than another author."""
    posted_at = pl.col("posted_at")
    return (
        comments.select("family", "author", "posted_at", "text")
        .filter(
            posted_at.is_not_null(),
            pl.col("text").str.len_chars() >= settings.min_length,
            is_identifiable_author(pl.col("author")),
        )
        .group_by("family", "author")
        .agg(posted_at.min(), *aggregates, comment_count=pl.len())
        .with_columns(is_later=posted_at > posted_at.min().over("family"))
    )
