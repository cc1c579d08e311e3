from itertools import groupby, pairwise

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from microclust.roles.novel_spans import find_novel_spans

# No two of these are homophones, so each character is a distinct token.
texts = st.text("天地人山水火", max_size=12)


def find_spans(text, other):
    return find_novel_spans(pl.Series([text, other]), pl.Series([0]), pl.Series([1]))


def find_spans_by_brute_force(text, other):
    bigrams = set(pairwise(f"^{other}^"))
    is_shared = [bigram in bigrams for bigram in pairwise(f"^{text}^")]
    runs = groupby(range(len(text)), lambda index: is_shared[index] or is_shared[index + 1])
    return ["".join(text[index] for index in run) for shared, run in runs if not shared]


@given(texts, texts)
def test_spans_are_the_runs_outside_shared_bigrams(text, other):
    spans = find_spans(text, other)
    assert spans["span"].to_list() == find_spans_by_brute_force(text, other)
    assert set(spans["counterpart"]) <= {"", *find_spans_by_brute_force(other, text)}


def test_counterpart_is_what_the_other_text_has_in_the_same_position():
    spans = find_spans("今天天气很好我们出去 go now", "今天天气真差我们出去")
    assert spans.select("span", "counterpart", "is_at_edge").rows() == [
        ("很好", "真差", False),
        ("go now", "", True),
    ]
