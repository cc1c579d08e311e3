"""Engines, transactions and the writer lock."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.pool import NullPool

from microclust.database_drivers import (
    DRIVERS,
    create_database_engine,
    describe_missing_driver,
    format_database_url,
    parse_database_url,
)
from microclust.errors import DatabaseError, MicroclustError
from microclust.paths import get_home_directory
from microclust.store.schema_version import is_schema_current
from microclust.store.tables import campaign_counter

LOCK_TIMEOUT_SECONDS = 600
"""How long a writer waits for the lock, whose holder may be loading a large run."""


_SESSION_STATEMENTS = {
    "sqlite": ["PRAGMA foreign_keys = ON", "PRAGMA cache_size = -65536"],
    # Behind PgBouncer, a session's settings would pass to other clients.
    "postgresql": [],
    "mysql": [f"SET innodb_lock_wait_timeout = {LOCK_TIMEOUT_SECONDS}"],
}

_ANALYZE_STATEMENTS = {
    "sqlite": [
        "PRAGMA analysis_limit = 5000",
        *(f"ANALYZE {table}" for table in ("clusters", "comments", "contacts", "topic_comments")),
        *(f"ANALYZE {table}" for table in ("current_runs", "current_topic_runs")),
    ],
    "postgresql": [
        "ANALYZE (SKIP_LOCKED) runs, current_runs, topic_runs, current_topic_runs, topics, "
        "verdicts, clusters (cluster_id, run_id, campaign_id, score), "
        "comments (run_id, cluster_id), contacts (run_id, value), topic_comments (run_id)"
    ],
    # InnoDB updates its statistics automatically, and ANALYZE would commit the transaction.
    "mysql": [],
}


def connect_database(url: str | None = None) -> Engine:
    """Return an engine for `url`, with the schema upgraded if necessary.

    The default is a SQLite file in `$MICROCLUST_HOME`.
    """
    engine = _build_engine(_parse_url(url) if url else _prepare_default_url())
    try:
        with open_transaction(engine) as connection:
            is_current = is_schema_current(connection)
        if not is_current:
            # Alembic is slow to import, and only an upgrade needs it.
            from microclust.store.migrations import migrate

            with translate_database_errors(engine):
                migrate(engine)
    except BaseException:
        engine.dispose()
        raise
    return engine


@contextmanager
def translate_database_errors(engine: Engine) -> Iterator[None]:
    """Raise driver errors as `DatabaseError`, omitting the statement and the password."""
    try:
        yield
    except (DBAPIError, engine.dialect.loaded_dbapi.Error) as error:
        redacted_url = format_database_url(engine.url)
        cause = str(getattr(error, "orig", error)).strip()
        raise DatabaseError(f"Cannot use the database {redacted_url}: {cause}") from error


@contextmanager
def open_transaction(engine: Engine) -> Iterator[Connection]:
    """Yield a connection that commits on success. Driver errors become `DatabaseError`."""
    with translate_database_errors(engine), engine.begin() as connection:
        yield connection


def acquire_writer_lock(connection: Connection) -> None:
    """Lock campaigns, verdicts and current runs against other writers, until commit or rollback."""
    counter = campaign_counter.c.last_campaign_id
    connection.execute(campaign_counter.update().values({counter: counter}))


def refresh_statistics(connection: Connection) -> None:
    """Run ANALYZE. The planner would estimate a new run at zero rows and choose nested loops."""
    for statement in _ANALYZE_STATEMENTS[connection.dialect.name]:
        connection.exec_driver_sql(statement)


def _prepare_default_url() -> URL:
    home_directory = get_home_directory()
    try:
        home_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise MicroclustError(
            f"Cannot create {home_directory}: {error}. Set MICROCLUST_HOME."
        ) from None
    return URL.create("sqlite", database=str(home_directory / "microclust.db"))


def _parse_url(url: str) -> URL:
    try:
        parsed_url = parse_database_url(url)
        return parsed_url.set(drivername=DRIVERS[parsed_url.get_backend_name()])
    except ArgumentError, KeyError, ValueError:
        # The message omits `url`, which may contain a password.
        raise DatabaseError(
            "The database URL must look like sqlite:///path/to/file.db, "
            "postgresql://user:password@host/name or mysql://user:password@host/name."
        ) from None


def _build_engine(url: URL) -> Engine:
    backend = url.get_backend_name()
    engine = _build_sqlite_engine(url) if backend == "sqlite" else _build_server_engine(url)

    @event.listens_for(engine, "connect")
    def configure_session(connection: Any, record: Any) -> None:
        for statement in _SESSION_STATEMENTS[backend]:
            connection.cursor().execute(statement)
        connection.commit()

    return engine


def _build_sqlite_engine(url: URL) -> Engine:
    if url.database and url.database != ":memory:" and "uri" not in url.query:
        # SQLite would create it world-readable. Its journal files take the same mode.
        with suppress(OSError):  # The file exists, or SQLite will report the error.
            Path(url.database).touch(mode=0o600, exist_ok=False)
    # No pool: until the last connection closes, new rows may be only in the write-ahead log,
    # and a copy of the database file would lack them.
    return create_database_engine(
        url, create_engine, poolclass=NullPool, connect_args={"timeout": LOCK_TIMEOUT_SECONDS}
    )


def _build_server_engine(url: URL) -> Engine:
    try:
        # READ COMMITTED lets each holder of the writer lock see the previous holder's writes.
        engine = create_database_engine(
            url, create_engine, isolation_level="READ COMMITTED", pool_pre_ping=True
        )
    except ImportError as error:
        raise DatabaseError(describe_missing_driver(url, error)) from None
    if engine.name == "postgresql":
        event.listen(engine, "begin", _disable_jit)
    return engine


def _disable_jit(connection: Connection) -> None:
    """JIT-compiling a query on the views takes longer than running it."""
    connection.connection.cursor().execute("SET LOCAL jit = off")
