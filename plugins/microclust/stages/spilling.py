"""Spills batches to the workspace, and writes frames to partitioned files."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import override
from uuid import uuid4

import polars as pl

from microclust.clustering.frame_store import Batches, FrameStore, copy_buffers
from microclust.stages.workspace import Workspace


class SpillingFrameStore(FrameStore):
    """Holds no batch in memory."""

    def __init__(self, workspace: Workspace, partition_count: int) -> None:
        self._workspace, self.partition_count = workspace, partition_count
        self._names: list[str] = []

    @override
    def materialize(self, batches: Batches) -> Batches:
        names = []
        for batch in batches:
            names.append(self._reserve_name())
            self._workspace.write_frame(names[-1], batch, batch.schema)
        return FileFrames(self._workspace, names)

    @override
    def repartition(self, batches: Batches, key: pl.Expr) -> Batches:
        names = [self._reserve_name() for _ in range(self.partition_count)]
        write_partitions(self._workspace, names, batches, key)
        return FileFrames(self._workspace, names)

    def delete_files(self) -> None:
        for name in self._names:
            self._workspace.delete_file(name)

    def _reserve_name(self) -> str:
        self._names.append(f"spill-{uuid4().hex}.arrow")
        return self._names[-1]


@dataclass(frozen=True)
class FileFrames:
    """One frame for each file, which each iteration reads again."""

    workspace: Workspace
    names: Sequence[str]

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return (self.workspace.map_frame(name).rechunk() for name in self.names)


@contextmanager
def open_frame_store(workspace: Workspace, partition_count: int) -> Iterator[FrameStore]:
    """Yield a store that spills, unless one partition holds everything."""
    if partition_count == 1:
        yield FrameStore()
        return
    store = SpillingFrameStore(workspace, partition_count)
    try:
        yield store
    finally:
        store.delete_files()


def write_partitions(
    workspace: Workspace, names: Sequence[str], batches: Batches, key: pl.Expr
) -> None:
    """Write each row to the file whose index in `names` is its `key`, modulo their number."""
    first_batch = next(batches := iter(batches))
    with ExitStack() as stack:
        writers = [
            stack.enter_context(workspace.open_frame_writer(name, first_batch.schema))
            for name in names
        ]
        for batch in chain([first_batch], batches):
            for (index,), rows in batch.group_by((key % len(names)).alias("file_index")):
                writers[index](copy_buffers(rows))
