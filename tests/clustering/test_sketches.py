import random

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from microclust.clustering.families import JoinPlan, compute_roots
from microclust.clustering.sketches import (
    build_sketches,
    choose_partition_count,
    compute_candidate_edges,
)
from microclust.settings import SimilaritySettings
from microclust.similarity import posting_list_join
from microclust.similarity.feature_order import FeatureOrder
from tests.oracles import thresholds
from tests.similarity.set_builders import (
    build_ragged_array,
    generate_mutated_sets,
    generate_template_sets,
    join_by_brute_force,
    small_sets,
)


def build_partitions(sets, settings, partition_count):
    """Return the batches of each partition. The order comes from a third of the sets."""
    plan = JoinPlan({"words": FeatureOrder.from_sets(build_ragged_array(sets[::3]))}, len(sets))
    frame = build_ragged_array(sets).to_series().to_frame("words").with_row_index("row")
    splits = frame.head(len(sets) // 2), frame.slice(len(sets) // 2)
    batches = (build_sketches(split, "words", settings, plan, partition_count) for split in splits)
    return list(zip(*batches, strict=True))


def measure_bytes(batches):
    return len(pl.concat(batches).write_ipc_stream(None).getvalue())


def find_candidate_roots(sets, threshold, partition_count):
    settings = SimilaritySettings(threshold=threshold)
    edge_frames = (
        compute_candidate_edges(batches, measure_bytes(batches), settings, len(sets))
        for batches in build_partitions(sets, settings, partition_count)
    )
    return compute_roots(len(sets), edge_frames)


def assert_families_are_whole(roots, sets, threshold):
    for family in join_by_brute_force(sets, threshold):
        assert len({roots[index] for index in family}) == 1


@given(small_sets, thresholds, st.integers(1, 5))
def test_candidates_include_every_match(sets, threshold, partition_count):
    roots = find_candidate_roots(sets, threshold, partition_count)
    assert_families_are_whole(roots, sets, threshold)


@pytest.mark.parametrize("size", [20, 60, 130, 600])
@pytest.mark.parametrize("threshold", [0.3, 0.55])
def test_candidates_include_every_match_across_signature_widths(size, threshold):
    sets = generate_mutated_sets(random.Random(size), size, 100)
    assert_families_are_whole(find_candidate_roots(sets, threshold, 3), sets, threshold)


@pytest.mark.parametrize("size", [30, 64, 128, 256, 1000])
@pytest.mark.parametrize("threshold", [0.3, 0.5])
def test_sets_that_share_only_a_few_features_are_no_candidates(size, threshold):
    rng = random.Random(size)
    sets = [frozenset(rng.sample(range(20 * size), size)) for _ in range(100)]
    assert len(set(find_candidate_roots(sets, threshold, 2))) >= 98


def test_oversized_posting_list_is_one_candidate_family(monkeypatch):
    sets = generate_template_sets(random.Random(0), 300)
    assert len(set(find_candidate_roots(sets, 0.9, 2))) > 250
    monkeypatch.setattr(posting_list_join, "COMPARISON_BUDGET", 10)
    assert len(set(find_candidate_roots(sets, 0.9, 2))) < 50


@pytest.mark.parametrize("max_bytes", [50_000, 100_000, 10**6])
def test_chosen_partitions_fit_the_memory_limit(max_bytes):
    rng, settings = random.Random(0), SimilaritySettings()
    sets = [frozenset(rng.sample(range(10**9), rng.randint(8, 60))) for _ in range(2000)]
    sample_sizes = np.array(list(map(len, sets[:500])))
    partition_count = choose_partition_count(sample_sizes, 4, settings, max_bytes)
    partitions = build_partitions(sets, settings, partition_count)
    largest_bytes = max(map(measure_bytes, partitions))
    assert max_bytes / 3 < largest_bytes <= max_bytes
