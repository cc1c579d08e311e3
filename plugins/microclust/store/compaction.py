"""Reclaims the space of deleted rows. These statements cannot run in a transaction."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Engine, Table

from microclust.errors import DatabaseError
from microclust.store.database import translate_database_errors
from microclust.store.tables import metadata

_SQLITE_INCREMENTAL_VACUUM = 2


def reclaim_space(engine: Engine, tables: Iterable[Table], *, rewrites_tables: bool) -> None:
    """Shrink a SQLite file, or free the space of a server's `tables` for their next rows.

    With `rewrites_tables`, a server also returns that space to the file system.
    """
    with _connect_without_transaction(engine) as connection:
        names = _format_table_names(connection, tables)
        match engine.dialect.name:
            case "sqlite":
                _shrink_sqlite_file(connection)
            case "postgresql":
                # FULL would otherwise queue behind a long query, and block every later one.
                connection.exec_driver_sql(f"VACUUM (FULL {rewrites_tables}, SKIP_LOCKED) {names}")
            case "mysql" if rewrites_tables:
                connection.exec_driver_sql(f"OPTIMIZE TABLE {names}").all()


def purge_deleted_rows(engine: Engine) -> None:
    """Remove deleted values from a SQLite file and its log, and from the planner's samples."""
    with _connect_without_transaction(engine) as connection:
        match engine.dialect.name:
            case "sqlite":
                # A manual ANALYZE stores samples of each index there.
                connection.exec_driver_sql("DROP TABLE IF EXISTS sqlite_stat4")
                _rewrite_sqlite_file(connection)
                is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
                if is_busy:
                    raise DatabaseError(
                        "The rows are erased, but an open transaction keeps their old pages in "
                        f"{engine.url.database}. End it, and run this command again."
                    )
            case "postgresql":
                names = _format_table_names(connection, metadata.sorted_tables)
                connection.exec_driver_sql(f"VACUUM (ANALYZE) {names}")


@contextmanager
def _connect_without_transaction(engine: Engine) -> Iterator[Connection]:
    with translate_database_errors(engine), engine.connect() as connection:
        yield connection.execution_options(isolation_level="AUTOCOMMIT")


def _format_table_names(connection: Connection, tables: Iterable[Table]) -> str:
    return ", ".join(map(connection.dialect.identifier_preparer.format_table, tables))


def _shrink_sqlite_file(connection: Connection) -> None:
    """Rewrite the file once. After that, the cost is proportional to the freed pages."""
    if connection.exec_driver_sql("PRAGMA auto_vacuum").scalar() == _SQLITE_INCREMENTAL_VACUUM:
        # The pragma frees one page per step, and only `executescript` steps it to the end.
        connection.connection.cursor().executescript("PRAGMA incremental_vacuum")
    else:
        _rewrite_sqlite_file(connection)


def _rewrite_sqlite_file(connection: Connection) -> None:
    connection.exec_driver_sql(f"PRAGMA auto_vacuum = {_SQLITE_INCREMENTAL_VACUUM}")
    connection.exec_driver_sql("VACUUM")
