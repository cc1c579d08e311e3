"""Feature sets for the tests of the similarity package."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from xxhash import xxh3_64_intdigest

from microclust.clustering.features import prepare_feature_sets
from microclust.runtime.ragged_array import RaggedArray
from microclust.settings import SimilaritySettings
from tests.oracles import compute_jaccard, find_components

small_sets = st.lists(st.frozensets(st.integers(0, 14), max_size=10), max_size=40)


def build_ragged_array(sets):
    hashes = [xxh3_64_intdigest(repr(feature).encode()) for row in sets for feature in row]
    return RaggedArray(np.array(hashes, np.uint64), np.cumsum([0, *map(len, sets)]))


def build_feature_sets(sets, threshold):
    return prepare_feature_sets(build_ragged_array(sets), SimilaritySettings(threshold=threshold))


def generate_template_sets(rng, count):
    """Return the prefix filter's worst case: every feature is frequent, but few sets match."""
    return [
        frozenset((slot, value, part) for slot, value in enumerate(values) for part in range(3))
        for values in (rng.choices(range(6), k=12) for _ in range(count))
    ]


def generate_mutated_sets(rng, size, count):
    """Return sets of about `size` features, with a wide range of pairwise similarities."""
    sets = [frozenset(range(size))]
    for _ in range(count):
        parent = sorted(rng.choice(sets))
        inherited = rng.sample(parent, int(len(parent) * rng.uniform(0.5, 0.9)))
        added = rng.sample(range(20 * size), rng.randint(size // 9, size // 2))
        sets.append(frozenset(inherited + added))
    return sets


def join_by_brute_force(sets, threshold):
    ratio = Fraction(str(threshold))
    return find_components(len(sets), lambda i, j: compute_jaccard(sets[i], sets[j]) >= ratio)
