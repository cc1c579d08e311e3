import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from microclust.text.code_points import decode_code_points, encode_code_points


@given(st.lists(st.text()))
def test_sliced_column_round_trips_through_code_points(texts):
    code_points = decode_code_points(pl.Series(["skipped", *texts])[1:])
    assert code_points.values.tolist() == list(map(ord, "".join(texts)))
    assert encode_code_points(code_points).to_list() == texts


def test_null_is_an_empty_row_and_a_byte_order_mark_is_preserved():
    code_points = decode_code_points(pl.Series(["\ufeffa", None, "\0😀"]))
    assert encode_code_points(code_points).to_list() == ["\ufeffa", "", "\0😀"]
