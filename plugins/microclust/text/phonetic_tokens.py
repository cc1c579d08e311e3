"""Phonetic tokens: a toneless pinyin syllable, a digit, or a word in another script.

In a script that is written without spaces, such as Thai or kana, each character is a token.
"""

import numpy as np
import polars as pl

from microclust.runtime.array_types import Array
from microclust.runtime.jit import compile_inline, kernel
from microclust.runtime.ragged_array import RaggedArray
from microclust.text.character_tables import LETTER, SPACE, CharacterTables
from microclust.text.code_points import decode_code_points
from microclust.text.hash_table import build_word_set, extend_hash, get_value
from microclust.text.table_cache import load_character_tables
from microclust.text.tokens import Tokens

_MAX_SYLLABLE_LENGTH = 6
_VOWELS = tuple(map(ord, "aeiou"))


def get_sound_hashes(code_points: Array) -> Array:
    """Return the hash of each folded code point's pronunciation. Homophones have equal hashes."""
    return load_character_tables().sound_hashes.take(code_points)


def hash_phonetic_tokens(normalized: RaggedArray) -> RaggedArray:
    """Return the token hashes of each normalized text. 微, 薇 and "wei" have the same hash."""
    sound_hashes = load_character_tables().sound_hashes
    return _tokenize_texts(normalized).to_hashes(sound_hashes, build_word_set([]))


def locate_phonetic_tokens(normalized: RaggedArray) -> tuple[RaggedArray, Array]:
    """Return `hash_phonetic_tokens`, and each text's token offsets followed by its length."""
    tokens = _tokenize_texts(normalized)
    hashes = tokens.to_hashes(load_character_tables().sound_hashes, build_word_set([]))
    starts = np.flatnonzero(tokens.boundaries[:-1] & (normalized.values != SPACE))
    starts -= np.repeat(normalized.offsets[:-1], hashes.sizes)
    return hashes, np.insert(starts, hashes.offsets[1:], normalized.sizes)


def convert_to_pinyin(normalized: pl.Series) -> pl.Series:
    """Return the phonetic tokens of each normalized text, separated by spaces."""
    pronunciations = load_character_tables().pronunciations
    code_points = decode_code_points(normalized)
    spaced_texts = _tokenize_texts(code_points).to_strings().list.join(" ")
    distinct_codes = np.flatnonzero(np.bincount(code_points.values))
    codes = distinct_codes[pronunciations[distinct_codes] != b""]
    if not len(codes):
        return spaced_texts
    replacements = pronunciations[codes].astype(str).tolist()
    return spaced_texts.str.replace_many(list(map(chr, codes)), replacements)


def _tokenize_texts(normalized: RaggedArray) -> Tokens:
    tokens = Tokens.allocate(normalized)
    _mark_token_boundaries(normalized, load_character_tables(), tokens.boundaries)
    return tokens


@kernel
def _mark_token_boundaries(texts: RaggedArray, tables: CharacterTables, boundaries: Array) -> None:
    """Start a token at each non-letter, each sequence of letters and each pinyin syllable."""
    for row in range(len(texts.offsets) - 1):
        start, stop = texts.offsets[row], texts.offsets[row + 1]
        while start < stop:
            boundaries[start] = True
            end = start + 1
            if _is_word_letter(texts.values[start], tables.classes):
                while end < stop and _is_word_letter(texts.values[end], tables.classes):
                    end += 1
                _mark_syllable_boundaries(texts.values[start:end], tables, boundaries[start:end])
            start = end


@kernel
def _is_word_letter(character: int, classes: Array) -> bool:
    """Return whether `character` is a letter of a script that separates words with spaces."""
    return classes[character] == LETTER and not (
        0x0E00 <= character < 0x0F00  # Thai and Lao
        or 0x1000 <= character < 0x10A0  # Myanmar
        or 0x1780 <= character < 0x1800  # Khmer
        or 0x3040 <= character < 0x3130  # Kana and Bopomofo
    )


@compile_inline
def _mark_syllable_boundaries(word: Array, tables: CharacterTables, boundaries: Array) -> None:
    """Split `word` into syllables if all of it is pinyin. Otherwise it remains one token."""
    start = 0
    while start < len(word):
        length = _find_syllable_length(word[start:], tables)
        if length == 0:
            for index in range(1, start):
                boundaries[index] = False
            return
        boundaries[start] = True
        start += length


@compile_inline
def _find_syllable_length(letters: Array, tables: CharacterTables) -> int:
    """Return the length of the longest syllable that starts `letters`, or 0.

    A syllable that no vowel follows takes precedence, so "dangao" is dan gao, not dang ao.
    """
    max_length = preferred_length = 0
    syllable = np.uint64(0)
    for length in range(1, min(len(letters), _MAX_SYLLABLE_LENGTH) + 1):
        syllable = extend_hash(syllable, tables.sound_hashes[letters[length - 1]])
        if get_value(tables.syllables, syllable):
            max_length = length
            if length == len(letters) or letters[length] not in _VOWELS:
                preferred_length = length
    return preferred_length or max_length
