from fractions import Fraction

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from microclust.clustering.reference_search import find_matches
from tests.oracles import build_similarity_function, near_copies, similarity_settings


@settings(max_examples=40)
@given(near_copies(), st.integers(0, 8), similarity_settings)
def test_matches_equal_brute_force(texts, reference_count, options):
    compute_similarity = build_similarity_function(texts, options)
    column = pl.Series(texts)
    assert find_matches(column, column[:reference_count], options).rows() == [
        (i, j, float(compute_similarity(i, j)))
        for i in range(len(texts))
        for j in range(min(reference_count, len(texts)))
        if compute_similarity(i, j) >= Fraction(str(options.threshold))
    ]
