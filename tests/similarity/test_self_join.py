import random

import pytest
from hypothesis import given

from microclust.similarity import self_join
from microclust.similarity.posting_list_join import COMPARISON_BUDGET, VERIFICATION_COST, JoinResult
from microclust.similarity.prefixes import extract_prefixes
from microclust.similarity.self_join import join_sets
from tests.oracles import group_by_label, thresholds
from tests.similarity.set_builders import (
    build_feature_sets,
    generate_mutated_sets,
    generate_template_sets,
    join_by_brute_force,
    small_sets,
)


def run_join(sets, threshold, budget=COMPARISON_BUDGET):
    feature_sets, result = build_feature_sets(sets, threshold), JoinResult.allocate(len(sets))
    join_sets(feature_sets, extract_prefixes(feature_sets), budget, result)
    return result


def find_families(sets, threshold):
    return group_by_label(run_join(sets, threshold).parents)


@given(small_sets, thresholds)
def test_join_equals_brute_force(sets, threshold):
    assert find_families(sets, threshold) == join_by_brute_force(sets, threshold)


@pytest.mark.parametrize("size", [20, 150, 600])
@pytest.mark.parametrize("threshold", [0.3, 0.55])
def test_join_is_exact_with_many_partitions_passes_and_large_sets(size, threshold, monkeypatch):
    monkeypatch.setattr(self_join, "POSTINGS_PER_PARTITION", 64)
    monkeypatch.setattr(self_join, "POSTINGS_PER_PASS", 256)
    sets = generate_mutated_sets(random.Random(size), size, 120)
    expected = join_by_brute_force(sets, threshold)
    assert len(expected) < len(sets)
    assert find_families(sets, threshold) == expected


def test_threshold_is_inclusive():
    sets = [frozenset(range(100)), frozenset(range(55))]
    assert find_families(sets, 0.55) == {frozenset({0, 1})}
    assert len(find_families(sets, 0.551)) == 2


def test_connected_flood_needs_only_a_linear_budget():
    flood = [frozenset([*range(30), 100 + suffix]) for suffix in range(3000)]
    result = run_join(flood, 0.5, budget=20_000 * VERIFICATION_COST)
    assert not result.is_over_budget.any()
    assert not result.parents.any()


def test_flood_over_budget_is_skipped_and_other_sets_stay_exact():
    rng = random.Random(1)
    ordinary, flood = generate_mutated_sets(rng, 20, 60), generate_template_sets(rng, 3000)
    parents, is_over_budget = run_join(ordinary + flood, 0.8, budget=20_000)
    assert not is_over_budget[: len(ordinary)].any()
    assert is_over_budget[len(ordinary) :].mean() > 0.5
    assert group_by_label(parents[: len(ordinary)]) == join_by_brute_force(ordinary, 0.8)
    assert not run_join(ordinary + flood, 0.8).is_over_budget.any()


def test_oversized_lists_give_one_result_whatever_the_order_of_their_partitions(monkeypatch):
    flood, results = generate_template_sets(random.Random(2), 3000), []
    for partition_size in 64, 1000, 1 << 20:
        monkeypatch.setattr(self_join, "POSTINGS_PER_PARTITION", partition_size)
        results.append([array.tolist() for array in run_join(flood, 0.5, budget=20_000)])
    assert results[0] == results[1] == results[2]
    assert any(results[0][1]) and len(set(results[0][0])) < len(flood)
