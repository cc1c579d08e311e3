"""Hashed binary n-gram features, in three blocks: characters, sounds and shapes."""

from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from microclust.runtime.array_types import Array
from microclust.runtime.hashing import GOLDEN_RATIO, hash_to_slot
from microclust.runtime.jit import kernel
from microclust.runtime.ragged_array import RaggedArray
from microclust.text.character_tables import CODE_POINT_LIMIT, HAN, SPACE
from microclust.text.code_points import decode_code_points
from microclust.text.phonetic_tokens import hash_phonetic_tokens
from microclust.text.table_cache import load_character_tables
from microclust.text.truncation import truncate_texts

BUCKET_COUNT = 1 << 19
MAX_TEXT_LENGTH = 300
"""Bounds the training matrix. A longer text is represented by its two ends."""


class Block(NamedTuple):
    max_ngram_length: int
    norm: float
    """The L2 norm of a text's features in this block, if the text is at least of median length."""


BLOCKS = (
    Block(3, 1.0),  # The characters as written, in lower case and with digits masked.
    Block(2, 1.0),  # Phonetic tokens, which homophones and inserted symbols do not change.
    Block(3, 0.5),  # Each character's class and Unicode page, which reveal styled letters.
)


def extract_features(texts: pl.Series, normalized: pl.Series) -> list[RaggedArray]:
    """Return the distinct buckets of each text, for each of `BLOCKS`."""
    code_points = decode_code_points(truncate_texts(texts, MAX_TEXT_LENGTH))
    characters, shapes = (
        RaggedArray(table.take(code_points.values, mode="clip"), code_points.offsets)
        for table in _build_token_tables()
    )
    sounds = hash_phonetic_tokens(decode_code_points(truncate_texts(normalized, MAX_TEXT_LENGTH)))
    return [
        _hash_ngrams(tokens, block.max_ngram_length, seed)
        for seed, (tokens, block) in enumerate(
            zip((characters, sounds, shapes), BLOCKS, strict=True), 1
        )
    ]


def sum_by_row(buckets: RaggedArray, values: Array) -> Array:
    """Return the sum of `values[bucket]` over each row, independently of the other rows."""
    sums = np.empty(buckets.row_count)
    _write_row_sums(buckets, values, sums)
    return sums


@cache
def _build_token_tables() -> tuple[Array, Array]:
    """Return the character token and the shape token of each code point."""
    codes = np.arange(CODE_POINT_LIMIT, dtype=np.uint32)
    capitals = slice(ord("A"), ord("Z") + 1)
    characters = codes.copy()
    characters[capitals] += ord("a") - ord("A")
    characters[ord("0") : ord("9") + 1] = ord("0")

    classes = load_character_tables().classes[:CODE_POINT_LIMIT]
    page_starts = np.where(classes == HAN, 0, codes >> 8 << 8)
    shapes = page_starts + classes
    shapes[capitals], shapes[SPACE] = ord("A"), SPACE
    return characters, shapes


def _hash_ngrams(tokens: RaggedArray, max_length: int, seed: int) -> RaggedArray:
    buckets = RaggedArray.allocate(tokens.row_count, max_length * len(tokens.values), np.int32)
    states = np.empty(tokens.sizes.max(initial=0), np.uint64)
    written = np.zeros(BUCKET_COUNT // 8, np.uint8)
    _write_distinct_buckets(tokens, max_length, np.uint64(seed << 32), states, written, buckets)
    return buckets.trim_capacity()


@kernel
def _write_distinct_buckets(
    tokens: RaggedArray,
    max_length: int,
    seed: np.uint64,
    states: Array,
    written: Array,
    buckets: RaggedArray,
) -> None:
    """Write the distinct buckets of each row's n-grams of 1 to `max_length` tokens.

    `states[i]` is the hash of the n-gram at `i`. `written` is a bitset of the current row's
    buckets, so a repeat does not advance `end`.
    """
    end = np.uint64(0)
    for row in range(len(tokens.offsets) - 1):
        row_tokens = tokens.values[tokens.offsets[row] : tokens.offsets[row + 1]]
        for index in range(len(row_tokens)):
            states[index] = seed
        for skipped_count in range(max_length):
            for index, token in enumerate(row_tokens[skipped_count:]):
                state = (states[index] ^ token) * GOLDEN_RATIO
                states[index] = state = state ^ (state >> np.uint64(29))
                buckets.values[end] = bucket = hash_to_slot(state, BUCKET_COUNT)
                bit = 1 << (bucket & 7)
                end += np.uint64(written[bucket >> 3] & bit == 0)
                written[bucket >> 3] |= bit
        buckets.offsets[row + 1] = end
        for bucket in buckets.values[buckets.offsets[row] : buckets.offsets[row + 1]]:
            written[bucket >> 3] = 0


@kernel
def _write_row_sums(buckets: RaggedArray, values: Array, sums: Array) -> None:
    """Add each row's `values` in the order of its buckets."""
    for row in range(len(sums)):
        total = 0.0
        for bucket in buckets.values[buckets.offsets[row] : buckets.offsets[row + 1]]:
            total += values[np.uint32(bucket)]
        sums[row] = total
