"""SFTP access, through fsspec, to the sshd fixture."""

import getpass

import pytest
from fsspec.config import conf
from fsspec.implementations.sftp import SFTPFileSystem


@pytest.fixture
def sftp_url(sshd, monkeypatch):
    """The URL of the server's root directory, with the client key configured as a user would."""
    options = {
        "key_filename": sshd.connection["extra"]["key_file"],
        "look_for_keys": False,
        "allow_agent": False,
    }
    monkeypatch.setitem(conf, "sftp", options)
    yield f"sftp://{getpass.getuser()}@127.0.0.1:{sshd.port}"
    SFTPFileSystem.clear_instance_cache()
