"""Opens a run's dump: files at a URL, or a query on an Airflow connection."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from microclust.errors import MicroclustError
from microclust.orchestration.secret_lookup import find_connection
from microclust.orchestration.task_errors import fail_without_retry
from microclust.orchestration.variables import AirflowVariables
from microclust.readers.file_listing import InputFile, list_files
from microclust.redaction import redact_url

if TYPE_CHECKING:
    from microclust.readers.source import CommentSource

CONNECTION_SCHEME = "connection://"
"""Followed by a connection id, this stands for a database in XComs and events, with no password."""


def list_dump_files(dump: str) -> list[InputFile]:
    return [] if dump.startswith(CONNECTION_SCHEME) else list_files(dump)


@contextmanager
def open_dump_source(dump: str, query: str | None = None) -> Iterator[CommentSource]:
    """Yield the source for `dump`. `query` defaults to the Variable microclust_source_query.

    The task is retried after an outage, or if the files change during the block, but not
    if the dump is invalid.
    """
    from microclust.readers.file_source import FileSource

    initial_files = list_dump_files(dump)
    try:
        with fail_without_retry():
            is_query = dump.startswith(CONNECTION_SCHEME)
            yield open_sql_source(dump, query) if is_query else FileSource(dump)
    finally:
        if list_dump_files(dump) != initial_files:
            raise MicroclustError(
                f"{redact_url(dump)} changed while it was being read. Write dumps under a name "
                "that ends in .part and then rename them, or raise the Variable "
                "microclust_quiet_seconds."
            )


def open_sql_source(dump: str, query: str | None) -> CommentSource:
    from microclust.orchestration.database import build_connection_url
    from microclust.readers.sql_source import SqlSource

    if not (query := query or AirflowVariables.load_values().source_query):
        raise MicroclustError(f"Set the Variable microclust_source_query to the query for {dump}.")
    connection_id = dump.removeprefix(CONNECTION_SCHEME)
    if not (connection := find_connection(connection_id)):
        raise MicroclustError(f"There is no Airflow connection {connection_id!r}.")
    return SqlSource(build_connection_url(connection), query)
