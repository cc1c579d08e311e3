"""The English words that count as real, from pyspellchecker's frequency list."""

from collections import Counter
from functools import cache
from importlib.metadata import version
from uuid import uuid4

import polars as pl

from microclust.paths import get_cache_directory

# By frequency rank. Random strings of three letters would often hit a rarer word.
MAX_RANK, MAX_RANK_OF_SHORT_WORD = 30_000, 2_000


@cache
def load_english_words() -> pl.Series:
    """Return the words of three or more letters, without apostrophes."""
    name = f"english-{version('pyspellchecker')}-{MAX_RANK}.arrow"
    path = get_cache_directory() / name
    if not path.exists():
        temporary_path = path.with_name(f"{name}.{uuid4().hex}")
        _rank_words().write_ipc(temporary_path)
        temporary_path.replace(path)
    letter_count = pl.col("word").str.len_chars()
    is_common_short_word = (letter_count == 3) & (pl.col("index") < MAX_RANK_OF_SHORT_WORD)
    words = pl.read_ipc(path.read_bytes()).with_row_index()
    return words.filter((letter_count > 3) | is_common_short_word)["word"]


def _rank_words() -> pl.DataFrame:
    # Loading the list takes 0.3 s, which a cache hit avoids.
    from spellchecker import SpellChecker

    ranked = Counter(SpellChecker().word_frequency.dictionary).most_common(MAX_RANK)
    return pl.DataFrame({"word": [word.replace("'", "") for word, _ in ranked]})
