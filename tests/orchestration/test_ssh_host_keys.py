"""The connection's `host_key` and the user's `known_hosts`, against a real sshd."""

import json
from contextlib import nullcontext

import pytest

from microclust.orchestration.backends import parse_machine
from microclust.orchestration.backends.base import MachineUnreachableError

pytestmark = pytest.mark.ssh


@pytest.mark.parametrize(
    ("host_key", "known_hosts", "is_accepted"),
    [
        ("correct", "{host} {wrong}", True),
        ("correct", "@cert-authority * {wrong}", True),
        ("wrong", "{host} {correct}", False),
        (None, "@cert-authority * {wrong}\nbad ssh-ed25519 A\n{host} {correct}", True),
        (None, "@cert-authority * {correct}", False),
        (None, "{host} {wrong}", False),
        (None, "{host} {correct}\n@revoked * {correct}", False),
    ],
)
def test_host_key_overrides_known_hosts(
    sshd, tmp_path, monkeypatch, host_key, known_hosts, is_accepted
):
    keys = {
        "correct": (sshd.directory / "host_key.pub").read_text(),
        "wrong": (sshd.directory / "client_key.pub").read_text(),
    }
    (tmp_path / ".ssh").mkdir()
    (tmp_path / ".ssh/known_hosts").write_text(
        known_hosts.format(host=f"[127.0.0.1]:{sshd.port}", **keys)
    )
    connection = sshd.connection
    connection["extra"]["host_key"] = keys.get(host_key)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("AIRFLOW_CONN_MACHINE", json.dumps(connection))

    rejection = pytest.raises(MachineUnreachableError, match='extra "host_key"')
    with (
        nullcontext() if is_accepted else rejection,
        parse_machine(sshd.entry).open_session() as ssh,
    ):
        assert ssh.get_transport().is_authenticated()
