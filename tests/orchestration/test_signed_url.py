"""A signed dump URL in a DAG on real Airflow."""

from urllib.parse import quote

import pytest

from tests.support.dump_builders import execute_sql

pytestmark = pytest.mark.airflow

SIGNATURE = "hunter2"


def test_signature_is_in_no_xcom_event_log_or_stored_run(airflow, database_url, dump_server_url):
    airflow.set_variable("dump_secret", f"{dump_server_url}/dump.csv?auth={SIGNATURE}")
    run = airflow.trigger_dag("signed_url").wait()

    check_path = f"dags/signed_url/dagRuns/{quote(run.run_id)}/taskInstances/microclust.check"
    records = {
        "xcom": airflow.call_api("GET", f"{check_path}/xcomEntries/return_value"),
        "events": run.list_asset_events(),
        "runs": execute_sql(database_url, "SELECT dump FROM run_summary"),
        "rendered arguments": run.list_tasks(),
        "logs": run.read_log(""),
    }
    assert [name for name, record in records.items() if SIGNATURE in str(record)] == []
    assert all("dump.csv?***" in str(records[name]) for name in ("xcom", "events", "runs"))
