"""Which verdicts are active: neither undone, superseded nor withdrawn."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import batched

import polars as pl
from sqlalchemy import ColumnElement, Connection, Table, case, false, func, select, true

from microclust.schemas import SNAPSHOT_SCHEMAS, TARGET_KEY, VerdictSnapshot
from microclust.store.bulk_io import build_in_condition, read_frame, update_frame
from microclust.store.column_types import Query
from microclust.store.tables import (
    SUBJECT_COLUMNS,
    verdict_authors,
    verdict_comments,
    verdict_contacts,
    verdict_targets,
    verdicts,
)

_HASHES_PER_QUERY = 10_000
_IS_IN_FORCE = verdicts.c.undone_at.is_(None) & (verdicts.c.has_snapshot == true())
IS_ACTIVE = _IS_IN_FORCE & verdicts.c.superseded_by.is_(None)


def select_active_targets() -> Query:
    """Select the key of each judged cluster whose verdict is active, joined to that verdict."""
    target = verdict_targets.c
    return (
        select(*target[*TARGET_KEY,])
        .join_from(verdict_targets, verdicts, verdicts.c.verdict_id == target.verdict_id)
        .where(_IS_IN_FORCE, target.superseded_by.is_(None), verdicts.c.verdict != "none")
    )


def read_active_verdicts(connection: Connection) -> VerdictSnapshot:
    """Return the active verdicts that have a snapshot. `add_judged_comments` fills `comments`."""
    target = verdict_targets.c
    active_targets = select_active_targets()

    def select_details(table: Table, *columns: str) -> Query:
        return active_targets.join(table, _build_target_join(table)).add_columns(
            *table.c[*columns,]
        )

    subjects = select(*verdicts.c["verdict_id", "verdict"]).where(
        IS_ACTIVE, verdicts.c.verdict != "none"
    )
    queries = {
        "verdicts": select(*verdicts.c["verdict_id", "verdict"]).where(_IS_IN_FORCE),
        "texts": active_targets.add_columns(
            verdicts.c.verdict,
            *target["day", "text", "settings", "has_payload", "is_restricted", "flood"],
        ),
        "text_contacts": select_details(verdict_contacts, "kind", "value"),
        "text_authors": select_details(verdict_authors, "author"),
        "accounts": subjects.add_columns(*verdicts.c["author", "day"]).where(
            verdicts.c.author.is_not(None)
        ),
        "contacts": subjects.add_columns(verdicts.c.contact.label("value")).where(
            verdicts.c.contact.is_not(None)
        ),
    }
    frames = {name: read_frame(connection, query) for name, query in queries.items()}
    return replace(VerdictSnapshot.create_empty(), **frames)


def add_judged_comments(
    connection: Connection,
    snapshot: VerdictSnapshot,
    condition: ColumnElement[bool],
    text_hashes: Iterable[int] | None = None,
) -> VerdictSnapshot:
    """Return `snapshot` with the rows of `verdict_comments` that match `condition` and a hash."""
    judged = verdict_comments.c
    is_judged_alone = judged.campaign_id.is_(None)
    query = (
        select(
            *verdicts.c["verdict_id", "verdict"],
            case((is_judged_alone, "comment"), else_="direct").label("verdict_source"),
            *judged["day", "comment_id", "author", "text_hash"],
        )
        .join_from(verdict_comments, verdicts, verdicts.c.verdict_id == judged.verdict_id)
        .outerjoin(verdict_targets, _build_target_join(verdict_comments))
        .where(condition, _IS_IN_FORCE)
        .where(func.coalesce(verdict_targets.c.is_withdrawn, false()) == false())
    )
    queries = [query]
    if text_hashes is not None:
        batches = batched(text_hashes, _HASHES_PER_QUERY, strict=False)
        queries = [query.where(build_in_condition(judged.text_hash, batch)) for batch in batches]
    frames = [read_frame(connection, query) for query in queries]
    return replace(snapshot, comments=pl.concat([SNAPSHOT_SCHEMAS["comments"].to_frame(), *frames]))


def update_superseded_verdicts(connection: Connection) -> set[int]:
    """Recompute `superseded_by` and `is_withdrawn`, and return the verdicts that changed."""
    history = read_frame(
        connection,
        select(
            *verdicts.c["verdict_id", "verdict", "day", "superseded_by", *SUBJECT_COLUMNS]
        ).where(_IS_IN_FORCE),
    )
    target = verdict_targets.c
    stored_targets = read_frame(
        connection,
        select(*target[*TARGET_KEY, "day", "text_hash", "role", "superseded_by", "is_withdrawn"]),
    ).join(history, on="verdict_id", how="semi")
    rejudged = _read_rejudged_targets(connection, stored_targets)
    targets = _supersede_targets(stored_targets, history, rejudged)
    changed_targets = targets.join(stored_targets, on=targets.columns, how="anti", nulls_equal=True)
    update_frame(connection, verdict_targets, changed_targets)

    changed_verdicts = _supersede_verdicts(history, targets).join(
        history, on=["verdict_id", "superseded_by"], how="anti", nulls_equal=True
    )
    update_frame(connection, verdicts, changed_verdicts)
    return {*changed_targets["verdict_id"], *changed_verdicts["verdict_id"]}


def _build_target_join(table: Table) -> ColumnElement[bool]:
    target = verdict_targets.c
    return (table.c.verdict_id == target.verdict_id) & (table.c.campaign_id == target.campaign_id)


def _read_rejudged_targets(connection: Connection, targets: pl.DataFrame) -> pl.DataFrame:
    """Return each target with `later_id`, a later verdict on a cluster with its representative."""
    earlier, judged = verdict_targets.c, verdict_comments.c
    # Any further join makes PostgreSQL misestimate a large cluster, and plan a quadratic loop.
    by_comment = select(
        *earlier[*TARGET_KEY,],
        judged.verdict_id.label("later_id"),
        judged.campaign_id.label("later_campaign_id"),
    ).where(
        judged.text_hash == earlier.text_hash,
        judged.day == earlier.day,
        judged.verdict_id > earlier.verdict_id,
    )
    # A remark and its copies have the same text, and separate verdicts.
    targets = targets.with_columns(is_copy=pl.col("role").eq_missing("copy"))
    later = targets.select(
        "text_hash", "day", "is_copy", later_id="verdict_id", later_campaign_id="campaign_id"
    )
    pairs = [
        targets.join(later, on=["text_hash", "day", "is_copy"]),
        read_frame(connection, by_comment.distinct())
        .join(targets, on=TARGET_KEY)
        .join(later, on=["later_id", "later_campaign_id", "is_copy"], how="semi"),
    ]
    return pl.concat(frame.select(*TARGET_KEY, "later_id") for frame in pairs)


def _supersede_targets(
    targets: pl.DataFrame, history: pl.DataFrame, rejudged: pl.DataFrame
) -> pl.DataFrame:
    """A different verdict on its representative ends a target; so does `none` on its campaign."""
    later_verdicts = history.select(later_id="verdict_id", later_verdict="verdict")
    keys = targets.select(TARGET_KEY)
    withdrawals = keys.join(history.filter(verdict="none"), on="verdict_id", how="semi")
    in_same_campaign = keys.join(withdrawals.rename({"verdict_id": "later_id"}), on="campaign_id")
    is_withdrawn = pl.col("later_verdict") == "none"
    endings = (
        pl.concat([rejudged, in_same_campaign])
        .join(history.select("verdict_id", "verdict"), on="verdict_id")
        .join(later_verdicts, on="later_id")
        .filter(
            pl.col("later_id") > pl.col("verdict_id"), pl.col("later_verdict") != pl.col("verdict")
        )
        .group_by(TARGET_KEY)
        .agg(superseded_by=pl.col("later_id").min(), is_withdrawn=is_withdrawn.any())
    )
    return keys.join(endings, on=TARGET_KEY, how="left").with_columns(
        pl.col("is_withdrawn").fill_null(False)
    )


def _supersede_verdicts(history: pl.DataFrame, targets: pl.DataFrame) -> pl.DataFrame:
    """A verdict on clusters ends with its last target; any other with the next on its subject."""
    superseded_by = pl.col("superseded_by")
    on_clusters = targets.group_by("verdict_id").agg(
        pl.when(~superseded_by.has_nulls()).then(superseded_by.max())
    )
    comment_day = pl.when(pl.col("comment_id").is_not_null()).then("day")
    on_subjects = (
        history.filter(pl.col("campaign_id").is_null())
        .sort("verdict_id")
        .select(
            "verdict_id",
            superseded_by=pl.col("verdict_id").shift(-1).over(*SUBJECT_COLUMNS, comment_day),
        )
    )
    return pl.concat([on_clusters, on_subjects])
