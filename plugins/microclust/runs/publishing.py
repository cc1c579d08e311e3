"""Makes a stored run the current run of its day."""

import json
from datetime import date

from sqlalchemy import Connection, Engine, select

from microclust.errors import NotFoundError
from microclust.moderation.action_feed import append_run_actions, archive_deleted_comments
from microclust.moderation.campaign_tracking import assign_campaign_ids
from microclust.moderation.verdict_snapshots import lock_and_snapshot_verdicts
from microclust.moderation.verdict_targets import parse_match_settings
from microclust.runs.publication_outbox import enqueue_publication
from microclust.runs.published_days import record_published_day
from microclust.runs.run_rows import set_current_run
from microclust.runs.spam_carryover import carry_over_spam
from microclust.runs.topic_links import link_topics
from microclust.settings import DailyRunSettings
from microclust.store.bulk_io import build_in_condition, read_frame, update_frame
from microclust.store.column_types import UtcNow
from microclust.store.database import open_transaction
from microclust.store.tables import clusters, comments, current_runs, runs


def publish_run(engine: Engine, run_id: int) -> date:
    """Publish a trial or a replaced run, and return its day."""
    with open_transaction(engine) as connection:
        lock_and_snapshot_verdicts(connection)
        query = select(runs).where(build_in_condition(runs.c.run_id, [run_id]))
        if (run := connection.execute(query).first()) is None:
            raise NotFoundError(f"There is no run {run_id}. `microclust runs` lists them.")
        # Version 0.1.0 stored runs of future days.
        DailyRunSettings.validate_values(day=run.day, timezone=json.loads(run.settings)["timezone"])
        enqueue_publication(connection, run_id)
        if run.published_at is None:
            run_clusters = select(*clusters.c["cluster_id", "role", "size", "sample_text"])
            members = select(*comments.c["cluster_id", "variant", "verdict_id"]).where(
                comments.c.run_id == run_id, comments.c.cluster_id.is_not(None)
            )
            campaign_ids = assign_campaign_ids(
                connection,
                run.day,
                parse_match_settings(run.settings),
                read_frame(connection, run_clusters.where(clusters.c.run_id == run_id)),
                read_frame(connection, members),
            )
            update_frame(connection, clusters, campaign_ids.sort("cluster_id"))
        return mark_run_published(connection, run_id)


def mark_run_published(connection: Connection, run_id: int) -> date:
    """Point the run's day at it, and return that day. The caller holds the writer lock."""
    is_run = runs.c.run_id == run_id
    run = connection.execute(select(*runs.c["day", "last_verdict_id"]).where(is_run)).one()
    day: date = run.day
    replaced_id = connection.scalar(select(current_runs.c.run_id).where(current_runs.c.day == day))
    if replaced_id not in (None, run_id):
        carry_over_spam(connection, replaced_id, run_id, run.last_verdict_id)
        archive_deleted_comments(connection, replaced_id)
    connection.execute(runs.update().where(is_run).values(published_at=UtcNow()))
    record_published_day(connection, day, run_id)
    set_current_run(connection, current_runs, day, run_id)
    append_run_actions(connection, run_id)
    link_topics(connection, day)
    return day
