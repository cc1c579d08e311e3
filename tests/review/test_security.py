import pytest

from microclust.errors import ConflictError, DatabaseError, MicroclustError, NotFoundError
from microclust.review.security import CSRF_HEADER
from tests.support.http_client import ReviewClient, parse_html
from tests.support.review_data import MARKUP, load_markup_runs, load_sample_run


@pytest.mark.parametrize("language", ["en", "zh"])
def test_markup_is_escaped_on_every_page(database, client, language):
    client.headers["Accept-Language"] = language
    for url in load_markup_runs(database).values():
        response = client.get(url).raise_for_status()
        document = parse_html(response.text)
        assert MARKUP in document.select_one("main").text, url
        assert not document.select_all("img") and not document.get_attribute_values("onerror"), url
        for link in document.get_attribute_values("href") + document.get_attribute_values("src"):
            assert link[0] in "/?#" and not link.startswith("//"), url
        assert (
            "default-src 'none'; script-src 'self'" in response.headers["Content-Security-Policy"]
        )


def test_cross_site_write_is_rejected(sqlite_database):
    load_sample_run(sqlite_database)
    client, body = ReviewClient(sqlite_database), {"verdict": "spam", "authors": ["child"]}
    for fetch_site in ("cross-site", "same-site"):
        response = client.post("/verdicts", json=body, headers={"Sec-Fetch-Site": fetch_site})
        assert response.status_code == 403
    del client.headers[CSRF_HEADER]
    assert client.post("/verdicts", json=body).status_code == 403
    assert not sqlite_database.execute_sql("SELECT * FROM verdicts")


def test_read_only_user_sees_no_write_controls(sqlite_database):
    viewer = ReviewClient(sqlite_database, may_judge=False)
    for url in load_markup_runs(sqlite_database).values():
        document = parse_html(viewer.get(url).raise_for_status().text)
        assert not any(
            map(document.get_attribute_values, ["data-verdict", "data-undo", "data-publish"])
        ), url


def test_invalid_url_renders_an_error_page(database, client):
    load_sample_run(database)
    for url, expected_status, expected_message in [
        ("/clusters/5", 404, "no such cluster"),
        (f"/runs/{2**62}", 404, "no such run"),
        (f"/clusters/{2**63}", 422, "cluster_id: "),
        ("/?day=soon", 422, "day: "),
        ("/?page=0", 422, "page: "),
        ("/?q=" + "x" * 513, 422, "q: "),
        ("/accounts?q=" + "x" * 513, 422, "q: "),
        ("/static/app.py", 404, "Not Found"),
        ("/docs", 404, "Not Found"),
        ("/openapi.json", 404, "Not Found"),
    ]:
        assert expected_message in client.get_page(url, expected_status).text


def test_database_failure_renders_an_error_page(sqlite_database):
    sqlite_database.execute_sql("DROP VIEW run_summary")
    assert "run_summary" in ReviewClient(sqlite_database).get_page("/", 503).text


@pytest.mark.parametrize(
    ("error_type", "read_status", "write_status"),
    [
        (NotFoundError, 404, 404),
        (ConflictError, 409, 409),
        (DatabaseError, 503, 503),
        (MicroclustError, 503, 400),
    ],
)
def test_error_type_determines_the_status(sqlite_database, error_type, read_status, write_status):
    def raise_error():
        raise error_type("The cause.")

    client = ReviewClient(sqlite_database)
    client.app.state.get_engine = raise_error
    assert "The cause." in client.get_page("/", read_status).text
    response = client.post("/runs/1/publish")
    assert (response.status_code, response.json()) == (write_status, {"detail": "The cause."})
