"""SQL expressions for a row's effective verdict.

`moderation.verdict_refresh` stores each comment's and cluster's verdict. These expressions overlay
the pending verdicts, which a SQL client has inserted since the last writer ran, so that they show
at once without a trigger.

Every join is to a base table through an index. Joins to grouped subqueries are easier to read, but
PostgreSQL misestimates their size and can then take minutes.
"""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from sqlalchemy import (
    Boolean,
    ColumnElement,
    CompoundSelect,
    FromClause,
    case,
    exists,
    false,
    func,
    literal_column,
    null,
    select,
    tuple_,
    union_all,
)

from microclust.store.column_types import IndexedText
from microclust.store.tables import (
    accounts,
    anonymous_authors,
    clusters,
    comments,
    contacts,
    current_runs,
    runs,
    verdict_targets,
    verdicts,
)

_stored = verdicts.alias("stored_verdict")
_pending = {
    source: verdicts.alias(f"pending_{source}")
    for source in ("comment", "account", "direct", "contact")
}
"""By `verdict_source`, strongest first."""


class VerdictColumns(NamedTuple):
    columns: list[ColumnElement[Any]]
    """verdict, verdict_source and verdict_id."""
    category: ColumnElement[Any]


def build_is_active_condition(verdict: FromClause, subject: str) -> ColumnElement[bool]:
    """Whether `verdict` is the newest one on its `subject`: author, comment_id or contact."""
    later = verdicts.alias("later")
    is_superseded = exists().where(
        later.c[subject] == verdict.c[subject],
        later.c.verdict_id > verdict.c.verdict_id,
        later.c.undone_at.is_(None),
    )
    if subject == "comment_id":
        is_superseded = is_superseded.where(_get_comment_day(later) == _get_comment_day(verdict))
    is_active = verdict.c.undone_at.is_(None) & ~is_superseded.correlate(verdict)
    if subject == "author":
        is_anonymous = exists().where(anonymous_authors.c.author == verdict.c.author)
        is_active &= ~is_anonymous.correlate(verdict)
    return verdict.c[subject].is_not(None) & _add_planner_barrier(is_active)


def select_target_cluster(verdict: FromClause) -> ColumnElement[int]:
    """The cluster that `verdict` names, or else its campaign's on its `day`, or else the latest."""
    target, days = clusters.alias("target"), current_runs.alias("target_day")
    of_campaign = select(target.c.cluster_id).where(target.c.campaign_id == verdict.c.campaign_id)
    named = of_campaign.where(target.c.cluster_id == verdict.c.cluster_id)
    latest = (
        of_campaign.outerjoin(days, days.c.run_id == target.c.run_id)
        .where(verdict.c.day.is_(None) | (verdict.c.day == days.c.day))
        .order_by(days.c.day.is_(None), days.c.day.desc(), target.c.run_id.desc())
        .limit(literal_column("1"))
    )
    return func.coalesce(*(query.correlate(verdict).scalar_subquery() for query in (named, latest)))


def select_account_day(verdict: FromClause) -> ColumnElement[date]:
    """The `day` of `verdict`, or else the first on which its account is suspect, or the latest."""
    days, listed = current_runs.alias("listed_day"), accounts.alias("listed")
    first_listed = (
        select(func.min(days.c.day))
        .join_from(days, listed, listed.c.run_id == days.c.run_id)
        .where(listed.c.author == verdict.c.author)
        .correlate(verdict)
        .scalar_subquery()
    )
    return func.coalesce(verdict.c.day, first_listed, _select_latest_day())


def select_campaign_verdicts(detail_columns: Sequence[str]) -> CompoundSelect[*tuple[Any, ...]]:
    """Select verdict_id, campaign_id and `detail_columns` of each active verdict on a campaign."""
    details = verdicts.c[*detail_columns,]

    def build_target_condition(campaign_id: Any, cluster_id: Any) -> ColumnElement[bool]:
        later = verdicts.alias("later")
        is_superseded = exists().where(
            _is_pending(later),
            later.c.campaign_id == campaign_id,
            later.c.verdict_id > verdicts.c.verdict_id,
            later.c.verdict != verdicts.c.verdict,
            (later.c.verdict == "none") | (select_target_cluster(later) == cluster_id),
        )
        is_superseded = is_superseded.correlate(verdicts, verdict_targets)
        return _add_planner_barrier(verdicts.c.undone_at.is_(None) & ~is_superseded)

    target = verdict_targets.c
    return union_all(
        select(verdicts.c.verdict_id, target.campaign_id, *details)
        .join_from(verdicts, verdict_targets, target.verdict_id == verdicts.c.verdict_id)
        .where(target.superseded_by.is_(None))
        .where(build_target_condition(target.campaign_id, target.cluster_id)),
        select(verdicts.c.verdict_id, verdicts.c.campaign_id, *details)
        .where(_is_pending(verdicts), verdicts.c.campaign_id.is_not(None))
        .where(build_target_condition(verdicts.c.campaign_id, select_target_cluster(verdicts))),
    )


def join_pending_cluster_verdicts(source: FromClause) -> FromClause:
    """Join `source`, which includes `clusters`, to the newest pending verdict on each cluster."""
    pending = _pending["direct"]
    newest_id = (
        select(func.max(verdicts.c.verdict_id))
        .where(verdicts.c.campaign_id == clusters.c.campaign_id, _is_pending(verdicts))
        .where(
            (verdicts.c.verdict == "none")
            | (select_target_cluster(verdicts) == clusters.c.cluster_id)
        )
        .correlate(clusters)
        .scalar_subquery()
    )
    return source.outerjoin(
        pending,
        (pending.c.campaign_id == clusters.c.campaign_id)
        & _is_pending(pending)
        & _add_planner_barrier(pending.c.verdict_id == newest_id),
    )


def join_cluster_verdicts(source: FromClause) -> FromClause:
    """Add the joins that `build_cluster_verdict` needs."""
    return join_pending_cluster_verdicts(source).outerjoin(
        _stored, _stored.c.verdict_id == clusters.c.verdict_id
    )


def join_comment_verdicts(source: FromClause, day: ColumnElement[date]) -> FromClause:
    """Add the joins that `build_comment_verdict` needs, after `join_pending_cluster_verdicts`."""
    comment, account, contact = (_pending[name] for name in ("comment", "account", "contact"))
    return (
        source.outerjoin(_stored, _stored.c.verdict_id == comments.c.verdict_id)
        .outerjoin(
            comment,
            (comment.c.comment_id == comments.c.comment_id)
            & _is_pending(comment)
            & build_is_active_condition(comment, "comment_id")
            & _add_planner_barrier(_get_comment_day(comment) == day),
        )
        .outerjoin(
            account,
            (account.c.author == comments.c.author)
            & _is_pending(account)
            & build_is_active_condition(account, "author")
            & _add_planner_barrier(
                (select_account_day(account) <= day) | (comments.c.verdict_source == "account")
            ),
        )
        .outerjoin(contact, _build_pending_contact_condition(contact))
    )


def build_cluster_verdict() -> VerdictColumns:
    return _overlay_pending_verdicts(clusters.c.verdict_source, {"direct": _pending["direct"]})


def build_comment_verdict() -> VerdictColumns:
    return _overlay_pending_verdicts(comments.c.verdict_source, _pending)


def build_uncovered_count() -> ColumnElement[int]:
    pending_verdict = _pending["direct"].c.verdict
    return case(
        (pending_verdict.is_(None), func.coalesce(clusters.c.uncovered, clusters.c.size)),
        (pending_verdict == "none", clusters.c.size),
        else_=0,
    ).label("uncovered")


def _overlay_pending_verdicts(
    stored_source: ColumnElement[str], pending_by_source: Mapping[str, FromClause]
) -> VerdictColumns:
    """Take the strongest source. Within one source, a pending verdict is newer than the stored."""

    def choose_value(get_value: Callable[[FromClause, ColumnElement[str]], Any]) -> Any:
        stored_value = get_value(_stored, stored_source)
        cases = []
        for source, pending in pending_by_source.items():
            label = literal_column(f"'{source}'", IndexedText)
            withdrawn_sources = [source, "inherited"] if source == "direct" else [source]
            cases += [
                (pending.c.verdict != "none", get_value(pending, label)),
                ((pending.c.verdict == "none") & stored_source.in_(withdrawn_sources), null()),
                (stored_source == source, stored_value),
            ]
        return case(*cases[:-1], else_=stored_value)

    # Concatenation makes the type `text` on PostgreSQL, as in schema 0001. An upgrade that retypes
    # a view's column fails if a user's view depends on that view.
    verdict_source = choose_value(lambda _, source: source).concat(literal_column("''"))
    return VerdictColumns(
        columns=[
            choose_value(lambda verdict, _: verdict.c.verdict).label("verdict"),
            verdict_source.label("verdict_source"),
            choose_value(lambda verdict, _: verdict.c.verdict_id).label("verdict_id"),
        ],
        category=choose_value(lambda verdict, _: verdict.c.category).label("category"),
    )


def _build_pending_contact_condition(verdict: FromClause) -> ColumnElement[bool]:
    """Whether `verdict` is the newest pending one on a comment's contacts.

    `spam` needs the contact to be offered, and `ok` needs it to be the only one.

    The subquery is uncorrelated, so it runs once. A lookup for each comment raises PostgreSQL's
    cost estimate so far that it spends seconds on JIT compilation.
    """
    own, other = contacts.alias("own_contact"), contacts.alias("other_contact")
    own_run = runs.alias("contact_run")
    has_other_contact = exists().where(
        other.c.run_id == own.c.run_id, other.c.record == own.c.record, other.c.value != own.c.value
    )
    newest_by_comment = (
        select(own.c.run_id, own.c.record, func.max(verdicts.c.verdict_id))
        .join_from(own_run, own, own.c.run_id == own_run.c.run_id)
        .join(verdicts, verdicts.c.contact == own.c.value)
        .where(_is_pending(verdicts), build_is_active_condition(verdicts, "contact"))
        .where(
            case(
                (verdicts.c.verdict == "spam", own.c.is_offered),
                else_=~has_other_contact.correlate(own),
            )
        )
        .group_by(own.c.run_id, own.c.record)
        .correlate(None)
    )
    key = tuple_(comments.c.run_id, comments.c.record, verdict.c.verdict_id)
    return (
        _is_pending(verdict)
        & verdict.c.contact.is_not(None)
        # Equals `role = 'payload'`, as a range that SQLite finds empty without reading a verdict.
        & (verdict.c.contact >= case((comments.c.role == "payload", "")))
        & (func.coalesce(comments.c.exclusion, "") != "commentary")
        & _add_planner_barrier(key.in_(newest_by_comment))
    )


def _get_comment_day(verdict: FromClause) -> ColumnElement[date]:
    return func.coalesce(verdict.c.day, _select_latest_day())


def _select_latest_day() -> ColumnElement[date]:
    return select(func.max(current_runs.alias("latest_day").c.day)).scalar_subquery()


def _is_pending(verdict: FromClause) -> ColumnElement[bool]:
    return verdict.c.has_snapshot == false()


def _add_planner_barrier(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    """Wrap `condition`, so that the planner neither estimates it nor turns it into a join."""
    return func.coalesce(condition, false(), type_=Boolean)
