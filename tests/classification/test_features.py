import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from microclust.classification.design_matrix import DesignMatrix
from microclust.classification.features import extract_features
from microclust.classification.model import Classifier
from microclust.schemas import TrainingCounts
from microclust.text.normalization import normalize_texts
from tests.support.synthetic_comments import make_harmless_texts


def extract_text_features(texts):
    texts = pl.Series(texts, dtype=pl.String)
    return extract_features(texts, normalize_texts(texts))


@settings(max_examples=30)
@given(st.lists(st.text("abAB12加微 ", max_size=8), max_size=5))
def test_character_block_has_one_bucket_per_distinct_masked_ngram(texts):
    masked_texts = [text.lower().replace("2", "1") for text in texts]
    expected_sizes = [
        len({text[start : start + length] for length in (1, 2, 3) for start in range(len(text))})
        for text in masked_texts
    ]
    assert extract_text_features(texts)[0].sizes.tolist() == expected_sizes


def test_sound_block_is_invariant_under_homophones_and_symbols():
    plain, disguised = extract_text_features(["加我微信", "家*我❤薇信"])[1].to_series()
    assert plain.equals(disguised)


def test_stored_classifier_reproduces_the_margins_of_the_design_matrix():
    features = extract_text_features([*make_harmless_texts(50), "", "315", "𝐀𝐄𝐑𝐎 " * 500])
    design = DesignMatrix(features)
    coefficients = np.random.default_rng(0).normal(size=design.matrix.shape[1])
    classifier = design.fill_classifier(Classifier(TrainingCounts(*range(6)), 1.0), coefficients)
    margins = Classifier.from_frame(classifier.to_frame()).compute_margins(features)
    np.testing.assert_allclose(margins, design.matrix @ coefficients, atol=1e-4)


def test_near_duplicates_with_random_tails_are_counted_as_one_group():
    flood = [f"金鲤阁连赢爆分上岸秒回翻倍暴富{chr(0x5000 + index)}" for index in range(40)]
    design = DesignMatrix(extract_text_features([*flood, "今天的电影真是好看"]))
    counts = design.count_near_duplicates(np.arange(41))
    assert np.median(counts[:40]) >= 30
    assert counts[40] == 1
