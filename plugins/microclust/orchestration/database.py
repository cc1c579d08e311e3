"""The database engine that Airflow's tasks and the review page share."""

import json
from functools import cache

from airflow.sdk import Connection, conf
from sqlalchemy import URL, Engine

from microclust.errors import MicroclustError
from microclust.orchestration.secret_lookup import find_connection
from microclust.store.database import connect_database

CONNECTION_ID = "microclust_db"

_get_cached_engine = cache(connect_database)


def get_engine() -> Engine:
    """Return the engine for `get_database_url()`. This blocks, so async code needs a thread."""
    return _get_cached_engine(get_database_url())


def get_database_url() -> str | None:
    """Return the URL of the connection `microclust_db`, or None for the default SQLite file."""
    if connection := find_connection(CONNECTION_ID):
        return build_connection_url(connection)
    executors = conf.getlist("core", "executor")
    if not all(executor.endswith("LocalExecutor") for executor in executors):
        raise MicroclustError(
            f"Add the Airflow connection {CONNECTION_ID}. Under {', '.join(executors)}, "
            "the default SQLite file would be lost with the worker that wrote it."
        )
    if conf.get("secrets", "backend") and conf.get("workers", "secrets_backend"):
        raise MicroclustError(
            f"Add the Airflow connection {CONNECTION_ID}, or restore its secrets backend. With "
            "[workers] secrets_backend set, a task cannot tell whether [secrets] backend is down."
        )
    return None


def build_connection_url(connection: Connection) -> str:
    """Return the SQLAlchemy URL of `connection`, including its password."""
    if connection.conn_type == "sqlite":
        # Airflow's form stores the path in `host`, and a connection URI stores it in `schema`.
        return f"sqlite:///{connection.host or connection.schema}"
    return URL.create(
        connection.conn_type or "",
        username=connection.login or None,
        password=connection.password or None,
        host=connection.host or None,
        port=connection.port,
        database=connection.schema or None,
        query={
            name: value if isinstance(value, str) else json.dumps(value)
            for name, value in connection.extra_dejson.items()
            if value not in (None, "")
        },
    ).render_as_string(hide_password=False)
