"""Writes the frames of one shard, batch by batch."""

from collections.abc import Iterable
from contextlib import ExitStack

import polars as pl

from microclust.stages.manifest import get_frame_file
from microclust.stages.nightly.frame_schemas import FRAME_SCHEMAS
from microclust.stages.workspace import Workspace

type NamedFrames = dict[str, pl.DataFrame]


def write_shard_frames(
    workspace: Workspace, shard_index: int, names: Iterable[str], batches: Iterable[NamedFrames]
) -> None:
    """Append each of `batches` to the files of its frames, which are among `names`."""
    with ExitStack() as stack:
        writers = {
            name: stack.enter_context(
                workspace.open_frame_writer(
                    get_frame_file(name, shard_index), FRAME_SCHEMAS[name.partition("-")[0]]
                )
            )
            for name in names
        }
        for frames in batches:
            for name, frame in frames.items():
                writers[name](frame)
