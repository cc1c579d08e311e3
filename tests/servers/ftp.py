"""A real FTP server: pyftpdlib."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.servers import reserve_port, wait_until


@dataclass(frozen=True)
class FtpServer:
    url: str
    root_directory: Path


@pytest.fixture
def ftp_server(tmp_path):
    root_directory, port, log_path = tmp_path / "ftp", reserve_port(), tmp_path / "ftp.log"
    root_directory.mkdir()
    command = [
        *(sys.executable, "-m", "pyftpdlib", "--interface=127.0.0.1", f"--port={port}"),
        *(f"--directory={root_directory}", "--username=reader", "--password=ftp-secret"),
    ]
    with log_path.open("w") as log, subprocess.Popen(command, stderr=log) as process:
        try:
            wait_until(lambda: "starting FTP" in log_path.read_text(), f"FTP; see {log_path}")
            yield FtpServer(f"ftp://reader:ftp-secret@127.0.0.1:{port}", root_directory)
        finally:
            process.kill()
