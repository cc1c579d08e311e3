"""Records a published day's totals for the report. They outlive the day's runs."""

from datetime import date

from sqlalchemy import Connection, select

from microclust.moderation.verdict_counts import recount_verdicts
from microclust.runs.audit_storage import choose_audit_run
from microclust.store.tables import published_days, runs


def record_published_day(connection: Connection, day: date, run_id: int) -> None:
    """Replace the totals of `day` with those of `run_id`. The caller holds the writer lock."""
    comment_count = runs.c.clustered + runs.c.alone + runs.c.set_aside
    values = {
        "day": day,
        "comments": connection.scalar(select(comment_count).where(runs.c.run_id == run_id)),
        "audit_run_id": choose_audit_run(connection, day, run_id),
    }
    connection.execute(published_days.delete().where(published_days.c.day == day))
    connection.execute(published_days.insert(), values)
    recount_verdicts(connection, day, run_id)
