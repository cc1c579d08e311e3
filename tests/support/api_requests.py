"""A valid request for every route of the JSON API."""

from microclust.review.api.app import API_PATH, create_api
from microclust.review.security import User


def build_api_requests(database):
    """Map each (method, route) to a URL and a body. The routes are read from the app.

    `database` must have a current run and a trial, as after `load_markup_runs`.
    """
    [trial_id] = database.read_column("SELECT run_id FROM run_summary WHERE status = 'trial'")
    [cluster_id] = database.read_column("SELECT min(cluster_id) FROM moderation_queue")
    [verdict_id] = database.read_column("SELECT min(verdict_id) FROM verdicts")
    query_strings = {
        "/comments/search": "?q=img",
        "/runs/{run_id}/comparison/comments": "?change=lost",
    }
    bodies = {
        "/verdicts": {"verdict": "ok", "authors": ["a"]},
        "/verdicts/undo": {"verdict_ids": [str(verdict_id)], "is_own_only": False},
        "/runs/{run_id}/publish": None,
    }
    api = create_api(lambda: database.engine, lambda: User("mod", may_judge=True))
    requests = {}
    for route, methods in api.openapi()["paths"].items():
        path = route.format(run_id=trial_id, cluster_id=cluster_id, verdict_id=verdict_id)
        for method in methods:
            url = API_PATH + path + query_strings.get(route, "")
            requests[method, route] = url, None if method == "get" else bodies[route]
    return requests
