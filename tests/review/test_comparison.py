"""The comparison of two runs, on the page, in the API and on the command line."""

from pathlib import Path

import polars as pl

from microclust.review.api.app import API_PATH
from microclust.store.queries.cluster_changes import compare_clusters
from microclust.store.queries.run_comparison import compare_runs, get_run_pair
from tests.support.http_client import ReviewClient
from tests.support.review_data import load_compared_runs, load_scored_run

SAMPLE_DUMP = Path(__file__).parents[2] / "include/sample/comments.csv"


def test_verdicts_between_two_runs_do_not_change_their_comparison(sqlite_database):
    database, rows = sqlite_database, pl.read_csv(SAMPLE_DUMP).to_dicts()

    def summarize_trial():
        trial_id = database.run_pipeline(rows, threshold=0.7, publish=False)
        with database.engine.connect() as connection:
            run_pair = get_run_pair(connection, None, trial_id)
            comparison = compare_runs(connection, *run_pair)
            cluster_changes = compare_clusters(connection, *run_pair)
        return run_pair[1].flagged, {
            "counts": comparison.new._replace(run_id=0, flagged_spam=0, flagged_ok=0),
            "gained": comparison.gained.comments,
            "lost": comparison.lost.members["record"].to_list(),
            "clusters": {kind: len(changes) for kind, changes in cluster_changes.items()},
        }

    database.run_pipeline(rows)
    flagged_before, summary_before = summarize_trial()
    cluster_ids = database.read_column("SELECT cluster_id FROM moderation_queue ORDER BY 1")
    database.judge("ok", cluster_ids=cluster_ids[::4])
    database.judge("spam", cluster_ids=sorted(set(cluster_ids) - set(cluster_ids[::4])))
    flagged_after, summary_after = summarize_trial()
    assert flagged_after != flagged_before
    assert summary_before["clusters"]["split"] and summary_after == summary_before


def test_page_and_api_count_and_list_comments_with_verdicts_as_truth(database, client):
    url = f"/runs/{load_compared_runs(database)}/comparison"
    page = client.get_page(url, change="lost")
    assert dict(zip(page.get_texts("dt"), page.get_texts("dd"), strict=True)) == {
        "threshold": "0.5 → 0.7",
        "Clusters": "3 → 3",
        "In a cluster": "7 → 6",
        "Flagged clusters": "2 → 2",
        "Flagged comments": "5 → 4",
        "Flagged and judged spam": "3 → 1",
        "Flagged and judged OK": "0 → 1",
    }
    assert page.get_texts(".change") == [
        "text c Spam someone",
        "text d Spam someone",
        "text e someone",
    ]
    assert not page.select_all(".warning")

    comparison = client.get(API_PATH + url).json()
    assert comparison["gained"] == {"comments": 2, "spam": 0, "ok": 1}
    assert comparison["lost"] == {"comments": 3, "spam": 2, "ok": 0}
    gained = client.get(f"{API_PATH}{url}/comments?change=gained").json()["items"]
    assert [(row["comment_id"], row["verdict"]) for row in gained] == [("f", "ok"), ("g", None)]


def test_run_without_rule_scores_has_a_warning(sqlite_database):
    run_id = sqlite_database.load_clusters(["text a"] * 2)
    trial_id = load_scored_run(sqlite_database, {"ab": 80}, publish=False)
    page = ReviewClient(sqlite_database).get_page(f"/runs/{trial_id}/comparison")
    assert page.select_one(".warning").text.startswith(f"Run {run_id} is from release 0.1.0")
