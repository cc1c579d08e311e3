"""Writes the result of the merge stage, with the comments that no cluster or verdict selected."""

from collections.abc import Iterator

import polars as pl

from microclust.clustering.frame_store import Batches, copy_buffers
from microclust.schemas import (
    ACCOUNT_SCHEMA,
    AUDIT_SCHEMA,
    CLUSTER_SCHEMA,
    COMMENT_SCHEMA,
    CONTACT_SCHEMA,
)
from microclust.stages.nightly.comment_selection import (
    build_author_filter,
)
from microclust.stages.nightly.file_names import (
    MERGED_FILES,
)
from microclust.stages.nightly.split_lookup import SplitLookup, filter_rows
from microclust.stages.workspace import Workspace

ROWS_PER_BATCH = 100_000

_RESULT_SCHEMAS = {
    "comments": COMMENT_SCHEMA,
    "clusters": CLUSTER_SCHEMA,
    "contacts": CONTACT_SCHEMA,
    "accounts": ACCOUNT_SCHEMA,
    "audit": AUDIT_SCHEMA,
}


def write_result_frame(workspace: Workspace, name: str, frames: Batches) -> None:
    """Write the frame `name` of `MERGED_FILES`, in batches that the load reads one at a time."""
    schema = _RESULT_SCHEMAS[name]
    batches = (
        copy_buffers(batch.cast(schema))
        for frame in frames
        for batch in frame.select(*schema).iter_slices(ROWS_PER_BATCH)
    )
    workspace.write_batches(MERGED_FILES[name], batches, schema)


def iter_stored_comments(
    splits: SplitLookup, batches: Batches, accounts: pl.DataFrame, audit: pl.DataFrame
) -> Iterator[pl.DataFrame]:
    """Add all comments by suspect accounts, which a verdict must reach, and the audit's."""
    is_missing, authors = ~splits.build_row_mask(), [accounts["author"]]
    for comments in batches:
        is_missing[comments["row"]] = False
        flagged_authors = comments.select(pl.col("author").filter("is_flagged").unique())
        authors.append(copy_buffers(flagged_authors)["author"])
        yield comments
    filter_suspects = build_author_filter(pl.concat(authors))
    others = pl.concat(
        splits.iter_comments(lambda split: filter_rows(filter_suspects(split), is_missing))
    )
    is_missing[others["row"]] = False
    yield _mark_unclustered(others)
    yield _mark_unclustered(filter_rows(audit, is_missing).with_columns(is_audit_only=True))


def _mark_unclustered(comments: pl.DataFrame) -> pl.DataFrame:
    """Return `COMMENT_SCHEMA` for comments that were never partitioned."""
    comments = comments.with_columns(is_representative=False, set_aside=False, role=pl.lit("plain"))
    return pl.concat([COMMENT_SCHEMA.to_frame(), comments], how="diagonal").select(*COMMENT_SCHEMA)
