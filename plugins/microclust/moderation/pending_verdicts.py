"""Applies the verdicts that SQL clients have inserted, on behalf of a reader of the action feed."""

from sqlalchemy import Engine, exists, false, select, true

from microclust.moderation.verdict_snapshots import lock_and_snapshot_verdicts
from microclust.store.database import open_transaction
from microclust.store.tables import runs, verdicts


def apply_pending_verdicts(engine: Engine) -> None:
    """Apply the pending verdicts and append their actions. Call this before reading the feed.

    If nothing is pending this only reads, so it does not wait for a load to release the lock.
    """
    has_work = exists().where(verdicts.c.has_snapshot == false()) | exists().where(
        runs.c.is_stale == true()
    )
    with open_transaction(engine) as connection:
        if connection.scalar(select(has_work)):
            lock_and_snapshot_verdicts(connection)
