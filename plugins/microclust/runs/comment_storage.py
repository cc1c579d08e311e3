"""Inserts a run's comments in batches, in the order of their clusters.

The comments are read twice: first for the few columns that determine each one's record, and then
to be sorted by it, with a distribution sort.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import polars as pl
from sqlalchemy import Connection

from microclust.clustering.frame_store import FrameStore, copy_buffers
from microclust.moderation.comment_identity import hash_texts
from microclust.runs.run_indexing import RunIndexer
from microclust.runtime.parallel import prefetch_iterator
from microclust.schemas import RunResult
from microclust.scoring.profile_features import is_staff
from microclust.store import tables
from microclust.store.bulk_io import insert_frame
from microclust.text.anonymous_authors import is_identifiable_author

BATCH_BYTES = 16 << 20
_METADATA_BYTES = 128
"""The approximate size of a comment without its text."""
_REFERENCED_COLUMNS = pl.exclude(
    "id_source", "post", "posted_at", "cluster", "similarity", "verdict_source"
)


class CommentSummary(NamedTuple):
    """What the load keeps in memory about a run's comments."""

    keys: pl.DataFrame
    """record, cluster_id, batch_index, variant, verdict_id and verdict_source, in input order."""
    referenced: pl.DataFrame
    """The comments that have a contact or are in the audit, with their record and cluster_id."""
    anonymous_authors: pl.Series


def summarize_comments(result: RunResult, clusters: pl.DataFrame) -> CommentSummary:
    """Number the comments of `result` by cluster_id and row. `clusters` has cluster_id."""
    referenced_rows = pl.concat([result.contacts["row"], result.audit["row"]]).implode()
    key_frames, referenced_frames, author_frames = [], [], []
    for batch in result.comments:
        batch_keys = batch.select(
            *("row", "cluster", "variant", "verdict_id"),
            pl.col("verdict_source").cast(pl.Categorical),
            byte_count=pl.col("text").str.len_bytes() + _METADATA_BYTES,
        )
        referenced = batch.select(_REFERENCED_COLUMNS).filter(pl.col("row").is_in(referenced_rows))
        authors = batch.select("author").filter(~is_identifiable_author(pl.col("author")))
        key_frames.append(copy_buffers(batch_keys))
        referenced_frames.append(copy_buffers(referenced))
        author_frames.append(copy_buffers(authors.unique()))
    keys = _assign_records(pl.concat(key_frames), clusters)
    positions = keys.select("row", "record", "cluster_id")
    return CommentSummary(
        keys.drop("row"),
        pl.concat(referenced_frames).join(positions, on="row"),
        pl.concat(author_frames)["author"].unique(),
    )


def insert_comments(
    connection: Connection, run_id: int, result: RunResult, keys: pl.DataFrame, store: FrameStore
) -> None:
    """Insert the comments of `result` and their indexes. `keys` is `CommentSummary.keys`."""
    indexer = RunIndexer(connection, run_id, keys, result.settings)
    # The driver uses one core, so the next item is computed during each insert.
    for segment in prefetch_iterator(indexer.encode_entries(result.index_entries)):
        segment.write()
    batches = (
        (_convert_to_stored_columns(batch), list(indexer.encode_comments(batch)))
        for batch in _iter_sorted_batches(result.comments, keys, store)
    )
    for batch, segments in prefetch_iterator(batches):
        insert_frame(connection, tables.comments, batch, run_id=run_id)
        for segment in segments:
            segment.write()


def _assign_records(keys: pl.DataFrame, clusters: pl.DataFrame) -> pl.DataFrame:
    keys = keys.join(
        clusters.select("cluster", "cluster_id"), on="cluster", how="left", maintain_order="left"
    )
    # One packed integer sorts several times faster than two columns.
    cluster_number = (pl.col("cluster_id") % tables.IDS_PER_RUN).fill_null(tables.IDS_PER_RUN)
    order = keys.select((cluster_number * 2**32 + pl.col("row")).arg_sort()).to_series()
    ranks = order.clone().scatter(order, pl.int_range(len(order), dtype=pl.UInt32, eager=True))
    batch_indices = keys["byte_count"].gather(order).cast(pl.Int64).cum_sum() // BATCH_BYTES
    return keys.drop("cluster", "byte_count").with_columns(
        record=ranks + 1, batch_index=batch_indices.cast(pl.UInt32).gather(ranks)
    )


def _iter_sorted_batches(
    comments: Iterable[pl.DataFrame], keys: pl.DataFrame, store: FrameStore
) -> Iterator[pl.DataFrame]:
    def iter_keyed_batches() -> Iterator[pl.DataFrame]:
        offset = 0
        for batch in comments:
            batch_keys = keys.slice(offset, len(batch))["record", "cluster_id", "batch_index"]
            yield batch.drop("row", "cluster", "family").hstack(batch_keys)
            offset += len(batch)

    record_range = (
        (pl.col("record").cast(pl.Int64) - 1) * store.partition_count // max(len(keys), 1)
    )
    for partition in store.repartition(iter_keyed_batches(), record_range):
        order = partition.select("record", "batch_index").with_row_index().sort("record")
        for batch_order in order.partition_by("batch_index"):
            yield partition[batch_order["index"]]


def _convert_to_stored_columns(comments: pl.DataFrame) -> pl.DataFrame:
    without_id = (comments["id_source"] != "site").arg_true()
    text_hashes = pl.Series("text_hash", dtype=pl.Int64).extend_constant(None, len(comments))
    return comments.with_columns(
        text_hashes.scatter(without_id, hash_texts(comments["text"][without_id])),
        pl.col("variant").reinterpret(signed=True),
        pl.col("similarity").round(6),
        pl.col("role").replace("plain", None),
        pl.col("id_source").replace("site", None),
        is_staff=pl.when(is_staff(pl.col("staff"))).then(True),
    )
