"""Select one text per family, so that a flood has the same weight as a single comment."""

import numpy as np
import polars as pl

from microclust.clustering.families import compute_families
from microclust.clustering.features import compute_features, iter_text_batches
from microclust.runtime.parallel import map_in_threads
from microclust.settings import SimilaritySettings, VocabularySettings
from microclust.text.normalization import normalize_texts
from microclust.text.word_segmentation import segment_words

PREFIX_LENGTH = 1000
"""Texts are compared by a prefix of this many characters, which is much faster for long texts."""


def select_representatives(
    comments: pl.DataFrame, vocabulary: VocabularySettings, seed: int
) -> tuple[pl.Series, pl.DataFrame]:
    """Return each comment's family, and the representatives with family, size and variants.

    A representative is its family's most frequent variant. The representatives are shuffled, so
    that any prefix of them is a random sample regardless of the dump's order.
    """
    similarity = SimilaritySettings.validate_values(
        **vocabulary.extract_group(VocabularySettings).model_dump()
    )
    prefixes = comments.select("row", pl.col("text").str.head(PREFIX_LENGTH))
    families = compute_families(compute_features(prefixes, similarity), similarity)
    representatives = (
        families.with_row_index("index")
        .group_by("variant")
        .agg(pl.col("family", "index").first(), comment_count=pl.len())
        .sort("comment_count", "variant", descending=True)
        .group_by("family", maintain_order=True)
        .agg(pl.col("index").first(), size=pl.col("comment_count").sum(), variants=pl.len())
    )
    shuffled = representatives[np.random.default_rng(seed).permutation(len(representatives))]
    return families["family"], shuffled.drop("index").hstack(comments[shuffled["index"]])


def segment_texts(texts: pl.DataFrame, vocabulary: VocabularySettings) -> pl.Series:
    """Normalize and segment the column `text` in parallel, and return the lists of words."""
    word_lists = map_in_threads(
        lambda batch: segment_words(normalize_texts(batch["text"]), vocabulary),
        iter_text_batches(texts),
    )
    return pl.concat(word_lists)
