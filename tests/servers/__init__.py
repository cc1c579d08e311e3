"""Real servers for tests, on loopback only."""

import atexit
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

REPO = Path(__file__).parents[2]
CONDA_BIN_DIRECTORY = Path.home() / ".cache/microclust-servers/bin"
"""Where `.ci/install-servers` installs the executables from conda-forge."""


def skip_unavailable(reason):
    """Skip a test whose server is unavailable, or fail it when CI=true."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def require_executable(name, *extra_directories):
    """Return the path of the executable `name`, searching PATH and then `extra_directories`."""
    search_path = os.pathsep.join([os.environ["PATH"], *map(str, extra_directories)])
    return shutil.which(name, path=search_path) or skip_unavailable(
        f"{name} is not installed; run .ci/install-servers"
    )


def run_command(command, *, check=True, **options):
    """Run `command` and capture its output, which becomes the failure message if `check` fails."""
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert not (check and result.returncode), result.stdout + result.stderr
    return result


def reserve_port():
    """Return a loopback port that stays reserved until this process exits.

    The reserving socket is bound but never listens. Linux then assigns the port to no other
    process, refuses connections to it, and lets a server that sets SO_REUSEADDR listen on it.
    """
    reservation = socket.socket()
    atexit.register(reservation.close)
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("127.0.0.1", 0))
    return reservation.getsockname()[1]


def wait_until(condition, description, *, timeout_seconds=300, poll_seconds=0.2):
    """Poll until `condition()` is truthy, and return its value."""
    deadline = time.monotonic() + timeout_seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"Timed out after {timeout_seconds} s waiting for {description}")
        time.sleep(poll_seconds)
    return value
