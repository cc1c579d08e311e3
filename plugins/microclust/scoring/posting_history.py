"""Compares who posted which long text tonight with the nights before.

Most comments are never stored, so each run keeps a history of hashes (`HISTORY_SCHEMA`). It shows
the accounts that post one text night after night, and those that copy other people's comments.
"""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain

import numpy as np
import polars as pl

from microclust.clustering.sorted_arrays import find_repeated_values, is_in_sorted
from microclust.runtime.array_types import Array
from microclust.schemas import HISTORY_SCHEMA
from microclust.scoring import history_weights as weights
from microclust.settings import Settings, SimilaritySettings
from microclust.text.anonymous_authors import is_identifiable_author
from microclust.text.markup import is_repost
from microclust.text.shingles import find_short_texts, hash_strings

POSTING_SCHEMA = pl.Schema(
    {
        "row": pl.UInt32(),
        "variant": pl.UInt64(),
        "posted_at": pl.Datetime("us", "UTC"),
        "author_hash": pl.UInt32(),
        "comment_hash": pl.UInt32(),
    }
)

RECURRENCE_SCHEMA = pl.Schema(
    {
        "row": pl.UInt32(),
        "night_count": pl.UInt32(),  # Nights on which the author posted this comment's text.
        "copy_count": pl.UInt32(),  # The author's copied texts, or 0 if this comment is no copy.
        "copy_fraction": pl.Float64(),  # Relative to the author's long texts.
    }
)

_POSTING_KEY = ["variant", "author_hash"]


def hash_postings(comments: pl.DataFrame) -> pl.DataFrame:
    """Return `POSTING_SCHEMA` for the comments that may be long.

    Reposts are omitted. `comment_hash` identifies a comment that is in two nights' dumps.
    """
    text, posted_at = pl.col("text"), pl.col("posted_at")
    # A row number shifts between dumps, so it identifies only a comment that has no time.
    stable_id = pl.when((pl.col("id_source") == "site") | posted_at.is_null()).then("comment_id")
    postings = comments.select(
        "row",
        "variant",
        "author",
        "posted_at",
        comment_id=stable_id,
        may_be_long=(text.str.len_bytes() >= weights.MIN_DISTINCTIVE_BYTES) & ~is_repost(text),
    ).filter("may_be_long")
    seconds = posted_at.dt.epoch("s").fill_null(0).reinterpret(signed=False)
    comment_hash = pl.lit(hash_strings(postings["comment_id"])) ^ seconds
    # Each anonymous comment counts as having an author of its own.
    author_hash = (
        pl.when(is_identifiable_author(pl.col("author")))
        .then(hash_strings(postings["author"]))
        .otherwise(comment_hash)
    )
    return postings.select(
        "row",
        "variant",
        "posted_at",
        author_hash=author_hash.cast(pl.UInt32, wrap_numerical=True),
        comment_hash=comment_hash.cast(pl.UInt32, wrap_numerical=True),
    )


class HistoryComparison:
    """Finds candidates by their hashes, and then confirms them by their texts."""

    def __init__(
        self, postings: Iterable[pl.DataFrame], history: Iterable[pl.DataFrame], settings: Settings
    ) -> None:
        """`postings` has `POSTING_SCHEMA`. `history` covers the earlier nights.

        Both are one or more batches, which are iterated several times and never held together.
        """
        self._postings, self._history, self._settings = postings, history, settings
        variants = np.concatenate([batch["variant"].to_numpy().copy() for batch in postings])
        variants.sort()
        earlier = _select_by_key(history, "variant", variants)
        repeated_variants = np.union1d(
            find_repeated_values(variants), earlier["variant"].to_numpy()
        )
        candidates = _select_by_key(postings, "variant", repeated_variants)
        self._repeats = _find_repeats(candidates, earlier, settings.get_day())

    @property
    def candidate_rows(self) -> pl.Series:
        return self._repeats["row"]

    def confirm_candidates(
        self, comments: pl.DataFrame
    ) -> tuple[Iterator[pl.DataFrame], pl.DataFrame]:
        """Return tonight's history, and `RECURRENCE_SCHEMA` for the comments that give evidence.

        `comments` has `row` and `text`, and includes `candidate_rows`.
        """
        repeats = self._repeats.join(comments.select("row", "text"), on="row")
        repeats = _drop_short_texts(repeats, self._settings)
        copies = repeats.filter("is_copy").select("row", "author_hash")
        copy_rows, copiers = np.sort(copies["row"]), np.unique(copies["author_hash"])
        window = chain(self._history, self._iter_history(copy_rows))
        copy_counts = _count_copies(_select_by_key(window, "author_hash", copiers))
        recurrences = (
            repeats.join(copies.join(copy_counts, on="author_hash"), on="row", how="left")
            .select(pl.col(*RECURRENCE_SCHEMA).fill_null(0))
            .filter((pl.col("night_count") > 1) | (pl.col("copy_count") > 1))
        )
        return self._iter_history(copy_rows), recurrences.cast(RECURRENCE_SCHEMA)

    def _iter_history(self, copy_rows: Array) -> Iterator[pl.DataFrame]:
        for batch in self._postings:
            is_copy = is_in_sorted(batch["row"], copy_rows)
            yield batch.with_columns(day=self._settings.get_day(), is_copy=is_copy).select(
                *HISTORY_SCHEMA
            )


def _select_by_key(batches: Iterable[pl.DataFrame], key: str, sorted_keys: Array) -> pl.DataFrame:
    return pl.concat(batch.filter(is_in_sorted(batch[key], sorted_keys)) for batch in batches)


def _find_repeats(postings: pl.DataFrame, history: pl.DataFrame, today: date) -> pl.DataFrame:
    """Return the postings that repeat their author's earlier text, or copy someone else's."""
    day, posted_at = pl.col("day"), pl.col("posted_at")
    # A comment that is in several dumps counts on its first night only.
    window = pl.concat([history, postings.with_columns(day=today)], how="diagonal").sort("day")
    window = window.unique([*_POSTING_KEY, "comment_hash"], keep="first")
    is_later = (day > day.min().over("variant")) | (posted_at > posted_at.min().over("variant"))
    is_meme = pl.len().over("variant") > weights.MAX_AUTHORS_OF_COPIED_TEXT
    authors = (
        window.group_by(*_POSTING_KEY, "day")
        .agg(posted_at.min())
        .group_by(_POSTING_KEY)
        .agg(day.min(), posted_at.min(), night_count=pl.len())
        .with_columns(is_copy=((day == today) & is_later & ~is_meme).fill_null(False))
        .filter(pl.col("is_copy") | (pl.col("night_count") > 1))
    )
    return (
        window.filter(day == today)
        .select("row", *_POSTING_KEY)
        .join(authors.drop("day", "posted_at"), on=_POSTING_KEY)
    )


def _drop_short_texts(repeats: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    similarity = settings.extract_group(SimilaritySettings).model_copy(
        update={"min_length": max(settings.min_length, weights.MIN_DISTINCTIVE_LENGTH)}
    )
    samples = repeats.unique("variant")
    long_variants = samples["variant"].filter(~find_short_texts(samples["text"], similarity))
    return repeats.filter(pl.col("variant").is_in(long_variants.implode()))


def _count_copies(window: pl.DataFrame) -> pl.DataFrame:
    """Return author_hash, copy_count and copy_fraction, counting each text once."""
    return (
        window.group_by(_POSTING_KEY)
        .agg(pl.col("is_copy").any())
        .group_by("author_hash")
        .agg(copy_count=pl.col("is_copy").sum(), copy_fraction=pl.col("is_copy").mean())
    )
