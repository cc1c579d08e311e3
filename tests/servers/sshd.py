"""Real sshd servers on loopback, each with its own keys and work directory."""

import getpass
import os
import shlex
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest

from microclust.paths import get_cache_directory
from tests.servers import require_executable, reserve_port, run_command, wait_until

# A job's command line is `python -P -m microclust.stages STAGE WORKSPACE SHARD`.
# rmdir is atomic, so exactly one job triggers the fault.
PYTHON_WRAPPER = """\
#!/bin/sh
[ "$4" = {stage} ] && rmdir "$0.armed" 2>/dev/null || exec {python} "$@"
STAGE="$4" WORKSPACE="$5" SHARD="$6"
run_job() {{ {python} -m microclust.stages "$STAGE" "$WORKSPACE" "$SHARD"; }}
{script}
"""


def require_sshd():
    """Return the path of sshd, and create the privilege separation directory that root needs."""
    path = require_executable("sshd", "/usr/sbin")
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    return path


class Sshd:
    """A clustering machine. Its Python is a wrapper script, so that tests can inject faults."""

    def __init__(self, directory, name, command_prefix=()):
        self.directory = directory
        self.name = name
        self.command_prefix = command_prefix
        self.port = reserve_port()
        self.python = directory / "python"
        self.work_directory = directory / "work"
        self.process = None
        directory.mkdir(mode=0o700, parents=True)
        keygen = require_executable("ssh-keygen")
        for key_name in ("host_key", "client_key"):
            run_command([keygen, "-t", "ed25519", "-N", "", "-f", directory / key_name])
        self.inject_fault(stage="", script="")

    @property
    def connection(self):
        """The fields of this machine's Airflow connection."""
        return {
            "conn_type": "ssh",
            "host": "127.0.0.1",
            "port": self.port,
            "login": getpass.getuser(),
            "extra": {
                "key_file": str(self.directory / "client_key"),
                "host_key": (self.directory / "host_key.pub").read_text(),
                "look_for_keys": False,
            },
        }

    @property
    def entry(self):
        """This machine's entry in the Variable `microclust_machines`."""
        paths = {"python": str(self.python), "work_dir": str(self.work_directory)}
        return {"kind": "ssh", "conn_id": self.name, **paths}

    def inject_fault(self, stage, script):
        """Run the shell `script` instead of the next job of `stage`.

        `script` can call `run_job` to run the real job, and read `$WORKSPACE`.
        """
        python = shlex.quote(sys.executable)
        self.python.write_text(
            PYTHON_WRAPPER.format(stage=shlex.quote(stage), python=python, script=script)
        )
        self.python.chmod(0o700)
        if stage:
            Path(f"{self.python}.armed").mkdir(exist_ok=True)

    def start(self):
        config_path, log_path = self.directory / "sshd_config", self.directory / "sshd.log"
        config_path.write_text(
            f"""
            ListenAddress 127.0.0.1:{self.port}
            HostKey "{self.directory}/host_key"
            AuthorizedKeysFile "{self.directory}/client_key.pub"
            AuthenticationMethods publickey
            PidFile none
            StrictModes no
            Subsystem sftp internal-sftp
            SetEnv "HOME={self.directory}" "MICROCLUST_CACHE={get_cache_directory()}"
            """
        )
        log_path.touch()
        self.process = subprocess.Popen(
            [*self.command_prefix, require_sshd(), "-D", "-E", log_path, "-f", config_path]
        )
        wait_until(lambda: "listening" in log_path.read_text(), f"sshd to start; see {log_path}")
        return self

    def kill(self):
        """Send SIGKILL to the server and all its descendants, to simulate a machine crash."""
        import psutil

        if self.process.poll() is None:
            server = psutil.Process(self.process.pid)
            for process in [server, *server.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


@contextmanager
def start_machines(directory, *names):
    """Yield a running `Sshd` for each name, each in a subdirectory of `directory`."""
    with ExitStack() as stack:
        yield [stack.enter_context(Sshd(directory / name, name)) for name in names]


def register_machines(airflow, machines):
    """Add a connection for each of `machines`, and list them in `microclust_machines`."""
    for machine in machines:
        airflow.set_connection(machine.name, **machine.connection)
    airflow.set_variable("microclust_machines", [machine.entry for machine in machines])


def list_remaining_files(machines):
    return [path for machine in machines for path in machine.work_directory.glob("*")]


@pytest.fixture
def sshd(tmp_path):
    with Sshd(tmp_path / "machine", "machine") as machine:
        yield machine
