"""Reads selected comments back from the split files, with few splits in memory at a time."""

from collections.abc import Callable, Iterator
from typing import Self

import numpy as np
import polars as pl

from microclust.clustering.frame_store import copy_buffers
from microclust.runtime.array_types import Array
from microclust.runtime.parallel import map_in_threads
from microclust.stages.nightly.file_names import (
    NightlyManifest,
    get_annotations_file,
    get_metadata_file,
    get_texts_file,
)
from microclust.stages.nightly.sharded_stages import PREPARE
from microclust.stages.workspace import Workspace

MISSING_ID_PREFIX = "row-"
"""Keeps a row number from colliding with the site's ids in the same dump."""


def prefix_missing_ids() -> pl.Expr:
    """Return `comment_id` for a dump in which only some comments have a site id."""
    comment_id = pl.col("comment_id")
    return pl.when("has_site_id").then(comment_id).otherwise(MISSING_ID_PREFIX + comment_id)


def filter_rows(frame: pl.DataFrame, row_mask: Array) -> pl.DataFrame:
    return frame.filter(row_mask[frame["row"].to_numpy()])


class SplitLookup:
    """A split has the dump's columns, `id_source` and those of `ANNOTATION_SCHEMA`."""

    def __init__(self, workspace: Workspace, manifest: NightlyManifest) -> None:
        self._workspace, self._manifest = workspace, manifest
        self._indices = range(manifest.split_count)

    @classmethod
    def open_verified(cls, workspace: Workspace, manifest: NightlyManifest) -> Self:
        """Verify the files first, and recompute any annotations that are corrupt."""
        workspace.verify_checksums(manifest.list_split_files())
        annotation_files = list(map(get_annotations_file, range(manifest.split_count)))
        PREPARE.rerun_corrupt_shards(workspace, annotation_files)
        return cls(workspace, manifest)

    def iter_annotations(self) -> Iterator[pl.DataFrame]:
        return map(self._workspace.map_frame, map(get_annotations_file, self._indices))

    def read_annotations(self, *columns: str) -> pl.DataFrame:
        return pl.concat(copy_buffers(batch.select(columns)) for batch in self.iter_annotations())

    def iter_results[T](
        self, transform: Callable[[pl.DataFrame], T], *, reads_metadata: bool = True
    ) -> Iterator[T]:
        """Yield `transform` of each split, in order."""
        read_split = self._read_split if reads_metadata else self._read_annotated_texts
        return map_in_threads(lambda index: transform(read_split(index)), self._indices)

    def iter_comments(
        self, select_rows: Callable[[pl.DataFrame], pl.DataFrame]
    ) -> Iterator[pl.DataFrame]:
        """Yield a copy of `select_rows` of each split, without the columns that no run stores."""
        return self.iter_results(
            lambda split: copy_buffers(select_rows(split).drop("nickname", "link", "text_score"))
        )

    def build_row_mask(self, *rows: pl.Series) -> Array:
        """Return an array that is True at the index of each of `rows`."""
        mask = np.zeros(self._manifest.row_count + 1, np.bool_)
        for indices in rows:
            mask[indices.to_numpy()] = True
        return mask

    def _read_annotated_texts(self, split_index: int) -> pl.DataFrame:
        annotations = self._workspace.map_frame(get_annotations_file(split_index))
        return self._workspace.map_frame(get_texts_file(split_index)).hstack(
            annotations.drop("row")
        )

    def _read_split(self, split_index: int) -> pl.DataFrame:
        split = self._read_annotated_texts(split_index).hstack(
            self._workspace.map_frame(get_metadata_file(split_index))
        )
        has_site_id = pl.col("has_site_id")
        if split["has_site_id"].all() or not self._manifest.has_site_ids:
            id_source = pl.lit("site" if self._manifest.has_site_ids else "row")
            return split.drop("has_site_id").with_columns(id_source=id_source)
        return split.with_columns(
            prefix_missing_ids(),
            id_source=pl.when(has_site_id).then(pl.lit("site")).otherwise(pl.lit("missing")),
        ).drop("has_site_id")
