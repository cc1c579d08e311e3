"""Records and undoes verdicts, and reports their effect."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple, get_args

import polars as pl
from sqlalchemy import Connection, Engine, select, union

from microclust.errors import ConflictError, MicroclustError, NotFoundError
from microclust.moderation.site_ids import SITE_KEY
from microclust.moderation.verdict_conflicts import require_no_conflict
from microclust.moderation.verdict_refresh import refresh_verdicts
from microclust.moderation.verdict_snapshots import (
    lock_and_snapshot_verdicts,
    snapshot_pending_verdicts,
)
from microclust.moderation.verdict_subjects import Subjects, resolve_subjects, validate_name
from microclust.settings import Verdict
from microclust.store.bulk_io import build_in_condition, read_frame
from microclust.store.column_types import UtcNow
from microclust.store.database import open_transaction
from microclust.store.tables import runs, verdict_comment_texts, verdict_targets, verdicts


class DayChange(NamedTuple):
    """So many current or archived comments of `day` now have `verdict`, and did not before."""

    day: date
    verdict: str | None
    comment_count: int


class JudgedText(NamedTuple):
    day: date
    text: str


class ExcludedCluster(NamedTuple):
    """A cluster that a family verdict left out."""

    cluster_id: int
    campaign_id: int
    size: int
    text: str
    exclusion: str


@dataclass(frozen=True)
class VerdictReport:
    verdict_ids: list[int]
    subjects: list[dict[str, Any]]
    """The subject columns of each verdict, as stored."""
    texts: list[JudgedText]
    """The representative of each judged cluster, and each comment that was judged alone."""
    changes: list[DayChange]
    superseded_ids: list[int]
    excluded_clusters: list[ExcludedCluster]


@dataclass(frozen=True)
class UndoReport:
    undone_ids: list[int]
    already_undone_ids: list[int]
    changes: list[DayChange]


def record_verdicts(
    engine: Engine,
    verdict: str,
    subjects: Subjects,
    *,
    moderator: str,
    note: str | None = None,
    category: str | None = None,
    last_seen_verdict_id: int | None = None,
) -> VerdictReport:
    """Record one verdict for each of `subjects`, in one transaction.

    With `last_seen_verdict_id`, raise `VerdictConflictError` if another moderator has judged one of
    them differently since.
    """
    if verdict not in get_args(Verdict):
        raise MicroclustError(f"A verdict must be spam, ok or none, not {verdict!r}.")
    validate_name(moderator, "A moderator's name")
    if category := (category or "").strip():
        validate_name(category, "A category")
    values = {
        "verdict": verdict,
        "moderator": moderator,
        "note": note or None,
        "category": category or None,
    }

    with open_transaction(engine) as connection:
        lock_and_snapshot_verdicts(connection)
        resolved = resolve_subjects(connection, subjects)
        if last_seen_verdict_id is not None:
            require_no_conflict(connection, resolved, verdict, moderator, last_seen_verdict_id)
        subjects_by_id = {
            _insert_verdict(connection, values | subject.columns): subject for subject in resolved
        }
        comment_conditions = {
            verdict_id: subject.comment_condition
            for verdict_id, subject in subjects_by_id.items()
            if subject.comment_condition is not None
        }
        result = snapshot_pending_verdicts(connection, comment_conditions)
        verdict_ids = list(subjects_by_id)
        return VerdictReport(
            verdict_ids=verdict_ids,
            subjects=_read_subjects(connection, verdict_ids),
            texts=_read_judged_texts(connection, verdict_ids),
            changes=_summarize_changes(connection, result.changes),
            superseded_ids=_read_superseded_ids(connection, verdict_ids),
            excluded_clusters=[
                ExcludedCluster(*row)
                for frame in result.excluded_clusters
                for row in frame.select(ExcludedCluster._fields).iter_rows()
            ],
        )


def undo_verdicts(
    engine: Engine, verdict_ids: Sequence[int], *, moderator: str, is_own_only: bool = False
) -> UndoReport:
    """Undo verdicts, which reactivates those that they superseded. The history keeps them all.

    With `is_own_only`, raise `ConflictError` if another moderator gave one of them.
    """
    with open_transaction(engine) as connection:
        lock_and_snapshot_verdicts(connection)
        query = select(*verdicts.c["verdict_id", "moderator", "undone_at"])
        rows = connection.execute(
            query.where(build_in_condition(verdicts.c.verdict_id, verdict_ids))
        ).all()
        if missing_ids := set(verdict_ids).difference(row.verdict_id for row in rows):
            raise NotFoundError(f"There is no verdict {min(missing_ids)}.")
        if is_own_only and any(row.moderator != moderator for row in rows):
            raise ConflictError("Only the moderator who gave a verdict can undo it here.")
        undone_ids = sorted(row.verdict_id for row in rows if row.undone_at is None)
        connection.execute(
            verdicts.update()
            .where(build_in_condition(verdicts.c.verdict_id, undone_ids))
            .values(undone_at=UtcNow(), undone_by=moderator)
        )
        if undone_ids:
            # An undo can reactivate older spam, which publishing such a run must then carry over.
            started_before_undo = runs.c.last_verdict_id >= undone_ids[0]
            connection.execute(runs.update().where(started_before_undo).values(last_verdict_id=0))
        changes = _summarize_changes(connection, refresh_verdicts(connection, undone_ids))
        return UndoReport(undone_ids, sorted(set(verdict_ids).difference(undone_ids)), changes)


def _insert_verdict(connection: Connection, values: dict[str, Any]) -> int:
    primary_key: Any = connection.execute(verdicts.insert(), values).inserted_primary_key
    return int(primary_key.verdict_id)


def _read_subjects(connection: Connection, verdict_ids: list[int]) -> list[dict[str, Any]]:
    columns = verdicts.c["campaign_id", "family_id", "author", "contact", "comment_id", "day"]
    query = select(*columns).where(build_in_condition(verdicts.c.verdict_id, verdict_ids))
    return [row._asdict() for row in connection.execute(query.order_by(verdicts.c.verdict_id))]


def _read_judged_texts(connection: Connection, verdict_ids: list[int]) -> list[JudgedText]:
    target, comment = verdict_targets.c, verdict_comment_texts.c
    queries = [
        select(target.day, target.text)
        .where(build_in_condition(target.verdict_id, verdict_ids))
        .order_by(target.verdict_id, target.cluster_id),
        select(verdicts.c.day, comment.text)
        .where(comment.verdict_id == verdicts.c.verdict_id)
        .where(build_in_condition(comment.verdict_id, verdict_ids))
        .order_by(comment.verdict_id),
    ]
    return [JudgedText(*row) for query in queries for row in connection.execute(query)]


def _read_superseded_ids(connection: Connection, verdict_ids: list[int]) -> list[int]:
    queries = (
        select(table.c.verdict_id).where(build_in_condition(table.c.superseded_by, verdict_ids))
        for table in (verdicts, verdict_targets)
    )
    return sorted(connection.scalars(union(*queries)))


def _summarize_changes(connection: Connection, changes: pl.DataFrame) -> list[DayChange]:
    values = read_frame(connection, select(*verdicts.c["verdict_id", "verdict"]))
    old_values = values.select(old_verdict_id="verdict_id", old_verdict="verdict")
    changed = (
        changes.join(values, on="verdict_id", how="left")
        .join(old_values, on="old_verdict_id", how="left")
        .filter(pl.col("verdict").ne_missing(pl.col("old_verdict")))
    )
    current = changed.filter(~pl.col("is_archived"))
    # A comment that was edited or restored can be both in a current run and in the archive.
    archived = changed.filter("is_archived").join(current, on=SITE_KEY, how="anti")
    counts = pl.concat([current, archived]).group_by("day", "verdict").len().sort("day", "verdict")
    return [DayChange(*row) for row in counts.iter_rows()]
