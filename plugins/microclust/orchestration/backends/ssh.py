"""The SSH backend. Files are copied by SFTP, so the machines need no shared storage."""

import shlex
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from airflow.providers.ssh.hooks.ssh import SSHHook
from airflow.providers.ssh.operators.ssh import SSHOperator
from airflow.sdk import Context
from airflow.sdk.exceptions import AirflowException
from paramiko import AuthenticationException, BadHostKeyException, SSHClient, SSHException
from pydantic import Field, field_validator

from microclust.diagnostics.machine_probe import MachineRequirements
from microclust.errors import MicroclustError
from microclust.orchestration.backends import sftp
from microclust.orchestration.backends.base import JobOperator, Machine, MachineUnreachableError
from microclust.orchestration.backends.ssh_hook import HostKeySSHHook
from microclust.orchestration.secret_lookup import find_connection
from microclust.orchestration.variables import AirflowVariables

if TYPE_CHECKING:
    from microclust.stages.jobs import Job
    from microclust.stages.workspace import Workspace

RUN_DIRECTORY_SUFFIX = ".microclust-run"
CONNECT_TIMEOUT_SECONDS = 15
COMMAND_TIMEOUT_SECONDS = 300
"""For probes and clean-up commands. A job is limited only by its task's `execution_timeout`."""
NETWORK_ERRORS = (OSError, EOFError, SSHException)


class SSHMachine(Machine):
    conn_id: str = Field(min_length=1)
    python: str = Field(default="python3", min_length=1)
    work_dir: str = Field(default=".microclust/work", min_length=1)
    compress: bool = False
    """On a fast network, compression makes transfers several times slower."""

    @field_validator("python", "work_dir")
    @classmethod
    def _replace_tilde(cls, path: str) -> str:
        # Paths are quoted, so no shell expands "~". Commands and SFTP start in the home directory.
        return f".{path[1:]}" if path.startswith("~/") else path

    @property
    def name(self) -> str:
        return self.conn_id

    def create_hook(self) -> SSHHook:
        if not find_connection(self.conn_id):
            raise MicroclustError(f"Add the Airflow connection {self.conn_id!r}.")
        try:
            hook = HostKeySSHHook(self.conn_id)
        except (AirflowException, SSHException, ValueError) as error:
            raise MicroclustError(f"Correct the connection {self.conn_id!r}: {error}") from None
        hook.compress = self.compress
        hook.conn_timeout = hook.conn_timeout or CONNECT_TIMEOUT_SECONDS
        return hook

    def verify_connection(self) -> None:
        self.create_hook()

    @contextmanager
    def open_session(self) -> Iterator[SSHClient]:
        """Yield a connected client. A network error becomes `MachineUnreachableError`."""
        with _connect_client(self.create_hook()) as client:
            try:
                yield client
            except NETWORK_ERRORS as error:
                raise MachineUnreachableError(f"The connection was lost: {error!r}") from None

    def build_python_command(self, arguments: list[str]) -> str:
        # With -P, files in the home directory cannot shadow Python modules.
        return f"umask 077 && exec {shlex.join([self.python, '-P', *arguments])}"

    def get_run_directory(self, workspace: Workspace) -> str:
        return f"{self.work_dir}/{PurePosixPath(workspace.root).name}{RUN_DIRECTORY_SUFFIX}"

    def run_probe(self, requirements: MachineRequirements, work_url: str) -> None:
        with self.open_session() as client:
            try:
                _run_command(client, self.build_python_command(["-c", "import microclust"]))
            except MicroclustError as error:
                raise MicroclustError(
                    f'{error}. Install microclust there, and set "python" to its interpreter.'
                ) from None
            arguments = requirements.build_probe_arguments(self.work_dir)
            _run_command(client, self.build_python_command(arguments))

    def release_run_resources(self, workspace: Workspace) -> None:
        """Delete this run's directory, and those older than `microclust_keep_days`."""
        max_age_minutes = AirflowVariables.load_values().keep_days * 24 * 60
        delete_expired_command = (
            f"cd -- {shlex.quote(self.work_dir)} && find . -maxdepth 1 "
            f"-name '*{RUN_DIRECTORY_SUFFIX}' -mmin +{max_age_minutes} -exec rm -rf -- {{}} +"
        )
        with self.open_session() as client:
            _delete_remote_directory(client, self.get_run_directory(workspace))
            _run_command(client, delete_expired_command)


class SSHJobOperator(JobOperator[SSHMachine], SSHOperator):  # type: ignore[misc]
    """Uploads the inputs that the machine lacks, runs the job there, and downloads its outputs."""

    kind = "ssh"
    machine_class = SSHMachine

    def __init__(self, **kwargs: Any) -> None:
        # Without a pseudo-terminal, the remote process would outlive the connection.
        super().__init__(get_pty=True, cmd_timeout=None, do_xcom_push=False, **kwargs)

    def run_job(self, job: Job, machine: SSHMachine, context: Context) -> float:
        self.ssh_hook = machine.create_hook()
        directory = f"{machine.get_run_directory(job.workspace)}/{job.shard_index}"
        arguments = ["-m", "microclust.stages", job.stage, directory, str(job.shard_index)]
        with _connect_client(self.ssh_hook) as client:
            try:
                start_time = time.perf_counter()
                self._upload_inputs(client, job, directory)
                upload_seconds = time.perf_counter() - start_time

                self.run_ssh_client_command(client, machine.build_python_command(arguments))

                start_time = time.perf_counter()
                sftp.download_files(client, job.workspace, job.list_output_files(), directory)
                self._log_transfer("Downloaded", job, job.list_output_files())
                return upload_seconds + time.perf_counter() - start_time
            except (*NETWORK_ERRORS, AirflowException) as error:
                # A remote file may be the cause, so a retry starts from an empty directory.
                with suppress(*NETWORK_ERRORS, MicroclustError):
                    _delete_remote_directory(client, directory)
                raise MicroclustError(
                    f"{job.stage} failed on {machine.name}: {error}. "
                    "The task's retry uses the next machine."
                ) from error

    def raise_for_status(self, exit_status: int, stderr: bytes, context: Any = None) -> None:
        if exit_status == -1:
            raise SSHException("the job was killed, or the connection was lost")
        super().raise_for_status(exit_status, stderr)

    def on_kill(self) -> None:
        if "ssh_hook" in vars(self):
            super().on_kill()

    def _upload_inputs(self, client: SSHClient, job: Job, directory: str) -> None:
        sftp.prefer_gcm_ciphers(client)
        _run_command(client, f"umask 077 && mkdir -p -- {shlex.quote(directory)}")
        uploaded_names = sftp.upload_files(client, job.workspace, job.list_input_files(), directory)
        self._log_transfer("Uploaded", job, uploaded_names)

    def _log_transfer(self, verb: str, job: Job, names: list[str]) -> None:
        byte_count = sum(map(job.workspace.get_file_size, names))
        self.log.info("%s %s bytes: %s.", verb, f"{byte_count:,}", ", ".join(names))


def _connect_client(hook: SSHHook) -> SSHClient:
    try:
        return hook.get_conn()
    except NETWORK_ERRORS as error:
        raise MachineUnreachableError(f"{error}. {_suggest_remedy(error, hook)}") from None


def _run_command(client: SSHClient, command: str) -> None:
    """Run a short `command`. If it fails, raise the last line of its standard error."""
    _, _, stderr = client.exec_command(command, timeout=COMMAND_TIMEOUT_SECONDS)
    lines = stderr.read().decode(errors="replace").strip().splitlines()
    if exit_status := stderr.channel.recv_exit_status():
        raise MicroclustError(lines[-1] if lines else f"A command exited with status {exit_status}")


def _delete_remote_directory(client: SSHClient, directory: str) -> None:
    _run_command(client, shlex.join(["rm", "-rf", "--", directory]))


def _suggest_remedy(error: Exception, hook: SSHHook) -> str:
    if isinstance(error, BadHostKeyException) or "known_hosts" in str(error):
        return "Put the machine's public host key in the connection's extra \"host_key\"."
    if isinstance(error, AuthenticationException) or "authentication" in str(error):
        return f"Check the connection's login and key, and {hook.username}'s authorized_keys."
    return f"Check that sshd is running at {hook.remote_host}:{hook.port}."
