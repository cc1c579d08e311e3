"""Errors and reject reasons in Chinese, and page numbers past the end of a list."""

import json
import re

import pytest

from microclust.readers import limits
from microclust.settings import Settings
from microclust.stages.local_runner import run_locally
from tests.support.http_client import ReviewClient
from tests.support.review_data import load_markup_runs, load_sample_run
from tests.support.run_builders import SONG, make_date

ENGLISH_PHRASE = re.compile(r"\b(?:is|has|must|the|The|There|should|Not|line|record|row) ")


@pytest.fixture
def chinese_client(sqlite_database):
    client = ReviewClient(sqlite_database)
    client.headers["Accept-Language"] = "zh"
    return client


def assert_chinese(message):
    assert re.search(r"[一-鿿]{2}|第", message) and not ENGLISH_PHRASE.search(message), message


def test_errors_are_translated(sqlite_database, chinese_client):
    load_sample_run(sqlite_database)
    trial_id = sqlite_database.load_clusters([SONG, SONG], publish=False)
    for subjects in [
        {},
        {"clusters": [5]},
        {"clusters": [trial_id * 10**9 + 1]},
        {"clusters": ["five"]},
        {"authors": ["匿名用户"]},
        {"authors": [""]},
        {"authors": ["a"], "category": "x" * 513},
        {"contacts": ["{0}\n?"]},
        {"contacts": ["x" * 513]},
        {"contacts": ["example.com example.org"]},
        {"records": [[1, 99]]},
    ]:
        response = chinese_client.post("/verdicts", json={"verdict": "spam", **subjects})
        assert_chinese(response.json()["detail"])
    assert_chinese(chinese_client.post("/runs/9/publish").json()["detail"])
    undo = chinese_client.post("/verdicts/undo", json={"verdict_ids": [7]})
    assert undo.json()["detail"] == "没有判定 7。"

    sqlite_database.execute_sql("DROP VIEW suspect_accounts")
    for url, status in [
        ("/nothing", 404),
        ("/runs/1/comparison", 404),
        ("/runs/1/publish", 405),
        ("/?day=soon", 422),
        ("/accounts", 503),
    ]:
        assert_chinese(chinese_client.get_page(url, status).select_one("bdi").text)


def test_reject_reasons_and_locations_are_translated(sqlite_database, chinese_client, tmp_path):
    valid_lines = [json.dumps({"id": index, "text": SONG}) for index in range(400)]
    too_deep = "[" * 100_000 + "]" * 100_000
    too_long = json.dumps({"text": "x" * (limits.MAX_COMMENT_CHARACTERS + 1)})
    invalid_lines = ["{", "5", '{"text": [1]}', too_deep, too_long]
    (tmp_path / "a.jsonl").write_text("\n".join(valid_lines + invalid_lines))
    (tmp_path / "b.csv").write_text("id,text,author\n" + f"1,{SONG},a\n" * 400 + "1,2,3,4,5\n")
    rows = []
    for name in ("a.jsonl", "b.csv"):
        settings = Settings(day=make_date(1), publish=False)
        run_id = run_locally(str(tmp_path / name), sqlite_database.engine, settings)
        rows += chinese_client.get_page(f"/runs/{run_id}").select_one("#rejected").get_table_rows()
    assert len({reason for _, reason, _ in rows}) == len(invalid_lines) + 1
    for location, reason, _ in rows:
        assert_chinese(location)
        assert_chinese(reason)


def test_page_past_the_end_says_so_on_every_list(sqlite_database):
    client, page_urls = ReviewClient(sqlite_database), load_markup_runs(sqlite_database)
    paths = client.app.openapi()["paths"]
    paged_routes = [
        route
        for route in page_urls
        if any(parameter["name"] == "page" for parameter in paths[route]["get"]["parameters"])
    ]
    assert "/runs" in paged_routes
    for route in paged_routes:
        url = page_urls[route]
        page = client.get_page(f"{url}{'&' if '?' in url else '?'}page=9")
        assert page.get_texts("h2") == ["This page is past the end"], route
        assert "page=" not in page.get_attribute_values("href")[-1]
