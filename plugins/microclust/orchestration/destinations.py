"""Builds destinations from the Variable `microclust_destinations` and Airflow connections."""

from typing import TYPE_CHECKING

from airflow.sdk import Connection

from microclust.delivery.settings import DestinationSettings, ParsedDestinations, parse_destinations
from microclust.errors import MicroclustError
from microclust.orchestration.secret_lookup import find_connection, find_variable

if TYPE_CHECKING:
    import httpx2

    from microclust.delivery.destination import Destination

DESTINATIONS_VARIABLE = "microclust_destinations"
HTTP_SCHEMES = ("http", "https")


def load_destinations() -> ParsedDestinations:
    """There are no destinations while the Variable is unset."""
    document = find_variable(DESTINATIONS_VARIABLE) or ""
    try:
        return parse_destinations(document)
    except MicroclustError as error:
        raise MicroclustError(format_variable_error(str(error))) from None


def format_variable_error(message: str) -> str:
    return f"Correct the Variable {DESTINATIONS_VARIABLE}. {message}"


def create_destination(settings: DestinationSettings) -> Destination:
    # These import Polars and SQLAlchemy, which DAG parsing does not need.
    from microclust.delivery.sql import SqlDestination
    from microclust.delivery.webhook import WebhookDestination
    from microclust.orchestration.database import build_connection_url

    if (connection := find_connection(settings.connection)) is None:
        raise MicroclustError(f"There is no Airflow connection {settings.connection!r}.")
    if settings.delete is not None and settings.restore is not None:
        return SqlDestination(
            build_connection_url(connection),
            delete=settings.delete,
            restore=settings.restore,
            timeout_seconds=settings.timeout_seconds,
        )
    # Without the HTTP provider, `airflow connections add` stores the type http as generic.
    host_scheme, _, _ = (connection.host or "").partition("://")
    if connection.conn_type not in HTTP_SCHEMES and host_scheme not in HTTP_SCHEMES:
        raise MicroclustError(
            f"The connection {settings.connection!r} has the type {connection.conn_type}. "
            "A webhook needs the type http, and a database needs the statements delete and restore."
        )
    return WebhookDestination(
        build_webhook_url(connection),
        connection.password or "",
        headers={name: str(value) for name, value in connection.extra_dejson.items()},
        timeout_seconds=settings.timeout_seconds,
    )


def build_webhook_url(connection: Connection) -> httpx2.URL:
    import httpx2

    host, schema = connection.host or "", connection.schema or ""
    # Airflow's form stores the scheme in `schema`, and a connection URI stores the path there.
    scheme, path = (schema, "") if schema in HTTP_SCHEMES else (connection.conn_type, schema)
    base_url = host if "://" in host else f"{scheme}://{host}"
    try:
        url = httpx2.URL(f"{base_url}/{path}" if path else base_url)
    except httpx2.InvalidURL:
        raise MicroclustError(f"The host of {connection.conn_id!r} is not a valid URL.") from None
    return url.copy_with(port=connection.port) if connection.port else url
