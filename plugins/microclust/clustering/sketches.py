"""Finds candidate matches from sketches: the sizes, signatures and prefixes of feature sets.

A sketch is a third of the size of its set, and a partition needs only the sketches that have one of
its posting lists. The candidates include every match, and few other pairs.
"""

from collections.abc import Iterable
from itertools import count, pairwise

import numpy as np
import polars as pl

from microclust.clustering.families import JoinPlan, convert_to_edges
from microclust.clustering.features import prepare_feature_sets
from microclust.clustering.frame_schemas import SKETCH_SCHEMA
from microclust.runtime.array_types import Array
from microclust.runtime.ragged_array import RaggedArray
from microclust.settings import Measure, SimilaritySettings
from microclust.similarity.feature_sets import SIGNATURE_WORD_COUNT, FeatureSets
from microclust.similarity.posting_list_join import JoinResult, compute_budget
from microclust.similarity.prefixes import extract_prefixes, partition_prefixes
from microclust.similarity.self_join import join_sets

# The memory that `compute_candidate_edges` uses.
_BYTES_PER_SKETCH = 72
_BYTES_PER_PREFIX_ENTRY = 10
_BYTES_PER_WORD = 8


def build_sketches(
    sets: pl.DataFrame,
    measure: Measure,
    settings: SimilaritySettings,
    plan: JoinPlan,
    partition_count: int,
) -> list[pl.DataFrame]:
    """Return `SKETCH_SCHEMA` for each partition. `sets` are as in `FeatureBatch`."""
    ragged = RaggedArray.from_series(sets[measure])
    feature_sets = prepare_feature_sets(ragged, settings, plan.orders[measure])
    set_ids, prefixes, offsets = partition_prefixes(extract_prefixes(feature_sets), partition_count)
    sketches = pl.DataFrame(
        {
            "row": sets["row"],
            "size": ragged.sizes,
            "signature": feature_sets.signatures,
            "wide_signature": feature_sets.wide_signatures.to_series(),
        }
    )
    sketches = sketches[set_ids].with_columns(prefix=prefixes.to_series()).cast(SKETCH_SCHEMA)
    return [sketches[start:stop] for start, stop in pairwise(offsets)]


def compute_candidate_edges(
    batches: Iterable[pl.DataFrame], byte_count: int, settings: SimilaritySettings, text_count: int
) -> pl.DataFrame:
    """Return a spanning forest (`EDGE_SCHEMA`) of the candidates among one partition's sketches.

    `batches` have at most `byte_count` bytes. The whole run has `text_count` texts.
    """
    rows, sets, prefixes = _load_sketches(batches, byte_count // _BYTES_PER_WORD, settings)
    result = JoinResult.allocate(len(rows))
    join_sets(sets, prefixes, compute_budget(text_count), result)
    return convert_to_edges(pl.Series(rows), result)


def choose_partition_count(
    sample_sizes: Array, scale: float, settings: SimilaritySettings, max_bytes: int
) -> int:
    """Return the fewest partitions that each fit `max_bytes`.

    The run has `scale` sets for each one in a sample, whose sizes are `sample_sizes`.
    """
    sizes, set_counts = np.unique(sample_sizes, return_counts=True)
    prefix_lengths = np.floor(sizes * (1 - settings.threshold)) + 1

    def estimate_bytes(partition_count: int) -> float:
        presence = 1 - (1 - 1 / partition_count) ** prefix_lengths
        entry_counts = prefix_lengths / partition_count
        set_bytes = _BYTES_PER_SKETCH * presence + _BYTES_PER_PREFIX_ENTRY * entry_counts
        return float(scale * set_counts @ set_bytes)

    return next(number for number in count(1) if estimate_bytes(number) <= max_bytes)


def _load_sketches(
    batches: Iterable[pl.DataFrame], word_count: int, settings: SimilaritySettings
) -> tuple[Array, FeatureSets, RaggedArray]:
    """Return rows, sets and prefixes. Pages of the buffers that stay unwritten use no memory."""
    capacity = word_count // SIGNATURE_WORD_COUNT
    rows, offsets = np.empty(capacity, np.uint32), np.zeros(capacity + 1, np.int64)
    signatures = np.empty((capacity, SIGNATURE_WORD_COUNT), np.uint64)
    wide_signatures, prefixes = (
        RaggedArray.allocate(capacity, word_count, np.uint64) for _ in range(2)
    )
    stop = 0
    for batch in filter(len, batches):
        start, stop = stop, stop + len(batch)
        rows[start:stop] = batch["row"].to_numpy()
        offsets[start + 1 : stop + 1] = offsets[start] + batch["size"].to_numpy().cumsum(dtype=int)
        signatures[start:stop] = batch["signature"].to_numpy()
        wide_signatures.write_rows(start, batch["wide_signature"])
        prefixes.write_rows(start, batch["prefix"])
    sets = FeatureSets(
        np.empty(0, np.uint64),
        offsets[: stop + 1],
        signatures[:stop],
        wide_signatures.truncate_rows(stop),
        *settings.threshold_ratio,
    )
    return rows[:stop], sets, prefixes.truncate_rows(stop)
