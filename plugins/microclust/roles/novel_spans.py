"""Finds the spans of a text that another text lacks, in linear time.

A phonetic token is shared if it is part of a bigram that both texts contain, so homophones and
reordered clauses are shared. A novel span is a maximal run of tokens that are not.
"""

import numpy as np
import polars as pl

from microclust.runtime.array_types import Array
from microclust.runtime.hashing import GOLDEN_RATIO, hash_to_slot
from microclust.runtime.jit import kernel
from microclust.runtime.ragged_array import RaggedArray
from microclust.text.code_points import decode_code_points
from microclust.text.phonetic_tokens import locate_phonetic_tokens

_ABSENT = -1


def find_novel_spans(
    normalized: pl.Series, text_ids: pl.Series, other_ids: pl.Series
) -> pl.DataFrame:
    """Return the spans of each `normalized[text_ids[i]]` that `normalized[other_ids[i]]` lacks.

    The columns are `pair` (that i), `span`, `counterpart` (what the other text has in its place)
    and `is_at_edge` (whether the span begins or ends the text).
    """
    tokens, token_starts = locate_phonetic_tokens(decode_code_points(normalized))
    text_indices, other_indices = (
        ids.cast(pl.Int64).to_numpy(writable=True) for ids in (text_ids, other_ids)
    )
    max_bigram_count = int(tokens.sizes.max(initial=0)) + 1
    spans = np.empty((int(tokens.sizes[text_indices].sum()) // 2 + len(text_indices), 5), np.int64)
    span_count = _write_novel_spans(
        tokens,
        text_indices,
        other_indices,
        np.empty(4 * max_bigram_count, np.int64),
        np.empty((2, max_bigram_count), np.int64),
        spans,
    )
    pairs, starts, stops, other_starts, other_stops = spans[:span_count].T

    def slice_tokens(indices: Array, first: Array, stop: Array) -> pl.Expr:
        # Each row of `token_starts` has one more entry than it has tokens: the text's length.
        offsets = tokens.offsets[indices] + indices
        start, end = token_starts[offsets + first], token_starts[offsets + stop]
        texts = pl.lit(normalized.gather(indices))
        return texts.str.slice(pl.Series(start), pl.Series(end - start)).str.strip_chars()

    return pl.DataFrame({"pair": pl.Series(pairs, dtype=pl.UInt32)}).with_columns(
        span=slice_tokens(text_indices[pairs], starts, stops),
        counterpart=slice_tokens(other_indices[pairs], other_starts, other_stops),
        is_at_edge=pl.Series((starts == 0) | (stops == tokens.sizes[text_indices[pairs]])),
    )


@kernel
def _write_novel_spans(
    tokens: RaggedArray,
    text_indices: Array,
    other_indices: Array,
    table: Array,
    positions: Array,
    spans: Array,
) -> int:
    """Write (pair, start, stop, counterpart start, counterpart stop) rows; return their number."""
    span_count = 0
    for pair in range(len(text_indices)):
        row, other_row = text_indices[pair], other_indices[pair]
        text = tokens.values[tokens.offsets[row] : tokens.offsets[row + 1]]
        other = tokens.values[tokens.offsets[other_row] : tokens.offsets[other_row + 1]]
        in_other, in_text = positions[0][: len(text) + 1], positions[1][: len(other) + 1]
        _locate_bigrams(text, other, table, in_other)
        _locate_bigrams(other, text, table, in_text)
        start = 0
        while start < len(text):
            stop = _skip_novel_tokens(in_other, start, 1)
            if stop > start:
                other_start, other_stop = _locate_counterpart(in_other, in_text, start, stop)
                span = spans[span_count]
                span[0], span[1], span[2] = pair, start, stop
                span[3], span[4] = other_start, other_stop
                span_count += 1
            start = stop + 1
    return span_count


@kernel
def _locate_bigrams(text: Array, other: Array, table: Array, positions: Array) -> None:
    """Set `positions[i]` to the index in `other` of the bigram i of `text`, or to `_ABSENT`."""
    slots = table[: 4 * (len(other) + 1)]
    for slot in range(len(slots)):
        slots[slot] = _ABSENT
    for index in range(len(other), -1, -1):
        slots[_find_slot(slots, other, _hash_bigram(other, index))] = index
    for index in range(len(text) + 1):
        positions[index] = slots[_find_slot(slots, other, _hash_bigram(text, index))]


@kernel
def _find_slot(slots: Array, tokens: Array, bigram: np.uint64) -> int:
    """Probe linearly for the slot that holds an index of `bigram` in `tokens`, or is empty."""
    slot = hash_to_slot(bigram, len(slots))
    while slots[slot] != _ABSENT and _hash_bigram(tokens, slots[slot]) != bigram:
        slot = slot + 1 if slot + 1 < len(slots) else 0
    return slot


@kernel
def _hash_bigram(tokens: Array, index: int) -> np.uint64:
    """Hash tokens `index - 1` and `index`. A sentinel lies beyond each end."""
    first = tokens[index - 1] if index > 0 else np.uint64(1)
    second = tokens[index] if index < len(tokens) else np.uint64(1)
    return np.uint64((first ^ (first >> np.uint64(29))) * GOLDEN_RATIO + second)


@kernel
def _skip_novel_tokens(positions: Array, index: int, step: int) -> int:
    """Return the first index from `index` in direction `step` that is shared or out of range."""
    while 0 <= index < len(positions) - 1 and max(positions[index], positions[index + 1]) < 0:
        index += step
    return index


@kernel
def _locate_counterpart(in_other: Array, in_text: Array, start: int, stop: int) -> tuple[int, int]:
    """Return the other text's novel span next to either neighbour of the span; the longer one."""
    after_left = in_other[start - 1] + 1 if start > 0 else 0
    before_right = in_other[stop + 1] - 1 if stop + 1 < len(in_other) else len(in_text) - 1
    forward_stop = _skip_novel_tokens(in_text, after_left, 1)
    backward_start = _skip_novel_tokens(in_text, before_right - 1, -1) + 1
    if forward_stop - after_left >= before_right - backward_start:
        return after_left, forward_stop
    return backward_start, before_right
