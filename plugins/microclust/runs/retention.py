"""Deletes old runs. Verdicts and their snapshots are never deleted."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from sqlalchemy import ColumnElement, Connection, Engine, Table, exists, func, select

from microclust.moderation.action_feed import archive_deleted_comments
from microclust.moderation.verdict_snapshots import lock_and_snapshot_verdicts
from microclust.runs.audit_storage import delete_unreported_audits
from microclust.settings import DailyRunSettings
from microclust.store import tables
from microclust.store.bulk_io import build_in_condition
from microclust.store.compaction import reclaim_space
from microclust.store.database import open_transaction
from microclust.store.tables import campaign_variants, campaigns

MIN_STORAGE_TIME = timedelta(days=1)
"""How long the nightly prune spares a new run of an expired day, such as a backfill."""

_NIGHTLY_TABLES = [
    tables.current_runs,
    tables.comments,
    tables.contacts,
    tables.clusters,
    tables.accounts,
    tables.contact_scores,
    tables.posting_histories,
    tables.rejects,
    tables.timings,
    tables.text_indexes,
    tables.classifiers,
    tables.runs,
]
_TOPIC_TABLES = [
    tables.current_topic_runs,
    tables.topic_comments,
    tables.topic_links,
    tables.topic_examples,
    tables.topics,
    tables.topic_runs,
]


@dataclass(frozen=True)
class PrunedRuns:
    """The ids of the deleted runs."""

    runs: list[int]
    topic_runs: list[int]


def compute_first_kept_day(day_count: int) -> date:
    """Return the first of the `day_count` days that end yesterday, in the site's time zone."""
    return DailyRunSettings.load_with_defaults().get_yesterday() - timedelta(days=day_count - 1)


def prune_expired_runs(engine: Engine, retention_days: int) -> PrunedRuns:
    """Delete the runs of the days before the last `retention_days`."""
    loaded_before = datetime.now(UTC) - MIN_STORAGE_TIME
    return prune_runs(engine, compute_first_kept_day(retention_days), loaded_before=loaded_before)


def prune_runs(
    engine: Engine,
    before: date = date.min,
    *,
    day: date | None = None,
    unpublished: bool = False,
    loaded_before: datetime | None = None,
    dry_run: bool = False,
) -> PrunedRuns:
    """Delete the runs of days before `before`, and reclaim their space.

    With `unpublished`, also delete all that are not current. With `day`, also delete that day's
    runs and its figures in the report, since it was loaded by mistake. Runs loaded at or after
    `loaded_before` are kept.
    """
    with open_transaction(engine) as connection:
        if not dry_run:
            lock_and_snapshot_verdicts(connection)

        def list_expired_runs(runs: Table, current_runs: Table) -> list[int]:
            is_expired = (runs.c.day < before) | (runs.c.day == day)
            if unpublished:
                is_expired |= runs.c.run_id.not_in(select(current_runs.c.run_id))
            if loaded_before:
                is_expired &= runs.c.loaded_at < loaded_before
            query = select(runs.c.run_id).where(is_expired).order_by(runs.c.run_id)
            return list(connection.scalars(query))

        pruned = PrunedRuns(
            list_expired_runs(tables.runs, tables.current_runs),
            list_expired_runs(tables.topic_runs, tables.current_topic_runs),
        )
        if dry_run or not (pruned.runs or pruned.topic_runs):
            return pruned
        for run_id in pruned.runs:
            archive_deleted_comments(connection, run_id)
        _delete_runs(connection, pruned.runs, _NIGHTLY_TABLES)
        _delete_runs(connection, pruned.topic_runs, _TOPIC_TABLES)
        for table in tables.published_days, tables.verdict_counts:
            connection.execute(table.delete().where(table.c.day == day))
        delete_unreported_audits(connection, pruned.runs)
        _delete_unused_campaigns(connection)
        kept_count = connection.execute(select(func.count()).select_from(tables.runs)).scalar_one()
    # A nightly prune frees what the next load needs, so a rewrite pays off only after a large one.
    rewrites_tables = len(pruned.runs) >= kept_count
    reclaim_space(engine, _NIGHTLY_TABLES + _TOPIC_TABLES, rewrites_tables=rewrites_tables)
    return pruned


def _delete_runs(connection: Connection, run_ids: list[int], run_tables: list[Table]) -> None:
    for table in run_tables:
        connection.execute(table.delete().where(build_in_condition(table.c.run_id, run_ids)))


def _delete_unused_campaigns(connection: Connection) -> None:
    """Delete the campaigns that have neither a cluster nor a verdict."""

    def is_absent_from(other: Table, table: Table = campaigns) -> ColumnElement[bool]:
        return ~exists().where(other.c.campaign_id == table.c.campaign_id)

    referrers = tables.clusters, tables.verdicts, tables.verdict_targets
    connection.execute(campaigns.delete().where(*map(is_absent_from, referrers)))
    connection.execute(
        campaign_variants.delete().where(is_absent_from(campaigns, campaign_variants))
    )
