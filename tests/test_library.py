import random

import numpy as np
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from microclust import MicroclustError, cluster
from microclust.clustering import clusters
from microclust.similarity import posting_list_join
from tests import oracles
from tests.oracles import group_by_label, near_copies, similarity_settings

ADVERT = "招聘居家打字员，时间自由，工资日结，有意者请看我的主页"


@pytest.mark.parametrize(("threshold", "labels"), [(0.2, [0, 0]), (0.25, [0, 0]), (0.26, [-1, -1])])
def test_patent_example_matches_up_to_its_similarity(threshold, labels):
    texts = ["浙江是个好地方", "浙江是个非常好的地方"]
    patent_settings = {"measure": "words", "grouping": "chained", "min_length": 1}
    assert cluster(texts, threshold=threshold, **patent_settings).tolist() == labels


@settings(max_examples=60)
@given(near_copies(), similarity_settings)
def test_families_equal_brute_force(texts, options):
    labels = cluster(texts, grouping="chained", min_size=1, **options.model_dump())
    assert group_by_label(labels) == oracles.find_families(texts, options)


@settings(max_examples=40)
@given(near_copies(), similarity_settings, st.randoms())
def test_labels_are_independent_of_row_order(texts, options, rng):
    order = rng.sample(range(len(texts)), len(texts))
    shuffled = cluster([texts[i] for i in order], **options.model_dump())
    assert shuffled.tolist() == cluster(texts, **options.model_dump())[order].tolist()


def test_texts_in_any_script_cluster_only_with_their_copies():
    texts = [
        "What a wonderful evening it was, thank you all for coming",
        "The parcel arrived late and the box was crushed on one side",
        "この曲は本当に素晴らしいですね",
        "ありがとうございます",
        "おはようございます",
        "오늘 영상 정말 재미있게 잘 봤습니다",
        "배송이 너무 늦어서 실망했어요",
        "Спасибо за очень понятное объяснение",
        "Сегодня весь день идёт сильный дождь",
        "شكرا جزيلا على هذا الشرح الجميل",
        "الطقس اليوم حار جدا في المدينة",
        "😀😀",
        "😭😭",
        "[doge]",
        "？？？",
    ]
    pairs = {frozenset({i, i + len(texts)}) for i in range(len(texts))}
    assert group_by_label(cluster(texts * 2)) == pairs


def test_short_and_repetitive_texts_match_only_their_copies():
    texts = ["真的假的", "真的假的？！", "真的假的啊", "哈" * 20 + "好", "哈" * 20 + "笑"]
    assert cluster(texts).tolist() == [0, 0, -1, -1, -1]


def test_eight_words_satisfy_the_default_min_length():
    advert = "Check out my channel for free gift cards"
    assert cluster([advert, f"{advert} guys"]).tolist() == [0, 0]


def test_urls_with_a_common_prefix_do_not_match():
    texts = [f"https://www.example.com/watch/video/page?v={name}" for name in ("abc", "xyz")]
    assert cluster(texts, min_length=1).tolist() == [-1, -1]


def test_tight_grouping_is_not_transitive():
    characters = "春江潮水连海平明月共生滟随波千万里何处无宛转绕芳甸照花林皆似霰空流霜"
    chain = [characters[start : start + 16] for start in range(0, 17, 4)]
    assert set(cluster(chain, grouping="chained")) == {0}
    labels = cluster(chain, min_size=1)
    assert labels[0] != labels[-1]


def test_flood_of_variants_forms_one_cluster():
    rng = random.Random(0)
    assert not cluster([f"{ADVERT}{rng.randrange(10**6)}" for _ in range(20_000)]).any()


def test_representative_merge_misses_a_comment_with_no_match_in_its_split():
    texts = [ADVERT, ADVERT + "哦", ADVERT + "呀", "别的话"]
    assert cluster(texts, split_size=2).tolist() == [0, 0, 0, -1]
    assert cluster(texts, split_size=2, merge="representatives").tolist() == [0, 0, -1, -1]


@pytest.mark.parametrize("make_column", [list, tuple, iter, pl.Series, pa.array, np.array])
def test_cluster_accepts_iterables_and_column_types(make_column):
    assert cluster(make_column([ADVERT, "别的话", ADVERT])).tolist() == [0, -1, 0]


def test_cluster_accepts_blank_null_and_malformed_texts():
    assert cluster([]).tolist() == []
    assert cluster([None, None, " ", " ", ""], min_size=1).tolist() == [-1] * 5
    assert cluster(["好\ud83d", "好\0", None]).tolist() == [0, 0, -1]
    assert cluster([float("nan"), "好", "好"]).tolist() == [-1, 0, 0]


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ("one text", {}, "list or column"),
        ([1, 2], {}, "must be a string"),
        (["a", 2], {}, "must be a string"),
        (["a"], {"treshold": 0.5}, "Did you mean 'threshold'"),
        (["a"], {"threshold": 1.5}, "threshold: .* less than or equal to 1"),
        (["a"], {"machines": 0}, "machines"),
    ],
)
def test_invalid_input_raises_an_error_that_names_the_cause(texts, options, message):
    with pytest.raises(MicroclustError, match=message):
        cluster(texts, **options)


def test_flood_over_budget_emits_a_warning(monkeypatch):
    monkeypatch.setattr(posting_list_join, "COMPARISON_BUDGET", 500)
    with pytest.warns(UserWarning, match="set aside|budget"):
        labels = cluster(
            [ADVERT, ADVERT + "哦", *oracles.generate_template_texts(1000)], threshold=0.9
        )
    assert labels[0] == labels[1] != -1


def test_labels_are_independent_of_batch_size(monkeypatch):
    texts = [
        f"{text}{suffix}"
        for text in oracles.generate_template_texts(60)
        for suffix in ("", "哦", "呀呀")
    ]
    expected = cluster(texts, threshold=0.7)
    monkeypatch.setattr(clusters, "VARIANTS_PER_BATCH", 7)
    assert cluster(texts, threshold=0.7).tolist() == expected.tolist()
    assert expected.max() > 20
