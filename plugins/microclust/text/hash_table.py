"""An open-addressing hash table for kernels, keyed on the polynomial hash of a word.

A table is an array of (key, value) rows. A value of 0 marks an empty slot.
"""

from collections.abc import Iterable

import numpy as np

from microclust.runtime.array_types import Array
from microclust.runtime.hashing import GOLDEN_RATIO, hash_to_slot
from microclust.runtime.jit import kernel


@kernel
def extend_hash(word_hash: np.uint64, character: int) -> np.uint64:
    """Return the hash of a word with `character` appended. The empty word's hash is 0."""
    return word_hash * GOLDEN_RATIO + np.uint64(character)


def hash_word(word: str) -> int:
    """Return the result of applying `extend_hash` to each character of `word`."""
    word_hash = 0
    for character in word:
        word_hash = (word_hash * int(GOLDEN_RATIO) + ord(character)) % 2**64
    return word_hash


def build_word_table(entries: dict[str, int]) -> Array:
    """Build a table from words to non-zero values."""
    keys = np.fromiter(map(hash_word, entries), np.uint64, len(entries))
    return build_hash_table(keys, np.fromiter(entries.values(), np.int64, len(entries)))


def build_word_set(words: Iterable[str]) -> Array:
    """Build a table in which each of `words` has the value 1."""
    return build_word_table(dict.fromkeys(words, 1))


def build_hash_table(keys: Array, values: Array) -> Array:
    """Build a table from hashes to non-zero values. A repeated key keeps its last value."""
    # Small tables get a low load factor, so that most unsuccessful lookups take one probe.
    slot_count = max(2 * len(keys), min(16 * len(keys), 1 << 15), 1)
    table = np.zeros((slot_count, 2), np.int64)
    _insert_entries(table, keys, values)
    return table


@kernel
def get_value(table: Array, key: np.uint64) -> int:
    """Return the value of `key`, or 0 if it is absent."""
    return int(table[_find_slot(table, key), 1])


@kernel
def _find_slot(table: Array, key: np.uint64) -> int:
    """Probe linearly for `key` or an empty slot. A table is at most half full, so one exists."""
    slot = hash_to_slot(key, len(table))
    while table[slot, 0] != np.int64(key) and table[slot, 1] != 0:
        slot = slot + 1 if slot + 1 < len(table) else 0
    return slot


@kernel
def _insert_entries(table: Array, keys: Array, values: Array) -> None:
    """Insert or overwrite each key, so that no key has two slots."""
    for index in range(len(keys)):
        slot = _find_slot(table, keys[index])
        table[slot, 0] = np.int64(keys[index])
        table[slot, 1] = values[index]
