"""Upgrades on SQLite, which alters a table by copying it, dropping it and renaming the copy."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import Connection, inspect
from sqlalchemy.exc import OperationalError
from sqlalchemy.schema import CreateView

from microclust.errors import DatabaseError


def acquire_migration_lock(connection: Connection) -> None:
    """Begin the write transaction, after the pragmas that have no effect inside one."""
    connection.exec_driver_sql("PRAGMA page_size = 16384")
    _enable_write_ahead_log(connection)
    # A rebuild drops a table that other tables reference.
    connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
    connection.exec_driver_sql("BEGIN IMMEDIATE")


def _enable_write_ahead_log(connection: Connection) -> None:
    """Switch to WAL mode, in which a load does not block readers."""
    try:
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    except OperationalError as error:
        # Of concurrent switches one succeeds, and the others fail without the busy timeout.
        if getattr(error.orig, "sqlite_errorname", None) != "SQLITE_BUSY":
            raise


@contextmanager
def wrap_upgrade(connection: Connection, views: Sequence[CreateView]) -> Iterator[None]:
    """Replace `views`, and restore what a table rebuild would break or discard."""
    with (
        _check_foreign_keys(connection),
        _preserve_sequences(connection),
        _replace_views(connection, views),
    ):
        yield


@contextmanager
def _replace_views(connection: Connection, views: Sequence[CreateView]) -> Iterator[None]:
    """Drop every view and trigger, then create `views` and the users' own from their SQL."""
    objects = connection.exec_driver_sql(
        "SELECT type, name, sql FROM sqlite_master WHERE type IN ('trigger', 'view') ORDER BY type"
    ).all()
    quote = connection.dialect.identifier_preparer.quote_identifier
    for kind, name, _ in objects:
        connection.exec_driver_sql(f"DROP {kind} {quote(name)}")
    yield
    for view in views:
        connection.execute(view)
    view_names = {view.table.name for view in views}
    # Views first, since a trigger may be defined on one.
    for kind, name, definition in sorted(objects, key=lambda row: row.type == "trigger"):
        if kind == "trigger" or name not in view_names:
            connection.exec_driver_sql(definition)


@contextmanager
def _preserve_sequences(connection: Connection) -> Iterator[None]:
    """Restore AUTOINCREMENT counters. A rebuild resets one to the greatest id still stored."""
    before = _read_sequences(connection)
    yield
    after, table_names = _read_sequences(connection), inspect(connection).get_table_names()
    for name, value in before.items():
        if name in table_names and after.get(name, 0) < value:
            connection.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (name,))
            connection.exec_driver_sql("INSERT INTO sqlite_sequence VALUES (?, ?)", (name, value))


def _read_sequences(connection: Connection) -> dict[str, int]:
    if not inspect(connection).has_table("sqlite_sequence"):
        return {}
    rows = connection.exec_driver_sql("SELECT name, seq FROM sqlite_sequence")
    return {row.name: row.seq for row in rows}


@contextmanager
def _check_foreign_keys(connection: Connection) -> Iterator[None]:
    """Fail on new violations only: the sqlite3 shell lets users insert rows with no parent."""
    before = _count_violations(connection)
    yield
    if violations := _count_violations(connection) - before:
        raise DatabaseError(
            f"The upgrade was rolled back: it violates a foreign key of {', '.join(violations)}."
        )


def _count_violations(connection: Connection) -> Counter[str]:
    return Counter(connection.exec_driver_sql("PRAGMA foreign_key_check").scalars())
