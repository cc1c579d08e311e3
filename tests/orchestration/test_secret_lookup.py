"""An outage of a secrets backend must never select a default."""

import json
from types import SimpleNamespace

import pytest
from airflow.sdk.configuration import clear_secrets_backends_cache
from airflow.sdk.exceptions import ErrorType
from airflow.sdk.execution_time import task_runner
from airflow.sdk.execution_time.comms import ErrorResponse
from fastapi.testclient import TestClient

from microclust.errors import MicroclustError, RetryableError
from microclust.orchestration.backends import load_machines, parse_machine
from microclust.orchestration.database import get_database_url, get_engine
from microclust.orchestration.sources import open_dump_source
from microclust.orchestration.task_errors import fail_without_retry
from microclust.orchestration.variables import AirflowVariables
from microclust.review.app import create_app
from microclust.review.security import User

FILE_BACKEND = "airflow.secrets.local_filesystem.LocalFilesystemBackend"


@pytest.fixture
def secrets_directory(tmp_path, monkeypatch):
    """Configure Airflow's file backend, which is down until its files exist."""
    paths = {
        f"{kind}_file_path": f"{tmp_path}/{kind}.json" for kind in ("variables", "connections")
    }
    monkeypatch.setenv("AIRFLOW__SECRETS__BACKEND", FILE_BACKEND)
    monkeypatch.setenv("AIRFLOW__SECRETS__BACKEND_KWARGS", json.dumps(paths))
    clear_secrets_backends_cache()
    yield tmp_path
    clear_secrets_backends_cache()


LOOKUPS = {
    "database": get_engine,
    "variables": AirflowVariables.load_values,
    "machines": load_machines,
    "source": lambda: open_dump_source("connection://site_db", "SELECT 1").__enter__(),
    "ssh": lambda: parse_machine({"kind": "ssh", "conn_id": "machine"}).verify_connection(),
    "kubernetes": lambda: parse_machine({"kind": "kubernetes", "image": "a"}).verify_connection(),
}


@pytest.mark.parametrize("name", LOOKUPS)
def test_outage_raises_an_error_that_the_task_retries(secrets_directory, home, name):
    with pytest.raises(RetryableError, match="secrets backend failed"), fail_without_retry():
        LOOKUPS[name]()
    assert not home.exists()


def test_review_page_is_unavailable_during_an_outage(secrets_directory, home):
    app = create_app(get_engine, lambda: User("viewer", may_judge=False))
    response = TestClient(app).get("/")
    assert (response.status_code, "secrets backend failed" in response.text) == (503, True)
    assert not home.exists()


def test_healthy_backend_supplies_its_values_and_defaults_fill_the_rest(secrets_directory):
    (secrets_directory / "variables.json").write_text('{"microclust_keep_days": "3"}')
    (secrets_directory / "connections.json").write_text('{"other": "sqlite:////a.db"}')
    assert AirflowVariables.load_values() == AirflowVariables(keep_days=3)
    assert get_database_url() is None
    (secrets_directory / "connections.json").write_text('{"microclust_db": "sqlite:////a.db"}')
    assert get_database_url() == "sqlite:////a.db"


def test_connection_is_required_if_tasks_cannot_reach_the_servers_backend(
    secrets_directory, monkeypatch
):
    monkeypatch.setenv("AIRFLOW__WORKERS__SECRETS_BACKEND", FILE_BACKEND)
    with pytest.raises(MicroclustError, match="Add the Airflow connection microclust_db"):
        get_database_url()


@pytest.mark.parametrize("name", ["database", "variables"])
def test_api_server_error_is_not_taken_for_an_absent_value(monkeypatch, name):
    comms = SimpleNamespace(send=lambda _: ErrorResponse(error=ErrorType.API_SERVER_ERROR))
    monkeypatch.setattr(task_runner, "SUPERVISOR_COMMS", comms, raising=False)
    with pytest.raises(RetryableError, match="secrets backend failed"):
        LOOKUPS[name]()


@pytest.mark.parametrize(
    "values",
    [
        {"dump_folder": "https://host/dumps?auth=SECRET"},
        {"dump_folder": "https://host/dumps", "dump_pattern": "%F.csv?sig=SECRET"},
        {"work_url": "sftp://me:SECRET/SECRET@host/work"},
    ],
)
def test_variable_with_credentials_is_rejected_without_printing_them(monkeypatch, values):
    for name, value in values.items():
        monkeypatch.setenv(f"AIRFLOW_VAR_MICROCLUST_{name.upper()}", value)
    with pytest.raises(MicroclustError, match=f"microclust_{name} appears in logs") as raised:
        AirflowVariables.load_values()
    assert "SECRET" not in str(raised.value)
