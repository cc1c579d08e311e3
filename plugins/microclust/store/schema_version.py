"""The schema revision of a database. Imports no Alembic, since every command runs this check."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import OperationalError

from microclust.store import views

VERSION_TABLE = "microclust_version"
"""Not Alembic's default, since Airflow may share the database."""

MIGRATIONS_DIRECTORY = Path(__file__).with_name("migrations")
HEAD_REVISION = max(
    path.name.partition("_")[0] for path in MIGRATIONS_DIRECTORY.glob("versions/[0-9]*.py")
)

_MYSQL_TABLE_ACCESS_DENIED = 1142


def get_revision(connection: Connection) -> str | None:
    """Return the last revision applied, or None if there is none."""
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    revision: str | None = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    return revision


def is_schema_current(connection: Connection) -> bool:
    """Return whether the last upgrade reached `HEAD_REVISION` and created its last view."""
    if get_revision(connection) != HEAD_REVISION:
        return False
    try:
        return inspect(connection).has_table(views.definitions[-1].table.name)
    except OperationalError as error:
        # A role that may read only some views can neither check nor finish an upgrade.
        if error.orig and error.orig.args[0] == _MYSQL_TABLE_ACCESS_DENIED:
            return True
        raise
