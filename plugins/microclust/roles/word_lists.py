"""The lists in `words.toml`, and patterns that match them."""

import tomllib
from functools import cache
from pathlib import Path

WORD_LISTS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


@cache
def build_word_pattern(*words: str) -> str:
    """Match Chinese `words` anywhere, and the others as whole words. The longest wins."""
    by_length = sorted((word.replace("'", "") for word in words), key=len, reverse=True)
    chinese = "|".join(word for word in by_length if not word.isascii())
    latin = "|".join(word for word in by_length if word.isascii())
    return rf"{chinese}|(?-u:\b)(?:{latin})(?-u:\b)"
