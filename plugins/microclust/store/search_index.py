"""Each run's comments in the forms that a search matches, stored as a blob of Parquet files.

Computing those forms takes seconds on a large run, so the load does it, not the first search.
Copies share a normalized text, so a segment holds either those texts or comments, which refer by
`text_key` to a text in an earlier segment.

`microclust.text` is imported in the functions, because it loads numba.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from io import BytesIO

import polars as pl
from sqlalchemy import Connection

from microclust.store.blobs import BlobWriter, iter_blob_segments, write_blob
from microclust.store.bulk_io import truncate_indexed_text
from microclust.store.comment_batches import iter_stored_comments
from microclust.store.tables import text_indexes

_INDEX_KEY = "search_segments"
_CACHED_SEGMENT_COUNT = 16
"""Enough for the run of a million comments, in about 200 MB."""


def encode_text_segment(texts: pl.DataFrame) -> bytes:
    """`texts` has text_key and normalized_text."""
    return _encode_segment(texts.select("text_key", "normalized_text"))


def encode_comment_segment(comments: pl.DataFrame) -> bytes:
    """`comments` has record, cluster_id, comment_id, author, text and text_key."""
    from microclust.text.factorization import factorize_texts

    distinct_texts, text_indices = factorize_texts(comments["text"])
    authors = truncate_indexed_text(comments["author"])
    return _encode_segment(
        comments.select(
            "record",
            "cluster_id",
            "text_key",
            truncate_indexed_text(comments["comment_id"]),
            authors,
            folded_author=fold_texts(authors),
            folded_text=fold_texts(distinct_texts).gather(text_indices),
        )
    )


def create_search_index_writer(connection: Connection, run_id: int) -> BlobWriter:
    return BlobWriter(connection, text_indexes, run_id=run_id, index_key=_INDEX_KEY)


def rebuild_search_index(connection: Connection, run_id: int) -> None:
    """Replace the index of a run whose stored comments have changed."""
    write_search_index(connection, run_id, _index_stored_comments(connection, run_id))


def write_search_index(connection: Connection, run_id: int, segments: Iterable[bytes]) -> None:
    connection.execute(text_indexes.delete().filter_by(run_id=run_id, index_key=_INDEX_KEY))
    write_blob(connection, text_indexes, segments, run_id=run_id, index_key=_INDEX_KEY)


def filter_search_index(
    connection: Connection, run_id: int, removed_records: pl.Series
) -> list[bytes]:
    """Return the index's segments without `removed_records`, and the texts that only those had."""
    segments = [pl.scan_parquet(content) for content in _iter_segments(connection, run_id)]
    is_removed = pl.col("record").cast(pl.Int64).is_in(removed_records.implode())
    uses = pl.concat(
        segment.select("text_key", is_removed=is_removed)
        for segment in filter(_has_records, segments)
    )
    unused_keys = uses.filter(pl.col("is_removed").all().over("text_key")).collect()["text_key"]
    is_unused = pl.col("text_key").is_in(unused_keys.implode())
    return [
        _encode_segment(
            segment.remove(is_removed if _has_records(segment) else is_unused).collect()
        )
        for segment in segments
    ]


def scan_search_index(
    connection: Connection, run_id: int, normalized_condition: pl.Expr
) -> Iterator[pl.DataFrame]:
    """Yield one or more batches of the columns that `encode_comment_segment` stores.

    `is_normalized_match` is added: the value of `normalized_condition` on `normalized_text`.
    """
    matching_keys = []
    for segment in map(_decode_segment, _iter_segments(connection, run_id)):
        if "normalized_text" in segment:
            matching_keys.append(segment.filter(normalized_condition)["text_key"])
        else:
            is_match = pl.col("text_key").is_in(pl.concat(matching_keys).implode())
            yield segment.with_columns(is_normalized_match=is_match)


def fold_texts(texts: pl.Series) -> pl.Series:
    from microclust.text.normalization import fold_characters

    return fold_characters(texts.fill_null(""))


def _iter_segments(connection: Connection, run_id: int) -> Iterator[bytes]:
    """A run from schema 0001 has no stored index, so it is indexed on each call."""
    segments = iter_blob_segments(connection, text_indexes, run_id=run_id, index_key=_INDEX_KEY)
    if first_segment := next(segments, None):
        yield first_segment
        yield from segments
    else:
        yield from _index_stored_comments(connection, run_id)


def _index_stored_comments(connection: Connection, run_id: int) -> Iterator[bytes]:
    from microclust.text.normalization import normalize_texts

    column_names = "record", "cluster_id", "comment_id", "author", "text"
    for batch in iter_stored_comments(connection, run_id, *column_names):
        # A stored variant may come from another version's normalization.
        batch = batch.with_columns(text_key=pl.col("text").hash())
        texts = batch.unique("text_key")
        yield encode_text_segment(
            texts.with_columns(normalized_text=normalize_texts(texts["text"]))
        )
        yield encode_comment_segment(batch)


def _has_records(segment: pl.LazyFrame) -> bool:
    return "record" in segment.collect_schema()


def _encode_segment(segment: pl.DataFrame) -> bytes:
    segment.write_parquet(content := BytesIO(), compression_level=1, statistics=False)
    return content.getvalue()


@lru_cache(maxsize=_CACHED_SEGMENT_COUNT)
def _decode_segment(content: bytes) -> pl.DataFrame:
    """Keyed on the content, so an index that another process has rebuilt is never stale."""
    return pl.read_parquet(content)
