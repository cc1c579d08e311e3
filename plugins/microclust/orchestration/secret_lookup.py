"""Reads Variables and connections, and tells an outage from an absent value.

`Variable.get` and `Connection.get` report any error of a secrets backend as "not found". A default
would then select another dump, other machines or an empty SQLite file.
"""

import logging
from typing import Any

from airflow.sdk import Connection
from airflow.sdk._shared.secrets_backend.base import call_secrets_backend_method
from airflow.sdk.exceptions import AirflowRuntimeError, ErrorType
from airflow.sdk.execution_time import context, supervisor
from airflow.sdk.execution_time.comms import ErrorResponse, GetConnection, GetVariable
from airflow.sdk.execution_time.secrets.execution_api import ExecutionAPISecretsBackend
from airflow.sdk.log import _supervisor_comms, mask_secret

from microclust.errors import RetryableError

log = logging.getLogger(__name__)

type Request = GetConnection | GetVariable


def find_variable(key: str) -> str | None:
    """Return the Variable `key`, or None if every backend answers that it has none."""
    value: str | None = _search_backends(GetVariable(key=key), f"the Variable {key}")
    if value:
        mask_secret(value, key)
    return value


def find_connection(conn_id: str) -> Connection | None:
    """Return the connection `conn_id`, or None if every backend answers that it has none."""
    request = GetConnection(conn_id=conn_id)
    connection: Connection | None = _search_backends(request, f"the connection {conn_id}")
    if connection:
        context._mask_connection_secrets(connection)
    return connection


def _search_backends(request: Request, description: str) -> Any:
    """Stop at the first error, since that backend's value would override those after it."""
    try:
        for backend in supervisor.ensure_secrets_backend_loaded():
            if (value := _query_backend(backend, request)) is not None:
                return value
    except Exception as error:  # Each backend raises its own exception types.
        # The error's text may quote secrets, so it is kept from the review page.
        log.exception("Cannot read %s", description)
        raise RetryableError(
            f"Cannot read {description}: Airflow's secrets backend failed with "
            f"{type(error).__name__}. Restore the backend, and try again."
        ) from None
    return None


def _query_backend(backend: Any, request: Request) -> Any:
    if isinstance(backend, ExecutionAPISecretsBackend):
        return _query_execution_api(request)
    method = backend.get_variable if isinstance(request, GetVariable) else backend.get_connection
    return call_secrets_backend_method(
        method, team_name=context._current_team_name, **request.model_dump(exclude={"type"})
    )


def _query_execution_api(request: Request) -> Any:
    """Ask the API server directly, because Airflow's backend for it also discards errors."""
    comms: Any = _supervisor_comms()
    try:
        response = comms.send(request)
        if isinstance(response, ErrorResponse):
            raise AirflowRuntimeError(response)
    except AirflowRuntimeError as error:
        if error.error.error in (ErrorType.VARIABLE_NOT_FOUND, ErrorType.CONNECTION_NOT_FOUND):
            return None
        raise
    if isinstance(request, GetVariable):
        return response.value
    return context._process_connection_result_conn(response)
