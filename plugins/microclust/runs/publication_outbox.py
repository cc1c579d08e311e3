"""A transactional outbox of the runs that were published outside Airflow's tasks."""

from collections.abc import Callable

from sqlalchemy import Connection, Engine, select

from microclust.store.database import open_transaction
from microclust.store.queries.runs import RunSummary, get_run
from microclust.store.tables import current_runs, runs


def enqueue_publication(connection: Connection, run_id: int) -> None:
    """Call before the run becomes current. A run that is current already is not enqueued."""
    is_not_current = runs.c.run_id.not_in(select(current_runs.c.run_id))
    statement = runs.update().where(runs.c.run_id == run_id, is_not_current)
    connection.execute(statement.values(is_event_pending=True))


def drain_publications(engine: Engine, emit_event: Callable[[RunSummary], None]) -> None:
    """Call `emit_event` for each enqueued run that is still current, in order of day.

    A run stays enqueued if `emit_event` raises. Of concurrent callers, only one gets each run.
    """
    query = select(current_runs.c.run_id).join(runs).where(runs.c.is_event_pending)
    with open_transaction(engine) as connection:
        run_ids = connection.scalars(query.order_by(current_runs.c.day)).all()
    for run_id in run_ids:
        with open_transaction(engine) as connection:
            statement = runs.update().where(runs.c.run_id == run_id, runs.c.is_event_pending)
            if connection.execute(statement.values(is_event_pending=False)).rowcount:
                emit_event(get_run(connection, run_id))
