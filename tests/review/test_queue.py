from dataclasses import replace

import polars as pl
import pytest

from microclust.review.pagination import PAGE_SIZE
from microclust.runs.loading import load_run
from microclust.store.queries.search import normalize_contact
from microclust.store.tables import IDS_PER_RUN
from tests.support.review_data import (
    LOAN,
    QQ,
    SIMILAR_LOAN,
    load_grouped_run,
    load_partly_covered_run,
    load_sample_run,
)
from tests.support.run_builders import ADVERT, SONG, CommentSpec, build_run_result


def test_clusters_are_ordered_by_score_with_counts_and_contacts(database, client):
    load_sample_run(database)
    queue = client.get_page("/")
    assert queue.get_cluster_ranks() == [1, 2, 3, 4]
    entry = queue.select_one(f"#cluster-{database.read_cluster('cluster_id', ADVERT)}")
    assert entry.get_texts(".score") == ["90"]
    assert entry.get_texts(".excerpt") == [ADVERT]
    assert entry.get_texts(".chip") == [f"QQ {QQ}"]
    comment_count, account_count, post_count = map(int, entry.get_texts(".number"))
    assert (comment_count, account_count, post_count) == (3, 2, 1)
    assert entry.get_texts("button") == ["Spam", "OK"]
    assert "Probable spam: 0 of 3 judged" in queue.text


def test_family_collapses_into_one_entry_and_has_its_own_page(database, client):
    load_sample_run(database)
    family_id = database.read_cluster("family_id", LOAN)
    queue = client.get_page("/")
    details = queue.select_one("details")
    assert details.attributes["id"] == f"family-{family_id}"
    assert details.get_texts("summary") == ["A family of 2 clusters and 4 comments"]
    assert details.get_texts(".excerpt") == [SIMILAR_LOAN]
    assert client.get_page("/", family=family_id).get_cluster_ranks() == [2, 3]


def test_group_is_one_entry_that_lists_the_members_that_pass_the_filter(database, client):
    load_grouped_run(database)
    queue = client.get_page("/")
    assert len(queue.get_attribute_values("data-row")) == 2
    group = queue.select_one(".group")
    assert group.get_texts(".excerpt") == [f"3 texts that share {QQ}"]
    assert group.get_texts(".members a") == [ADVERT, LOAN, SIMILAR_LOAN]
    group_page = client.get_page("/" + group.select_one(".excerpt").attributes["href"])
    assert group_page.get_texts(".excerpt") == [ADVERT, LOAN, SIMILAR_LOAN]

    assert client.get_page("/", q="loans").get_texts(".members a") == [LOAN, SIMILAR_LOAN]
    database.judge_cluster("ok", ADVERT)
    assert client.get_page("/").get_texts(".members a") == [LOAN, SIMILAR_LOAN]
    assert client.get_page("/", score=75).get_texts(".excerpt") == [LOAN]


def test_redirect_adds_the_day_to_the_url(database, client):
    load_sample_run(database)
    shared_url = str(client.get("/?score=75").url)
    database.load_clusters([SONG, SONG], day=2)
    assert shared_url.endswith("/?score=75&day=2026-03-01")
    assert ADVERT in client.get_page(shared_url).text
    assert ADVERT not in client.get_page("/").text


def test_queue_filters_by_verdict_and_score(database, client):
    load_sample_run(database)
    database.insert_verdict("spam", ADVERT)
    database.judge_cluster("ok", SONG)
    assert client.get_page("/").get_cluster_ranks() == [2, 3]
    assert client.get_page("/", verdict="spam").get_cluster_ranks() == [1]
    assert client.get_page("/", verdict="ok").get_cluster_ranks() == [4]
    assert client.get_page("/", verdict="all", score=80).get_cluster_ranks() == [1, 2, 3]
    assert client.get_page("/", verdict="all", score=81).get_cluster_ranks() == [1]
    assert "Probable spam: 1 of 3 judged" in client.get_page("/").text


def test_queue_filters_by_kind(database, client):
    result = build_run_result([ADVERT] * 2, [LOAN] * 2, [SONG] * 2, scores=[90, 50, 5])
    clusters = result.clusters.with_columns(kind=pl.Series(["advert", "flood", None]))
    load_run(database.engine, replace(result, clusters=clusters))
    for kind, expected_ranks in {"all": [1, 2, 3], "advert": [1], "flood": [2]}.items():
        assert client.get_page("/", kind=kind).get_cluster_ranks() == expected_ranks
    assert "Include every verdict, kind" in client.get_page("/", kind="flood", score=90).text


def test_next_open_cluster_heads_a_partly_judged_family(database, client):
    load_sample_run(database)
    database.judge_cluster("ok", LOAN)
    queue = client.get_page("/")
    assert queue.get_cluster_ranks() == [1, 3, 2, 4]
    assert "1 judged OK" in queue.text


def test_cluster_with_uncovered_comments_stays_open(database, client):
    load_partly_covered_run(database)
    assert "Spam inherited 1 comment not covered" in client.get_page("/").text


def test_search_matches_all_comments_authors_and_contacts(database, client):
    load_sample_run(database)
    expected = {
        "发票": [1],
        "發票": [1],
        "正规*发票": [1],
        f"QQ{QQ}": [1, 2, 3],
        "谢谢": [1],  # Not in the representative.
        "CHEAP LOANS TODAY": [2, 3],
        " child ": [4],
        "5000": [1, 2, 3],
        "１２３-４５０-００１": [1, 2, 3],
        "%": [],
        "_": [],
        "'\\\0": [],
    }
    assert {term: client.get_page("/", q=term).get_cluster_ranks() for term in expected} == expected


def test_search_links_to_unclustered_accounts_and_contacts(database, client):
    load_sample_run(database)
    for term, path in [("loner", "/account?"), ("999990001", "/contact?")]:
        [link] = [
            link
            for link in client.get_page("/", q=term).get_attribute_values("href")
            if path in link
        ]
        assert "write to me" in client.get_page(link).text


def test_search_normalizes_the_term_and_the_comments(database, client):
    texts = ["招兼职", "招兼職", "招兼❤职", "#兼职#你好"]
    database.load_clusters([SONG, SONG], alone=[CommentSpec(text, "張三丰") for text in texts])
    assert "See 4 comments" in client.get_page("/", q="兼職").text
    matches = client.get_page("/comments", q="兼職")
    assert matches.get_texts("td mark") == ["兼职", "兼職", "兼职"]
    assert len(matches.get_table_rows()) == len(texts)
    for path in ("/", "/accounts"):
        assert client.get_page(path, q="张三").get_texts(".matches a") == ["張三丰"]
        assert "Open this name as an account" in client.get_page(path, q="not stored").text


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("+86 138 0013 8000", "13800138000"),
        ("86001380", "86001380"),
        ("https://www.example.com/", "example.com"),
        ("HTTP://Shop.Example.com/offer", "example.com"),
        ("http://t.cn/zYx12Ab", "t.cn/zYx12Ab"),
        ("ｅｘａｍｐｌｅ．ｃｏｍ", "example.com"),
        ("Sales@example.com", "sales@example.com"),
        ("not a contact", "not a contact"),
    ],
)
def test_search_term_is_normalized_like_a_stored_contact(term, expected):
    assert normalize_contact(term) == expected


def test_pagination_lists_every_cluster_once(database, client):
    database.load_clusters(*([f"text {number}"] * 2 for number in range(PAGE_SIZE + 2)))
    first, second, third = (client.get_page("/", page=number) for number in (1, 2, 3))
    assert first.get_cluster_ranks() + second.get_cluster_ranks() == list(range(1, PAGE_SIZE + 3))
    assert ("Next" in first.text, "Next" in second.text) == (True, False)
    assert "Go to the first page" in third.text


def test_trial_is_read_only(database, client):
    trial_id = database.load_clusters([SONG, SONG], publish=False)
    for path in (f"/?run={trial_id}", f"/clusters/{trial_id * IDS_PER_RUN + 1}"):
        page = client.get_page(path)
        assert SONG in page.text and "not published" in page.text
        assert not page.get_attribute_values("data-verdict")


@pytest.mark.parametrize("path", ["/", "/accounts", "/contacts", "/set-aside", "/runs", "/topics"])
def test_empty_database_shows_setup_instructions(client, path):
    assert "Trigger the DAG microclust_" in client.get_page(path).text


def test_empty_results_suggest_a_next_step(database, client):
    database.load_clusters([SONG, SONG])
    database.judge_cluster("ok", SONG)
    assert "Review the accounts" in client.get_page("/").text
    assert "Include every verdict" in client.get_page("/", q="老虎").text
    assert "Go to the latest day" in client.get_page("/", day="2026-03-09").text
