"""Normalization reduces a comment to the letters, digits and Chinese characters its author wrote.

Symbols are removed, so 加❤微 becomes 加微. One space remains between words of other scripts.
"""

from functools import cache

import numpy as np
import polars as pl

from microclust.runtime.array_types import Array
from microclust.runtime.jit import compile_inline, kernel
from microclust.runtime.ragged_array import RaggedArray
from microclust.text.bidi import RIGHT_TO_LEFT_OVERRIDE, restore_reading_order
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
from microclust.text.fillers import remove_alphanumeric_fillers
from microclust.text.hash_table import extend_hash, get_value
from microclust.text.markup import (
    HASHTAG_DELIMITER,
    MARKUP_TRIGGER,
    strip_embedded_urls,
    strip_markup,
)
from microclust.text.prefiltering import find_matching_rows, replace_matching
from microclust.text.quotations import strip_quotations
from microclust.text.table_cache import load_character_tables

# These symbols, like pictographs, do not separate words: ch*eck and ch❤eck both become check.
_FILLERS = "'’*_~^|·•"
_IS_FILLER = np.bincount(list(map(ord, _FILLERS))) > 0
# The # of a numeric entity, such as &#39;, is not a hashtag delimiter.
_DELIMITER_REPLACEMENTS = {"&#": "&#", "&amp;#": "&#"} | dict.fromkeys("#＃@＠", " ")
_ANY_MARKUP = f"{MARKUP_TRIGGER}|{RIGHT_TO_LEFT_OVERRIDE}"
_COLON, _SLASH, _ZERO, _O, _P, _S = map(ord, ":/0ops")

AUTHORSHIP_MARKUP = rf"[&<>@＠#＃{RIGHT_TO_LEFT_OVERRIDE}]|\]\(|(?i-u:\[img|\[quote)"
"""Matches every text for which `normalize_authored_texts` may differ from `normalize_texts`."""


def fold_characters(texts: pl.Series, *, keep_case: bool = False) -> pl.Series:
    """Fold width, case, style and traditional forms, and remove invisible characters.

    `keep_case` preserves A to Z, which are significant in the path of a URL.
    """
    tables = _load_case_preserving_tables() if keep_case else load_character_tables()
    return encode_code_points(_fold_to_code_points(texts, tables))


def normalize_texts(texts: pl.Series) -> pl.Series:
    """Strip markup, fold characters and remove symbols."""
    return encode_code_points(normalize_to_code_points(texts))


def normalize_authored_texts(texts: pl.Series) -> pl.Series:
    """Return `normalize_texts` with the words of hashtags and mentions, and without quotations."""
    return normalize_texts(replace_matching(texts, AUTHORSHIP_MARKUP, _select_authored_words))


def normalize_to_code_points(texts: pl.Series) -> RaggedArray:
    """Return `normalize_texts` as code points. A text with only hashtags keeps their content."""
    return _fold_and_strip(replace_matching(texts, _ANY_MARKUP, _strip_markup_unless_empty))


def _select_authored_words(texts: pl.Series) -> pl.Series:
    own_texts = strip_quotations(strip_embedded_urls(restore_reading_order(texts)))
    return own_texts.str.replace_many(_DELIMITER_REPLACEMENTS, leftmost=True)


def _strip_markup_unless_empty(texts: pl.Series) -> pl.Series:
    texts = restore_reading_order(texts)
    stripped = strip_markup(texts)
    if len(rows := find_matching_rows(texts, HASHTAG_DELIMITER)):
        rows = rows.filter(_fold_and_strip(stripped.gather(rows)).sizes == 0)
    if rows.is_empty():
        return stripped
    return stripped.clone().scatter(rows, strip_markup(texts.gather(rows), keep_hashtags=True))


def _fold_and_strip(texts: pl.Series) -> RaggedArray:
    tables = load_character_tables()
    code_points = _fold_to_code_points(texts, tables)
    _strip_symbols(code_points, tables)
    return code_points.trim_capacity()


def _fold_to_code_points(texts: pl.Series, tables: CharacterTables) -> RaggedArray:
    code_points = decode_code_points(texts)
    capacity = int(_compute_folded_length(code_points.values, tables))
    folded = RaggedArray.allocate(code_points.row_count, capacity, np.uint32)
    _fold_rows(code_points, tables, folded)
    return folded


@cache
def _load_case_preserving_tables() -> CharacterTables:
    tables = load_character_tables()
    capitals = np.arange(ord("A"), ord("Z") + 1)
    folded = tables.folded.copy()
    folded[tables.fold_offsets[capitals]] = capitals
    return tables._replace(folded=folded)


@kernel
def _compute_folded_length(characters: Array, tables: CharacterTables) -> np.int64:
    """Return the exact number of code points that `_fold_rows` writes for `characters`."""
    length = np.int64(0)
    for character in characters:
        code = min(character, CODE_POINT_LIMIT)
        length += np.int64(tables.fold_offsets[code + 1] - tables.fold_offsets[code])
    return length


@kernel
def _fold_rows(texts: RaggedArray, tables: CharacterTables, folded: RaggedArray) -> None:
    """Replace each code point by zero or more folded ones, all below `CODE_POINT_LIMIT`."""
    end = 0
    for row in range(len(texts.offsets) - 1):
        for character in texts.values[texts.offsets[row] : texts.offsets[row + 1]]:
            code = min(character, CODE_POINT_LIMIT)
            index, stop = tables.fold_offsets[code], tables.fold_offsets[code + 1]
            while index < stop:
                folded.values[end] = tables.folded[index]
                index, end = index + np.uint32(1), end + 1
        folded.offsets[row + 1] = end


@kernel
def _strip_symbols(texts: RaggedArray, tables: CharacterTables) -> None:
    """Remove symbols and fillers in place. No text grows, so writes trail reads."""
    start = end = 0
    for row in range(len(texts.offsets) - 1):
        stop = texts.offsets[row + 1]
        length = _strip_row_symbols(texts.values[start:stop], tables, texts.values[end:])
        end += remove_alphanumeric_fillers(texts.values[end : end + length], tables.classes)
        texts.offsets[row + 1] = end
        start = stop


@compile_inline
def _strip_row_symbols(text: Array, tables: CharacterTables, output: Array) -> int:
    """Copy `text` without symbols, composing split characters. Return the output's length.

    A space is written only between two non-Chinese characters that had a separator between them.
    """
    end = 0
    previous_class = HAN  # No space follows a Chinese character or starts a text.
    word_length = 0  # The number of consecutive letters that end at the previous character.
    has_separator = in_url = False
    for index in range(len(text)):
        character = text[index]
        character_class = tables.classes[character]
        in_url = in_url and SPACE < character < 0x80
        if character_class == SYMBOL:
            if character == _COLON and word_length >= 4:
                in_url |= _is_scheme_end(text, index, output[end - 1])
            # A URL is one word. Otherwise any two URLs of one site would share most features.
            has_separator |= not (in_url or _is_filler(character) or _is_pictograph(character))
            continue

        if has_separator and character_class != HAN and previous_class != HAN:
            is_spaced_word = (  # As in "f r e e".
                word_length == 1
                and character_class == LETTER
                and not _is_letter(text, index + 1, tables.classes)
            )
            if not is_spaced_word:
                output[end] = SPACE
                end += 1
        elif character == _O and previous_class == DIGIT:  # As in "1ooo".
            character, character_class = _ZERO, DIGIT
        elif end and tables.starts_pair[output[end - 1]]:
            composed = get_value(tables.pairs, extend_hash(np.uint64(output[end - 1]), character))
            if composed:
                character, character_class, end = composed, tables.classes[composed], end - 1
                end -= character_class == HAN and end > 0 and output[end - 1] == SPACE

        output[end] = character
        end += 1
        word_length = (1 if has_separator else word_length + 1) if character_class == LETTER else 0
        previous_class, has_separator = character_class, False
    return end


@kernel
def _is_filler(symbol: int) -> bool:
    """Return whether `symbol` is one of `_FILLERS`."""
    return symbol < len(_IS_FILLER) and _IS_FILLER[symbol]


@kernel
def _is_pictograph(symbol: int) -> bool:
    """Return whether `symbol` is in the arrow, shape, dingbat or emoji blocks."""
    return 0x2190 <= symbol < 0x2C00 or symbol >= 0x1F000


@kernel
def _is_scheme_end(text: Array, colon_index: int, previous_letter: int) -> bool:
    """Return whether the colon is in "p:/" or "s:/", as in http:// and https://."""
    next_index = colon_index + 1
    return previous_letter in (_P, _S) and next_index < len(text) and text[next_index] == _SLASH


@kernel
def _is_letter(text: Array, index: int, classes: Array) -> bool:
    """Return whether `index` is within `text` and holds a letter."""
    return index < len(text) and classes[text[index]] == LETTER
