"""The operations that `benchmarks.interfaces` times, in order, and the values that they take.

An operation is a command line, `METHOD URL [JSON body]`, or `SQL statement or file`. Each `$name`
in it is a dump, a day, or the result of `PLACEHOLDER_QUERIES[name]` at that moment.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from fastapi import FastAPI
from fastapi.routing import iter_route_contexts
from starlette.routing import Mount, compile_path
from typer.main import get_group

from microclust import cli

SQL_DIRECTORY = Path(__file__).parents[1] / "include/sql"

_RUN = "(SELECT run_id FROM current_runs ORDER BY day DESC LIMIT 1)"
_CLUSTERS = f"FROM clusters WHERE run_id = {_RUN}"
_UNJUDGED_FIRST = f"{_CLUSTERS} ORDER BY verdict_id IS NOT NULL, cluster_id"
_TOPIC = "SELECT topic_id FROM topics ORDER BY size DESC, topic_id LIMIT 1"


def _select_mode(table: str, column: str) -> str:
    return (
        f"SELECT {column} FROM {table} WHERE run_id = {_RUN} AND {column} IS NOT NULL "
        f"GROUP BY {column} ORDER BY count(*) DESC, {column} LIMIT 1"
    )


def _select_last_100_strings(column: str) -> str:
    return (
        f"""SELECT '"' || {column} || '"' FROM comments WHERE run_id = {_RUN} """
        f"AND {column} IS NOT NULL ORDER BY record DESC LIMIT 100"
    )


PLACEHOLDER_QUERIES = {
    "run": f"SELECT {_RUN}",
    "other_run": f"SELECT max(run_id) FROM runs WHERE run_id <> {_RUN}",
    "top_campaign": f"SELECT campaign_id {_UNJUDGED_FIRST} LIMIT 1",
    "top_cluster": f"SELECT cluster_id {_UNJUDGED_FIRST} LIMIT 1",
    "top_100_clusters": f"SELECT cluster_id {_UNJUDGED_FIRST} LIMIT 100",
    "largest_cluster": f"SELECT cluster_id {_CLUSTERS} ORDER BY size DESC, cluster_id LIMIT 1",
    "most_varied_cluster": f"SELECT cluster_id {_CLUSTERS} ORDER BY variants DESC, 1 LIMIT 1",
    "largest_family": _select_mode("clusters", "family_id"),
    "account": _select_mode("comments", "author"),
    "contact": _select_mode("contacts", "value"),
    "comment": f"SELECT comment_id FROM comments WHERE run_id = {_RUN} ORDER BY record LIMIT 1",
    "last_100_accounts": _select_last_100_strings("author"),
    "last_100_comments": _select_last_100_strings("comment_id"),
    "last_verdict": "SELECT max(verdict_id) FROM verdicts",
    "topic": _TOPIC,
    "keyword": f"SELECT min(keyword) FROM topic_examples WHERE topic_id = ({_TOPIC})",
}

_RUNS = [
    "--help",
    "doctor",
    "explain 加微信领取优惠券，先到先得 加薇信领取优惠卷，先到先得",
    "inspect $dump",
    "run $dump --day $day",
    "run $dump --day $day --threshold 0.6 --no-publish",
    "topics $dump --day $day",
    "train $labelled_dump --label-column is_spam",
]
_VERDICTS = [
    "verdict $top_campaign spam --day $day --yes",
    "undo $last_verdict",
    "verdict $account spam --account --yes",
    "verdict $contact spam --contact --yes",
    "verdict $comment ok --comment --yes",
    'POST /verdicts {"verdict": "spam", "clusters": [$top_cluster]}',
    'POST /verdicts/undo {"verdict_ids": [$last_verdict]}',
    'POST /verdicts {"verdict": "spam", "clusters": [$largest_family], "includes_families": true}',
    'POST /verdicts {"verdict": "ok", "clusters": [$largest_cluster]}',
    'POST /api/v1/verdicts/undo {"verdict_ids": [$last_verdict]}',
    'POST /api/v1/verdicts {"authors": [$last_100_accounts], "verdict": "spam"}',
    'POST /api/v1/verdicts {"verdict": "spam", "contacts": ["$contact"]}',
    'POST /api/v1/verdicts {"comments": [$last_100_comments], "verdict": "ok"}',
    'POST /api/v1/verdicts {"clusters": [$top_100_clusters], "verdict": "spam"}',
    "SQL INSERT INTO verdicts (campaign_id, verdict) "
    "SELECT campaign_id, 'spam' FROM clusters WHERE cluster_id IN ($top_100_clusters)",
    *(f"SQL {path.name}" for path in sorted(SQL_DIRECTORY.glob("*.sql"))),
    # This applies the 100 verdicts that SQL has inserted.
    "actions --format jsonl",
]
_READING_COMMANDS = [
    "actions",
    "top",
    "show $comment",
    "show --account $account",
    "show --contact $contact",
    "history",
    "export",
    "export --verdict spam",
    "report --from $first_day --to $day",
    "runs",
    "compare $run $other_run",
]
_PAGES = [
    "/",
    "/?kind=flood",
    "/?page=500",
    "/?family=$largest_family",
    "/?q=的",
    "/?q=$account",
    "/?q=$contact",
    "/comments?q=的",
    "/clusters/$largest_cluster",
    "/clusters/$most_varied_cluster",
    "/clusters/$largest_cluster/comments",
    "/clusters/$largest_cluster/comments.csv",
    "/clusters/$largest_cluster/comment-ids.txt",
    "/comment-ids.txt?day=$day",
    "/accounts",
    "/account?name=$account",
    "/contacts",
    "/contact?value=$contact",
    "/set-aside",
    "/audit",
    "/topics",
    "/topics/$topic/flagged",
    "/topics/$topic/examples?keyword=$keyword",
    "/verdicts",
    "/verdicts/recent?after=0&run=$run&cluster=$top_cluster",
    "/deliveries?state=pending",
    "/report?from=$first_day&to=$day",
    "/runs",
    "/runs/$run",
    "/runs/$other_run/comparison",
    "/dag-run?dag_id=microclust_nightly&run_id=manual",
    "/static/review.js",
]
_API_READS = [
    "/clusters?limit=1000",
    "/clusters?verdict=spam",
    "/clusters?q=的",
    "/clusters/$largest_cluster",
    "/clusters/$largest_cluster/comments",
    "/clusters/$largest_cluster/comments?verdict=spam",
    "/accounts",
    "/contacts",
    "/comments?limit=1000",
    "/comments?author=$account",
    "/comments?contact=$contact",
    "/comments?comment_id=absent",
    "/comments/search?q=的",
    "/verdicts",
    "/verdicts/$last_verdict",
    "/actions?limit=1000",
    "/runs",
    "/runs/$run",
    "/runs/$other_run/comparison",
    "/runs/$other_run/comparison/comments?change=lost",
    "/openapi.json",
]
_MAINTENANCE = [
    "publish $other_run",
    "POST /runs/$other_run/publish",
    "POST /api/v1/runs/$other_run/publish",
    "erase --comment $comment",
    "erase --account $account",
    "prune --unpublished",
    "prune --day $first_day",
]

OPERATIONS = [
    *_RUNS,
    *_VERDICTS,
    *_READING_COMMANDS,
    *(f"GET {url}" for url in _PAGES),
    *(f"GET /api/v1{url}" for url in _API_READS),
    *_MAINTENANCE,
]


def find_untimed_interfaces(app: FastAPI, operations: list[str]) -> list[str]:
    """Return the commands, and the routes of `app`, that none of `operations` calls."""
    calls = [re.split(r"[ ?]", operation) for operation in operations]
    untimed = sorted(get_group(cli.app).commands.keys() - {call[0] for call in calls})
    for method, path in _iter_routes(app):
        pattern, _, _ = compile_path(path)
        if not any(call[0] == method and pattern.match(call[1]) for call in calls):
            untimed.append(f"{method} {path}")
    return untimed


def _iter_routes(app: FastAPI, prefix: str = "") -> Iterator[tuple[str, str]]:
    for route in iter_route_contexts(app.routes):
        if isinstance(mount := route.original_route, Mount):
            yield from _iter_routes(mount.app, mount.path)
        else:
            yield from ((method, prefix + route.path) for method in route.methods)
