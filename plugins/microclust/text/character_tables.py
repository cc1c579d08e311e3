"""The lookup tables that the text kernels read. `table_cache` builds and loads them."""

from typing import NamedTuple

from microclust.runtime.array_types import Array

# Character classes.
SYMBOL, HAN, DIGIT, LETTER = range(4)
SPACE = ord(" ")

# Code points at or above this limit are private or invisible, and fold to the empty string.
CODE_POINT_LIMIT = 0x40000


class CharacterTables(NamedTuple):
    """Arrays indexed by code point, and hash tables in the format of `hash_table`."""

    folded: Array
    """Code point `code` folds to `folded[fold_offsets[code] : fold_offsets[code + 1]]`."""
    fold_offsets: Array
    classes: Array
    """The character class of each code point."""
    starts_pair: Array
    """Whether a code point is the first of a key of `pairs`."""
    pairs: Array
    """A hash table from two adjacent characters to the one that they compose: 亻言 to 信."""
    sound_hashes: Array
    """The hash of each code point's pronunciation, or the code point if it has none."""
    syllables: Array
    """A hash set of the pinyin syllables."""
    dictionary: Array
    """A hash table from words and their prefixes to entries in `dictionary_format`."""
    pronunciations: Array
    """Each code point's toneless pinyin, or the Latin letter that it is a homoglyph of."""
