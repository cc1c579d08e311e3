from datetime import timedelta

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from microclust.runs.loading import load_run
from microclust.schemas import COMMENT_SCHEMA
from microclust.store.queries.cluster_statistics import MAX_BIN_COUNT, build_timeline
from tests.support.review_data import LOAN, QQ, SIMILAR_LOAN, load_sample_run
from tests.support.run_builders import (
    ADVERT,
    ADVERT_VARIANT,
    NOON,
    SONG,
    CommentSpec,
    build_run_result,
    replace_comment_columns,
)


def get_cluster_url(database, representative, day=1):
    return f"/clusters/{database.read_cluster('cluster_id', representative, day)}"


def get_comment_counts(card):
    """Map the label of each line in `card` to its comment count."""
    return dict(zip(card.get_texts(".grow"), map(int, card.get_texts(".number")), strict=True))


def test_page_shows_variants_accounts_posts_and_contacts(database, client):
    load_sample_run(database)
    page = client.get_page(get_cluster_url(database, ADVERT))
    variants = page.get_card("Variants")
    assert variants.get_texts("th") == ["Text", "Similarity", "Comments"]
    assert variants.get_table_rows() == [(ADVERT, "1.00", "2"), (ADVERT_VARIANT, "1.00", "1")]
    assert variants.get_texts("td ins") == ["谢谢"]
    assert get_comment_counts(page.get_card("Contacts")) == {f"QQ {QQ}": 2}
    assert get_comment_counts(page.get_card("Accounts")) == {"seller": 2, "assistant": 1}
    assert page.get_card("Accounts").get_texts(".badge") == ["Floods"] * 2
    assert get_comment_counts(page.get_card("Posts")) == {"post": 3}


def test_page_lists_clusters_related_by_family_and_by_contact(database, client):
    load_sample_run(database)
    page = client.get_page(get_cluster_url(database, LOAN))
    family, contact_matches = page.get_card("Same family"), page.get_card("Same contact")
    assert family.get_texts("h2 a") == ["All 2 clusters"]
    assert family.get_texts("button") == ["All spam", "All OK"]
    assert get_comment_counts(family) == {SIMILAR_LOAN: 2}
    assert get_comment_counts(contact_matches) == {ADVERT: 3}
    assert contact_matches.get_texts(".chip") == [QQ]


def test_page_shows_weakest_matches_and_a_timeline_in_the_run_timezone(database, client):
    result = build_run_result([f"{LOAN} {index}" for index in range(8)], timezone="Asia/Tokyo")
    result = replace_comment_columns(
        result,
        similarity=1 - pl.col("row") / 20,
        posted_at=pl.Series([NOON] * 6 + [NOON + timedelta(hours=3), None]),
    )
    load_run(database.engine, result)
    page = client.get_page(get_cluster_url(database, f"{LOAN} 0"))
    weakest_rows = page.get_card("Weakest matches").get_table_rows()
    assert [similarity for _, similarity, _ in weakest_rows] == ["0.60", "0.65", "0.70"]
    assert page.get_texts(".timeline title") == [
        "2026-03-01 21:30 · 6 comments",
        "2026-03-02 00:30 · 1 comment",
    ]


def test_pages_render_for_a_dump_with_only_a_text_column(database, client):
    result = build_run_result([SONG, SONG])
    null_columns = {
        name: pl.lit(None, COMMENT_SCHEMA[name]) for name in ("author", "post", "posted_at")
    }
    load_run(database.engine, replace_comment_columns(result, **null_columns))
    url = get_cluster_url(database, SONG)
    assert "Timeline" not in client.get_page(url).text
    assert client.get_page(f"{url}/comments").get_texts("td a") == [SONG, SONG]


def test_page_shows_the_campaign_history_and_verdicts(database, client):
    database.load_clusters([ADVERT] * 2)
    client.post_verdict(
        "spam", clusters=[database.read_cluster("cluster_id", ADVERT)], note="fake invoices"
    )
    database.load_clusters([ADVERT] * 5, day=2)
    page = client.get_page(get_cluster_url(database, ADVERT, day=2))
    history, verdicts = page.get_card("Campaign history"), page.get_card("Verdicts")
    assert list(get_comment_counts(history).items()) == [("2026-03-02", 5), ("2026-03-01", 2)]
    assert history.get_texts(".badge") == ["Spam"] * 2
    assert verdicts.get_texts(".badge") == ["Spam"]
    assert verdicts.get_texts(".grow bdi") == ["mod"]
    assert verdicts.get_texts(".note-text") == ["fake invoices"]


def test_uncovered_comments_are_listed_with_the_cause(database, client):
    database.load_clusters([CommentSpec(ADVERT, qq=QQ)] * 2)
    database.judge_cluster("spam", ADVERT)
    warning = f"骗子！别信：{ADVERT}"
    database.load_clusters([CommentSpec(text, qq=QQ) for text in (ADVERT, ADVERT, warning)], day=2)
    url = get_cluster_url(database, ADVERT, day=2)
    uncovered = client.get_page(url).get_card("Not covered")
    assert uncovered.get_texts(".plain-link") == [warning]
    assert uncovered.get_texts(".metadata .muted") == ["may be a quotation or a warning"]
    comments = client.get_page(f"{url}/comments")
    assert comments.get_texts("td .badge") == ["Spam", "Spam", "Not covered"]
    assert comments.get_texts(".role") == ["Solicits"] * 3


@given(st.lists(st.integers(-(10**9), 4 * 10**9) | st.integers(0, 9000), min_size=1))
def test_each_timeline_bin_counts_the_timestamps_in_its_interval(timestamps):
    timeline = build_timeline(pl.Series(timestamps))
    assert len(timeline.bins) <= MAX_BIN_COUNT + 1
    assert sum(count for _, count in timeline.bins) == len(timestamps)
    for start, count in timeline.bins:
        offsets = (timestamp - start.timestamp() for timestamp in timestamps)
        assert count == sum(0 <= offset < timeline.bin_seconds for offset in offsets)
