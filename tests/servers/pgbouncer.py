"""PgBouncer in transaction mode, in front of the session's PostgreSQL."""

import signal

import pytest

from tests.servers import require_executable, reserve_port
from tests.servers._unprivileged import create_server_directory, run_server


@pytest.fixture
def pgbouncer_url(postgres, postgres_url):
    """The URL of `postgres_url` through a pool in which all clients share one server session."""
    pgbouncer = require_executable("pgbouncer", "/usr/sbin")
    port = reserve_port()
    with create_server_directory() as directory:
        (directory / "pgbouncer.ini").write_text(
            f"""
            [databases]
            * = host=127.0.0.1 port={postgres.port} user=postgres
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = {port}
            unix_socket_dir =
            auth_type = any
            pool_mode = transaction
            default_pool_size = 1
            query_wait_timeout = 60
            """
        )
        with run_server([pgbouncer, "pgbouncer.ini"], directory, "process up", signal.SIGKILL):
            yield postgres_url.replace(f":{postgres.port}/", f":{port}/")
