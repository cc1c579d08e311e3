"""Leader clustering: assigns each text a leader (its representative) within its family."""

import numpy as np

from microclust.runtime.array_types import Array
from microclust.runtime.jit import kernel
from microclust.runtime.parallel import map_in_threads
from microclust.runtime.ragged_array import RaggedArray
from microclust.similarity.feature_sets import FeatureSets, compute_jaccard, get_features
from microclust.similarity.prefix_index import PrefixIndex, insert_set, prefetch_set, search_index

# The leader of a text that was skipped because its family exceeded the budget.
OVER_BUDGET = -1
# The number of postings that clustering one family may read: a base, plus an amount per text.
BASE_POSTING_BUDGET = 4_000_000_000
POSTING_BUDGET_PER_TEXT = 2_000
_COUNTER_SLOT_COUNT = 1 << 22
_PREFETCH_DISTANCE = 4


def compute_centrality(sets: RaggedArray, copy_counts: Array, family_offsets: Array) -> Array:
    """Return each set's similarity to its whole family. A family's sets must be contiguous."""
    scores = np.zeros(sets.row_count)
    counters = np.zeros(_COUNTER_SLOT_COUNT, np.uint32)
    _compute_centrality(sets, copy_counts, family_offsets, counters, scores)
    return scores


def assign_nearest_leaders(
    sets_by_measure: list[FeatureSets],
    families: Array,
    order: Array,
    budget: int = BASE_POSTING_BUDGET,
) -> tuple[Array, Array]:
    """Assign each text to the most similar earlier leader that it matches, or make it a leader.

    `order` lists the texts family by family, preferred leaders first. Returns each text's leader
    and its similarity to it. Once a family exceeds `budget`, its other texts get `OVER_BUDGET`.
    """
    text_count = len(families)
    indexes = tuple(
        map_in_threads(
            lambda sets: PrefixIndex.allocate(sets, families, text_count), sets_by_measure
        )
    )
    leaders, similarities = np.arange(text_count), np.ones(text_count)
    match_buffers = np.empty(text_count, np.int64), np.empty(text_count)
    _assign_leaders(
        indexes, order, np.argsort(order), budget, *match_buffers, leaders, similarities
    )
    return leaders, similarities


def assign_family_leaders(
    sets_by_measure: list[FeatureSets], families: Array, order: Array
) -> tuple[Array, Array]:
    """Assign each text to its family's first text in `order`. Return leaders and similarities."""
    leaders = order[np.searchsorted(families[order], families)]
    similarities = (leaders == np.arange(len(leaders))).astype(float)
    for sets in sets_by_measure:
        _update_max_similarities(sets, leaders, similarities)
    return leaders, similarities


@kernel
def _compute_centrality(
    sets: RaggedArray, copy_counts: Array, family_offsets: Array, counters: Array, scores: Array
) -> None:
    """Score each set by its summed intersections over its summed unions with its family's comments.

    Features are counted by their low bits, which no `FeatureOrder` changes. `counters` is zero
    before and after each family.
    """
    slot_mask = np.uint64(len(counters) - 1)
    for family in range(len(family_offsets) - 1):
        start, stop = family_offsets[family], family_offsets[family + 1]
        comment_count = total_size = 0
        for text in range(start, stop):
            features = sets.values[sets.offsets[text] : sets.offsets[text + 1]]
            comment_count += copy_counts[text]
            total_size += copy_counts[text] * len(features)
            for feature in features:
                counters[feature & slot_mask] += copy_counts[text]
        for text in range(start, stop):
            features = sets.values[sets.offsets[text] : sets.offsets[text + 1]]
            overlap = 0
            for feature in features:
                overlap += counters[feature & slot_mask]
            scores[text] = overlap / max(comment_count * len(features) + total_size - overlap, 1)
        for feature in sets.values[sets.offsets[start] : sets.offsets[stop]]:
            counters[feature & slot_mask] = 0


@kernel
def _assign_leaders(
    indexes: tuple[PrefixIndex, ...],
    order: Array,
    ranks: Array,
    budget: int,
    matches: Array,
    match_similarities: Array,
    leaders: Array,
    similarities: Array,
) -> None:
    """Visit the texts in `order`. The indexes always hold exactly the leaders chosen so far.

    `ranks` is the inverse of `order`. Of two equally similar leaders, the lower rank wins.
    """
    family, remaining_budget = -1, 0
    for rank, text in enumerate(order):
        for index in indexes:
            prefetch_set(index.sets, order[min(rank + _PREFETCH_DISTANCE, len(order) - 1)])
        if indexes[0].groups[text] != family:
            family, remaining_budget = indexes[0].groups[text], budget
        if remaining_budget < 0:
            leaders[text] = OVER_BUDGET
            continue
        remaining_budget += min(budget, POSTING_BUDGET_PER_TEXT)

        max_similarity, leader = 0.0, text
        for index in indexes:
            match_count, posting_count = search_index(index, text, matches, match_similarities)
            remaining_budget -= posting_count
            for offset in range(match_count):
                similarity, candidate = match_similarities[offset], matches[offset]
                if similarity > max_similarity or (
                    similarity == max_similarity and ranks[candidate] < ranks[leader]
                ):
                    max_similarity, leader = similarity, candidate
        if leader == text:
            for index in indexes:
                insert_set(index, text)
        else:
            leaders[text], similarities[text] = leader, max_similarity


@kernel
def _update_max_similarities(sets: FeatureSets, leaders: Array, similarities: Array) -> None:
    """Raise each of `similarities` to the text's similarity to its leader, with no threshold."""
    for text in range(len(leaders)):
        features, leader_features = get_features(sets, text), get_features(sets, leaders[text])
        max_distance = len(features) + len(leader_features)
        similarity = compute_jaccard(features, leader_features, max_distance)
        similarities[text] = max(similarities[text], similarity)
