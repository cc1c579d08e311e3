"""Builds the signature index and the search index of a run that is being loaded, in segments."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
from sqlalchemy import Connection

from microclust.clustering.index_entries import compute_aligned_entries
from microclust.clustering.signature_index import SignatureIndex
from microclust.moderation.text_index import SIGNATURE_KEY, create_signature_index_writer
from microclust.runtime.array_types import Array
from microclust.settings import SimilaritySettings
from microclust.store.blobs import BlobWriter
from microclust.store.search_index import (
    create_search_index_writer,
    encode_comment_segment,
    encode_text_segment,
)


class IndexSegment(NamedTuple):
    writer: BlobWriter
    content: bytes

    def write(self) -> None:
        self.writer.append_segment(self.content)


class RunIndexer:
    """Encodes each variant's entry once. Only `IndexSegment.write` uses the connection."""

    def __init__(
        self,
        connection: Connection,
        run_id: int,
        comments: pl.DataFrame,
        settings: SimilaritySettings,
    ) -> None:
        """`comments` has the record, cluster_id and variant of the whole run."""
        self._settings = settings
        self._signature_writer = create_signature_index_writer(connection, run_id, settings)
        self._search_writer = create_search_index_writer(connection, run_id)
        pairs = comments.select("variant", key=SIGNATURE_KEY).unique().sort("variant")
        self._variants, self._keys = pairs["variant"].to_numpy(), pairs["key"]
        # Set at the first index of each variant in `_variants`.
        self._is_indexed = np.zeros(len(pairs), np.bool_)

    def encode_entries(self, frames: Iterable[pl.DataFrame]) -> Iterator[IndexSegment]:
        """Index the entries whose variant the run stores. `frames` have `INDEX_ENTRY_SCHEMA`."""
        for frame in frames:
            if len(entries := self._claim_new_variants(frame)):
                yield from self._encode_new_entries(entries, entries["variant"])

    def encode_comments(self, comments: pl.DataFrame) -> Iterator[IndexSegment]:
        """Index a batch of comments, computing the entries that `encode_entries` was not given."""
        if len(missing := self._claim_new_variants(comments.select("variant", "text"))):
            entries = compute_aligned_entries(missing["text"], self._settings)
            yield from self._encode_new_entries(entries, missing["variant"])
        content = encode_comment_segment(comments.rename({"variant": "text_key"}))
        yield IndexSegment(self._search_writer, content)

    def _claim_new_variants(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Return a row of `frame` for each stored variant that no earlier call has returned."""
        variants, row_indices = np.unique(frame["variant"].to_numpy(), return_index=True)
        starts, stops = self._find_key_ranges(variants)
        is_new = stops > starts
        is_new[is_new] = ~self._is_indexed[starts[is_new]]
        self._is_indexed[starts[is_new]] = True
        return frame[np.sort(row_indices[is_new])]

    def _encode_new_entries(
        self, entries: pl.DataFrame, variants: pl.Series
    ) -> Iterator[IndexSegment]:
        starts, stops = map(pl.Series, self._find_key_ranges(variants.to_numpy()))
        pairs = (
            pl.select(position=pl.int_ranges(starts, stops)).with_row_index().explode("position")
        )
        index = SignatureIndex.from_signatures(
            self._keys.gather(pairs["position"]), entries[pairs["index"]], self._settings
        )
        yield IndexSegment(self._signature_writer, index.to_bytes())
        content = encode_text_segment(entries.with_columns(text_key=variants))
        yield IndexSegment(self._search_writer, content)

    def _find_key_ranges(self, variants: Array) -> tuple[Array, Array]:
        return (
            self._variants.searchsorted(variants, "left"),
            self._variants.searchsorted(variants, "right"),
        )
