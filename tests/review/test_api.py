"""The JSON API without Airflow. `test_login.py` has its authentication."""

import re
from dataclasses import replace

import polars as pl
import pytest
from fastapi.testclient import TestClient

from microclust.review.api.app import API_PATH
from microclust.review.app import create_app
from microclust.review.security import CSRF_HEADER, User
from microclust.runs.loading import load_run
from microclust.store import tables
from tests.support.api_requests import build_api_requests
from tests.support.review_data import LOAN, QQ, load_markup_runs, load_sample_run
from tests.support.run_builders import ADVERT, SONG, CommentSpec, build_run_result

MAX_SAFE_INTEGER = 2**53 - 1


class ApiClient(TestClient):
    def __init__(self, database, user="mod", **options):
        app = create_app(lambda: database.engine, lambda: User(user, may_judge=True))
        headers = {"Authorization": "Bearer token"}
        super().__init__(app, f"http://testserver{API_PATH}", headers=headers, **options)

    def get_json(self, path, **params):
        return self.get(path, params=params).raise_for_status().json()

    def iter_items(self, path, **params):
        while True:
            page = self.get_json(path, **params)
            yield from page["items"]
            if page["next_cursor"] is None:
                return
            params["cursor"] = page["next_cursor"]

    def list_values(self, path, field, **params):
        return [item[field] for item in self.iter_items(path, **params)]

    def post_verdict(self, verdict, **fields):
        return self.post("/verdicts", json={"verdict": verdict, **fields})


@pytest.fixture
def api(sqlite_database):
    load_sample_run(sqlite_database)
    return ApiClient(sqlite_database)


def iter_fields(value):
    """Yield the name and value of every field of a JSON document, at any depth."""
    if isinstance(value, dict):
        yield from value.items()
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from iter_fields(item)


def test_paging_yields_every_row_once_and_in_order(database):
    authors = ["b", "B", "b ", "张", "a'", "c"]
    comments = [
        CommentSpec(f"{ADVERT}{index}", authors[index % 6], f"1234500{index % 4}", id=str(index))
        for index in range(9)
    ]
    result = build_run_result(comments[:5], comments[5:7], comments[7:], scores=[60, 60, 90])
    accounts = result.accounts.with_columns(score=70 + 10 * (pl.col("author") == "c"))
    load_run(database.engine, replace(result, accounts=accounts))
    trial_id = database.load_clusters([SONG, SONG], publish=False)
    database.judge("spam", authors=authors[:3])
    api = ApiClient(database)
    cluster_id = database.read_cluster("cluster_id", f"{ADVERT}0")

    for path, params, expected_count in [
        ("/clusters", {"verdict": "all"}, 3),
        ("/accounts", {"verdict": "all"}, 6),
        ("/accounts", {"verdict": "all", "q": "B"}, 3),
        ("/contacts", {"verdict": "all"}, 4),
        ("/comments", {}, 9),
        ("/comments/search", {"q": "發票"}, 9),
        (f"/clusters/{cluster_id}/comments", {"verdict": "spam"}, 3),
        ("/verdicts", {}, 3),
        ("/runs", {}, 2),
        (f"/runs/{trial_id}/comparison/comments", {"change": "lost"}, 9),
    ]:
        whole_page = api.get_json(path, limit=expected_count, **params)
        assert (len(whole_page["items"]), whole_page["next_cursor"]) == (expected_count, None), path
        assert list(api.iter_items(path, limit=1, **params)) == whole_page["items"], path


def test_judging_while_paging_skips_no_row(api):
    texts = []
    for cluster in api.iter_items("/clusters", limit=1):
        api.post_verdict("ok", clusters=[cluster["cluster_id"]]).raise_for_status()
        texts.append(cluster["sample_text"])
    assert (len(texts), texts[0], texts[-1]) == (4, ADVERT, SONG)
    assert api.get_json("/clusters")["items"] == []


def test_cursor_stays_on_the_run_of_its_first_page(api, sqlite_database):
    cursors = {
        path: api.get_json(path, limit=1)["next_cursor"] for path in ("/clusters", "/accounts")
    }
    sqlite_database.load_clusters([SONG, SONG], day=2)
    for path, cursor in cursors.items():
        assert api.get_json(path, cursor=cursor)["day"] == "2026-03-01"
    sqlite_database.load_clusters([SONG, SONG])
    assert api.get_json("/clusters", cursor=cursors["/clusters"])["items"][0]["sample_text"] == LOAN
    assert api.get("/accounts", params={"cursor": cursors["/accounts"]}).status_code == 409


def test_filters_select_rows(api):
    assert api.list_values("/clusters", "score", min_score=75) == [90, 80]
    assert api.list_values("/clusters", "score", q=QQ) == [90, 80]
    assert api.list_values("/clusters", "score", family_id="1000000002") == [80, 70]
    assert api.list_values("/clusters", "score", kind="flood") == []
    assert api.list_values("/comments", "author", contact=QQ) == ["seller", "seller", "lender"]
    assert api.list_values("/comments", "text", contact=QQ, author="lender") == [LOAN]
    assert api.list_values("/comments", "author", comment_id="3") == ["assistant"]
    assert api.list_values("/comments", "author", set_aside=True) == ["flooder"]
    assert api.get_json("/clusters/1000000001")["contacts"] == [
        {"kind": "qq", "value": QQ, "comment_count": 2}
    ]
    assert api.get_json("/runs/1")["settings"]["threshold"] == 0.5


@pytest.mark.parametrize(
    ("subject", "subject_kind", "comment_count"),
    [
        ({"clusters": ["1000000001"]}, "campaign", 3),
        ({"campaigns": ["1"], "day": "2026-03-01"}, "campaign", 3),
        ({"clusters": [1000000001], "includes_families": True}, "family", 3),
        ({"authors": ["lender"]}, "account", 3),
        ({"contacts": ["999990001"]}, "contact", 1),
        ({"comments": ["3"]}, "comment", 1),
        ({"records": [["1", "3"]]}, "comment", 1),
    ],
)
def test_verdict_conflicts_until_confirmed_and_can_be_undone(
    api, sqlite_database, subject, subject_kind, comment_count
):
    other = ApiClient(sqlite_database, user="other")
    last_seen_id = other.get_json("/clusters")["last_verdict_id"]
    result = api.post_verdict("spam", category="fraud", **subject).raise_for_status().json()
    [verdict_id] = result["verdict_ids"]
    change = {"day": "2026-03-01", "verdict": "spam", "comment_count": comment_count}
    assert result["changes"] == [change]
    expected = {"subject_kind": subject_kind, "moderator": "mod", "category": "fraud"}
    assert expected.items() <= api.get_json(f"/verdicts/{verdict_id}").items()

    for seen in ({}, {"last_seen_verdict_id": last_seen_id}):
        conflict = other.post_verdict("ok", **subject, **seen)
        assert (conflict.status_code, conflict.json()["conflicting_verdict_id"]) == (
            409,
            verdict_id,
        )
    result = other.post_verdict("ok", last_seen_verdict_id=verdict_id, **subject).json()
    assert result["superseded_ids"] == [verdict_id]

    undo = {"verdict_ids": result["verdict_ids"]}
    assert api.post("/verdicts/undo", json=undo).status_code == 409
    assert other.post("/verdicts/undo", json=undo).json()["changes"] == [change]
    assert api.list_values("/verdicts", "status") == ["undone", "active"]


def test_actions_resume_after_a_cursor_or_an_action_id(api):
    api.post_verdict("spam", clusters=["1000000001"]).raise_for_status()
    api.post_verdict("ok", comments=["2"]).raise_for_status()
    actions = list(api.iter_items("/actions", limit=3, after=0))
    assert [(action["action"], action["comment_id"]) for action in actions] == [
        ("delete", "1"),
        ("delete", "2"),
        ("delete", "3"),
        ("restore", "2"),
    ]
    assert list(api.iter_items("/actions", limit=1, after=actions[1]["action_id"])) == actions[2:]


def test_publishing_returns_the_current_run(api, sqlite_database):
    trial_id = sqlite_database.load_clusters([SONG, SONG], publish=False)
    assert api.list_values("/clusters", "campaign_id", run_id=trial_id) == [None]
    assert api.post(f"/runs/{trial_id}/publish").json()["status"] == "current"
    assert api.list_values("/clusters", "sample_text") == [SONG]


def test_ids_are_strings_in_every_response(sqlite_database):
    with sqlite_database.engine.begin() as connection:
        connection.execute(tables.campaign_counter.update().values(last_campaign_id=2**53))
    load_markup_runs(sqlite_database)
    api = ApiClient(sqlite_database)
    campaign_id = api.list_values("/clusters", "campaign_id", verdict="all")[0]
    assert int(campaign_id) == MAX_SAFE_INTEGER + 2
    [verdict_id] = api.post_verdict("spam", campaigns=[campaign_id]).json()["verdict_ids"]
    assert api.get_json(f"/verdicts/{verdict_id}")["campaign_id"] == campaign_id

    for (method, route), (url, body) in build_api_requests(sqlite_database).items():
        response = api.request(method, url.removeprefix(API_PATH), json=body).raise_for_status()
        for name, value in iter_fields(response.json() if route != "/openapi.json" else {}):
            if re.search(r"_ids?$|^superseded_by$", name):
                ids = value if isinstance(value, list) else [value]
                assert all(isinstance(id_, str | None) for id_ in ids), (route, name)


def test_openapi_document_types_every_response(api):
    document = api.get_json("/openapi.json")
    assert document["servers"] == [{"url": API_PATH}]
    del document["paths"]["/openapi.json"]
    for route, operations in document["paths"].items():
        for operation in operations.values():
            assert operation["security"] == [{"HTTPBearer": []}], route
            for response in operation["responses"].values():
                assert "$ref" in response["content"]["application/json"]["schema"], route


def test_errors_are_json_and_name_the_cause(api, sqlite_database):
    api.headers["Accept"] = "text/html"
    verdict = {"verdict": "spam", "authors": ["seller"]}
    for response, expected_status, expected_message in [
        (api.get("/nothing"), 404, "Not Found"),
        (api.put("/verdicts"), 405, "Method Not Allowed"),
        (api.get("/clusters/5"), 404, "no such cluster"),
        (api.get("/verdicts/5"), 404, "no verdict 5"),
        (api.get("/clusters?day=2020-01-01"), 404, "2020-01-01"),
        (api.get("/runs/1/comparison"), 404, "another run"),
        (api.get(f"/clusters/{2**63}"), 422, "cluster_id: "),
        (api.get("/clusters?verdcit=spam"), 422, "verdcit: "),
        (api.get("/clusters?limit=1001"), 422, "limit: "),
        (api.get("/clusters?day=2026-03-01&run_id=1"), 422, "not both"),
        (api.get("/comments/search?q=+"), 422, "q: "),
        *((api.get(f"/accounts?cursor={text}"), 422, "cursor: ") for text in ("", "张", "WzEsMl0")),
        (api.post("/verdicts", json=verdict | {"clusters": [1e9 + 1]}), 422, "clusters.0: "),
        (api.post("/verdicts", json=verdict | {"clusters": [True]}), 422, "clusters.0: "),
        (api.post("/verdicts", json=verdict | {"cluster": ["1"]}), 422, "cluster: "),
        (api.post("/verdicts", json=verdict | {"clusters": ["5"]}), 404, "no cluster 5"),
        (api.post("/verdicts", json={"verdict": "spam"}), 400, "Name a campaign"),
        (
            api.post("/verdicts", content="{", headers={"Content-Type": "application/json"}),
            422,
            "body: ",
        ),
    ]:
        assert response.status_code == expected_status, response.text
        assert expected_message in response.json()["detail"]
    assert not sqlite_database.execute_sql("SELECT * FROM verdicts")

    sqlite_database.execute_sql("UPDATE runs SET settings = 'corrupt'")
    response = ApiClient(sqlite_database, raise_server_exceptions=False).get("/runs")
    assert (response.status_code, list(response.json())) == (500, ["detail"])
    sqlite_database.execute_sql("DROP VIEW run_summary")
    response = api.get("/runs")
    assert (response.status_code, "run_summary" in response.json()["detail"]) == (503, True)


@pytest.mark.parametrize(
    ("headers", "expected_status"),
    [
        ({}, 403),
        ({"Authorization": "Basic dTpw"}, 403),
        ({"Authorization": "Bearer"}, 403),
        ({CSRF_HEADER: "1", "Sec-Fetch-Site": "cross-site"}, 403),
        ({CSRF_HEADER: "1", "Sec-Fetch-Site": "same-origin"}, 200),
    ],
)
def test_write_without_a_token_must_be_same_origin(api, headers, expected_status):
    api.headers = headers
    assert api.post_verdict("spam", authors=["seller"]).status_code == expected_status
