"""A private MariaDB server. Its databases default to Latin-1, as on many production servers."""

import signal
from contextlib import contextmanager
from itertools import count

import pytest

from tests.servers import require_executable, reserve_port, run_command
from tests.servers._unprivileged import SERVER_USER, create_server_directory, run_server


class MariaDB:
    def __init__(self, port):
        self.port = port
        self._database_numbers = count()

    def execute(self, statement):
        import pymysql

        with pymysql.connect(host="127.0.0.1", port=self.port, user="root") as connection:
            connection.cursor().execute(statement)

    def create_database(self):
        """Create an empty database and return its URL."""
        name = f"test_{next(self._database_numbers)}"
        self.execute(f"CREATE DATABASE {name} CHARACTER SET latin1")
        return f"mysql://root@127.0.0.1:{self.port}/{name}"


@contextmanager
def start_mariadb_server():
    installer = require_executable("mariadb-install-db")
    mariadbd = require_executable("mariadbd", "/usr/sbin")
    port = reserve_port()
    with create_server_directory() as directory:
        options = [
            *("--no-defaults", f"--datadir={directory}/data", "--innodb-log-file-size=16M"),
            *("--innodb-flush-method=nosync", "--debug-no-sync"),
        ]
        run_command(
            [installer, *options, "--auth-root-authentication-method=normal", "--skip-test-db"],
            user=SERVER_USER,
            cwd=directory,
        )
        command = [
            *(mariadbd, *options, "--bind-address=127.0.0.1", f"--port={port}"),
            *(f"--socket={directory}/socket", "--default-time-zone=+08:00"),
        ]
        with run_server(command, directory, "ready for connections", signal.SIGKILL):
            yield MariaDB(port)


@pytest.fixture(scope="session")
def mariadb():
    with start_mariadb_server() as server:
        yield server
