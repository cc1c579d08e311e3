"""Authentication and authorization of every route, in Airflow with both auth managers."""

import pytest

from microclust.review.security import CSRF_HEADER
from tests.support.review_data import MARKUP, load_markup_runs
from tests.support.run_builders import DatabaseFixture

pytestmark = pytest.mark.airflow

ABSENT_DAG_RUN = "dag_id=microclust_nightly&run_id=absent"


@pytest.fixture(scope="module")
def fab_airflow(start_airflow):
    with start_airflow(auth_manager="fab", components=["api-server"]) as airflow:
        for user, role in {"editor": "User", "viewer": "Viewer", "outsider": "Public"}.items():
            airflow.create_fab_user(user, role)
        yield airflow


@pytest.fixture(params=["simple", "fab"])
def server(request, airflow):
    """Naming `airflow` keeps these tests on the xdist worker that already runs it."""
    return request.getfixturevalue("fab_airflow") if request.param == "fab" else airflow


@pytest.fixture
def database(server, postgres_url):
    server.use_database(postgres_url)
    database = DatabaseFixture(postgres_url)
    yield database
    database.engine.dispose()


@pytest.fixture
def requests(database):
    """Map each (method, route) to a URL and a body. Fails if the app has any other route."""
    from tests.support.http_client import create_test_app

    page_urls = load_markup_runs(database)
    cluster_url = page_urls["/clusters/{cluster_id}"]
    trial_url = page_urls["/runs/{run_id}/comparison"].removesuffix("/comparison")
    read_urls = page_urls | {
        "/clusters/{cluster_id}/comment-ids.txt": f"{cluster_url}/comment-ids.txt",
        "/clusters/{cluster_id}/comments.csv": f"{cluster_url}/comments.csv",
        "/comment-ids.txt": "/comment-ids.txt?day=2026-03-01",
        "/verdicts/recent": "/verdicts/recent?after=0&run=1",
        "/deliveries": "/deliveries",
        "/dag-run": f"/dag-run?{ABSENT_DAG_RUN}",
        "/static/{name}": "/static/review.js",
    }
    requests = {("get", route): (url, None) for route, url in read_urls.items()} | {
        ("post", "/verdicts"): ("/verdicts", {"verdict": "ok", "authors": ["a"], "note": MARKUP}),
        ("post", "/verdicts/undo"): ("/verdicts/undo", {"verdict_ids": [1], "is_own_only": False}),
        ("post", "/runs/{run_id}/publish"): (f"{trial_url}/publish", None),
    }
    routes = create_test_app(database).openapi()["paths"]
    assert requests.keys() == {(method, route) for route in routes for method in routes[route]}
    return requests


def collect_statuses(client, requests):
    """Send every request, and return the set of response statuses for each method."""
    statuses = {"get": set(), "post": set()}
    for (method, _), (url, body) in requests.items():
        response = client.request(method, f"/microclust{url}", json=body)
        # Only a request that was authorized reaches the lookup of the DAG run.
        is_authorized_lookup = url.endswith(ABSENT_DAG_RUN) and response.status_code == 404
        statuses[method].add(200 if is_authorized_lookup else response.status_code)
    return statuses


def read_state(database):
    verdicts = database.execute_sql("SELECT moderator, undone_by FROM verdicts ORDER BY verdict_id")
    return verdicts, database.read_column("SELECT status FROM run_summary ORDER BY run_id")


def test_reads_require_a_login_and_writes_require_edit_permission(server, database, requests):
    initial_state = read_state(database)
    for user, expected in [
        (None, {"get": {401}, "post": {401}}),
        ("viewer", {"get": {200}, "post": {403}}),
        ("editor", {"get": {200}, "post": {200}}),
    ]:
        assert read_state(database) == initial_state
        client = server.create_client(user)
        client.headers[CSRF_HEADER] = "1"
        assert collect_statuses(client, requests) == expected, user
        client.close()
    verdicts = [(MARKUP, "editor"), (MARKUP, None), ("editor", None)]
    assert read_state(database) == (verdicts, ["replaced", "current"])


def test_api_routes_accept_bearer_tokens_with_the_roles_of_the_page(server, database):
    from tests.support.api_requests import build_api_requests

    load_markup_runs(database)
    requests, initial_state = build_api_requests(database), read_state(database)
    for user, is_cookie, expected in [
        (None, False, {"get": {401}, "post": {401}}),
        ("viewer", False, {"get": {200}, "post": {403}}),
        ("editor", True, {"get": {200}, "post": {403}}),
        ("editor", False, {"get": {200}, "post": {200}}),
    ]:
        assert read_state(database) == initial_state
        client = server.create_client(user)
        client.headers["Accept"] = "text/html, */*"
        if is_cookie:
            client.cookies["_token"] = client.headers.pop("Authorization").removeprefix("Bearer ")
            # An invalid token must not stand in for the CSRF header while the cookie logs in.
            forged = {"Authorization": "Bearer invalid"}
            response = client.post("/microclust/api/v1/verdicts/undo", headers=forged)
            assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert collect_statuses(client, requests) == expected, user
        client.close()
    verdicts = [(MARKUP, "editor"), (MARKUP, None), ("editor", None)]
    assert read_state(database) == (verdicts, ["replaced", "current"])


def test_session_cookie_without_the_csrf_header_cannot_write(server, database, requests):
    initial_state = read_state(database)
    client = server.create_client("editor")
    client.cookies["_token"] = client.headers.pop("Authorization").removeprefix("Bearer ")
    assert collect_statuses(client, requests) == {"get": {200}, "post": {403}}
    assert read_state(database) == initial_state
    client.close()


@pytest.mark.parametrize("cookie", ["", "_token=stale"])
def test_browser_without_a_session_is_redirected_to_login(server, cookie):
    with server.create_client() as client:
        headers = {"Accept": "text/html", "Cookie": cookie}
        response = client.get("/microclust/runs?page=2", headers=headers, follow_redirects=True)
    assert response.url.path.startswith("/auth/login")
    assert response.url.params["next"] == "/microclust/runs?page=2"


@pytest.mark.parametrize("server", ["fab"], indirect=True)
def test_user_without_dag_read_permission_is_forbidden(server, requests):
    client = server.create_client("outsider")
    client.headers[CSRF_HEADER] = "1"
    assert collect_statuses(client, requests) == {"get": {403}, "post": {403}}
    client.close()
