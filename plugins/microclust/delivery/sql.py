"""A destination that executes one statement for each action on the site's own database."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Engine, TextClause, create_engine, text
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError

from microclust.database_drivers import (
    DRIVERS,
    build_existing_file_url,
    create_database_engine,
    describe_missing_driver,
    parse_database_url,
)
from microclust.delivery.destination import RefusalError, UnavailableError
from microclust.errors import MicroclustError
from microclust.store.queries.actions import Action

PARAMETER_NAMES = ("comment_id", "day", "author", "post", "category", "action_id", "verdict_id")

# Data exception, integrity constraint violation, MySQL's SIGNAL and PostgreSQL's RAISE.
_REFUSAL_SQLSTATE_PREFIXES = ("22", "23", "45", "P0001")


class SqlDestination:
    def __init__(self, url: str, *, delete: str, restore: str, timeout_seconds: int) -> None:
        self._statements = {
            "delete": _parse_statement("delete", delete),
            "restore": _parse_statement("restore", restore),
        }
        self._timeout_seconds = timeout_seconds
        self._engine = _build_engine(url, timeout_seconds)

    def send_actions(self, actions: Sequence[Action]) -> set[int]:
        unchanged_ids = set()
        with self._open_transaction() as connection:
            for action in actions:
                # `executemany` would report only the total row count.
                result = connection.execute(self._statements[action.action], _bind_action(action))
                if result.rowcount == 0:
                    unchanged_ids.add(action.action_id)
        return unchanged_ids

    def check_access(self) -> None:
        """EXPLAIN validates a statement's names and privileges, but does not accept CALL."""
        with self._open_transaction() as connection:
            for statement in self._statements.values():
                if not statement.text.upper().startswith("CALL"):
                    explanation = text(f"EXPLAIN {statement.text}")
                    connection.execute(explanation, dict.fromkeys(PARAMETER_NAMES)).close()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _open_transaction(self) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                if connection.dialect.name == "postgresql":
                    # PgBouncer rejects this setting as a connection option.
                    timeout = f"'{self._timeout_seconds}s'"
                    connection.exec_driver_sql(f"SET LOCAL statement_timeout = {timeout}")
                yield connection
        except DBAPIError as error:
            raise _translate_error(error) from None


def _parse_statement(name: str, sql: str) -> TextClause:
    statement = text(sql.strip())
    parameter_names = statement.compile().params.keys()
    if unknown_names := parameter_names - PARAMETER_NAMES:
        raise MicroclustError(
            f"The {name} statement has the unknown parameter :{min(unknown_names)}. The parameters "
            f"are :{', :'.join(PARAMETER_NAMES)}. Write a literal colon as \\:."
        )
    if "comment_id" not in parameter_names:
        raise MicroclustError(f"The {name} statement must use the parameter :comment_id.")
    return statement


def _bind_action(action: Action) -> dict[str, Any]:
    return {name: getattr(action, name) for name in PARAMETER_NAMES} | {"day": str(action.day)}


def _build_engine(url: str, timeout_seconds: int) -> Engine:
    try:
        parsed_url = parse_database_url(url)
        parsed_url = parsed_url.set(drivername=DRIVERS[parsed_url.get_backend_name()])
    except ArgumentError, KeyError, ValueError:
        # The message omits `url`, which may contain a password.
        raise MicroclustError(f"The database type must be one of {', '.join(DRIVERS)}.") from None
    options: dict[str, Any]
    match parsed_url.get_backend_name():
        case "sqlite":
            parsed_url = build_existing_file_url(parsed_url, "rw")
            options = {"timeout": timeout_seconds}
        case "postgresql":
            options = {}
        case _:
            options = {"read_timeout": timeout_seconds, "write_timeout": timeout_seconds}
    try:
        return create_database_engine(parsed_url, create_engine, connect_args=options)
    except ModuleNotFoundError as error:
        raise MicroclustError(describe_missing_driver(parsed_url, error)) from None


def _translate_error(error: DBAPIError) -> RefusalError | UnavailableError:
    sqlstate = getattr(error.orig, "sqlstate", None) or ""
    code = f"SQLSTATE {sqlstate}" if sqlstate else type(error).__name__
    # PostgreSQL's further lines quote the whole row.
    message = str(error.orig).partition("\n")[0]
    is_refusal = isinstance(error, IntegrityError) or sqlstate.startswith(
        _REFUSAL_SQLSTATE_PREFIXES
    )
    return (RefusalError if is_refusal else UnavailableError)(code, message)
