import random
from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from microclust.similarity.leader_clustering import (
    OVER_BUDGET,
    assign_nearest_leaders,
    compute_centrality,
)
from tests import oracles
from tests.oracles import compute_jaccard, thresholds
from tests.similarity.set_builders import (
    build_feature_sets,
    build_ragged_array,
    generate_template_sets,
    small_sets,
)


@given(st.data(), small_sets, thresholds)
def test_each_text_is_assigned_to_the_nearest_earlier_leader(data, words, threshold):
    sounds = data.draw(st.permutations(words))
    order = data.draw(st.permutations(range(len(words))))
    expected, leaders = {}, []
    for text in order:
        similarities = {
            leader: max(compute_jaccard(sets[text], sets[leader]) for sets in (words, sounds))
            for leader in leaders
        }
        nearest = max(similarities, key=similarities.get, default=None)
        if similarities.get(nearest, 0) >= Fraction(str(threshold)):
            expected[text] = nearest, float(similarities[nearest])
        else:
            expected[text] = text, 1.0
            leaders.append(text)

    measures = [build_feature_sets(sets, threshold) for sets in (words, sounds)]
    result = assign_nearest_leaders(measures, np.zeros(len(words), int), np.array(order, int))
    assert dict(enumerate(zip(*result, strict=True))) == expected


def test_budget_applies_to_each_family_separately():
    sets = generate_template_sets(random.Random(2), 500) + [frozenset("abc")] * 2
    families = np.array([0] * 500 + [1, 1])
    leaders, _ = assign_nearest_leaders(
        [build_feature_sets(sets, 0.8)], families, np.arange(502), budget=100
    )
    assert leaders[499] == OVER_BUDGET
    assert leaders[500:].tolist() == [500, 500]


@given(st.data(), small_sets, small_sets)
def test_centrality_is_computed_within_each_family(data, first, second):
    sets = first + second
    copy_counts = data.draw(st.lists(st.integers(1, 5), min_size=len(sets), max_size=len(sets)))
    scores = compute_centrality(
        build_ragged_array(sets), np.array(copy_counts, int), np.array([0, len(first), len(sets)])
    )
    assert scores.tolist() == (
        oracles.compute_centrality(first, copy_counts[: len(first)])
        + oracles.compute_centrality(second, copy_counts[len(first) :])
    )
