import csv

import polars as pl

from microclust.runs.loading import load_run
from microclust.store.tables import IDS_PER_RUN
from tests.support.review_data import LOAN, load_sample_run
from tests.support.run_builders import (
    ADVERT,
    SONG,
    CommentSpec,
    build_run_result,
    replace_comment_columns,
)


def test_id_lists_hold_exactly_the_spam_of_a_cluster_a_family_or_a_day(database, client):
    run_id = load_sample_run(database)
    cluster_id = database.read_cluster("cluster_id", LOAN)
    cluster_url = f"/clusters/{cluster_id}/comment-ids.txt"
    urls = [cluster_url, f"{cluster_url}?family=true", "/comment-ids.txt?day=2026-03-01"]
    assert [client.get(url).text for url in urls] == [""] * 3

    client.post_verdict("spam", clusters=[cluster_id], includes_families=True)
    client.post_verdict("spam", authors=["loner"])
    [record] = database.read_column("SELECT record FROM stored_comments WHERE comment_id = '5'")
    client.post_verdict("ok", records=[(run_id, record)])
    assert [set(client.get(url).text.split()) for url in urls] == [
        {"4"},
        {"4", "6", "7"},
        {"4", "6", "7", "10"},
    ]


def test_id_list_omits_comments_without_a_site_id(database, client):
    result = build_run_result([ADVERT] * 2)
    result = replace_comment_columns(result, id_source=pl.Series(["site", "missing"]))
    load_run(database.engine, result)
    database.judge_cluster("spam", ADVERT)
    assert client.get("/comment-ids.txt?day=2026-03-01").text == "1\n"


def test_id_list_requires_a_published_run(database, client):
    trial_id = database.load_clusters([SONG, SONG], publish=False)
    cluster_url = f"/clusters/{trial_id * IDS_PER_RUN + 1}/comment-ids.txt"
    for url in (cluster_url, "/comment-ids.txt?day=2026-03-01"):
        assert "Only a published run" in client.get_page(url, 404).text


def test_downloads_preserve_ids_and_escape_formulas(database, client):
    comment_ids = ["0012345678901234567", "two\nlines", "a,b"]
    database.load_clusters(
        [CommentSpec("=1+1", id=comment_id) for comment_id in comment_ids], [SONG, SONG]
    )
    database.judge_cluster("spam", "=1+1")
    url = f"/clusters/{database.read_cluster('cluster_id', '=1+1')}"
    response = client.get(f"{url}/comment-ids.txt")
    assert response.text == '0012345678901234567\n"two\nlines"\na,b\n'
    assert response.headers["Content-Disposition"].startswith("attachment")
    content = client.get(f"{url}/comments.csv").content.decode("utf-8-sig")
    rows = csv.DictReader(content.splitlines(keepends=True))
    assert [row["text"] for row in rows] == ["\t=1+1"] * 3
