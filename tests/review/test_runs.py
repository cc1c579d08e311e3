from dataclasses import replace

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from microclust.classification.model import Classifier
from microclust.runs.loading import load_run
from microclust.schemas import TrainingCounts
from microclust.store.queries.cluster_changes import classify_changes
from tests.support.review_data import LOAN, load_sample_run
from tests.support.run_builders import ADVERT, SONG, CommentSpec, build_run_result


def build_cluster(letters):
    return [CommentSpec(f"text {letter}", id=letter) for letter in letters]


def test_run_page_shows_row_counts_timings_rejects_and_settings(database, client):
    page = client.get_page(f"/runs/{load_sample_run(database)}")
    outcomes = page.get_card("Rows by outcome").get_table_rows()
    assert [(outcome, percent, count) for outcome, _, percent, count in outcomes] == [
        ("In a cluster", "75.0%", "9"),
        ("Alone", "8.3%", "1"),
        ("Set aside", "8.3%", "1"),
        ("Blank", "0.0%", "0"),
        ("Repeated", "0.0%", "0"),
        ("Rejected", "8.3%", "1"),
    ]
    timings = page.get_card("Time by stage")
    assert timings.get_texts("th") == ["Stage", "Machine", "", "Elapsed", "CPU", "Transfer"]
    assert timings.get_table_rows() == [
        ("split", "here", "", "1.50", "1.00", "–"),
        ("link", "there", "stood in", "2.00", "1.00", "0.50"),
    ]
    assert page.get_card("Rejected rows").get_table_rows() == [("line 9", "too many fields", "a")]
    assert "threshold 0.5" in page.get_card("Settings").get_texts(".line")


def test_training_data_and_agreement_with_later_verdicts_are_shown(database, client):
    result = build_run_result([ADVERT], [LOAN], [SONG], scores=[90, 60, 30])
    classifier = Classifier(TrainingCounts(1, 2, 3, 4, 5, 6), rule_trust=1).to_frame()
    run_id = load_run(database.engine, replace(result, classifier=classifier))
    assert "has been judged yet" in client.get_page("/runs").text
    for verdict, text in [("spam", ADVERT), ("ok", LOAN), ("ok", SONG)]:
        database.judge_cluster(verdict, text)

    for path in ("/runs", f"/runs/{run_id}"):
        page = client.get_page(path)
        assert page.get_card("Training data").get_table_rows() == [
            ("Verdicts", "1", "2"),
            ("Imported labels", "3", "4"),
            ("The night's rule hits", "5", "–"),
        ]
        assert "the rules alone gave the scores" in page.text
        assert page.get_card("Scores against").get_table_rows() == [
            ("Score 50 and up", "1", "1", "50.0%"),
            ("Score under 50", "0", "1", "100.0%"),
        ]


def test_trial_is_compared_with_the_current_run(database, client):
    database.load_clusters(*map(build_cluster, ["ab", "cd", "ef", "gh", "ijkl", "mn"]))
    trial_clusters = map(build_cluster, ["ab", "efgh", "ij", "kl", "mno", "pq"])
    trial_id = database.load_clusters(*trial_clusters, threshold=0.3, publish=False)

    expected_representatives = {
        "appeared": ["text p"],
        "vanished": ["text c"],
        "merged": ["text e", "text e", "text g"],
        "split": ["text i", "text i", "text k"],
        "resized": ["text m", "text m"],
    }
    for kind, representatives in expected_representatives.items():
        page = client.get_page(f"/runs/{trial_id}/comparison", change=kind)
        assert page.get_texts(".change .excerpt") == representatives
        assert page.get_texts(".choices .muted") == ["3", "2", "1", "1", "1", "1", "1"]
        differences = dict(zip(page.get_texts("dt"), page.get_texts("dd"), strict=True))
        assert differences["threshold"] == "0.5 → 0.3"


def test_publishing_a_trial_replaces_the_queue(database, client):
    first_id = load_sample_run(database)
    trial_id = database.load_clusters([SONG, SONG], publish=False)
    assert client.get_page(f"/runs/{trial_id}").get_attribute_values("data-publish") == [
        str(trial_id)
    ]
    assert client.post(f"/runs/{trial_id}/publish").json() == {"day": "2026-03-01"}
    assert client.get_page("/").get_cluster_ranks() == [1]
    rows = client.get_page("/runs").get_table_rows()
    statuses = {name: status for _, name, status, *_ in rows}
    assert statuses == {f"Run {trial_id}": "Published", f"Run {first_id}": "Replaced"}


def test_comparison_requires_two_runs_of_one_day(database, client):
    first_id, second_id = load_sample_run(database), database.load_clusters([SONG, SONG], day=2)
    assert "same day" in client.get_page(f"/runs/{first_id}/comparison", 404).text
    assert (
        "same day" in client.get_page(f"/runs/{first_id}/comparison", 404, against=second_id).text
    )


clusterings = st.dictionaries(st.sampled_from("abcdefgh"), st.integers(1, 4))


@given(clusterings, clusterings)
def test_change_classification_matches_a_set_oracle(old, new):
    def build_frame(clustering):
        rows = [(name, 0, cluster_id) for name, cluster_id in clustering.items()]
        return pl.DataFrame(
            rows, {"comment_id": str, "variant": int, "cluster_id": int}, orient="row"
        )

    def find_counterparts(left, right):
        return {
            cluster_id: sorted({right[name] for name in right if left.get(name) == cluster_id})
            for cluster_id in left.values()
        }

    changes = {
        kind: dict(rows)
        for kind, rows in classify_changes(build_frame(old), build_frame(new)).items()
    }
    old_clusters, new_clusters = find_counterparts(old, new), find_counterparts(new, old)
    assert changes["appeared"] == {key: ids for key, ids in new_clusters.items() if not ids}
    assert changes["vanished"] == {key: ids for key, ids in old_clusters.items() if not ids}
    assert changes["merged"] == {key: ids for key, ids in new_clusters.items() if len(ids) > 1}
    assert changes["split"] == {key: ids for key, ids in old_clusters.items() if len(ids) > 1}
    assert changes["resized"] == {
        key: ids
        for key, ids in new_clusters.items()
        if len(ids) == 1 and old_clusters[ids[0]] == [key]
    }
