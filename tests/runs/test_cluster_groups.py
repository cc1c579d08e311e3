import json

import polars as pl
import pytest

from microclust.runs.cluster_groups import (
    MAX_FAMILY_COMMENT_COUNT,
    MIN_THEME_SCORE,
    TARGET_GROUP_SIZE,
    assign_group_ids,
)
from tests.support.run_builders import DatabaseFixture


def build_cluster(*signals, contact=None, words=None, phrases=None, **columns):
    evidence = [
        *({"sign": name} for name in signals),
        *([{"sign": "one_contact", "kind": "qq", "value": contact}] if contact else []),
        *([{"sign": "learned_words", "words": words}] if words else []),
        *([{"sign": "phrases", "phrases": phrases}] if phrases else []),
    ]
    defaults = {"score": 95, "size": 1, "role": "plain", "kind": "advert"}
    return defaults | columns | {"evidence": json.dumps(evidence)}


def build_frame(*clusters):
    """Ids start at 1, and each cluster is by default its own family."""
    return pl.DataFrame(
        {"cluster_id": cluster_id, "family_id": cluster_id} | cluster
        for cluster_id, cluster in enumerate(clusters, 1)
    )


def compute_group_ids(*clusters):
    return assign_group_ids(build_frame(*clusters))["group_id"].to_list()


def test_key_is_a_shared_contact_or_else_the_strongest_word_or_else_the_phrases():
    clusters = build_frame(
        *[build_cluster(contact="123450001", words="casino")] * 2,
        build_cluster(contact="123450002", words="casino, bonus"),
        build_cluster(contact="123450003", words="casino, jackpot", phrases="subscribe"),
        *[build_cluster(phrases="subscribe")] * 2,
        build_cluster(words="bonus, casino"),
    )
    assert assign_group_ids(clusters).select("group_id", "group_key").rows() == [
        *[(1, "123450001")] * 2,
        *[(3, "casino")] * 2,
        *[(5, "subscribe")] * 2,
        (None, None),
    ]


@pytest.mark.parametrize(
    ("signals", "columns"),
    [
        ((), {"role": "commentary"}),
        ((), {"role": "original"}),
        ((), {"score": 49}),
        ((), {"kind": "flood"}),
        ((), {"size": MAX_FAMILY_COMMENT_COUNT + 1}),
        (("warning",), {}),
        (("appeal",), {}),
        (("like_spam",), {}),
        (("rules_overruled",), {"score": MIN_THEME_SCORE - 1}),
    ],
)
def test_ineligible_cluster_joins_no_group(signals, columns):
    advert = build_cluster(contact="123450001", score=50)
    ineligible = build_cluster(*signals, contact="123450001", **columns)
    assert compute_group_ids(advert, ineligible, advert) == [1, None, 1]


def test_theme_requires_a_high_score():
    scores = [MIN_THEME_SCORE, MIN_THEME_SCORE, MIN_THEME_SCORE - 1]
    clusters = [build_cluster(words="casino", score=score) for score in scores]
    assert compute_group_ids(*clusters) == [1, 1, None]


def test_family_joins_with_all_its_clusters_or_none():
    assert compute_group_ids(
        build_cluster(words="casino"),
        build_cluster(words="casino", family_id=1),
        build_cluster(words="casino"),
        build_cluster(words="casino"),
        build_cluster(words="casino", family_id=4, role="commentary"),
    ) == [1, 1, 1, None, None]


def test_large_group_is_split_identically_for_any_row_order():
    clusters = build_frame(*[build_cluster(words="casino")] * (4 * TARGET_GROUP_SIZE))
    grouped = assign_group_ids(clusters)
    assert grouped["group_id"].unique_counts().to_list() == [TARGET_GROUP_SIZE] * 4
    shuffled = clusters.sample(fraction=1, shuffle=True, seed=1)
    assert assign_group_ids(shuffled).sort("cluster_id").equals(grouped)


def test_pipeline_groups_reworded_adverts_but_not_a_warning(tmp_path):
    adverts = [
        "专业代开各类正规发票，加微信 demo_8899",
        "在家兼职日结三百元名额有限，加微信 demo_8899",
        "无抵押贷款当天到账利息很低，加微信 demo_8899",
    ]
    texts = [*adverts, "骗子！大家别信 微信 demo_8899 我交了钱就被拉黑了"]
    database = DatabaseFixture(f"sqlite:///{tmp_path}/microclust.db")
    database.run_pipeline([{"id": index, "text": text} for index, text in enumerate(texts)])
    query = "SELECT sample_text FROM moderation_queue WHERE group_key = 'demo_8899'"
    assert sorted(database.read_column(query)) == sorted(adverts)
