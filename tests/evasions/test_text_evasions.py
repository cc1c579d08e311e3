from pathlib import Path

import polars as pl
import pytest

import microclust
from microclust.scoring.obfuscation_features import has_obfuscation
from microclust.text.contacts import extract_contacts


def read_texts(name):
    return pl.read_csv(Path(__file__).with_name(f"{name}.csv"))["text"]


@pytest.mark.parametrize("name", ["fillers", "reversed", "mastodon_wave"])
def test_obfuscated_copies_form_one_cluster(name):
    assert set(microclust.cluster(read_texts(name))) == {0}


def test_reversed_text_counts_as_obfuscation():
    assert has_obfuscation(read_texts("reversed")).to_list() == [False, False, True, True]


def test_styled_and_spaced_keywords_identify_contacts():
    contacts = extract_contacts(read_texts("contact_cues")).drop("index").rows()
    assert contacts == [("telegram", "gift_desk_demo")] * 5 + [("phone", "12025550141")] * 2


def test_image_sources_are_not_contacts():
    assert extract_contacts(read_texts("stickers")).is_empty()


def test_mention_targets_are_not_contacts():
    assert extract_contacts(read_texts("mastodon_wave"))["value"].to_list() == ["example.com"] * 6


@pytest.mark.parametrize(
    "texts",
    [
        [
            "สมัครวันนี้รับเครดิตฟรีทันทีไม่ต้องฝากถอนได้จริงทุกวัน",
            "สมัครตอนนี้รับเครดิตฟรีทันทีไม่ต้องฝากถอนได้จริงทุกวันจ้า",
            "วันนี้อากาศดีมากเลยอยากไปเที่ยวทะเลกับเพื่อน",
        ],
        [
            "いますぐプロフィールのリンクからプレゼントをうけとってください",
            "いますぐプロフィールのページからプレゼントをうけとってくださいね",
            "きのうはともだちとこうえんでサッカーをしてたのしかったです",
        ],
    ],
    ids=["thai", "kana"],
)
def test_near_duplicates_cluster_in_scripts_without_spaces(texts):
    assert microclust.cluster(texts).tolist() == [0, 0, -1]
