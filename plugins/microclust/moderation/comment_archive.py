"""Deleted comments that have left their day's current run, through a re-run or pruning.

The archive keeps what `resolve_comment_verdicts` needs, so that an undo or an appeal still reaches
them. Only `action_feed` writes it, under the writer lock.
"""

from collections.abc import Collection, Iterator
from datetime import date

import polars as pl
from sqlalchemy import ColumnElement, Connection, false, func, select

from microclust.clustering.reference_search import find_matches
from microclust.moderation.active_verdicts import (
    IS_ACTIVE,
    add_judged_comments,
    read_active_verdicts,
)
from microclust.moderation.comment_identity import hash_texts
from microclust.moderation.site_ids import SITE_KEY, read_by_site_key
from microclust.moderation.verdict_matching import match_verdicts
from microclust.moderation.verdict_resolution import resolve_comment_verdicts
from microclust.roles.contact_offers import find_offered_contacts
from microclust.schemas import VerdictSnapshot
from microclust.settings import MatchSettings
from microclust.store.bulk_io import build_in_condition, insert_frame, read_frame, update_frame
from microclust.store.id_conditions import iter_id_conditions
from microclust.store.tables import (
    archived_comments,
    archived_contacts,
    contacts,
    verdict_comments,
    verdict_targets,
    verdicts,
)

_STATE_COLUMNS = ["verdict_id", "verdict_source", "is_spam"]
_EFFECTIVE_VERDICT_ID = pl.when(pl.col("verdict_source").is_not_null()).then("verdict_id")


def insert_comments(connection: Connection, run_id: int, deleted: pl.DataFrame) -> None:
    """Archive `deleted`, which are comments of `run_id` with the action_id of their `delete`."""
    query = select(*contacts.c["record", "value"]).where(contacts.c.run_id == run_id)
    deleted_contacts = read_frame(connection, query).unique().join(deleted, on="record")
    insert_frame(connection, archived_comments, deleted.sort("action_id"), is_spam=True)
    insert_frame(connection, archived_contacts, deleted_contacts)


def discard_comments(connection: Connection, stored: pl.DataFrame) -> None:
    """Remove `stored` from the archive, since they are spam in a current run again."""
    if _is_archive_empty(connection):
        return
    query = select(*archived_comments.c["action_id", *SITE_KEY])
    action_ids = read_by_site_key(connection, query, stored)["action_id"]
    for table in archived_comments, archived_contacts:
        for has_id in iter_id_conditions(table.c.action_id, action_ids):
            connection.execute(table.delete().where(has_id))


def find_archived_day(connection: Connection, comment_id: str, day: date | None) -> date | None:
    """Return `day`, or else the latest day, on which the archive has `comment_id`."""
    archived = archived_comments.c
    query = select(func.max(archived.day)).where(archived.comment_id == comment_id)
    archived_day: date | None = connection.scalar(
        query.where(archived.day == day) if day else query
    )
    return archived_day


def refresh_archive(connection: Connection, verdict_ids: Collection[int]) -> pl.DataFrame:
    """Resolve the comments that `verdict_ids` can affect, and return those that changed.

    The result also has old_verdict_id and new_verdict_id, which are null for no verdict.
    """
    archived = read_frame(connection, select(archived_comments).where(false()))
    no_changes = archived.with_columns(old_verdict_id="verdict_id", new_verdict_id="verdict_id")
    if not verdict_ids or _is_archive_empty(connection):
        return no_changes
    snapshot = read_active_verdicts(connection)
    archived = pl.concat(
        read_frame(connection, select(archived_comments).where(condition))
        for condition in _iter_affected_conditions(connection, verdict_ids, snapshot)
    ).unique("action_id")
    if archived.is_empty():
        return no_changes
    archived = archived.with_columns(old_verdict_id=_EFFECTIVE_VERDICT_ID)
    changed = _resolve_comments(connection, archived, snapshot).join(
        archived, on=["action_id", *_STATE_COLUMNS], how="anti", nulls_equal=True
    )
    update_frame(connection, archived_comments, changed.select("action_id", *_STATE_COLUMNS))
    return changed.with_columns(new_verdict_id=_EFFECTIVE_VERDICT_ID)


def _is_archive_empty(connection: Connection) -> bool:
    return connection.scalar(select(archived_comments.c.action_id).limit(1)) is None


def _iter_affected_conditions(
    connection: Connection, verdict_ids: Collection[int], snapshot: VerdictSnapshot
) -> Iterator[ColumnElement[bool]]:
    archived, judged = archived_comments.c, verdict_comments.c
    is_changed = build_in_condition(verdicts.c.verdict_id, verdict_ids)
    yield build_in_condition(archived.verdict_id, verdict_ids)
    yield archived.author.in_(select(verdicts.c.author).where(is_changed))
    yield archived.comment_id.in_(select(verdicts.c.comment_id).where(is_changed))
    yield archived.comment_id.in_(
        select(judged.comment_id).where(build_in_condition(judged.verdict_id, verdict_ids))
    )
    has_contact = archived_contacts.c.value.in_(select(verdicts.c.contact).where(is_changed))
    yield archived.action_id.in_(select(archived_contacts.c.action_id).where(has_contact))

    query = select(verdicts.c.verdict, *verdict_targets.c["text", "settings"])
    query = query.where(is_changed, verdict_targets.c.verdict_id == verdicts.c.verdict_id)
    targets = read_frame(connection, query).with_row_index("row")
    # The archive only grows, so it is searched through the spam texts that it inherited from.
    if len(ok_targets := targets.filter(verdict="ok")):
        displaced_ids = match_verdicts(ok_targets, snapshot)["verdict_id"].unique()
        yield build_in_condition(archived.verdict_id, displaced_ids)
    yield from _iter_restored_match_conditions(connection, targets)


def _iter_restored_match_conditions(
    connection: Connection, targets: pl.DataFrame
) -> Iterator[ColumnElement[bool]]:
    """Select the restored comments that match `targets`. They are few enough to compare all."""
    archived = archived_comments.c
    for (settings_json,), group in targets.group_by("settings"):
        query = select(archived.action_id, archived.text).where(archived.is_spam == false())
        if len(restored := read_frame(connection, query)):
            settings = MatchSettings.model_validate_json(settings_json)
            matches = find_matches(restored["text"], group["text"], settings)
            yield build_in_condition(archived.action_id, restored["action_id"][matches["text"]])


def _resolve_comments(
    connection: Connection, archived: pl.DataFrame, snapshot: VerdictSnapshot
) -> pl.DataFrame:
    """Return `archived` with new `_STATE_COLUMNS`."""
    rows = archived.with_row_index("row").with_columns(
        pl.col("role").fill_null("plain"), id_source=pl.lit("site")
    )
    is_on_days = verdict_comments.c.day.in_(rows["day"].unique())
    snapshot = add_judged_comments(
        connection, snapshot, is_on_days, hash_texts(rows["text"]).unique()
    )
    has_contact = build_in_condition(archived_contacts.c.action_id, rows["action_id"])
    row_contacts = read_frame(connection, select(archived_contacts).where(has_contact))
    uses = row_contacts.join(rows, on="action_id")
    # The other comments that showed a text to be a template are gone, but that finding stands.
    is_offered = pl.col("verdict_source").eq_missing("contact") | find_offered_contacts(uses)
    row_contacts = uses.select("row", "value", is_offered=is_offered)
    resolved = resolve_comment_verdicts(
        rows, row_contacts, match_verdicts(rows, snapshot), snapshot
    )
    appeal_ids = _read_appeal_ids(connection, rows)
    spam_ids = snapshot.verdicts.filter(verdict="spam")["verdict_id"].implode()
    verdict_id = pl.coalesce(appeal_ids, resolved["verdict_id"])
    return archived.with_columns(
        verdict_id=pl.coalesce(verdict_id, "verdict_id"),
        verdict_source=pl.when(appeal_ids.is_null())
        .then(resolved["verdict_source"])
        .otherwise(pl.lit("comment")),
        is_spam=verdict_id.is_in(spam_ids).fill_null(False),
    )


def _read_appeal_ids(connection: Connection, rows: pl.DataFrame) -> pl.Series:
    """Return the active `ok` on each of `rows` by id, which holds even if the text was edited."""
    query = select(*verdicts.c["verdict_id", *SITE_KEY])
    query = query.where(IS_ACTIVE, verdicts.c.verdict == "ok", verdicts.c.comment_id.is_not(None))
    appeals = read_frame(connection, query)
    joined = rows.select(SITE_KEY).join(appeals, on=SITE_KEY, how="left", maintain_order="left")
    return joined["verdict_id"]
