import polars as pl
from hypothesis import given, settings

from microclust.clustering.features import compute_text_features
from microclust.clustering.signature_index import SignatureIndex
from microclust.settings import SimilaritySettings
from tests.oracles import (
    build_similarity_function,
    near_copies,
    similarity_settings,
)


def find_candidates(texts, queries, similarity):
    index = SignatureIndex.from_texts(pl.Series(range(len(texts))), pl.Series(texts), similarity)
    restored = SignatureIndex.from_bytes(index.to_bytes())
    return set(
        restored.find_candidates(compute_text_features(pl.Series(queries), similarity), similarity)
    )


@settings(max_examples=60)
@given(near_copies(), similarity_settings)
def test_no_match_is_missed(texts, similarity):
    compute_similarity = build_similarity_function(texts, similarity)
    numerator, denominator = similarity.threshold_ratio
    expected = {
        index
        for index in range(len(texts))
        if compute_similarity(index, 0) * denominator >= numerator
    }
    assert expected <= find_candidates(texts, texts[:1], similarity)


def test_unrelated_texts_are_rejected_at_any_length():
    characters = [chr(0x4E00 + 37 * index) for index in range(550)]
    texts = [
        "".join(characters[start:stop])
        for start, stop in [(0, 20), (20, 60), (60, 300), (300, 550)]
    ]
    for index, text in enumerate(texts):
        assert find_candidates(texts, [text + "啊"], SimilaritySettings()) == {index}
