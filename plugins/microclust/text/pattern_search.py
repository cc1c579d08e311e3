"""Searches sequences of tokens for many patterns at once, with a hashed trie."""

from typing import NamedTuple, Self

import numpy as np
import polars as pl

from microclust.runtime.array_types import Array
from microclust.runtime.hashing import hash_to_slot, mix_hash
from microclust.runtime.jit import kernel
from microclust.runtime.ragged_array import RaggedArray
from microclust.text.hash_table import build_hash_table, get_value

_INNER_NODE = -1
_START_FILTER_SIZE = 1 << 12
_ALL_BITS = ~np.uint64(0)


class PatternTrie(NamedTuple):
    nodes: Array
    """Maps the hash of each prefix to its pattern's index plus 1, or to `_INNER_NODE`."""
    start_filter: Array
    """A Bloom filter of each pattern's first two tokens. They select a word and one of its bits."""

    @classmethod
    def from_patterns(cls, patterns: RaggedArray) -> Self:
        """Build a trie of non-empty `patterns`. Of equal patterns, the first is found."""
        keys = np.empty(len(patterns.values), np.uint64)
        _hash_prefixes(patterns, keys)
        indices = np.arange(patterns.row_count)[::-1]
        # A repeated key keeps its last value.
        nodes = build_hash_table(
            np.append(keys, keys[patterns.offsets[indices + 1] - 1]),
            np.append(np.full(len(keys), _INNER_NODE), indices + 1),
        )
        start_filter = np.zeros(_START_FILTER_SIZE, np.uint64)
        _fill_start_filter(patterns, start_filter)
        return cls(nodes, start_filter)

    def find_matches(self, texts: RaggedArray) -> pl.DataFrame:
        """Return the `index` of the text and of the `pattern`, for each leftmost-longest match."""
        matches = np.empty((len(texts.values), 2), np.uint32)
        match_count = _write_matches(texts, self, matches)
        return pl.DataFrame(matches[:match_count], ["index", "pattern"], orient="row")


@kernel
def _extend_prefix(prefix_hash: np.uint64, token: int) -> np.uint64:
    """Mix first, since a token can itself be a polynomial hash of its characters."""
    return mix_hash(prefix_hash) + np.uint64(token)


@kernel
def _hash_prefixes(patterns: RaggedArray, keys: Array) -> None:
    """Write at each token the hash of its pattern up to and including it."""
    for row in range(len(patterns.offsets) - 1):
        key = np.uint64(0)
        for index in range(patterns.offsets[row], patterns.offsets[row + 1]):
            keys[index] = key = _extend_prefix(key, patterns.values[index])


@kernel
def _locate_filter_bit(first_token: int, second_token: int) -> tuple[int, np.uint64]:
    """Return the index and the mask of the bit of `start_filter` for two adjacent tokens."""
    bit_index = np.uint64(hash_to_slot(np.uint64(second_token), 64))
    return hash_to_slot(np.uint64(first_token), _START_FILTER_SIZE), np.uint64(1) << bit_index


@kernel
def _fill_start_filter(patterns: RaggedArray, start_filter: Array) -> None:
    """Set each pattern's bit. A pattern of one token sets all the bits of its word."""
    for row in range(len(patterns.offsets) - 1):
        pattern = patterns.values[patterns.offsets[row] : patterns.offsets[row + 1]]
        index, mask = _locate_filter_bit(pattern[0], pattern[min(1, len(pattern) - 1)])
        start_filter[index] |= mask if len(pattern) > 1 else _ALL_BITS


@kernel
def _write_matches(texts: RaggedArray, trie: PatternTrie, matches: Array) -> int:
    """Write (row, pattern) for matches that do not overlap, and return their number."""
    match_count = 0
    for row in range(len(texts.offsets) - 1):
        text = texts.values[texts.offsets[row] : texts.offsets[row + 1]]
        match_end = 0
        for start in range(len(text)):
            index, mask = _locate_filter_bit(text[start], text[min(start + 1, len(text) - 1)])
            if trie.start_filter[index] & mask and start >= match_end:
                pattern, length = _find_longest_prefix(text[start:], trie.nodes)
                if length:
                    matches[match_count, 0], matches[match_count, 1] = row, pattern
                    match_count, match_end = match_count + 1, start + length
    return match_count


@kernel
def _find_longest_prefix(tokens: Array, nodes: Array) -> tuple[int, int]:
    """Return the index and length of the longest pattern that starts `tokens`, or length 0."""
    key, pattern, length = np.uint64(0), 0, 0
    for index in range(len(tokens)):
        key = _extend_prefix(key, tokens[index])
        node = get_value(nodes, key)
        if node == 0:
            break
        if node != _INNER_NODE:
            pattern, length = node - 1, index + 1
    return pattern, length
