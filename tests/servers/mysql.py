"""A private MySQL server, with its default authentication plugin and self-signed certificates."""

import getpass
import signal
from contextlib import contextmanager

import pytest

from tests.servers import CONDA_BIN_DIRECTORY, require_executable, reserve_port, run_command
from tests.servers._unprivileged import create_server_directory, run_server
from tests.servers.mariadb import MariaDB


class MySQL(MariaDB):
    def __init__(self, port, data_directory):
        super().__init__(port)
        self.data_directory = data_directory
        """Holds `ca.pem`, `client-cert.pem` and `client-key.pem`."""


@contextmanager
def start_mysql_server():
    # Debian's MariaDB also installs a `mysqld`, so PATH is not searched.
    mysqld = require_executable(str(CONDA_BIN_DIRECTORY / "mysqld"))
    port = reserve_port()
    with create_server_directory() as directory:
        # `nobody` cannot enter root's home directory, where the executable is.
        server = [
            *(mysqld, "--no-defaults", f"--user={getpass.getuser()}"),
            *(f"--datadir={directory}/data", "--innodb-redo-log-capacity=16M"),
            *("--innodb-flush-method=nosync", "--innodb-flush-log-at-trx-commit=0"),
            *("--innodb-doublewrite=OFF", "--skip-log-bin"),
        ]
        run_command([*server, "--initialize-insecure"], cwd=directory)
        command = [
            *(*server, "--bind-address=127.0.0.1", f"--port={port}", "--mysqlx=OFF"),
            *(f"--socket={directory}/socket", "--default-time-zone=+08:00"),
        ]
        with run_server(command, directory, "ready for connections", signal.SIGKILL, user=None):
            yield MySQL(port, directory / "data")


@pytest.fixture(scope="session")
def mysql():
    with start_mysql_server() as server:
        yield server
