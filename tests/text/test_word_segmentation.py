import random
import warnings

import polars as pl
import pytest

from microclust.settings import VocabularySettings
from microclust.text import word_segmentation
from microclust.text.normalization import normalize_texts
from microclust.text.table_builders.jieba_dictionary import load_word_counts


def segment_text(text, **vocabulary):
    return word_segmentation.segment_words(
        normalize_texts(pl.Series([text])), VocabularySettings(**vocabulary)
    ).to_list()[0]


@pytest.fixture
def segment_with_jieba(tmp_path):
    with warnings.catch_warnings(action="ignore"):
        import jieba
    tokenizer = jieba.Tokenizer()
    tokenizer.tmp_dir = tmp_path
    return lambda text: tokenizer.lcut(text, HMM=False)


def test_segmentation_equals_jieba_without_hmm(segment_with_jieba, monkeypatch):
    monkeypatch.setattr(word_segmentation, "_load_stop_words", lambda _: ["\0"])
    rng = random.Random(0)
    vocabulary = rng.choices(list(load_word_counts()), list(load_word_counts().values()), k=20_000)
    vocabulary += ["abc", "x9", " "] * 100
    texts = normalize_texts(pl.Series("".join(rng.choices(vocabulary, k=15)) for _ in range(2000)))
    expected = [[word for word in segment_with_jieba(text) if word != " "] for text in texts]
    assert word_segmentation.segment_words(texts, VocabularySettings()).to_list() == expected


def test_patent_example_is_segmented_as_published():
    assert segment_text("浙江是个好地方") == ["浙江", "好", "地方"]
    assert segment_text("浙江是个非常好的地方") == ["浙江", "非常", "好", "地方"]


def test_user_words_and_stop_words_extend_the_vocabulary():
    assert segment_text("加v信领红包") == ["加", "v", "信", "领", "红包"]
    assert segment_text("加v信领红包", user_words=["V信", "領紅包"]) == ["加", "v信", "领红包"]
    assert segment_text("转发微博好看 this is", stop_words=["转发微博", "IS"]) == ["好看", "this"]
