from math import ceil

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from microclust.scoring.activity_features import collect_seconds, find_bursts
from microclust.scoring.weights import BURST_FRACTION, MIN_BURST_SIZE


@given(st.lists(st.tuples(st.integers(0, 2), st.none() | st.integers(0, 9000)), max_size=40))
@settings(max_examples=40)
def test_find_bursts_matches_brute_force_window_search(rows):
    # The extra row prevents the timestamps from being taken for dates.
    comments = pl.DataFrame(
        [*rows, (9, 1)], {"cluster": pl.UInt32, "second": pl.Int64}, orient="row"
    )
    comments = comments.with_columns(posted_at=pl.from_epoch("second"))

    expected = {}
    for cluster in range(3):
        seconds = [second for key, second in rows if key == cluster and second is not None]
        burst_size = max(MIN_BURST_SIZE, ceil(len(seconds) * BURST_FRACTION))
        durations = [
            end - start
            for start in seconds
            for end in seconds
            if sum(start <= second <= end for second in seconds) >= burst_size
        ]
        if durations:
            expected[cluster] = burst_size, max(1, ceil(min(durations) / 60))

    bursts = find_bursts(comments, "cluster", collect_seconds([comments["posted_at"]]))
    assert {cluster: (size, minutes) for cluster, size, minutes, _ in bursts.rows()} == expected
    assert bursts["burst_intensity"].is_between(0, 1).all()
