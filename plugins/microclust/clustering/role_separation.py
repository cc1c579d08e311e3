"""Keeps texts with different roles out of each other's clusters."""

from collections.abc import Callable

import polars as pl

from microclust.roles.comparison import (
    HAS_DIFFERENT_ROLE,
    IS_COMMENTARY,
    IS_REWORDED,
    compare_roles,
)
from microclust.settings import PhraseSettings

# After this many rounds, a text that still fits no cluster forms one with its exact copies.
MAX_ROUND_COUNT = 3
# So many texts that each replace a clause of one representative come from a template.
MIN_TEMPLATE_TEXTS = 20
# Texts of one variant can differ in role only through these: hashtags, mentions and tags.
_MARKUP = r"[#＃@＠<>]|&[lg]t;|(?i-u:\[quote)"


def separate_roles(
    texts: pl.DataFrame,
    assign_representatives: Callable[[pl.DataFrame], pl.DataFrame],
    settings: PhraseSettings,
) -> pl.DataFrame:
    """Cluster `texts`, then cluster again those whose role differs from their representative's.

    `texts` has text_id, variant, text and copy_count, and `assign_representatives` adds
    representative_id and similarity. This also adds `is_separated`, for a text that left its first
    cluster, and `is_commentary`, for a cluster that comments on one that is at least as large.
    """
    assigned, mismatches = [], []
    for round_index in range(MAX_ROUND_COUNT):
        candidates = assign_representatives(texts).with_columns(is_separated=round_index > 0)
        mismatches.append(_find_mismatches(candidates, settings))
        assigned.append(candidates.join(mismatches[-1], on="text_id", how="anti"))
        texts = texts.join(mismatches[-1], on="text_id", how="semi")
        if texts.is_empty():
            break
    remainder = texts.with_columns(similarity=1.0, representative_id="text_id", is_separated=True)
    return _mark_commentary(pl.concat([*assigned, remainder]), pl.concat(mismatches))


def _find_mismatches(texts: pl.DataFrame, settings: PhraseSettings) -> pl.DataFrame:
    """Return text_id, representative_id, and which of the two `comments_on` the other."""
    representatives = texts.select(
        representative_id="text_id", reference="text", reference_variant="variant"
    )
    pairs = (
        texts.filter(pl.col("text_id") != pl.col("representative_id"))
        .join(representatives, on="representative_id")
        .filter(
            (pl.col("variant") != pl.col("reference_variant"))
            | pl.any_horizontal(pl.col("text", "reference").str.contains(_MARKUP))
        )
        .sort("representative_id")
    )
    pairs = pairs.hstack(compare_roles(pairs["text"], pairs["reference"], settings))
    is_reworded = IS_REWORDED & ~HAS_DIFFERENT_ROLE
    is_template = is_reworded.sum().over("representative_id") >= MIN_TEMPLATE_TEXTS
    return pairs.filter(HAS_DIFFERENT_ROLE | (is_reworded & ~is_template)).select(
        "text_id",
        "representative_id",
        text_comments=IS_COMMENTARY & ~pl.col("adds_payload"),
        representative_comments=pl.col("omits_commentary") & ~pl.col("omits_payload"),
    )


def _mark_commentary(texts: pl.DataFrame, mismatches: pl.DataFrame) -> pl.DataFrame:
    """The larger cluster is the base text. Otherwise one truncated copy would mark all others."""
    pairs = pl.concat(
        [
            mismatches.filter("text_comments").select("text_id", base_id="representative_id"),
            mismatches.filter("representative_comments").select(
                text_id="representative_id", base_id="text_id"
            ),
        ]
    )
    sizes = texts.select(
        "text_id", "representative_id", size=pl.col("copy_count").sum().over("representative_id")
    )
    commentary_ids = (
        pairs.join(sizes, on="text_id")
        .join(sizes.select(base_id="text_id", base_size="size"), on="base_id")
        .filter(pl.col("size") <= pl.col("base_size"))["representative_id"]
    )
    return texts.with_columns(
        is_commentary=pl.col("representative_id").is_in(commentary_ids.implode())
    )
