"""The steps that `microclust run` and `microclust topics` share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Engine

from microclust.cli.progress import show_progress
from microclust.readers.dump import open_source
from microclust.readers.source import CommentSource
from microclust.store.database import connect_database, open_transaction


@contextmanager
def execute_pipeline[SettingsT](
    runner: Callable[[CommentSource, Engine, SettingsT, int], int],
    dump: str,
    query: str | None,
    database_url: str | None,
    settings: SettingsT,
    machine_count: int,
) -> Iterator[tuple[Connection, int]]:
    """Call `runner` with a progress display, then yield a connection and the stored run's id."""
    with show_progress():
        source = open_source(dump, query)
        engine = connect_database(database_url)
        run_id = runner(source, engine, settings, machine_count)
    with open_transaction(engine) as connection:
        yield connection, run_id
