"""The pass over every comment, which finds what the rest of the merge stage must look at."""

from typing import NamedTuple

import polars as pl

from microclust.clustering.frame_store import copy_buffers
from microclust.moderation.comment_identity import join_judged_comments
from microclust.schemas import VerdictSnapshot
from microclust.scoring.posting_history import POSTING_SCHEMA, hash_postings
from microclust.scoring.profile_features import extract_profiles
from microclust.settings import Settings
from microclust.stages.nightly.comment_selection import build_author_filter
from microclust.stages.nightly.file_names import POSTINGS_FILE
from microclust.stages.nightly.split_lookup import SplitLookup
from microclust.stages.workspace import Workspace


class SplitScan(NamedTuple):
    profiles: pl.DataFrame
    """`PROFILE_SCHEMA`."""
    suspects: pl.DataFrame
    """row, variant and text_score of the comments that score at least `min_score` alone."""
    judged_comments: pl.DataFrame
    """The `row` of each comment that a verdict names."""
    judged_authors: pl.DataFrame
    """The `row` of each comment by an account that has a verdict."""


def scan_splits(
    workspace: Workspace,
    splits: SplitLookup,
    verdicts: VerdictSnapshot,
    min_score: int,
    settings: Settings,
) -> SplitScan:
    """Also write tonight's postings to `POSTINGS_FILE`, since there is one for most comments."""
    filter_judged_authors = build_author_filter(verdicts.accounts["author"])

    def scan_split(split: pl.DataFrame) -> tuple[SplitScan, pl.DataFrame]:
        dated = split.with_columns(day=settings.get_day())
        judged = (
            join_judged_comments(dated, verdicts.comments)
            if len(verdicts.comments)
            else split.clear()
        )
        scan = SplitScan(
            copy_buffers(extract_profiles(split, settings)),
            split.select("row", "variant", "text_score").filter(pl.col("text_score") >= min_score),
            judged.select("row"),
            filter_judged_authors(split.select("row", "author")).select("row"),
        )
        return scan, hash_postings(split)

    scans = []
    with workspace.open_frame_writer(POSTINGS_FILE, POSTING_SCHEMA) as append_batch:
        for scan, postings in splits.iter_results(scan_split):
            scans.append(scan)
            append_batch(postings)
    return SplitScan(*map(pl.concat, zip(*scans, strict=True)))
