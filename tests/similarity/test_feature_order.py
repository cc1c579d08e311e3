import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from microclust.runtime.ragged_array import RaggedArray
from microclust.similarity.feature_order import FeatureOrder

# The high bits take few values, so that the rank sort sees many ties.
features = st.builds(
    lambda high, low: high << 42 | low,
    st.sampled_from([0, 1, 2**22 - 1]),
    st.integers(0, 2**42 - 1),
)


@given(st.lists(st.sets(features, max_size=40), min_size=1, max_size=4), st.integers(380, 390))
def test_sort_by_frequency_sorts_each_set_and_preserves_overlaps(sets, large_size):
    sets = [*sets, {number * 0x9E3779B97F4A7C15 % 2**64 for number in range(large_size)}]
    values = np.array([feature for row in sets for feature in row], np.uint64)
    ragged = RaggedArray(values, np.cumsum([0, *map(len, sets)]))
    FeatureOrder.from_sets(ragged).sort_by_frequency(ragged)

    sorted_sets = [row.tolist() for row in np.split(values, ragged.offsets[1:-1])]
    assert all(row == sorted(row) for row in sorted_sets)
    overlaps = [len(set(a) & set(b)) for a in sorted_sets for b in sorted_sets]
    assert overlaps == [len(a & b) for a in sets for b in sets]
