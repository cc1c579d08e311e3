"""An `sftp://` server's host key, against a real sshd."""

import pytest

from microclust import MicroclustError
from microclust.readers.file_listing import list_files


@pytest.fixture(autouse=True)
def user_known_hosts(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".ssh").mkdir()
    return tmp_path / ".ssh/known_hosts"


def test_first_host_key_is_recorded_and_a_changed_one_is_rejected(sshd, sftp_url):
    url = f"{sftp_url}{sshd.directory}/host_key.pub"
    assert list_files(url) == list_files(url) != []
    sshd.kill()
    (sshd.directory / "client_key").copy(sshd.directory / "host_key")
    for name in ("host_key.pub", "sshd.log"):
        (sshd.directory / name).unlink()
    sshd.start()
    with pytest.raises(MicroclustError, match=r"is not the one in .*home/known_hosts"):
        list_files(url)


@pytest.mark.parametrize("prefix", ["", "zip://*::"])
def test_key_that_contradicts_the_users_known_hosts_is_rejected(
    sshd, sftp_url, user_known_hosts, prefix
):
    other_key = (sshd.directory / "client_key.pub").read_text()
    user_known_hosts.write_text(f"[127.0.0.1]:{sshd.port} {other_key}")
    with pytest.raises(MicroclustError, match=r"is not the one in ~/\.ssh/known_hosts"):
        list_files(f"{prefix}{sftp_url}/dump.zip")
