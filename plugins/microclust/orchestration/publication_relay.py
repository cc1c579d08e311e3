"""Emits the asset event of a run that was published from the page or the command line.

The command line may have no access to Airflow, so the API server polls the outbox in the database.
"""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Event, Thread

from airflow.assets.manager import asset_manager
from airflow.models.asset import AssetModel
from airflow.utils.session import create_session
from fastapi import FastAPI
from sqlalchemy import select

from microclust.database_drivers import DRIVERS
from microclust.orchestration.database import get_database_url
from microclust.orchestration.events import CLUSTERS, build_event_extra
from microclust.orchestration.sources import CONNECTION_SCHEME
from microclust.orchestration.variables import AirflowVariables
from microclust.paths import get_home_directory
from microclust.runs.publication_outbox import drain_publications
from microclust.settings import Settings
from microclust.store.database import connect_database
from microclust.store.queries.runs import RunSummary

POLL_SECONDS = 10

log = logging.getLogger(__name__)


@asynccontextmanager
async def run_publication_relay(app: FastAPI) -> AsyncIterator[None]:
    """The lifespan of the plugin's app."""
    stop_event = Event()
    Thread(target=_poll_outbox, args=[stop_event], name="microclust-relay", daemon=True).start()
    try:
        yield
    finally:
        stop_event.set()


def _poll_outbox(stop_event: Event) -> None:
    while not stop_event.wait(POLL_SECONDS):
        try:
            _relay_publications()
        except Exception as error:
            # The outbox keeps its runs through an outage of either database.
            log.warning("Cannot emit the events of published runs, and will retry: %s", error)


def _relay_publications() -> None:
    database_url = get_database_url()
    if database_url is None and not (get_home_directory() / "microclust.db").exists():
        return
    # The page's engine would hold a pooled connection even if nobody used the page.
    engine = connect_database(database_url)
    try:
        drain_publications(engine, _register_asset_event)
    finally:
        engine.dispose()


def _register_asset_event(run: RunSummary) -> None:
    settings = Settings.model_validate_json(run.settings)
    extra = build_event_extra(run.run_id, get_dump_reference(run.dump), settings)
    with create_session() as session:
        query = select(AssetModel).filter_by(name=CLUSTERS.name, uri=CLUSTERS.uri)
        # Airflow knows the asset only if a DAG is scheduled on it or has emitted it.
        if asset := session.scalar(query):
            asset_manager.register_asset_change(asset=asset, extra=extra, session=session)


def get_dump_reference(dump: str) -> str:
    """Return a stored run's `dump` as the DAG names it: a source database by its connection."""
    if dump.partition("://")[0].partition("+")[0] not in DRIVERS:
        return dump
    connection_id = AirflowVariables.load_values("source_connection").source_connection
    return f"{CONNECTION_SCHEME}{connection_id}" if connection_id else dump
