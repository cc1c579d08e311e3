"""Features from the text of each cluster, computed on a sample of its variants."""

import polars as pl

from microclust.runtime.parallel import map_in_threads
from microclust.runtime.ragged_array import slice_by_groups
from microclust.scoring import weights
from microclust.scoring.keywords import compute_word_features
from microclust.scoring.obfuscation_features import count_homophone_substitutions
from microclust.settings import Settings, VocabularySettings
from microclust.text.normalization import normalize_authored_texts, normalize_texts
from microclust.text.phrase_matching import SELLING_KINDS, find_phrases
from microclust.text.truncation import truncate_texts

_PHRASE_KINDS = (*SELLING_KINDS, "warning", "appeal")
MAX_EXTRA_SAMPLES = 5
"""Variants sampled from a cluster in addition to its representative."""
SAMPLES_PER_BATCH = 40_000
MAX_TEXT_LENGTH = 2000
"""A longer text is reduced to its first and last halves of this many characters."""
MAX_DISPLAYED_PHRASES = 4

CONTENT_FEATURE_SCHEMA = pl.Schema(
    {
        "cluster": pl.UInt32(),
        "byte_count": pl.UInt32(),
        "idf_sum": pl.Float64(),
        "keywords": pl.String(),
        **{f"{kind}_phrase_count": pl.Float64() for kind in (*_PHRASE_KINDS, "respelled")},
        "commercial_phrases": pl.String(),
        "benign_phrase": pl.String(),
        "homophone_count": pl.UInt32(),
        "specificity": pl.Float64(),
    }
)


def compute_content_features(comments: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Return `CONTENT_FEATURE_SCHEMA` for whole clusters.

    `comments` has cluster, variant, text and is_representative.
    `specificity` is 0 for a common phrase, and 1 for a text so long or rare that two people are
    unlikely to write it independently.
    """
    batches = slice_by_groups(
        _sample_variants(comments).sort("cluster"), "cluster", SAMPLES_PER_BATCH
    )
    return pl.concat(
        map_in_threads(lambda batch: _compute_batch_features(batch, settings), batches)
    )


def _sample_variants(comments: pl.DataFrame) -> pl.DataFrame:
    """Return each cluster's representative and some other variants, independent of row order.

    The columns are cluster, text, is_representative and the `fraction` of the cluster's comments
    that the sample represents.
    """
    variants = (
        comments.select("cluster", "variant", "is_representative", index=pl.int_range(pl.len()))
        .drop_nulls("cluster")
        .group_by("cluster", "variant")
        .agg(pl.col("is_representative").any(), pl.col("index").first(), pl.len())
        .with_columns(fraction=pl.col("len") / pl.col("len").sum().over("cluster"))
    )
    extra_sample_count = pl.len().over("cluster").clip(1, MAX_EXTRA_SAMPLES)
    extra_samples = (
        variants.filter(~pl.col("is_representative"))
        .sort("variant")
        .with_columns(pl.col("fraction").sum().over("cluster") / extra_sample_count)
        .filter(pl.int_range(pl.len()).over("cluster") < MAX_EXTRA_SAMPLES)
    )
    samples = pl.concat([variants.filter("is_representative"), extra_samples])
    return samples.select(
        "cluster", "is_representative", "fraction", text=comments["text"][samples["index"]]
    )


def _compute_batch_features(samples: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    samples = samples.with_columns(
        normalized_text=truncate_texts(normalize_texts(samples["text"]), MAX_TEXT_LENGTH)
    )
    matches = find_phrases(normalize_for_scoring(samples["text"]), settings)
    matches = matches.hstack(samples.select("cluster", "fraction")[matches["index"]])
    representatives = samples.filter("is_representative")

    features = representatives.select(
        "cluster", byte_count=pl.col("normalized_text").str.len_bytes()
    )
    for feature_group in (
        compute_word_features(representatives, settings.extract_group(VocabularySettings)),
        compute_phrase_features(matches),
        count_homophone_substitutions(samples),
    ):
        features = features.join(feature_group, on="cluster", how="left")
    return features.fill_null(0).with_columns(
        pl.col("keywords").fill_null(""), specificity=weights.SPECIFICITY_IDF_RAMP("idf_sum")
    )


def normalize_for_scoring(texts: pl.Series) -> pl.Series:
    """Return each author's own words, normalized and of bounded length.

    A comment that consists only of stickers keeps their names, which can spell an advert.
    """
    normalized = normalize_authored_texts(texts)
    empty_rows = (normalized == "").arg_true()
    unbracketed = texts[empty_rows].str.replace_many(["[", "]"], [" ", " "])
    normalized = normalized.scatter(empty_rows, normalize_authored_texts(unbracketed))
    return truncate_texts(normalized, MAX_TEXT_LENGTH)


def compute_phrase_features(matches: pl.DataFrame) -> pl.DataFrame:
    """Return each cluster's weighted phrase counts, and example phrases for the evidence.

    The columns are <kind>_phrase_count, respelled_phrase_count, commercial_phrases and
    benign_phrase.
    """
    kind, phrase = pl.col("kind"), pl.col("phrase")
    is_commercial = kind.is_in(SELLING_KINDS)
    certainty = 1 - weights.PHONETIC_MATCH_DISCOUNT * pl.col("is_always_respelled")
    phrases = (
        matches.group_by("cluster", "kind", "phrase")
        .agg(
            pl.col("fraction").sum(),
            respelled_fraction=(pl.col("fraction") * pl.col("is_homophone")).sum(),
            is_always_respelled=pl.col("is_homophone").all(),
        )
        .with_columns(weight=weights.PHRASE_FRACTION_RAMP("fraction") * certainty)
        .sort(kind != "soliciting", kind != "warning", "phrase")
    )
    counts_by_kind = (
        (pl.col("weight") * (kind == name)).sum().alias(f"{name}_phrase_count")
        for name in _PHRASE_KINDS
    )
    return (
        phrases.group_by("cluster")
        .agg(
            *counts_by_kind,
            respelled_phrase_count=pl.col("respelled_fraction").sum(),
            commercial_phrases=phrase.filter(is_commercial).head(MAX_DISPLAYED_PHRASES),
            benign_phrase=phrase.filter(~is_commercial).first(),
        )
        .with_columns(pl.col("commercial_phrases").list.join(", "))
    )
