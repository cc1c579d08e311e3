"""The source that runs a query on the site's database."""

import asyncio
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from queue import Queue, ShutDown
from uuid import uuid4
from zoneinfo import ZoneInfo

from sqlalchemy import URL, Connection, create_engine, text
from sqlalchemy.exc import ArgumentError, DBAPIError, ResourceClosedError
from sqlalchemy.pool import NullPool

from microclust.database_drivers import (
    DRIVERS,
    build_existing_file_url,
    create_database_engine,
    describe_missing_driver,
    format_database_url,
    parse_database_url,
)
from microclust.errors import DatabaseError, MicroclustError
from microclust.readers.row_stream import BATCH_ROWS, RowBatch, make_row_stream
from microclust.readers.source import RecordStream, prefix_errors
from microclust.settings import DailyRunSettings

# asyncmy is compiled, and fetches rows ten times faster than PyMySQL.
STREAMING_DRIVERS = DRIVERS | dict.fromkeys(("mysql", "mariadb"), "mysql+asyncmy")

type Producer = Callable[[Connection], Iterator[RowBatch]]


class SqlSource:
    """The rows of one query, streamed in a read-only transaction."""

    def __init__(self, url: str, query: str) -> None:
        try:
            parsed_url = parse_database_url(url)
            driver = STREAMING_DRIVERS[parsed_url.get_backend_name()]
        except ArgumentError, KeyError, ValueError:
            # The message omits the URL, which may hold a password.
            raise MicroclustError(
                "A query needs a database URL such as postgresql://user:password@host/name, "
                "mysql://user:password@host/name or sqlite:///path/to/file.db."
            ) from None
        self._url = parsed_url.set(drivername=driver)
        if driver == "sqlite":
            self._url = build_existing_file_url(self._url, "ro")
        self._statement = text(query)
        self.name = format_database_url(parsed_url)
        # A table can change at any time, so no earlier result may be reused.
        self.fingerprint = uuid4().hex

    def iter_streams(self, settings: DailyRunSettings) -> Generator[RecordStream]:
        day, zone = settings.get_day(), ZoneInfo(settings.timezone)
        parameters = compute_day_parameters(day, zone)
        if unknown_names := self._statement.compile().params.keys() - parameters.keys():
            raise MicroclustError(
                f"The query has the unknown parameter :{min(unknown_names)}. The parameters are "
                f"{', '.join(f':{name}' for name in parameters)}. Write a literal colon as \\:."
            )
        if self._url.drivername == "sqlite":
            # SQLite compares times as text, and SQLAlchemy would append microseconds.
            parameters = {
                name: str(value) if isinstance(value, datetime) else value
                for name, value in parameters.items()
            }

        def fetch_batches(connection: Connection) -> Iterator[RowBatch]:
            """Yield the header as a batch of one row, and then the rows."""
            _begin_read_only(connection, datetime.combine(day, time(), zone))
            streaming = connection.execution_options(yield_per=BATCH_ROWS)
            result = streaming.execute(self._statement, parameters)
            # Closing a MySQL cursor would first fetch every remaining row.
            with nullcontext() if connection.dialect.name == "mysql" else result:
                yield [list(result.keys())]
                yield from result.partitions(BATCH_ROWS)

        with prefix_errors(self.name), closing(self._iter_batches(fetch_batches)) as batches:
            [header] = next(batches)
            yield replace(make_row_stream("SQL query", header, batches, settings), name=self.name)

    def _iter_batches(self, producer: Producer) -> Generator[RowBatch]:
        """Run `producer` on a new connection, and translate the driver's errors."""
        try:
            if self._url.get_dialect().is_async:
                yield from _produce_with_async_driver(self._url, producer)
            else:
                engine = create_database_engine(self._url, create_engine, poolclass=NullPool)
                with engine.connect() as connection:
                    yield from producer(connection)
        except ModuleNotFoundError as error:
            raise MicroclustError(describe_missing_driver(self._url, error)) from None
        except ResourceClosedError:
            raise MicroclustError("The query returns no rows. It must be a SELECT.") from None
        except DBAPIError as error:
            raise DatabaseError(f"Cannot query {self.name}: {str(error.orig).strip()}") from None


def compute_day_parameters(day: date, zone: ZoneInfo) -> dict[str, datetime | int | str]:
    """Return the bounds of `day` in `zone` as local times, UTC times and Unix times."""
    parameters: dict[str, datetime | int | str] = {}
    for name, bound_day in (("start", day), ("end", day + timedelta(days=1))):
        midnight = datetime.combine(bound_day, time(), zone)
        parameters[name] = midnight.replace(tzinfo=None)
        parameters[f"{name}_utc"] = midnight.astimezone(UTC).replace(tzinfo=None)
        parameters[f"{name}_unix"] = int(midnight.timestamp())
    return parameters


def _produce_with_async_driver(url: URL, producer: Producer) -> Iterator[RowBatch]:
    """Run `producer` in a thread with an event loop.

    asyncmy buffers without limit while its loop runs. The full queue blocks the loop, which is
    what bounds memory.
    """
    from sqlalchemy.ext.asyncio import create_async_engine

    queue: Queue[RowBatch] = Queue(maxsize=1)

    def fill_queue(connection: Connection) -> None:
        try:
            for batch in producer(connection):
                queue.put(batch)
        finally:
            connection.invalidate()  # Drops the socket, with any unread rows.

    async def run_producer() -> None:
        engine = create_database_engine(url, create_async_engine, poolclass=NullPool)
        async with engine.connect() as connection:
            await connection.run_sync(fill_queue)

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(asyncio.run, run_producer())
        future.add_done_callback(lambda _: queue.shutdown())
        try:
            while True:
                yield queue.get()
        except ShutDown:
            future.result()
        finally:
            queue.shutdown(immediate=True)


def _begin_read_only(connection: Connection, start: datetime) -> None:
    """Also use the zone of `start` for the session, in which zone-aware columns are compared."""
    match connection.dialect.name:
        case "postgresql":
            connection.execute(text("SET TRANSACTION READ ONLY"))
            set_zone = text("SELECT set_config('TimeZone', :zone, true)")
            connection.execute(set_zone, {"zone": str(start.tzinfo)})
        case "mysql":
            # Zone names need tables that most servers do not load.
            connection.execute(text("SET time_zone = :offset"), {"offset": f"{start:%:z}"})
            # The server drops a client that reads no rows for this many seconds.
            connection.execute(text("SET net_write_timeout = 600"))
            connection.execute(text("SET SESSION TRANSACTION READ ONLY"))
