"""The queries behind the views of the audit and the report.

None scans all the comments of a day: totals come from `verdict_counts` and `published_days`.
"""

from datetime import date
from typing import Any

from sqlalchemy import (
    ColumnElement,
    CompoundSelect,
    FromClause,
    case,
    exists,
    false,
    func,
    literal_column,
    select,
    union_all,
)

from microclust.store.aggregates import build_conditional_count, build_integer_sum
from microclust.store.column_types import IndexedText, Query, UtcDate
from microclust.store.tables import (
    actions,
    audit_comments,
    clusters,
    comments,
    contacts,
    current_runs,
    published_days,
    verdict_comments,
    verdict_counts,
    verdicts,
)

MANUAL_SOURCES = ("comment", "direct")
"""A moderator was shown these comments. Every other source applies automatically."""

_SPAM_IDS = select(verdicts.c.verdict_id).where(verdicts.c.verdict == "spam")
_IS_UNDONE = verdicts.c.undone_at.is_not(None)


# The audit


def select_audit_verdict(day: ColumnElement[date]) -> ColumnElement[str]:
    """The newest comment verdict on a row of `audit_comments`. It needs no stored run."""
    sampled, judged = audit_comments.c, verdict_comments.c
    # Ids can repeat within a day, so the text must match too, once the snapshot records it.
    has_same_text = (
        exists()
        .where(judged.verdict_id == verdicts.c.verdict_id, judged.text_hash == sampled.text_hash)
        .correlate_except(verdict_comments)
    )
    return (
        select(func.nullif(verdicts.c.verdict, "none", type_=IndexedText))
        .where(verdicts.c.comment_id == sampled.comment_id, verdicts.c.day == day, ~_IS_UNDONE)
        .where((verdicts.c.has_snapshot == false()) | has_same_text)
        .order_by(verdicts.c.verdict_id.desc())
        .limit(literal_column("1"))
        .scalar_subquery()
    )


def select_audited_comments() -> Query:
    day, sampled = published_days.c.day, audit_comments.c
    return select(
        day,
        *sampled["population", "population_size", "position", "comment_id"],
        select_audit_verdict(day).label("verdict"),
        *sampled["run_id", "record"],
    ).join_from(published_days, audit_comments, sampled.run_id == published_days.c.audit_run_id)


def select_audit_counts(audited_comments: FromClause) -> Query:
    audited = audited_comments.c
    key = audited["day", "population", "population_size"]
    is_error = audited.verdict == case((audited.population == "unflagged", "spam"), else_="ok")
    return select(
        *key,
        func.count().label("sampled"),
        func.count(audited.verdict).label("judged"),
        build_conditional_count(is_error).label("errors"),
    ).group_by(*key)


# Comments, by the day of their run


def select_spam() -> Query:
    counts = verdict_counts.c
    key = counts.day, verdicts.c.category, counts.verdict_source
    return (
        select(*key, build_integer_sum(counts.comments).label("comments"))
        .join_from(verdict_counts, verdicts, verdicts.c.verdict_id == counts.verdict_id)
        .where(verdicts.c.verdict == "spam")
        .group_by(*key)
    )


def select_backlog(moderation_queue: FromClause, min_score: int) -> Query:
    entry = moderation_queue.c
    return (
        select(
            entry.day,
            func.count().label("clusters"),
            build_integer_sum(entry.uncovered).label("comments"),
        )
        .where(entry.score >= min_score, entry.uncovered > 0)
        .group_by(entry.day)
    )


def select_days(report_spam: FromClause) -> Query:
    spam, day = report_spam.c, published_days.c.day
    is_manual = spam.verdict_source.in_(MANUAL_SOURCES)
    restored_count = select(func.count()).where(actions.c.action == "restore", actions.c.day == day)
    return (
        select(
            day,
            published_days.c.comments,
            build_integer_sum(spam.comments).label("spam"),
            build_integer_sum(case((is_manual, spam.comments))).label("manual_spam"),
            build_integer_sum(case((~is_manual, spam.comments))).label("automatic_spam"),
            restored_count.scalar_subquery().label("restored"),
        )
        .outerjoin_from(published_days, report_spam, spam.day == day)
        .group_by(day, published_days.c.comments)
    )


def select_campaigns() -> Query:
    # A lookup, not a join, for which SQLite reads every spam cluster once for each day.
    day = (
        select(current_runs.c.day)
        .where(current_runs.c.run_id == clusters.c.run_id)
        .scalar_subquery()
    )
    spam_count = select(build_conditional_count(comments.c.verdict_id.in_(_SPAM_IDS))).where(
        comments.c.cluster_id == clusters.c.cluster_id
    )
    return select(
        day.label("day"),
        *clusters.c["campaign_id", "cluster_id"],
        spam_count.scalar_subquery().label("comments"),
        clusters.c.sample_text,
    ).where(clusters.c.verdict_id.in_(_SPAM_IDS), day.is_not(None))


def select_contacts() -> Query:
    key = current_runs.c.day, *contacts.c["kind", "value"]
    # A lookup, not a join, which a planner could start from all of the run's comments.
    verdict_id = select(comments.c.verdict_id).where(
        comments.c.run_id == contacts.c.run_id, comments.c.record == contacts.c.record
    )
    return (
        select(*key, func.count().label("comments"))
        .join_from(current_runs, contacts, contacts.c.run_id == current_runs.c.run_id)
        .where(verdict_id.scalar_subquery().in_(_SPAM_IDS))
        .group_by(*key)
    )


# Verdicts, by the date of the moderator's action

_later = verdicts.alias("later_verdict")
_VERDICTS_WITH_LATER = verdicts.outerjoin(_later, _later.c.verdict_id == verdicts.c.superseded_by)
_IS_REVERSED = (verdicts.c.verdict != "none") & (
    _IS_UNDONE | (_later.c.verdict != verdicts.c.verdict)
)


def select_decisions() -> Query:
    day, verdict = UtcDate(verdicts.c.judged_at), verdicts.c.verdict
    return (
        select(
            day.label("day"),
            verdicts.c.moderator,
            build_conditional_count(verdict == "spam").label("spam"),
            build_conditional_count(verdict == "ok").label("ok"),
            build_conditional_count(verdict == "none").label("withdrawals"),
            build_conditional_count(_IS_REVERSED).label("reversed"),
        )
        .select_from(_VERDICTS_WITH_LATER)
        .group_by(day, verdicts.c.moderator)
    )


def select_reversals() -> CompoundSelect[*tuple[Any, ...]]:
    return union_all(_select_ended_verdicts(), _select_appealed_verdicts())


def _select_ended_verdicts() -> Query:
    def choose_value(if_undone: Any, if_superseded: Any) -> ColumnElement[Any]:
        return case((_IS_UNDONE, if_undone), else_=if_superseded)

    undone = literal_column("'undone'", IndexedText)
    return (
        select(
            choose_value(UtcDate(verdicts.c.undone_at), UtcDate(_later.c.judged_at)).label("day"),
            *verdicts.c["verdict_id", "verdict", "moderator"],
            choose_value(undone, _later.c.verdict).label("outcome"),
            choose_value(verdicts.c.undone_by, _later.c.moderator).label("reversed_by"),
        )
        .select_from(_VERDICTS_WITH_LATER)
        .where(_IS_REVERSED)
    )


def _select_appealed_verdicts() -> Query:
    """Select a verdict once for each of its deletions that an `ok` on that comment restored."""
    appeal, deletion = verdicts.alias("appeal"), actions.alias("deletion")
    deleting_verdict_id = (
        select(deletion.c.verdict_id)
        .where(deletion.c.day == actions.c.day, deletion.c.comment_id == actions.c.comment_id)
        .where(deletion.c.action_id < actions.c.action_id)
        .order_by(deletion.c.action_id.desc())
        .limit(literal_column("1"))
        .correlate(actions)
        .scalar_subquery()
    )
    return (
        select(
            UtcDate(appeal.c.judged_at),
            *verdicts.c["verdict_id", "verdict", "moderator"],
            literal_column("'appeal'", IndexedText),
            appeal.c.moderator,
        )
        .join_from(actions, appeal, appeal.c.verdict_id == actions.c.verdict_id)
        .join(verdicts, verdicts.c.verdict_id == deleting_verdict_id)
        .where(actions.c.action == "restore", actions.c.verdict_source == "comment")
        # An appeal supersedes a verdict on the comment itself, which is listed as ended.
        .where(appeal.c.undone_at.is_(None), verdicts.c.comment_id.is_(None))
    )
