"""View definitions. They show each day's current run; the `run_*` views show every run."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import (
    ColumnElement,
    CompoundSelect,
    FromClause,
    MetaData,
    Table,
    case,
    exists,
    func,
    literal_column,
    select,
    true,
)
from sqlalchemy.schema import CreateView

from microclust.store import report_sql, topic_sql, verdict_sql
from microclust.store.column_types import IndexedText, Query
from microclust.store.tables import (
    accounts,
    actions,
    classifiers,
    clusters,
    comments,
    contact_scores,
    contacts,
    current_runs,
    deliveries,
    destinations,
    rejects,
    runs,
    timings,
    verdicts,
)

FLAGGED_SCORE = 50
"""The minimum score of probable spam."""

metadata = MetaData()
definitions: list[CreateView] = []
"""In dependency order."""
_daily_query_builders: dict[str, Callable[[FromClause], Query]] = {}


def extend_to_all_runs(view: Table) -> FromClause:
    """Return a subquery with the columns of `view`, but with trials and replaced runs too."""
    return _daily_query_builders[view.name](runs.alias("any_run")).subquery(view.name)


def _define_view(name: str, query: Query | CompoundSelect[*tuple[Any, ...]]) -> Table:
    definitions.append(CreateView(query, name, metadata=metadata))
    return definitions[-1].table


def _define_daily_view(name: str, build_query: Callable[[FromClause], Query]) -> Table:
    """Define a view of the current runs. `build_query` takes a table with day and run_id."""
    _daily_query_builders[name] = build_query
    return _define_view(name, build_query(current_runs))


def _get_columns_except(source: FromClause, *names: str) -> list[ColumnElement[Any]]:
    return [column for column in source.c if column.name not in names]


def _fill_default(column: ColumnElement[str], default: str) -> ColumnElement[str]:
    return func.coalesce(column, literal_column(f"'{default}'")).label(column.name)


def _join_by_run(days: FromClause, table: Table) -> FromClause:
    """Join `table` to `days`, which is `runs` or `current_runs`."""
    return days.join(table, table.c.run_id == days.c.run_id)


# Verdicts

_VERDICT_DETAILS = ("verdict", "moderator", "note", "judged_at", "category")


def _select_active_verdicts(subject: str, *extra_columns: str) -> Query:
    columns = verdicts.c["verdict_id", subject, *_VERDICT_DETAILS, *extra_columns]
    return select(*columns).where(verdict_sql.build_is_active_condition(verdicts, subject))


campaign_verdicts = _define_view(
    "campaign_verdicts", verdict_sql.select_campaign_verdicts(_VERDICT_DETAILS)
)
account_verdicts = _define_view("account_verdicts", _select_active_verdicts("author", "day"))
comment_verdicts = _define_view("comment_verdicts", _select_active_verdicts("comment_id", "day"))
contact_verdicts = _define_view("contact_verdicts", _select_active_verdicts("contact"))

moderation_actions = _define_view(
    "moderation_actions",
    select(
        *_get_columns_except(actions, "created_at"), verdicts.c.category, actions.c.created_at
    ).select_from(actions.outerjoin(verdicts, verdicts.c.verdict_id == actions.c.verdict_id)),
)


def _select_action_deliveries() -> Query:
    later = actions.alias("later")
    is_reversed = exists().where(
        later.c.day == actions.c.day,
        later.c.comment_id == actions.c.comment_id,
        later.c.action_id > actions.c.action_id,
    )
    # An action after a destination's cursor has no row in `deliveries` yet.
    is_logged = (deliveries.c.destination == destinations.c.destination) & (
        deliveries.c.action_id == actions.c.action_id
    )
    return select(
        destinations.c.destination,
        *actions.c["action_id", "action", "day", "comment_id"],
        case((is_reversed, 0), else_=1).label("is_latest"),
        _fill_default(deliveries.c.state, "pending"),
        func.coalesce(deliveries.c.attempts, 0).label("attempts"),
        *deliveries.c["reason", "decided_by"],
        actions.c.created_at,
        func.coalesce(deliveries.c.updated_at, actions.c.created_at).label("updated_at"),
    ).select_from(destinations.join(actions, true()).outerjoin(deliveries, is_logged))


action_deliveries = _define_view("action_deliveries", _select_action_deliveries())

# Clusters and comments

_IS_IN_CLUSTER = comments.c.cluster_id == clusters.c.cluster_id


def _select_clusters(days: FromClause) -> Query:
    verdict = verdict_sql.build_cluster_verdict()
    return select(
        days.c.day,
        *clusters.c["cluster_id", "campaign_id", "family_id", "score", "reasons"],
        *verdict.columns,
        verdict_sql.build_uncovered_count(),
        *clusters.c["size", "variants", "authors", "posts", "sample_text", "keywords", "evidence"],
        days.c.run_id,
        _fill_default(clusters.c.role, "plain"),
        verdict.category,
        _fill_default(clusters.c.kind, "other"),
        *clusters.c["group_id", "group_key"],
    ).select_from(verdict_sql.join_cluster_verdicts(_join_by_run(days, clusters)))


def _select_comments(source: FromClause, days: FromClause, *columns: Any) -> Query:
    """`source` must include `comments` and their pending cluster verdicts."""
    verdict = verdict_sql.build_comment_verdict()
    return select(
        days.c.day,
        *columns,
        *comments.c["comment_id", "author", "post", "posted_at", "text"],
        *verdict.columns,
        days.c.run_id,
        comments.c.record,
        _fill_default(comments.c.role, "plain"),
        verdict.category,
        comments.c.exclusion,
        _fill_default(comments.c.id_source, "site"),
    ).select_from(verdict_sql.join_comment_verdicts(source, days.c.day))


def _select_clustered_comments(days: FromClause) -> Query:
    # The cluster implies the run, but naming it keeps the planner from scanning other runs.
    condition = _IS_IN_CLUSTER & (comments.c.run_id == days.c.run_id)
    source = verdict_sql.join_pending_cluster_verdicts(_join_by_run(days, clusters))
    return _select_comments(
        source.join(comments, condition),
        days,
        *clusters.c["cluster_id", "campaign_id", "family_id", "score"],
        *comments.c["similarity", "is_representative", "variant"],
    )


def _select_stored_comments(days: FromClause, source: FromClause, *columns: Any) -> Query:
    """Select the comments in `source`, whether or not they are in a cluster."""
    source = verdict_sql.join_pending_cluster_verdicts(source.outerjoin(clusters, _IS_IN_CLUSTER))
    return _select_comments(source, days, *columns)


moderation_queue = _define_daily_view("moderation_queue", _select_clusters)
clustered_comments = _define_view("clustered_comments", _select_clustered_comments(current_runs))
run_clusters = _define_view("run_clusters", _select_clusters(runs))
run_comments = _define_view("run_comments", _select_clustered_comments(runs))

_COMMENT_VERDICT = verdict_sql.build_comment_verdict().columns[0]
stored_comments = _define_daily_view(
    "stored_comments",
    lambda days: _select_stored_comments(
        days,
        _join_by_run(days, comments),
        comments.c.cluster_id,
        *clusters.c["campaign_id", "family_id", "score"],
        *comments.c["similarity", "is_representative"],
    ).where(comments.c.is_audit_only.is_(None) | _COMMENT_VERDICT.is_not(None)),
)

set_aside_comments = _define_daily_view(
    "set_aside_comments",
    lambda days: _select_stored_comments(
        days, _join_by_run(days, runs).join(comments, comments.c.run_id == runs.c.run_id)
    ).where(runs.c.set_aside > 0, comments.c.set_aside),
)

comment_contacts = _define_daily_view(
    "comment_contacts",
    lambda days: _select_stored_comments(
        days,
        _join_by_run(days, contacts).join(
            comments,
            (comments.c.run_id == contacts.c.run_id) & (comments.c.record == contacts.c.record),
        ),
        *contacts.c["kind", "value", "cluster_id"],
    ),
)

_account_verdict = verdicts.alias("account_verdict")
suspect_accounts = _define_daily_view(
    "suspect_accounts",
    lambda days: select(
        days.c.day,
        *_get_columns_except(accounts, "run_id"),
        func.nullif(_account_verdict.c.verdict, "none", type_=IndexedText).label("verdict"),
        days.c.run_id,
    ).select_from(
        _join_by_run(days, accounts).outerjoin(
            _account_verdict,
            (_account_verdict.c.author == accounts.c.author)
            & verdict_sql.build_is_active_condition(_account_verdict, "author")
            & (func.coalesce(_account_verdict.c.day, days.c.day) <= days.c.day),
        )
    ),
)

_contact_verdict = verdicts.alias("contact_verdict")
suspect_contacts = _define_daily_view(
    "suspect_contacts",
    lambda days: select(
        days.c.day,
        *_get_columns_except(contact_scores, "run_id"),
        func.nullif(_contact_verdict.c.verdict, "none", type_=IndexedText).label("verdict"),
        days.c.run_id,
    ).select_from(
        _join_by_run(days, contact_scores).outerjoin(
            _contact_verdict,
            (_contact_verdict.c.contact == contact_scores.c.value)
            & verdict_sql.build_is_active_condition(_contact_verdict, "contact"),
        )
    ),
)

# Runs

_INTERNAL_RUN_COLUMNS = ("run_key", "last_verdict_id", "is_stale", "is_event_pending")

run_summary = _define_view(
    "run_summary",
    select(
        *runs.c["run_id", "day"],
        case(
            (current_runs.c.run_id.is_not(None), "current"),
            (runs.c.published_at.is_not(None), "replaced"),
            else_="trial",
        ).label("status"),
        *_get_columns_except(runs, "run_id", "day", *_INTERNAL_RUN_COLUMNS),
    ).select_from(runs.outerjoin(current_runs, current_runs.c.run_id == runs.c.run_id)),
)

run_timings = _define_view(
    "run_timings", select(runs.c.day, timings).select_from(_join_by_run(runs, timings))
)

run_classifiers = _define_view(
    "run_classifiers",
    select(runs.c.day, *_get_columns_except(classifiers, "content")).select_from(
        _join_by_run(runs, classifiers)
    ),
)

rejected_rows = _define_daily_view(
    "rejected_rows",
    lambda days: select(days.c.day, rejects).select_from(_join_by_run(days, rejects)),
)

# The audit and the report

audited_comments = _define_view("audited_comments", report_sql.select_audited_comments())
report_audit = _define_view("report_audit", report_sql.select_audit_counts(audited_comments))
report_spam = _define_view("report_spam", report_sql.select_spam())
report_days = _define_view("report_days", report_sql.select_days(report_spam))
report_backlog = _define_view(
    "report_backlog", report_sql.select_backlog(moderation_queue, FLAGGED_SCORE)
)
report_campaigns = _define_view("report_campaigns", report_sql.select_campaigns())
report_contacts = _define_view("report_contacts", report_sql.select_contacts())
report_decisions = _define_view("report_decisions", report_sql.select_decisions())
report_reversals = _define_view("report_reversals", report_sql.select_reversals())

# Topics

topic_summary = _define_view(
    "topic_summary", topic_sql.select_topic_summary(moderation_queue, FLAGGED_SCORE)
)
comment_topics = _define_view("comment_topics", topic_sql.select_comment_topics())
