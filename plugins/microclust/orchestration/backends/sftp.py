"""Copies work files to and from a machine by SFTP."""

from shutil import copyfileobj
from typing import IO, TYPE_CHECKING

from paramiko import SFTPClient, SSHClient

if TYPE_CHECKING:
    from microclust.stages.workspace import Workspace

STALL_TIMEOUT_SECONDS = 120
# paramiko's `putfo` and `getfo` are fixed at 32 KiB per request, and on loopback take about 55%
# and 30% more CPU time than the copies below. OpenSSH accepts these larger requests.
WRITE_REQUEST_BYTES = 128 << 10
READ_REQUEST_BYTES = 64 << 10


def prefer_gcm_ciphers(client: SSHClient) -> None:
    """Renegotiate to AES-GCM, which takes a third less time than paramiko's default cipher."""
    transport = client.get_transport()
    options = transport.get_security_options()
    options.ciphers = sorted(options.ciphers, key=lambda cipher: "gcm" not in cipher)
    transport.renegotiate_keys()


def upload_files(
    client: SSHClient, workspace: Workspace, names: list[str], remote_directory: str
) -> list[str]:
    """Upload the files that are missing or different in `remote_directory`. Return their names."""
    uploaded_names = []
    with _open_sftp(client) as sftp:
        remote_sizes = {file.filename: file.st_size for file in sftp.listdir_attr(remote_directory)}
        for name in names:
            remote_path, size = f"{remote_directory}/{name}", workspace.get_file_size(name)
            with workspace.open_file(name) as source:
                # A JSON file has no checksum, so it is always uploaded.
                if remote_sizes.get(name) == size and not name.endswith(".json"):
                    with sftp.open(remote_path) as remote_file:
                        if _read_checksum(remote_file, size) == _read_checksum(source, size):
                            continue
                    source.seek(0)
                with sftp.open(remote_path, "wb") as target:
                    target.MAX_REQUEST_SIZE = WRITE_REQUEST_BYTES
                    target.set_pipelined()
                    copyfileobj(source, target, WRITE_REQUEST_BYTES)
            uploaded_names.append(name)
    return uploaded_names


def download_files(
    client: SSHClient, workspace: Workspace, names: list[str], remote_directory: str
) -> None:
    with _open_sftp(client) as sftp:
        for name in names:
            with (
                sftp.open(f"{remote_directory}/{name}") as source,
                workspace.create_file(name) as target,
            ):
                source.MAX_REQUEST_SIZE = READ_REQUEST_BYTES
                source.prefetch()
                copyfileobj(source, target, READ_REQUEST_BYTES)


def _open_sftp(client: SSHClient) -> SFTPClient:
    sftp = client.open_sftp()
    sftp.get_channel().settimeout(STALL_TIMEOUT_SECONDS)
    return sftp


def _read_checksum(frame_file: IO[bytes], size: int) -> bytes:
    from microclust.stages.workspace import CHECKSUM_BYTES  # Imports Polars.

    frame_file.seek(size - CHECKSUM_BYTES)
    return frame_file.read(CHECKSUM_BYTES)
