"""An end-to-end test of the nightly DAG and the review page, in Chromium against Airflow."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.servers import wait_until
from tests.servers.airflow import REPO, Run
from tests.support.run_builders import DatabaseFixture

pytestmark = [pytest.mark.airflow, pytest.mark.browser]

DAG_ID = "microclust_nightly"


def log_in(page, airflow, next_url):
    page.goto(f"{airflow.url}/api/v2/auth/login?next={next_url}")
    page.locator("[name=username]").fill("editor")
    page.locator("[name=password]").fill(airflow.password)
    page.keyboard.press("Enter")
    label = page.get_by_role("link", name="Spam", exact=True).get_by_text("Spam")
    expect(label).to_be_visible()
    assert label.evaluate("element => element.scrollWidth <= element.clientWidth")


def submit_trigger_form(page, airflow, **params):
    page.get_by_test_id("trigger-dag-button").click()
    for name, value in params.items():
        page.locator(f"input[name=element_{name}]").fill(value)
        page.keyboard.press("Tab")
    with page.expect_response(
        lambda r: r.request.method == "POST" and "dagRuns" in r.url
    ) as response_info:
        page.get_by_test_id("trigger-dag-submit").click()
    return Run(airflow, DAG_ID, response_info.value.json()["dag_run_id"])


def test_trigger_search_judge_and_undo(airflow, postgres_url, page):
    airflow.use_database(postgres_url)
    shutil.copy(REPO / "include/sample/comments.csv", airflow.dump_directory / "reviewed.csv")
    database = DatabaseFixture(postgres_url)

    airflow.unpause_dag(DAG_ID)
    log_in(page, airflow, next_url=f"/dags/{DAG_ID}")
    submit_trigger_form(page, airflow, dump="reviewed.csv", threshold="0.45").wait()
    [settings] = database.read_column("SELECT settings FROM run_summary")
    assert json.loads(settings)["threshold"] == 0.45

    page.get_by_role("link", name="Spam", exact=True).click()
    frame = page.frame_locator("iframe")
    expect(frame.locator("[data-row].current")).to_be_focused()
    page.get_by_role("link", name="Spam", exact=True).click()
    expect(frame.locator("[data-row].current")).to_be_focused()
    page.keyboard.press("/")
    page.keyboard.type("demo_loan88\n")
    expect(frame.locator("[data-row].current mark")).to_have_text("demo_loan88")
    expect(frame.locator("[data-row].current")).to_be_focused()
    wait_until(
        lambda: "q=demo_loan88" in page.evaluate("location.href"),
        "the search term in the top-level URL",
    )

    spam_query = "SELECT sample_text FROM moderation_queue WHERE verdict = 'spam'"
    page.keyboard.press("s")
    expect(frame.locator("#status")).to_contain_text("Marked as spam")
    [text] = database.read_column(spam_query)
    assert "demo_loan88" in text

    page.keyboard.press("u")
    expect(frame.locator("#status")).to_contain_text("Undone")
    assert database.read_column(spam_query) == []
    assert database.execute_sql("SELECT moderator, undone_by FROM verdicts") == [
        ("editor", "editor")
    ]
    database.engine.dispose()
