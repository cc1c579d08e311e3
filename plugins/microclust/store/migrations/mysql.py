"""Upgrades on MySQL and MariaDB, which cannot roll DDL back.

Both servers resolve grants and dependent views by name, so these outlive a dropped view.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Table, event, inspect
from sqlalchemy.schema import CreateTable, CreateView, DropView

from microclust.errors import DatabaseError

_LOCK_TIMEOUT_SECONDS = 600

_ALREADY_APPLIED_ERRORS = {
    1050,  # The table exists.
    1051,  # The table to drop does not exist.
    1054,  # The column to rename does not exist.
    1060,  # The column exists.
    1061,  # The index exists.
    1091,  # The column, index or constraint to drop does not exist.
    1826,  # The constraint exists.
    3821,  # The check constraint to drop does not exist (MySQL).
    3822,  # The check constraint exists (MySQL).
}


def acquire_migration_lock(connection: Connection) -> None:
    """Block until no other upgrade is running. The lock ends with the connection."""
    statement = f"SELECT GET_LOCK('microclust', {_LOCK_TIMEOUT_SECONDS})"
    if not connection.exec_driver_sql(statement).scalar():
        raise DatabaseError(
            f"Timed out after {_LOCK_TIMEOUT_SECONDS} s waiting for another process to upgrade "
            "the database. Try again when it has finished."
        )


@contextmanager
def wrap_upgrade(connection: Connection, views: Sequence[CreateView]) -> Iterator[None]:
    """Replace `views`, and skip the DDL that an interrupted upgrade already applied."""
    for view in reversed(views):
        connection.execute(DropView(view.table, if_exists=True))
    event.listen(connection.engine, "do_execute", _execute_unapplied_statement)
    try:
        yield
    finally:
        event.remove(connection.engine, "do_execute", _execute_unapplied_statement)
    for view in views:
        connection.execute(view)


def _execute_unapplied_statement(
    cursor: Any, statement: str, parameters: Any, context: Any
) -> bool:
    """Execute a DDL statement. Return False for any other, which SQLAlchemy then executes."""
    if not context.isddl:
        return False
    try:
        cursor.execute(statement, parameters)
    except context.dialect.loaded_dbapi.Error as error:
        if error.args[0] not in _ALREADY_APPLIED_ERRORS:
            raise
        if isinstance(construct := context.compiled.statement, CreateTable):
            _require_columns(context.root_connection, construct.element)
    return True


def _require_columns(connection: Connection, table: Table) -> None:
    """Refuse to adopt another application's table that has the same name as `table`."""
    existing_names = {column["name"] for column in inspect(connection).get_columns(table.name)}
    if not existing_names.issuperset(table.c.keys()):
        raise DatabaseError(
            f"The database already has a table `{table.name}` that microclust did not create. "
            "Give microclust a separate database."
        )
