"""The part of a stored run's indexes that depends only on its texts, so any machine can compute it.

A folded text is not included, because transferring one costs about as much as computing it.
"""

import polars as pl

from microclust.clustering.features import iter_text_batches
from microclust.clustering.signature_index import SIGNATURE_SCHEMA, compute_signatures
from microclust.runtime.parallel import map_in_threads
from microclust.settings import SimilaritySettings
from microclust.text.normalization import normalize_texts

INDEX_ENTRY_SCHEMA = pl.Schema({**SIGNATURE_SCHEMA, "normalized_text": pl.String()})
"""The texts of one variant have the same entry."""


def build_index_entries(comments: pl.DataFrame, settings: SimilaritySettings) -> pl.DataFrame:
    """Return `INDEX_ENTRY_SCHEMA`, with a row for each variant in `comments`, which has `text`."""
    entries = compute_aligned_entries(comments["text"].unique(maintain_order=True), settings)
    return entries.unique("variant", maintain_order=True)


def compute_aligned_entries(texts: pl.Series, settings: SimilaritySettings) -> pl.DataFrame:
    """Return `INDEX_ENTRY_SCHEMA`, with a row for each of `texts`."""

    def compute_batch_entries(batch: pl.DataFrame) -> pl.DataFrame:
        signatures = compute_signatures(batch["text"], settings)
        return signatures.with_columns(normalized_text=normalize_texts(batch["text"]))

    return pl.concat(
        map_in_threads(compute_batch_entries, iter_text_batches(texts.to_frame("text")))
    )
