import pytest

from microclust.orchestration.publication_relay import get_dump_reference


@pytest.mark.parametrize(
    ("stored_dump", "expected"),
    [
        ("/dumps/a.csv", "/dumps/a.csv"),
        ("s3://dumps/a.csv", "s3://dumps/a.csv"),
        ("postgres://reader:***@db/site", "connection://site_db"),
        ("mysql+pymysql://db/site", "connection://site_db"),
    ],
)
def test_event_names_a_source_database_by_its_connection(stored_dump, expected, monkeypatch):
    monkeypatch.setenv("AIRFLOW_VAR_MICROCLUST_SOURCE_CONNECTION", "site_db")
    assert get_dump_reference(stored_dump) == expected
