"""The stored and archived comments of one comment id, account, contact or verdict."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime
from typing import Literal, NamedTuple

import polars as pl
from sqlalchemy import ColumnElement, Connection, Table, func, select

from microclust.settings import Verdict
from microclust.store.bulk_io import build_in_condition, read_frame
from microclust.store.queries.rows import read_rows, select_fields
from microclust.store.queries.verdicts import VerdictRecord
from microclust.store.tables import archived_comments, archived_contacts, contacts, verdict_targets
from microclust.store.views import (
    clustered_comments,
    comment_contacts,
    stored_comments,
    suspect_accounts,
)


class LookupKey(NamedTuple):
    """A comment id, an account or a contact, in its stored spelling."""

    kind: Literal["comment", "account", "contact"]
    value: str


class StoredComment(NamedTuple):
    """A row of `stored_comments`."""

    day: date
    run_id: int
    record: int
    comment_id: str
    id_source: str
    cluster_id: int | None
    author: str | None
    post: str | None
    posted_at: datetime | None
    text: str
    role: str
    verdict: Verdict | None
    verdict_source: str | None
    verdict_id: int | None
    exclusion: str | None


class ArchivedComment(NamedTuple):
    """A row of `archived_comments`: a comment that was deleted, then left its day's current run."""

    day: date
    comment_id: str
    author: str | None
    post: str | None
    text: str
    is_spam: bool
    verdict_source: str | None
    verdict_id: int
    """If `verdict_source` is None, the last verdict that applied."""


class ResolutionCount(NamedTuple):
    """The number of a day's comments that have one verdict, or lack one, for the same reason."""

    day: date
    verdict: Verdict | None
    verdict_source: str | None
    exclusion: str | None
    comment_count: int


class DailyAccountScore(NamedTuple):
    day: date
    score: int
    reasons: str | None


def list_comments(
    connection: Connection, key: LookupKey, day: date, limit: int
) -> list[StoredComment]:
    """List the comments of `key` on `day`, those of the highest-scoring cluster first."""
    view, condition = _locate_comments(key)
    # A comment is twice in `comment_contacts` if it has one value under two kinds.
    query = select_fields(StoredComment, view).where(condition, view.c.day == day).distinct()
    return read_rows(connection, StoredComment, query.order_by(view.c.record).limit(limit))


def iter_comments(
    connection: Connection, key: LookupKey, days: Iterable[date], limit: int
) -> Iterator[StoredComment]:
    """Yield up to `limit` comments of `key`, and query no more of `days` than that takes."""
    for day in days:
        comments = list_comments(connection, key, day, limit)
        yield from comments
        if not (limit := limit - len(comments)):
            return


def list_archived_comments(
    connection: Connection, key: LookupKey, day: date | None, limit: int
) -> list[ArchivedComment]:
    """List the archived comments of `key` on `day`, or on every day, latest day first."""
    archived, contact = archived_comments.c, archived_contacts.c
    condition = {
        "comment": archived.comment_id == key.value,
        "account": archived.author == key.value,
        "contact": archived.action_id.in_(
            select(contact.action_id).where(contact.value == key.value)
        ),
    }[key.kind]
    query = (
        select_fields(ArchivedComment, archived_comments)
        .where(condition, archived.day == (day or archived.day))
        .order_by(archived.day.desc(), archived.action_id)
    )
    return read_rows(connection, ArchivedComment, query.limit(limit))


def count_resolutions(
    connection: Connection, key: LookupKey, day: date | None = None
) -> list[ResolutionCount]:
    """Count the comments of `key` on `day`, or on every day, latest day first."""
    view, condition = _locate_comments(key)
    return _count_resolutions(connection, view, condition & (view.c.day == (day or view.c.day)))


def count_verdict_resolutions(
    connection: Connection, verdict: VerdictRecord
) -> list[ResolutionCount]:
    """Count the comments of the subject of `verdict`, whichever verdict they have."""
    if key := get_lookup_key(verdict):
        view, condition = _locate_comments(key)
        if verdict.day:
            day = view.c.day
            condition &= day == verdict.day if key.kind == "comment" else day >= verdict.day
        return _count_resolutions(connection, view, condition)

    target = verdict_targets.c
    query = select(target.cluster_id).where(target.verdict_id == verdict.verdict_id)
    cluster_ids = filter(None, connection.scalars(query))
    is_judged = build_in_condition(clustered_comments.c.cluster_id, cluster_ids)
    return _count_resolutions(connection, clustered_comments, is_judged)


def read_excluded_comments(connection: Connection, day: date) -> pl.DataFrame:
    """Return cluster_id, text and exclusion of the comments that a verdict nearly covers."""
    columns = stored_comments.c
    query = select(*columns["cluster_id", "text", "exclusion"]).where(
        columns.day == day, columns.exclusion.is_not(None), columns.verdict.is_(None)
    )
    return read_frame(connection, query)


def get_lookup_key(verdict: VerdictRecord) -> LookupKey | None:
    """Return the subject of `verdict`, or None if that is a campaign or a family."""
    if verdict.comment_id is not None:
        return LookupKey("comment", verdict.comment_id)
    if verdict.author is not None:
        return LookupKey("account", verdict.author)
    return None if verdict.contact is None else LookupKey("contact", verdict.contact)


def list_comment_contacts(connection: Connection, comment: StoredComment) -> list[tuple[str, str]]:
    """List the kind and value of each contact in `comment`."""
    columns = contacts.c["kind", "value"]
    query = select(*columns).where(
        contacts.c.run_id == comment.run_id, contacts.c.record == comment.record
    )
    return [(row.kind, row.value) for row in connection.execute(query.order_by(*columns))]


def read_daily_account_scores(connection: Connection, author: str) -> dict[date, DailyAccountScore]:
    """Map each day on which `author` was a suspect account to its score."""
    query = select_fields(DailyAccountScore, suspect_accounts).where(
        suspect_accounts.c.author == author
    )
    return {row.day: row for row in read_rows(connection, DailyAccountScore, query)}


def _locate_comments(key: LookupKey) -> tuple[Table, ColumnElement[bool]]:
    """Return the view that has the comments of `key`, and the condition that selects them."""
    view, column = {
        "comment": (stored_comments, "comment_id"),
        "account": (stored_comments, "author"),
        "contact": (comment_contacts, "value"),
    }[key.kind]
    return view, view.c[column] == key.value


def _count_resolutions(
    connection: Connection, view: Table, condition: ColumnElement[bool]
) -> list[ResolutionCount]:
    columns = view.c[ResolutionCount._fields[:-1]]
    comment_count = func.count(view.c.record.distinct())
    query = select(*columns, comment_count).where(condition).group_by(*columns)
    return read_rows(
        connection, ResolutionCount, query.order_by(view.c.day.desc(), comment_count.desc())
    )
