"""The nightly DAG on real Airflow, reading a site's database through a connection."""

from datetime import date

import pytest
from sqlalchemy import make_url, text

from tests.readers.site_database import create_site_engine
from tests.support.dump_builders import (
    TEXTS,
    compute_expected_clusters,
    execute_sql,
    read_stored_clusters,
    write_dump,
)

pytestmark = pytest.mark.airflow

PASSWORD = "s1te/p@ssword"
QUERY = "SELECT id, body FROM comments WHERE created_at >= :start AND created_at < :end ORDER BY id"
TEXTS_BY_DAY = {date(2024, 5, 1): TEXTS[:90], date(2024, 5, 2): TEXTS[40:], date(2024, 5, 3): TEXTS}


@pytest.fixture
def site_connection(airflow, postgres):
    """A table with three days of comments, configured as the DAGs' source."""
    url = make_url(postgres.create_database())
    rows = [
        # 00:30 in Shanghai is the previous day in UTC.
        {"id": index, "body": body, "time": f"{day} 00:30+08:00"}
        for day, texts in TEXTS_BY_DAY.items()
        for index, body in enumerate(texts)
    ]
    with create_site_engine(url).begin() as connection:
        connection.execute(
            text("CREATE TABLE comments (id int, body text, created_at timestamptz)")
        )
        connection.execute(text("INSERT INTO comments VALUES (:id, :body, :time)"), rows)
    address = {"host": url.host, "port": url.port, "schema": url.database}
    airflow.set_connection(
        "site_db", conn_type="postgres", login=url.username, password=PASSWORD, **address
    )
    airflow.set_variable("microclust_source_connection", "site_db")
    airflow.set_variable("microclust_source_query", QUERY)


def test_backfill_queries_only_its_day_and_reveals_no_password(
    airflow, database_url, site_connection
):
    airflow.unpause_dag("microclust_nightly")
    earlier_ids = {run.run_id for run in airflow.list_runs("microclust_nightly", "backfill")}
    date_range = {"from_date": "2024-05-02T00:00:00+08:00", "to_date": "2024-05-02T23:59:00+08:00"}
    airflow.call_api("POST", "backfills", {"dag_id": "microclust_nightly", **date_range})
    runs = airflow.list_runs("microclust_nightly", "backfill")
    [run] = [run.wait() for run in runs if run.run_id not in earlier_ids]

    stored = read_stored_clusters(database_url, "day = '2024-05-02'")
    assert stored == compute_expected_clusters(TEXTS[40:])
    assert run.list_asset_events()[0]["extra"]["dump"] == "connection://site_db"
    assert "s1te" not in run.read_log("")
    assert "s1te" not in str(execute_sql(database_url, "SELECT * FROM runs"))


def test_trigger_form_cannot_set_the_query(airflow, site_connection):
    run = airflow.trigger_dag(query="SELECT 'a' AS text").wait("failed")
    assert "query" in run.read_log("wait_for_dump")
    assert run.get_task("wait_for_dump")["state"] == "failed"


def test_dump_param_selects_a_file_and_waits_for_it(airflow, database_url, site_connection):
    airflow.set_variable("microclust_quiet_seconds", 2)
    run = airflow.trigger_dag(
        dump=write_dump(airflow.dump_directory / "instead-of-query.csv")
    ).wait()
    assert "Checking again" in run.read_log("wait_for_dump")
    assert read_stored_clusters(database_url) == compute_expected_clusters()


def test_doctor_runs_the_source_query(airflow, site_connection):
    airflow.set_variable("microclust_source_query", "SELECT body FROM missing_table")
    result = airflow.run_cli("doctor", program="microclust", check=False)
    assert result.returncode == 1
    assert "missing_table" in result.stdout
