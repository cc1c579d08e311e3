"""Draws the night's audit: a uniform random sample of each population, without replacement.

This is bottom-k sampling. A comment's key is its variant and its index among that variant's
comments, so the sample depends on the day and the dump's contents, and not on the order of rows.
"""

import numpy as np
import polars as pl

from microclust.clustering.frame_store import Batches
from microclust.runtime.array_types import Array
from microclust.schemas import AUDIT_SCHEMA, VerdictSnapshot
from microclust.settings import Settings
from microclust.stages.nightly.split_lookup import SplitLookup, filter_rows
from microclust.store.report_sql import MANUAL_SOURCES

_KEYS_PER_BATCH = 1 << 20
_SAMPLE_KEY = ["population", "variant", "occurrence"]


def find_populations(
    splits: SplitLookup, batches: Batches, verdicts: VerdictSnapshot
) -> dict[str, Array]:
    """Return the row mask of each population. The stored comments have `is_flagged`."""
    spam_ids = verdicts.verdicts.filter(verdict="spam")["verdict_id"]
    is_spam = pl.col("verdict_id").is_in(spam_ids.implode())
    is_queued = pl.col("verdict_id").is_null() & pl.col("is_flagged")
    is_automatic = is_spam & ~pl.col("verdict_source").is_in(MANUAL_SOURCES)
    is_unflagged, automatic = ~splits.build_row_mask(), splits.build_row_mask()
    for comments in batches:
        is_unflagged[comments.select(pl.col("row").filter(is_spam | is_queued))["row"]] = False
        automatic[comments.select(pl.col("row").filter(is_automatic))["row"]] = True
    return {"unflagged": is_unflagged, "automatic": automatic}


def draw_samples(
    splits: SplitLookup, populations: dict[str, Array], settings: Settings
) -> pl.DataFrame:
    """Return `AUDIT_SCHEMA`, variant and the dump's columns for each sampled comment."""
    keys, seed = {}, settings.get_day().toordinal()
    for name, mask in populations.items():
        variants = pl.concat(
            filter_rows(batch, mask)["variant"] for batch in splits.iter_annotations()
        )
        drawn = draw_sample_keys(variants, settings.audit_size, seed)
        keys[name] = drawn.with_columns(population=pl.lit(name), population_size=len(variants))

    def select_candidates(split: pl.DataFrame) -> pl.DataFrame:
        return pl.concat(
            filter_rows(
                split.filter(pl.col("variant").is_in(drawn["variant"].implode())), populations[name]
            ).with_columns(population=pl.lit(name))
            for name, drawn in keys.items()
        )

    site_id = pl.when(pl.col("id_source") == "site").then("comment_id")
    return (
        pl.concat(splits.iter_comments(select_candidates))
        .sort(site_id, "text", "author", "post", "posted_at", "row")
        .with_columns(occurrence=pl.int_range(pl.len()).over("population", "variant"))
        .join(pl.concat(keys.values()), on=_SAMPLE_KEY)
        .cast(dict(AUDIT_SCHEMA))  # type: ignore[arg-type]
        .sort("population", "position")
    )


def draw_sample_keys(variants: pl.Series, sample_size: int, seed: int) -> pl.DataFrame:
    """Return variant, occurrence and position. Every prefix by position is a uniform sample."""
    sorted_variants = np.sort(variants.to_numpy())

    def draw_from_batch(start: int) -> pl.DataFrame:
        batch = sorted_variants[start : start + _KEYS_PER_BATCH]
        occurrences = np.arange(start, start + len(batch)) - sorted_variants.searchsorted(batch)
        return (
            pl.DataFrame({"variant": batch, "occurrence": occurrences})
            .with_columns(priority=pl.struct("variant", "occurrence").hash(seed))
            .bottom_k(sample_size, by="priority")
        )

    return (
        pl.concat(map(draw_from_batch, range(0, len(variants) + 1, _KEYS_PER_BATCH)))
        .bottom_k(sample_size, by="priority")
        .sort("priority")
        .drop("priority")
        .with_row_index("position", 1)
    )
