import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from microclust.readers.deduplication import Deduplicator

ROWS = st.tuples(st.none() | st.sampled_from("abcdefgh"), st.sampled_from("abc"))


@settings(max_examples=40)
@given(st.lists(st.lists(ROWS, max_size=10), max_size=10))
def test_deduplicator_matches_a_set_oracle(batches):
    repeats, seen = Deduplicator(), set()
    for batch in batches:
        new = []
        for row in batch:
            if row[0] is None or row not in seen:
                seen.add(row)
                new.append(row)
        frame = pl.DataFrame(batch, {"comment_id": pl.String, "text": pl.String}, orient="row")
        assert repeats.drop_duplicates(frame).rows() == new


@pytest.mark.parametrize("id", ["7.56954E+18", "7569543503384030000", "7569543503384036352"])
def test_rounded_ids_are_duplicates_only_with_the_same_author(read_dump, id):
    dump = read_dump("a.csv", f"id,author,text\n{id},a,spam\n{id},b,spam\n{id},b,spam\n")
    assert (dump.texts, dump.repeated_count) == (["spam", "spam"], 1)
