import json
import random

import pytest

from microclust.orchestration.backends import sftp
from microclust.orchestration.backends.ssh import SSHMachine
from microclust.stages.workspace import Workspace

pytestmark = pytest.mark.ssh

FILE_SIZES = [0, 1, sftp.READ_REQUEST_BYTES, sftp.WRITE_REQUEST_BYTES + 1, 5_000_003]


@pytest.mark.parametrize(
    ("compress", "extra", "expected_cipher"),
    [
        (False, {}, "aes128-gcm@openssh.com"),
        (True, {}, "aes128-gcm@openssh.com"),
        (False, {"ciphers": ["aes256-ctr"]}, "aes256-ctr"),
    ],
)
def test_upload_and_download_round_trip(
    sshd, tmp_path, monkeypatch, compress, extra, expected_cipher
):
    connection = sshd.connection
    connection["extra"] |= extra
    monkeypatch.setenv("AIRFLOW_CONN_MACHINE", json.dumps(connection))
    contents = {f"file-{size}": random.Random(size).randbytes(size) for size in FILE_SIZES}
    source, destination = Workspace(tmp_path / "source"), Workspace(tmp_path / "destination")
    for name, content in contents.items():
        with source.create_file(name) as file:
            file.write(content)
    sshd.work_directory.mkdir()

    with SSHMachine(**sshd.entry, compress=compress).open_session() as client:
        sftp.prefer_gcm_ciphers(client)
        sftp.upload_files(client, source, list(contents), str(sshd.work_directory))
        sftp.download_files(client, destination, list(contents), str(sshd.work_directory))
        assert client.get_transport().local_cipher == expected_cipher

    downloaded = {path.name: path.read_bytes() for path in (tmp_path / "destination").iterdir()}
    assert downloaded == contents
