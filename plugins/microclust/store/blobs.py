"""Sequences of byte strings, stored as numbered rows with the columns `part` and `content`.

A blob consists of segments, so that neither its writer nor its reader holds all of it. Each segment
ends with its only part that is shorter than `MAX_BLOB_BYTES`, which may be empty.
"""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

from sqlalchemy import Connection, Table, select

from microclust.store.tables import MAX_BLOB_BYTES


class BlobWriter:
    """Inserts a new blob under `key`, the values of the other primary key columns."""

    def __init__(self, connection: Connection, table: Table, **key: Any) -> None:
        self._connection = connection
        self._statement = table.insert().values(key)
        self._part_numbers = count()

    def append_segment(self, segment: bytes) -> None:
        for start in range(0, len(segment) + 1, MAX_BLOB_BYTES):
            content = segment[start : start + MAX_BLOB_BYTES]
            self._connection.execute(
                self._statement, {"part": next(self._part_numbers), "content": content}
            )


def write_blob(connection: Connection, table: Table, segments: Iterable[bytes], **key: Any) -> None:
    writer = BlobWriter(connection, table, **key)
    for segment in segments:
        writer.append_segment(segment)


def iter_blob_segments(connection: Connection, table: Table, **key: Any) -> Iterator[bytes]:
    """Yield the segments under `key`. Until the last one, `connection` can run no other statement.

    One streamed query reads them all, so they are consistent even if the blob is being replaced.
    """
    query = select(table.c.content).filter_by(**key).order_by(table.c.part)
    parts = []
    with connection.execute(query, execution_options={"yield_per": 1}) as rows:
        for content in rows.scalars():
            parts.append(content)
            if len(content) < MAX_BLOB_BYTES:
                yield b"".join(parts)
                parts.clear()
