"""Turns a database URL into an engine, for the store and for the query on a site's database."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import URL, Dialect, event, make_url
from sqlalchemy.exc import ArgumentError

from microclust.database_drivers import mysql
from microclust.errors import DatabaseError

CONNECT_TIMEOUT_SECONDS = 10

DRIVERS = {
    "sqlite": "sqlite",
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "mysql": "mysql+pymysql",
    "mariadb": "mysql+pymysql",
}

# SQLAlchemy ends a password at its first "@", and would print the remainder as the host.
_UNESCAPED_AT_SIGN = re.compile(r"(?!sqlite)[\w+]+://[^:/]*:[^@]*@(?:(?!\?\w+=).)*@")
# Connection extras that configure Airflow's own hooks.
_IGNORED_OPTIONS = ("client", "cursor", "cursorclass", "sqlalchemy_scheme")


def parse_database_url(url: str) -> URL:
    """Like `make_url`, but never takes part of a password for the host."""
    if _UNESCAPED_AT_SIGN.match(url):
        raise DatabaseError("Write @ as %40 in the password of the database URL.")
    return make_url(url)


def format_database_url(url: URL) -> str:
    """Return `url` without its password, and without its options, which may hold another."""
    return url.set(query={}).render_as_string(hide_password=True)


def build_existing_file_url(url: URL, mode: Literal["ro", "rw"]) -> URL:
    """Return a SQLite URL that, unlike `url`, does not create a missing file."""
    file_uri = Path(url.database or "").absolute().as_uri()
    return url.set(database=file_uri, query={"mode": mode, "uri": "true"})


def describe_missing_driver(url: URL, error: ImportError) -> str:
    extra = "mysql" if url.get_backend_name() == "mysql" else "postgres"
    return f"The driver {error.name} is not installed. Run: pip install 'microclust[{extra}]'"


def create_database_engine[EngineT](
    url: URL, factory: Callable[..., EngineT], **engine_options: Any
) -> EngineT:
    """Return `factory(url)`. An invalid option raises `DatabaseError`, now or on connecting."""
    with _translate_option_errors(url):
        engine = factory(_normalize_options(url), **engine_options)

    @event.listens_for(getattr(engine, "sync_engine", engine), "do_connect")
    def connect_driver(dialect: Dialect, record: Any, arguments: Any, options: Any) -> Any:
        with _translate_option_errors(url):
            if dialect.name == "mysql":
                return mysql.connect_driver(dialect, options)
            if dialect.name == "postgresql":
                # Behind PgBouncer, other clients share the session and its prepared statements.
                return dialect.connect(*arguments, **options | {"prepare_threshold": None})
            return dialect.connect(*arguments, **options)

    return engine


def _normalize_options(url: URL) -> URL:
    if url.get_backend_name() == "sqlite":
        return url
    options = url.difference_update_query(_IGNORED_OPTIONS).query
    return url.set(query={"connect_timeout": str(CONNECT_TIMEOUT_SECONDS), **options})


@contextmanager
def _translate_option_errors(url: URL) -> Iterator[None]:
    try:
        yield
    except (ArgumentError, NotImplementedError, OSError, TypeError, ValueError) as error:
        raise DatabaseError(
            f"Cannot use the database {format_database_url(url)}: {error}. "
            "Check the options in its URL, or the extras of its Airflow connection."
        ) from None
