"""Where a computation in several passes keeps its batches between the passes."""

from collections.abc import Iterable, Iterator

import polars as pl

type Batches = Iterable[pl.DataFrame]
"""One or more frames with one schema."""


class FrameStore:
    """Keeps batches in memory. A subclass spills them. Results can be iterated repeatedly."""

    partition_count = 1

    def materialize(self, batches: Batches) -> Batches:
        return list(batches)

    def repartition(self, batches: Batches, key: pl.Expr) -> Batches:
        """Return the rows in `partition_count` batches, indexed by `key` modulo that count."""
        return [pl.concat(batches, rechunk=True)]


def copy_buffers(frame: pl.DataFrame) -> pl.DataFrame:
    """Copy a selection of rows or columns, which would otherwise keep its source in memory."""
    return pl.read_ipc(frame.write_ipc(None).getvalue())


def coalesce_frames(frames: Batches, min_bytes: int) -> Iterator[pl.DataFrame]:
    """Concatenate consecutive `frames`, so that each result but the last has `min_bytes`."""
    buffer, byte_count = [], 0.0
    for frame in frames:
        buffer.append(frame)
        byte_count += frame.estimated_size()
        if byte_count >= min_bytes:
            yield pl.concat(buffer)
            buffer, byte_count = [], 0
    if buffer:
        yield pl.concat(buffer)
