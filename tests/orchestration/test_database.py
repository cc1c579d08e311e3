"""The database URL that comes from the Airflow connection `microclust_db`."""

import json

import pytest
from sqlalchemy import make_url

from microclust import MicroclustError
from microclust.orchestration.database import get_database_url


def test_connection_fields_are_escaped_in_the_url(monkeypatch):
    fields = {"host": "127.0.0.1", "login": "me", "password": "p@ss/:%2f?", "schema": "spam"}
    connection = {"conn_type": "postgres", "extra": {"sslmode": "require"}, **fields}
    monkeypatch.setenv("AIRFLOW_CONN_MICROCLUST_DB", json.dumps(connection))
    url = make_url(get_database_url())
    assert [url.host, url.username, url.password, url.database] == list(fields.values())
    assert url.query == {"sslmode": "require"}


@pytest.mark.parametrize(
    "connection", ["sqlite:////data/spam.db", '{"conn_type": "sqlite", "host": "/data/spam.db"}']
)
def test_sqlite_path_is_read_from_a_uri_or_the_host_field(monkeypatch, connection):
    monkeypatch.setenv("AIRFLOW_CONN_MICROCLUST_DB", connection)
    assert get_database_url() == "sqlite:////data/spam.db"


def test_local_executor_without_a_connection_uses_the_default_database():
    assert get_database_url() is None


def test_remote_executor_requires_the_connection(monkeypatch):
    monkeypatch.setenv("AIRFLOW__CORE__EXECUTOR", "LocalExecutor,CeleryExecutor")
    with pytest.raises(MicroclustError, match="Airflow connection microclust_db"):
        get_database_url()
