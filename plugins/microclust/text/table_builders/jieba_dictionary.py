"""Reads jieba's dictionary file directly, because importing jieba is slow and emits warnings."""

import math
from collections import Counter
from functools import cache
from importlib.metadata import distribution

from microclust.text.dictionary_format import encode_cost, encode_successor


@cache
def load_word_counts() -> dict[str, int]:
    lines = distribution("jieba").locate_file("jieba/dict.txt").read_text("utf-8").splitlines()
    return {word: int(count) for word, count, _ in map(str.split, lines)}


@cache
def count_characters() -> Counter[str]:
    """Return each character's frequency, weighted by the frequencies of its words."""
    counts: Counter[str] = Counter()
    for word, count in load_word_counts().items():
        for character in word:
            counts[character] += count
    return counts


def build_dictionary_entries() -> dict[str, int]:
    """Return the `dictionary_format` entry of every word and every prefix of a word."""
    counts = load_word_counts()
    total_count = sum(counts.values())
    entries = {word: encode_cost(math.log(total_count / count)) for word, count in counts.items()}
    for word in counts:
        for length in range(1, len(word)):
            prefix = word[:length]
            entries[prefix] = entries.get(prefix, 0) | encode_successor(word[length])
    return entries
