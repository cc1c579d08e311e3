"""Adds the review page to Airflow's UI, and registers the nightly DAG's timetable."""

import logging
from functools import cached_property
from typing import Any

from airflow.plugins_manager import AirflowPlugin


class MicroclustPlugin(AirflowPlugin):
    name = "microclust"

    @cached_property
    def timetables(self) -> list[type[Any]]:  # type: ignore[override]
        from microclust.orchestration.timetable import DailyIntervalTimetable

        return [DailyIntervalTimetable]

    @cached_property
    def fastapi_apps(self) -> list[dict[str, Any]]:  # type: ignore[override]
        # Every task process loads the plugins, but only the API server needs these imports.
        try:
            from microclust.orchestration.authentication import authorize_airflow_user
            from microclust.orchestration.dag_run_monitor import AirflowDagRunMonitor
            from microclust.orchestration.database import get_engine
            from microclust.orchestration.publication_relay import run_publication_relay
            from microclust.review.app import create_app
            from microclust.review.dag_runs import get_dag_run_monitor

            app = create_app(get_engine, authorize_airflow_user)
            app.dependency_overrides[get_dag_run_monitor] = AirflowDagRunMonitor
            app.router.lifespan_context = run_publication_relay
            return [{"name": "microclust", "app": app, "url_prefix": "/microclust"}]
        except Exception:
            # Airflow handles a plugin's import errors, but one here would stop the API server.
            logging.getLogger(__name__).exception("The review page failed to load")
            return []

    @cached_property
    def external_views(self) -> list[dict[str, Any]]:  # type: ignore[override]
        return [
            {
                # Airflow's navigation cuts a label after about eight characters.
                "name": "Spam",
                "href": "microclust/",
                "icon": "microclust/static/icon.svg",
                "destination": "nav",
                "nav_top_level": True,
                "url_route": "microclust",
            }
        ]
