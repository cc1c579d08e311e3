"""`microclust doctor`. Its Kubernetes checks are in test_kubernetes.py."""

import sys

import pytest

from tests.servers import run_command
from tests.servers.sshd import register_machines, start_machines


@pytest.mark.airflow
@pytest.mark.ssh
def test_doctor_passes_on_a_healthy_deployment(airflow, database_url, sshd):
    register_machines(airflow, [sshd])

    report = airflow.run_cli("doctor", program="microclust").stdout

    assert "FAIL" not in report
    assert database_url.rpartition("@")[2] in report


@pytest.mark.airflow
@pytest.mark.ssh
def test_doctor_reports_only_the_unreachable_machine(airflow, database_url, tmp_path):
    with start_machines(tmp_path, "a", "b") as machines:
        register_machines(airflow, machines)
        machines[1].kill()
        result = airflow.run_cli("doctor", program="microclust", check=False)

    assert result.returncode == 1
    assert "ok    ssh machine a: ready" in result.stdout
    [failure] = (line for line in result.stdout.splitlines() if line.startswith("FAIL"))
    assert "machine b" in failure
    assert "Check that sshd is running" in failure


def test_doctor_fails_when_the_airflow_database_is_not_migrated(tmp_path, monkeypatch):
    monkeypatch.setenv("AIRFLOW_HOME", str(tmp_path / "airflow"))
    result = run_command([sys.executable, "-m", "microclust", "doctor"], check=False)
    assert result.returncode == 1
    assert "airflow db migrate" in result.stdout
