"""Each stored run's signature index, which lets a verdict find its matches without a scan.

An index is a cache. It is built when the run is loaded, and again whenever a verdict needs it for
other feature settings or the text code has changed.
"""

from collections.abc import Hashable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl
from sqlalchemy import Connection
from xxhash import xxh3_64_hexdigest

from microclust import __version__
from microclust.clustering.features import FeatureBatch
from microclust.clustering.signature_index import SignatureIndex
from microclust.settings import SimilaritySettings
from microclust.store.blobs import BlobWriter, iter_blob_segments
from microclust.store.comment_batches import iter_stored_comments
from microclust.store.tables import IDS_PER_RUN, text_indexes
from microclust.text.table_cache import compute_table_fingerprint

SIGNATURE_KEY = pl.coalesce(
    pl.col("cluster_id") % IDS_PER_RUN, -pl.col("record").cast(pl.Int64)
).cast(pl.Int32)
"""A comment is indexed under its cluster's number, or else under its negated record."""


class Candidates(NamedTuple):
    cluster_ids: list[int]
    records: list[int]
    """Comments outside clusters."""


def find_candidates(
    connection: Connection, run_id: int, queries: FeatureBatch, settings: SimilaritySettings
) -> Candidates:
    """Return the parts of a run that may hold a match of `queries`."""
    segments = _iter_segments(connection, run_id, settings)
    keys = np.unique(
        np.concatenate([index.find_candidates(queries, settings) for index in segments])
    )
    return Candidates(
        cluster_ids=[run_id * IDS_PER_RUN + key for key in keys[keys > 0].tolist()],
        records=(-keys[keys < 0]).tolist(),
    )


def create_signature_index_writer(
    connection: Connection, run_id: int, settings: SimilaritySettings
) -> BlobWriter:
    """Each segment must be a `SignatureIndex` of some of the run's comments, by `SIGNATURE_KEY`."""
    index_key = _compute_index_key(settings.feature_key)
    return BlobWriter(connection, text_indexes, run_id=run_id, index_key=index_key)


def delete_indexes(connection: Connection, run_id: int) -> None:
    connection.execute(text_indexes.delete().where(text_indexes.c.run_id == run_id))


def _iter_segments(
    connection: Connection, run_id: int, settings: SimilaritySettings
) -> Iterator[SignatureIndex]:
    index_key = _compute_index_key(settings.feature_key)
    segments = iter_blob_segments(connection, text_indexes, run_id=run_id, index_key=index_key)
    if first_segment := next(segments, None):
        yield from map(SignatureIndex.from_bytes, chain([first_segment], segments))
        return
    writer = create_signature_index_writer(connection, run_id, settings)
    for batch in iter_stored_comments(connection, run_id, "record", "cluster_id", "text"):
        texts = batch.select("text", key=SIGNATURE_KEY).unique()
        index = SignatureIndex.from_texts(texts["key"], texts["text"], settings)
        writer.append_segment(index.to_bytes())
        yield index


@cache
def _compute_index_key(feature_key: Hashable) -> str:
    inputs = (feature_key, __version__, compute_table_fingerprint())
    return xxh3_64_hexdigest(repr(inputs).encode())
