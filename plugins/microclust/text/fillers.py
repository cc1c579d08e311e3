"""Removes fillers that are not plain symbols: the 1 in 全1场1包1邮1啦, and the @ in 直@销."""

import numpy as np
import polars as pl

from microclust.runtime.array_types import Array
from microclust.runtime.jit import kernel
from microclust.runtime.ragged_array import RaggedArray
from microclust.text.character_tables import (
    CODE_POINT_LIMIT,
    DIGIT,
    HAN,
    LETTER,
    SPACE,
    SYMBOL,
    CharacterTables,
)
from microclust.text.code_points import decode_code_points, encode_code_points
from microclust.text.dictionary_format import COST_SHIFT, SUCCESSOR_MASK
from microclust.text.hash_table import extend_hash, get_value
from microclust.text.table_cache import load_character_tables

MAX_MENTION_LENGTH = 30

# The maximum difference between the indices of two consecutive occurrences of one filler.
_MAX_FILLER_DISTANCE = 5
_MIN_REPEATED_FILLER_COUNT = 4
# Varying fillers need a longer sequence, because a date has the same shape: 年5月3日8点5分.
_MIN_VARYING_FILLER_COUNT = 6
_TYPICAL_NAME_LENGTH = 7
_ASCII_LIMIT = 0x80
_DELETED = 0
_INFINITE_COST = np.iinfo(np.int64).max
_AT_SIGNS = (ord("@"), ord("＠"))
_MENTION_TERMINATORS = (SPACE, ord(":"), ord("："))


def replace_filler_at_signs(texts: pl.Series) -> pl.Series:
    """Replace each @ that splits a Chinese word with a space, so that it starts no mention."""
    code_points = decode_code_points(texts)
    _replace_at_signs(code_points, load_character_tables())
    return encode_code_points(code_points)


@kernel
def remove_alphanumeric_fillers(text: Array, classes: Array) -> int:
    """Remove sequences of fillers from normalized `text` in place. Return its new length.

    The current sequence has `count` candidates, from `text[first]` to `text[last]`.
    """
    first = last = count = 0
    is_repeated, has_fillers = True, False
    for index in range(1, len(text) - 1):
        if text[index] >= _ASCII_LIMIT or not _is_filler_candidate(text, index, classes):
            continue
        is_same = text[index] == text[last]
        # Varying digits between Latin letters are an identifier, such as a1b2c3.
        is_alternating = index - last == 2 and classes[text[index - 1]] == HAN
        max_distance = _MAX_FILLER_DISTANCE if classes[text[index - 1]] == HAN else 2
        if count and (is_alternating or (is_same and index - last <= max_distance)):
            count, is_repeated = count + 1, is_repeated and is_same
        else:
            has_fillers |= _mark_fillers(text[first : last + 2], count, is_repeated, classes)
            first, count, is_repeated = index - 1, 1, True
        last = index
    has_fillers |= _mark_fillers(text[first : last + 2], count, is_repeated, classes)
    if not has_fillers:
        return len(text)
    end = 0
    for character in text:
        text[end] = character
        end += character != _DELETED
    return end


@kernel
def _is_filler_candidate(text: Array, index: int, classes: Array) -> bool:
    """Return whether `text[index]` is between Chinese characters, or a digit between letters."""
    surrounding_class = classes[text[index - 1]]
    if surrounding_class != classes[text[index + 1]]:
        return False
    own_class = classes[text[index]]
    return bool(
        (surrounding_class == HAN and own_class != HAN)
        or (surrounding_class == LETTER and own_class == DIGIT)
    )


@kernel
def _mark_fillers(span: Array, count: int, is_repeated: bool, classes: Array) -> bool:
    """Overwrite the candidates in `span` with `_DELETED` if `count` is high enough."""
    if count < (_MIN_REPEATED_FILLER_COUNT if is_repeated else _MIN_VARYING_FILLER_COUNT):
        return False
    for index in range(1, len(span) - 1):
        if span[index] < _ASCII_LIMIT and _is_filler_candidate(span, index, classes):
            span[index] = _DELETED
    return True


@kernel
def _replace_at_signs(texts: RaggedArray, tables: CharacterTables) -> None:
    """Replace in place each @ that splits a word and does not start a user name."""
    for row in range(len(texts.offsets) - 1):
        text = texts.values[texts.offsets[row] : texts.offsets[row + 1]]
        for index in range(1, len(text) - 1):
            if (
                text[index] in _AT_SIGNS
                and _is_inside_word(text, index, tables.dictionary)
                and not _is_user_name(text[index + 1 :], tables.classes)
            ):
                text[index] = SPACE


@kernel
def _is_inside_word(text: Array, index: int, dictionary: Array) -> bool:
    """Return whether the neighbours of `index` form a likelier word than the pair on each side."""
    return _get_word_cost(text, index - 1, index + 1, dictionary) < min(
        _get_word_cost(text, index - 2, index - 1, dictionary),
        _get_word_cost(text, index + 1, index + 2, dictionary),
    )


@kernel
def _get_word_cost(text: Array, first: int, second: int, dictionary: Array) -> int:
    """Return the cost of the word `text[first]`, `text[second]`, or `_INFINITE_COST`."""
    if first < 0 or second >= len(text):
        return _INFINITE_COST
    entry = get_value(dictionary, extend_hash(np.uint64(text[first]), text[second]))
    return entry >> COST_SHIFT if entry > SUCCESSOR_MASK else _INFINITE_COST


@kernel
def _is_user_name(text: Array, classes: Array) -> bool:
    """Return whether the first word of `text` ends at a space or colon, or soon leaves Chinese."""
    for index, character in enumerate(text[: MAX_MENTION_LENGTH + 1]):
        if character >= CODE_POINT_LIMIT or classes[character] == SYMBOL:
            return character in _MENTION_TERMINATORS
        if classes[character] != HAN and index < _TYPICAL_NAME_LENGTH:
            return True
    return False
