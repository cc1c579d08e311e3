import re

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from microclust.text.code_points import decode_code_points
from microclust.text.pattern_search import PatternTrie


def convert_to_tokens(texts):
    return decode_code_points(pl.Series(texts, dtype=pl.String))


@given(
    st.lists(st.text("abc", min_size=1, max_size=4), max_size=8),
    st.lists(st.text("abcd", max_size=12), max_size=4),
)
def test_matches_equal_those_of_an_alternation_with_the_longest_pattern_first(patterns, texts):
    alternation = "|".join(sorted(patterns, key=len, reverse=True)) or "(?!)"
    expected = [
        (index, patterns.index(match))
        for index, text in enumerate(texts)
        for match in re.findall(alternation, text)
    ]

    trie = PatternTrie.from_patterns(convert_to_tokens(patterns))

    assert trie.find_matches(convert_to_tokens(texts)).rows() == expected
