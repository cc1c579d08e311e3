"""Maximum-probability word segmentation, equal to jieba's with its HMM disabled."""

import sys
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from microclust.runtime.array_types import Array
from microclust.runtime.hashing import hash_to_slot
from microclust.runtime.intrinsics import prefetch
from microclust.runtime.jit import compile_inline, kernel
from microclust.runtime.ragged_array import RaggedArray
from microclust.settings import VocabularySettings
from microclust.text.character_tables import CODE_POINT_LIMIT, HAN, SPACE
from microclust.text.code_points import decode_code_points
from microclust.text.dictionary_format import (
    COST_SHIFT,
    SUCCESSOR_MASK,
    decode_costs,
    encode_cost,
    encode_successor,
)
from microclust.text.hash_table import (
    build_hash_table,
    build_word_set,
    extend_hash,
    get_value,
    hash_word,
)
from microclust.text.normalization import normalize_texts
from microclust.text.table_cache import load_character_tables
from microclust.text.tokens import Tokens

_ALL_CODE_POINTS = np.arange(CODE_POINT_LIMIT, dtype=np.uint64)
_UNKNOWN_WORD_ENTRY = encode_cost(17.9115)  # One occurrence in the dictionary's 60 million.
_USER_WORD_ENTRY = encode_cost(1)  # Costs less than any other segmentation of the word.


class _Dictionary(NamedTuple):
    table: Array
    """A hash table from words and their prefixes to entries in `dictionary_format`."""
    character_entries: Array
    """The entries of single characters, by code point. Unlike `table`, they stay in the cache."""

    @classmethod
    def from_table(cls, table: Array) -> Self:
        keys, entries = table.view(np.uint64)[:, 0], table[:, 1]
        # The hash of one character is its code point.
        slots = np.flatnonzero((keys < CODE_POINT_LIMIT) & (entries != 0))
        character_entries = np.zeros(sys.maxunicode + 1, np.int64)
        character_entries[keys[slots]] = entries[slots]
        return cls(table, character_entries)


def segment_words(normalized: pl.Series, vocabulary: VocabularySettings) -> pl.Series:
    """Return the list of words of each normalized text, without stop words."""
    words = _tokenize_texts(decode_code_points(normalized), vocabulary).to_strings()
    return words.list.filter(~pl.element().is_in(_load_stop_words(vocabulary.stop_words)))


def hash_words(normalized: RaggedArray, vocabulary: VocabularySettings) -> RaggedArray:
    """Return the hashes of the words that `segment_words` returns, without creating strings."""
    stop_words = build_word_set(_load_stop_words(vocabulary.stop_words))
    return _tokenize_texts(normalized, vocabulary).to_hashes(_ALL_CODE_POINTS, stop_words)


def compute_segmentation_costs(normalized: pl.Series) -> Array:
    """Return each text's negative log probability under the dictionary's unigram model."""
    texts = decode_code_points(normalized)
    costs, word_ends = np.empty((2, texts.sizes.max(initial=0) + 1), np.int64)
    totals = np.empty(texts.row_count, np.int64)
    _write_total_costs(texts, _load_dictionary(), costs, word_ends, totals)
    return decode_costs(totals)


def _tokenize_texts(normalized: RaggedArray, vocabulary: VocabularySettings) -> Tokens:
    tokens = Tokens.allocate(normalized)
    classes = load_character_tables().classes
    dictionary = _build_dictionary(vocabulary.user_words, vocabulary.stop_words)
    costs, word_ends = np.empty((2, normalized.sizes.max(initial=0) + 1), np.int64)
    _mark_word_boundaries(normalized, classes, dictionary, costs, word_ends, tokens.boundaries)
    return tokens


@lru_cache(maxsize=8)
def _load_stop_words(extra_words: tuple[str, ...]) -> list[str]:
    built_in = Path(__file__).with_name("stop_words.txt").read_text("utf-8").split()
    return built_in + _normalize_words(extra_words)


def _normalize_words(words: tuple[str, ...]) -> list[str]:
    if not words:
        return []
    return [word for word in normalize_texts(pl.Series(words, dtype=pl.String)) if word]


@cache
def _load_dictionary() -> _Dictionary:
    return _Dictionary.from_table(load_character_tables().dictionary)


@lru_cache(maxsize=2)
def _build_dictionary(user_words: tuple[str, ...], stop_words: tuple[str, ...]) -> _Dictionary:
    """Return the built-in dictionary, extended with `user_words` and `stop_words`."""
    tables = load_character_tables()
    # A stop word can be removed only if the segmenter produces it as one word.
    unknown_stop_words = [
        word
        for word in _normalize_words(stop_words)
        if get_value(tables.dictionary, np.uint64(hash_word(word))) <= SUCCESSOR_MASK
    ]
    # Other scripts are split at spaces, so an entry for them could only break up longer words.
    new_words = [
        word
        for word in _normalize_words(user_words) + unknown_stop_words
        if HAN in tables.classes[list(map(ord, word))]
    ]
    if not new_words:
        return _load_dictionary()
    entries: dict[int, int] = {}
    for word in new_words:
        for length in range(1, len(word) + 1):
            key = hash_word(word[:length])
            entry = entries.get(key) or get_value(tables.dictionary, np.uint64(key))
            if length == len(word):
                entries[key] = _USER_WORD_ENTRY | entry & SUCCESSOR_MASK
            else:
                entries[key] = entry | encode_successor(word[length])
    keys, values = tables.dictionary[tables.dictionary[:, 1] != 0].T
    table = build_hash_table(
        np.append(keys.view(np.uint64), np.fromiter(entries, np.uint64)),
        np.append(values, list(entries.values())),
    )
    return _Dictionary.from_table(table)


@kernel
def _mark_word_boundaries(
    texts: RaggedArray,
    classes: Array,
    dictionary: _Dictionary,
    costs: Array,
    word_ends: Array,
    boundaries: Array,
) -> None:
    """Mark each text's best segmentation, merging adjacent single letters and digits."""
    for row in range(len(texts.offsets) - 1):
        offset = texts.offsets[row]
        text = texts.values[offset : texts.offsets[row + 1]]
        _prefetch_bigrams(text, dictionary)
        _find_best_segmentation(text, dictionary, costs, word_ends)
        index, follows_alphanumeric = 0, False
        while index < len(text):
            is_alphanumeric = (
                (word_ends[index] == index + 1)
                & (classes[text[index]] != HAN)
                & (text[index] != SPACE)
            )
            boundaries[offset + index] = not (is_alphanumeric & follows_alphanumeric)
            index, follows_alphanumeric = word_ends[index], is_alphanumeric


@kernel
def _write_total_costs(
    texts: RaggedArray, dictionary: _Dictionary, costs: Array, word_ends: Array, totals: Array
) -> None:
    """Set `totals[row]` to the cost of that text's best segmentation."""
    for row in range(len(totals)):
        text = texts.values[texts.offsets[row] : texts.offsets[row + 1]]
        _find_best_segmentation(text, dictionary, costs, word_ends)
        totals[row] = costs[0]


@kernel
def _prefetch_bigrams(text: Array, dictionary: _Dictionary) -> None:
    """Prefetch the slots of possible bigrams, since the table exceeds the CPU cache."""
    for index in range(1, len(text)):
        first, second = text[index - 1], text[index]
        slot = hash_to_slot(extend_hash(np.uint64(first), second), len(dictionary.table))
        # An impossible bigram prefetches slot 0, which costs less than a mispredicted branch.
        slot *= _has_successor(dictionary.character_entries[first], second)
        prefetch(dictionary.table, 2 * slot)


@kernel
def _has_successor(entry: int, character: int) -> bool:
    """Return whether `character` is in the Bloom filter of `entry`."""
    return entry >> (character & 31) & 1 != 0


@compile_inline
def _find_best_segmentation(
    text: Array, dictionary: _Dictionary, costs: Array, word_ends: Array
) -> None:
    """Segment `text` by dynamic programming, from right to left.

    `costs[i]` is the minimum cost of segmenting `text[i:]`, and `word_ends[i]` is the end of the
    first word of that segmentation. Ties go to the longer word.
    """
    costs[len(text)] = 0
    for start in range(len(text) - 1, -1, -1):
        best_cost, best_end = np.iinfo(np.int64).max, 0
        word_hash, end = np.uint64(text[start]), start + 1
        entry = dictionary.character_entries[word_hash]
        while True:
            cost = (entry >> COST_SHIFT) + costs[end]
            is_better = (entry > SUCCESSOR_MASK) & (cost <= best_cost)
            best_cost, best_end = (cost, end) if is_better else (best_cost, best_end)
            if end == len(text) or not _has_successor(entry, text[end]):
                break
            word_hash, end = extend_hash(word_hash, text[end]), end + 1
            entry = get_value(dictionary.table, word_hash)
        if best_end == 0:
            best_cost, best_end = (_UNKNOWN_WORD_ENTRY >> COST_SHIFT) + costs[start + 1], start + 1
        costs[start], word_ends[start] = best_cost, best_end
