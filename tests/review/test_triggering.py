"""An operator's mistakes on real Airflow: in the trigger form, and as the Runs page shows them."""

from contextlib import closing
from datetime import date

import pytest
from playwright.sync_api import expect

from microclust.settings import Settings, describe_valid_range, get_value_type
from microclust.topics.settings import TopicSettings
from tests.cli.commands import run_cli
from tests.review.test_in_airflow import DAG_ID, log_in
from tests.servers import wait_until
from tests.servers.airflow import Run
from tests.support.dump_builders import write_dump
from tests.support.http_client import parse_html
from tests.support.run_builders import SONG, DatabaseFixture

pytestmark = pytest.mark.airflow

MISTYPED_VALUES = {float: "0,4", int: "-1", date: "11/31/2026"}


@pytest.fixture
def database(airflow, postgres_url):
    airflow.use_database(postgres_url)
    database = DatabaseFixture(postgres_url)
    yield database
    database.engine.dispose()


def mistype_every_field(page, model, **overrides):
    """Open the trigger form, type a wrong value into each number and date, and return those."""
    values = {
        name: MISTYPED_VALUES[get_value_type(field)]
        for name, field in model.model_fields.items()
        if get_value_type(field) in MISTYPED_VALUES
    } | overrides
    page.get_by_test_id("trigger-dag-button").click()
    for name, value in values.items():
        page.locator(f"input[name=element_{name}]").fill(value)
        page.keyboard.press("Tab")
    return values


def list_failed_task_ids(run):
    return [task["task_id"] for task in run.list_tasks() if task["state"] == "failed"]


def read_page(airflow, url):
    with closing(airflow.create_client("viewer")) as client:
        return parse_html(client.get(url).raise_for_status().text)


def find_dag_run_row(airflow, day):
    rows = read_page(airflow, "/microclust/runs").select_all(".dag-run")
    return next(row for row in rows if row.text.startswith(day))


@pytest.mark.browser
def test_mistyped_form_fails_the_run_and_its_cause_is_one_click_away(airflow, database, page):
    airflow.unpause_dag(DAG_ID)
    log_in(page, airflow, next_url=f"/dags/{DAG_ID}")
    values = mistype_every_field(page, Settings, threshold="40")
    form = page.get_by_test_id("config-form")
    expect(form).to_contain_text(str(airflow.dump_directory))
    expect(form).to_contain_text("the day before the logical date in Asia/Shanghai")
    with page.expect_response(
        lambda response: response.request.method == "POST" and "dagRuns" in response.url
    ) as response_info:
        page.get_by_test_id("trigger-dag-submit").click()
    run = Run(airflow, DAG_ID, response_info.value.json()["dag_run_id"]).wait("failed")
    assert list_failed_task_ids(run) == ["wait_for_dump"]

    page.goto(f"{airflow.url}/plugin/microclust/microclust/runs")
    frame = page.frame_locator("iframe")
    frame.locator(".dag-run", has_text="11/31/2026").get_by_text("See the cause").click()
    for name, value in values.items():
        valid_range = describe_valid_range(Settings.model_fields[name])
        expect(frame.locator("#cause")).to_contain_text(f"(got {value!r}). Use {valid_range}")

    page.goto(f"{airflow.url}/dags/microclust_topics")
    values = mistype_every_field(page, TopicSettings, k="400")
    # The paused DAG must stay paused, and needs no run: the first task is the same.
    page.route("**/api/v2/dags/**", lambda route: route.abort())
    with page.expect_request(
        lambda request: request.method == "POST" and "dagRuns" in request.url
    ) as request_info:
        page.get_by_test_id("trigger-dag-submit").click()
    assert request_info.value.post_data_json["conf"].items() >= values.items()


def test_manual_run_for_an_old_day_with_no_dump_fails_without_waiting(airflow, database):
    airflow.trigger_dag(day="2020-02-02").wait("failed", timeout_seconds=300)
    [url] = find_dag_run_row(airflow, "2020-02-02").get_attribute_values("href")
    cause = read_page(airflow, url).select_one("#cause").text
    assert f"no dump at {airflow.dump_directory}/*2020-02-02*" in cause


def test_operator_triggered_run_is_listed_as_waiting_for_the_previous_day(airflow, database):
    airflow.unpause_dag(DAG_ID)
    airflow.trigger_dag("trigger_after_export").wait()
    [run] = airflow.list_runs(DAG_ID, "operator_triggered")
    wait_until(
        lambda: "Waiting for the dump" in find_dag_run_row(airflow, "2026-01-0").text,
        "the Runs page to list the run as waiting",
    )
    [url] = find_dag_run_row(airflow, "2026-01-05").get_attribute_values("href")
    assert f"{airflow.dump_directory}/*2026-01-05*" in read_page(airflow, url).text

    run.cancel()
    wait_until(lambda: run.get_task("clean_up")["state"] == "failed", "clean_up to fail the run")
    run.wait("failed")
    assert "Failed microclust_nightly / wait" in find_dag_run_row(airflow, "2026-01-05").text


def test_withheld_run_and_trial_emit_their_events_once_published(airflow, database):
    database.load_clusters([SONG] * 50, day=1)
    trial_id = database.load_clusters([SONG] * 2, day=2, publish=False, encoding="gb18030")
    dump = airflow.dump_directory / "truncated.csv"
    run = airflow.trigger_dag(dump=write_dump(dump, [SONG]), day="2026-03-01").wait()
    [withheld_id] = database.read_column("SELECT max(run_id) FROM run_summary")
    assert f"`microclust publish {withheld_id}`" in run.get_details()["note"]
    assert not run.list_asset_events()

    def list_event_extras():
        query = {"order_by": "-timestamp", "timestamp_gte": run.get_details()["start_date"]}
        events = airflow.call_api("GET", "assets/events", **query)["asset_events"]
        return [event["extra"] for event in events]

    with closing(airflow.create_client("editor")) as client:
        url = f"/microclust/runs/{withheld_id}/publish"
        client.post(url, headers={"X-Microclust": "1"}).raise_for_status()
    run_cli("publish", trial_id, "--db", database.url)
    wait_until(lambda: len(list_event_extras()) >= 2, "the events of both runs")

    assert list_event_extras() == [
        {
            "day": "2026-03-02",
            "run_id": trial_id,
            "dump": "comments.csv",
            "settings": {"day": "2026-03-02", "encoding": "gb18030"},
        },
        {
            "day": "2026-03-01",
            "run_id": withheld_id,
            "dump": str(dump),
            "settings": {"day": "2026-03-01"},
        },
    ]
