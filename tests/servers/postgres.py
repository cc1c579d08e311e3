"""A private PostgreSQL server."""

import signal
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

from tests.servers import require_executable, reserve_port, run_command
from tests.servers._unprivileged import SERVER_USER, create_server_directory, run_server


class Postgres:
    def __init__(self, port):
        self.port = port
        self.url = f"postgresql://postgres@127.0.0.1:{port}"
        self._database_numbers = count()

    def execute(self, statement):
        import psycopg

        with psycopg.connect(f"{self.url}/postgres", autocommit=True) as connection:
            connection.execute(statement)

    def create_database(self):
        """Create an empty database and return its URL."""
        name = f"test_{next(self._database_numbers)}"
        self.execute(f"CREATE DATABASE {name}")
        return f"{self.url}/{name}"


@contextmanager
def start_postgres_server():
    debian_directories = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    initdb = Path(require_executable("initdb", *debian_directories)).resolve()
    port = reserve_port()
    with create_server_directory() as directory:
        options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8"]
        run_command([initdb, *options, "--no-sync", "data"], user=SERVER_USER, cwd=directory)
        command = [
            *(initdb.with_name("postgres"), "-D", directory / "data"),
            *("--listen-addresses=127.0.0.1", f"--port={port}", "--unix-socket-directories="),
            *("--fsync=off", "--max-connections=200"),
        ]
        with run_server(command, directory, "ready to accept connections", signal.SIGQUIT):
            yield Postgres(port)


@pytest.fixture(scope="session")
def postgres():
    with start_postgres_server() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    return postgres.create_database()
