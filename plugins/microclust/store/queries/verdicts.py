"""Verdict history, and the filter by verdict."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime
from typing import Literal, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Table,
    exists,
    func,
    select,
    true,
    union_all,
)

from microclust.settings import Verdict
from microclust.store import views
from microclust.store.bulk_io import build_in_condition
from microclust.store.column_types import Query
from microclust.store.queries.rows import RowRange
from microclust.store.tables import (
    anonymous_authors,
    verdict_comment_texts,
    verdict_comments,
    verdict_targets,
    verdicts,
)

type VerdictFilter = Literal["open", "spam", "ok", "all"]
"""`open` selects what is still to judge."""

type SubjectKind = Literal["campaign", "family", "account", "comment", "contact"]
type VerdictStatus = Literal["active", "superseded", "undone", "no_effect"]

ERASED_SUBJECT_FORMAT = "[erased {token}]"
"""What an erasure stores as a verdict's author or contact. `token` is random and hexadecimal."""
ERASED_SUBJECT_TOKEN_BYTES = 6

# Unlike `superseded_by`, the views also count the verdicts inserted by SQL since the last write.
_ACTIVE_VERDICTS = union_all(
    select(views.campaign_verdicts.c.verdict_id),
    select(views.account_verdicts.c.verdict_id),
    select(views.comment_verdicts.c.verdict_id),
    select(views.contact_verdicts.c.verdict_id),
).subquery("active_verdicts")


class VerdictRecord(NamedTuple):
    """A row of `verdicts`. Exactly one of campaign_id, author, comment_id and contact is set."""

    verdict_id: int
    campaign_id: int | None
    cluster_id: int | None
    family_id: int | None
    author: str | None
    comment_id: str | None
    contact: str | None
    day: date | None
    verdict: Verdict
    category: str | None
    moderator: str | None
    note: str | None
    judged_at: datetime
    undone_at: datetime | None
    undone_by: str | None
    superseded_by: int | None
    """None while the verdict that supersedes it is pending."""
    text: str | None
    """The comment that was named, or the representative of the cluster that was."""
    cluster_count: int
    """The number of clusters that it judged. 0 while it is pending."""
    has_no_effect: bool
    """Whether it names a shared name, an erased subject, or a comment or cluster never stored."""
    active_count: int
    """The number of its clusters on which it is still active, or 1 for another active subject."""

    @property
    def subject_kind(self) -> SubjectKind:
        if self.campaign_id is not None:
            return "campaign" if self.family_id is None else "family"
        if self.author is not None:
            return "account"
        return "contact" if self.comment_id is None else "comment"

    @property
    def status(self) -> VerdictStatus:
        if self.undone_at is not None:
            return "undone"
        if self.has_no_effect:
            return "no_effect"
        return "active" if self.active_count else "superseded"


def build_verdict_condition(view: FromClause, verdict: VerdictFilter) -> ColumnElement[bool]:
    """Filter the rows of `view` by their effective verdict.

    A row is open if it has no verdict. A cluster is also open if its inherited verdict does not
    apply to all its comments.
    """
    match verdict:
        case "all":
            return true()
        case "open" if "uncovered" in view.c:
            return view.c.verdict.is_(None) | (view.c.uncovered > 0)
        case "open":
            return view.c.verdict.is_(None)
        case _:
            return view.c.verdict == verdict


def list_verdicts(
    connection: Connection,
    row_range: RowRange,
    *,
    campaign_id: int | None = None,
    author: str | None = None,
    comment_id: str | None = None,
    contact: str | None = None,
    is_active_only: bool = False,
    before_id: int | None = None,
) -> list[VerdictRecord]:
    """List verdicts, including undone ones, newest first.

    `campaign_id` also selects the family verdicts that judged one of that campaign's clusters.
    """
    query = _select_records()
    if campaign_id is not None:
        target = verdict_targets.c
        target_ids = select(target.verdict_id).where(
            build_in_condition(target.campaign_id, [campaign_id])
        )
        query = query.where(
            build_in_condition(verdicts.c.campaign_id, [campaign_id])
            | build_in_condition(verdicts.c.verdict_id, connection.scalars(target_ids))
        )
    for column, value in {"author": author, "comment_id": comment_id, "contact": contact}.items():
        if value is not None:
            query = query.where(verdicts.c[column] == value)
    if before_id is not None:
        query = query.where(verdicts.c.verdict_id < before_id)
    if is_active_only:
        is_active = verdicts.c.verdict_id.in_(select(_ACTIVE_VERDICTS))
        query = query.where(is_active, ~_build_no_effect_condition())
    return _read_records(connection, row_range.restrict_query(query))


def read_verdicts(connection: Connection, verdict_ids: Iterable[int]) -> dict[int, VerdictRecord]:
    """Map each of `verdict_ids` that exists to its record, newest first."""
    query = _select_records().where(build_in_condition(verdicts.c.verdict_id, verdict_ids))
    return {record.verdict_id: record for record in _read_records(connection, query)}


def find_verdict(connection: Connection, verdict_id: int) -> VerdictRecord | None:
    return read_verdicts(connection, [verdict_id]).get(verdict_id)


def read_active_counts(
    connection: Connection, verdict_ids: Iterable[int] | None = None
) -> Counter[int]:
    """Return the `active_count` of each of `verdict_ids`, or of every active verdict."""
    query = select(_ACTIVE_VERDICTS)
    if verdict_ids is not None:
        query = query.where(build_in_condition(_ACTIVE_VERDICTS.c.verdict_id, verdict_ids))
    return Counter(connection.scalars(query))


def _select_records() -> Query:
    """Select every field of `VerdictRecord` except `active_count`."""
    target = verdict_targets.c
    is_own = target.verdict_id == verdicts.c.verdict_id
    text = select(target.text).where(is_own, target.campaign_id == verdicts.c.campaign_id)
    comment = verdict_comment_texts.c
    comment_text = select(comment.text).where(comment.verdict_id == verdicts.c.verdict_id)
    return select(
        *(verdicts.c[name] for name in VerdictRecord._fields if name in verdicts.c),
        func.coalesce(text.scalar_subquery(), comment_text.scalar_subquery()),
        select(func.count()).where(is_own).scalar_subquery(),
        _build_no_effect_condition(),
    ).order_by(verdicts.c.verdict_id.desc())


def _read_records(connection: Connection, query: Query) -> list[VerdictRecord]:
    rows = connection.execute(query).all()
    active_counts = read_active_counts(connection, (row.verdict_id for row in rows))
    return [VerdictRecord._make((*row, active_counts[row.verdict_id])) for row in rows]


def _build_no_effect_condition() -> ColumnElement[bool]:
    def build_no_rows_condition(
        subject: str, table: Table, *conditions: ColumnElement[bool]
    ) -> ColumnElement[bool]:
        has_rows = exists().where(table.c.verdict_id == verdicts.c.verdict_id, *conditions)
        return verdicts.c[subject].is_not(None) & verdicts.c.has_snapshot & ~has_rows

    erased_pattern = ERASED_SUBJECT_FORMAT.format(token="__" * ERASED_SUBJECT_TOKEN_BYTES)
    is_not_erased = verdict_comments.c.comment_id != ""
    return (
        exists().where(anonymous_authors.c.author == verdicts.c.author)
        | func.coalesce(verdicts.c.author, verdicts.c.contact, "").like(erased_pattern)
        | build_no_rows_condition("comment_id", verdict_comments, is_not_erased)
        | build_no_rows_condition("campaign_id", verdict_targets)
    )
