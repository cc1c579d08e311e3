"""`microclust_enforce` in real Airflow. Delivery itself is tested in tests/delivery."""

import pytest
from airflow.sdk import Connection
from sqlalchemy import make_url

from microclust.orchestration.destinations import build_webhook_url
from microclust.readers.sql_source import SqlSource
from microclust.settings import Settings
from microclust.stages.local_runner import run_locally
from tests.servers import REPO, wait_until
from tests.servers.webhook import SECRET
from tests.support.delivery_builders import append_actions, read_included_document, read_states
from tests.support.run_builders import ADVERT, SONG, DatabaseFixture, make_date

DAG_ID = "microclust_enforce"


@pytest.fixture
def store(database_url):
    database = DatabaseFixture(database_url)
    yield database
    database.engine.dispose()


@pytest.mark.airflow
def test_verdict_hides_spam_in_wordpress_and_ok_restores_one_comment(airflow, store, wordpress):
    texts = [ADVERT] * 3 + [SONG]
    _, second_id, _, innocent_id = comment_ids = wordpress.add_comments(
        {"author": f"guest {index}", "content": text, "date_gmt": "2026-03-01 04:00:00"}
        for index, text in enumerate(texts)
    )
    assert wordpress.read_post() == (set(comment_ids), 4)
    url = make_url(wordpress.database_url)
    airflow.set_connection(
        "site_moderator",
        conn_type="mysql",
        host=url.host,
        port=url.port,
        login=url.username,
        schema=url.database,
    )
    document = read_included_document("wordpress") + "grace_minutes = 0"
    airflow.set_variable("microclust_destinations", document)
    doctor_report = airflow.run_cli("doctor", program="microclust").stdout
    assert "ok    destination wordpress: ready" in doctor_report
    query = (REPO / "include/sources/wordpress.sql").read_text()
    run_locally(SqlSource(wordpress.database_url, query), store.engine, Settings(day=make_date(1)))

    store.insert_verdict("spam", ADVERT)
    airflow.trigger_dag(DAG_ID).wait()
    assert wordpress.read_post() == ({innocent_id}, 1)

    store.judge("ok", comment_ids=[str(second_id)], day=make_date(1))
    airflow.trigger_dag(DAG_ID).wait()
    assert wordpress.read_post() == ({innocent_id, second_id}, 2)
    assert read_states(store, "wordpress") == ["delivered"] * 4


@pytest.mark.airflow
def test_held_deletions_wait_for_approval_and_block_no_restore(airflow, store, webhook_server):
    airflow.set_connection("hook", conn_type="http", host=webhook_server.url, password=SECRET)
    airflow.set_variable("microclust_destinations", '[site]\nconnection = "hook"')
    append_actions(store, "delete", ["appealed"], day=2)
    append_actions(store, "delete", range(11))

    waiting_run = airflow.trigger_dag(DAG_ID)
    wait_until(
        lambda: (
            [waiting_run.get_task(name)["state"] for name in ("deliver", "approve")]
            == ["success", "awaiting_input"]
        ),
        "the approval request",
        poll_seconds=1,
    )
    append_actions(store, "restore", ["appealed"], day=2)
    second_run = airflow.trigger_dag(DAG_ID).wait()

    assert second_run.get_task("approve")["state"] == "skipped"
    assert read_states(store) == ["delivered", *["held"] * 11, "delivered"]
    assert webhook_server.list_applied_ids() == [1, 13]
    assert SECRET not in second_run.read_log("")

    path = f"dags/{DAG_ID}/dagRuns/{waiting_run.run_id}/taskInstances/approve/-1/hitlDetails"
    assert "| `site` | 2026-03-01 | 11 | unknown |" in airflow.call_api("GET", path)["body"]
    airflow.call_api("PATCH", path, {"chosen_options": ["Approve"]})
    waiting_run.wait()
    query = "SELECT state, decided_by FROM action_deliveries WHERE day = '2026-03-01'"
    assert store.execute_sql(query) == [("pending", "admin")] * 11

    dry_run = airflow.trigger_dag(DAG_ID, dry_run=True).wait()
    assert "site, dry run: would delete comment '10' of 2026-03-01" in dry_run.read_log("plan")
    assert webhook_server.list_applied_ids() == [1, 13]


@pytest.mark.airflow
def test_every_task_is_skipped_without_a_destination(airflow):
    run = airflow.trigger_dag(DAG_ID).wait()
    assert [task["state"] for task in run.list_tasks()] == ["skipped"] * 3


@pytest.mark.parametrize(
    "fields",
    [
        {"uri": "https://:secret@example.com:8443/hooks/spam"},
        {"conn_type": "http", "host": "https://example.com:8443/hooks/spam"},
        {"conn_type": "http", "host": "example.com/hooks/spam", "schema": "https", "port": 8443},
    ],
)
def test_each_form_of_http_connection_gives_the_same_url(fields):
    url = build_webhook_url(Connection(conn_id="hook", **fields))
    assert str(url) == "https://example.com:8443/hooks/spam"
