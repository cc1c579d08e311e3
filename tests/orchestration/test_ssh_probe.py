"""The preflight check of an SSH machine, against a real sshd."""

import json
import re
from dataclasses import replace

import pytest

from microclust import MicroclustError, __version__
from microclust.diagnostics.machine_probe import MachineRequirements
from microclust.orchestration.backends import parse_machines

pytestmark = pytest.mark.ssh


@pytest.fixture
def probe_machine(sshd, monkeypatch):
    """Probe `sshd`, with overrides of the requirements, its entry or its connection's extra."""

    def probe_machine(requirements=None, entry=None, extra=None):
        connection = sshd.connection
        connection["extra"] |= extra or {}
        monkeypatch.setenv("AIRFLOW_CONN_MACHINE", json.dumps(connection))
        [machine] = parse_machines(json.dumps([sshd.entry | (entry or {})]))
        defaults = MachineRequirements.from_this_machine()
        machine.run_probe(replace(defaults, **requirements or {}), work_url="")

    return probe_machine


def test_probe_of_a_healthy_machine_creates_its_work_directory(probe_machine, sshd):
    probe_machine()
    assert sshd.work_directory.is_dir()


@pytest.mark.parametrize(
    ("overrides", "expected_message"),
    [
        (
            {"requirements": {"fingerprint": {"microclust": "0.0"}}},
            f"microclust is {__version__}, expected 0.0",
        ),
        ({"requirements": {"fingerprint": {"microclust source": "0"}}}, "Install the same commit"),
        ({"requirements": {"free_bytes": 10**18}}, "Free some space"),
        ({"entry": {"python": "/no/such/python"}}, "Install microclust there"),
        ({"entry": {"work_dir": "/dev/null/work"}}, "Choose another work directory"),
        ({"extra": {"host_key": None}}, 'extra "host_key"'),
    ],
)
def test_failed_probe_reports_the_cause(probe_machine, overrides, expected_message):
    with pytest.raises(MicroclustError, match=re.escape(expected_message)):
        probe_machine(**overrides)


def test_client_rejects_a_wrong_host_key(probe_machine, sshd):
    with pytest.raises(MicroclustError, match='extra "host_key"'):
        probe_machine(extra={"host_key": (sshd.directory / "client_key.pub").read_text()})


def test_unauthorized_client_key_is_reported(probe_machine, sshd):
    with pytest.raises(MicroclustError, match="authorized_keys"):
        probe_machine(extra={"key_file": str(sshd.directory / "host_key")})
