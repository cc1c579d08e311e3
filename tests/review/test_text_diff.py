from hypothesis import given
from hypothesis import strategies as st

from microclust.review.text_diff import diff_texts, highlight_matches

texts = st.text("ab1 加微\n❤", max_size=20)


@given(texts, texts)
def test_spans_reconstruct_both_texts(representative, variant):
    spans = diff_texts(representative, variant)
    assert "".join(text for kind, text in spans if kind != "inserted") == representative
    assert "".join(text for kind, text in spans if kind != "deleted") == variant


def test_chinese_is_diffed_by_character_and_english_by_word():
    assert diff_texts("加微信 today", "加薇信 tonight") == [
        ("equal", "加"),
        ("deleted", "微"),
        ("inserted", "薇"),
        ("equal", "信 "),
        ("deleted", "today"),
        ("inserted", "tonight"),
    ]


def test_alignment_prefers_a_number_to_adjacent_whitespace():
    assert ("equal", "123450001") in diff_texts("QQ 123450001", "扣扣123450001 快")


def test_highlighting_is_literal_and_case_insensitive():
    assert [
        text for kind, text in highlight_matches("A.b axb", "a.B") if kind == "highlighted"
    ] == ["A.b"]
