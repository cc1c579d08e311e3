"""Runs database servers as `nobody` when the tests run as root, which those servers refuse."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.servers import wait_until

SERVER_USER = "nobody" if os.geteuid() == 0 else None


@contextmanager
def create_server_directory():
    """Yield a temporary directory owned by `SERVER_USER`, who cannot enter pytest's own."""
    with tempfile.TemporaryDirectory(prefix="microclust-") as directory:
        if SERVER_USER:
            shutil.chown(directory, SERVER_USER)
        yield Path(directory)


@contextmanager
def run_server(command, directory, ready_message, stop_signal, user=SERVER_USER):
    """Start a server, wait for `ready_message` in its log, and send `stop_signal` on exit."""
    log_path = directory / "server.log"
    with log_path.open("w") as log:
        server = subprocess.Popen(
            list(map(str, command)), user=user, cwd=directory, stdout=log, stderr=log
        )
    try:
        wait_until(
            lambda: ready_message in log_path.read_text() or server.poll() is not None,
            f"{command[0]} to start",
        )
        assert server.poll() is None, log_path.read_text()
        yield
    finally:
        server.send_signal(stop_signal)
        server.wait()
