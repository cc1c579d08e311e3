"""Finds listed phrases in normalized texts, by their characters and by their pronunciation."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import polars as pl

from microclust.runtime.ragged_array import RaggedArray
from microclust.settings import PhraseSettings
from microclust.text.code_points import decode_code_points
from microclust.text.normalization import normalize_texts
from microclust.text.pattern_search import PatternTrie
from microclust.text.phonetic_tokens import hash_phonetic_tokens

SELLING_KINDS = ("soliciting", "selling")
# Shorter Chinese phrases have too many ordinary homophones: 兼职 sounds like 简直.
_MIN_HOMOPHONE_LENGTH = 3


class _PhraseIndex(NamedTuple):
    phrases: pl.DataFrame
    trie: PatternTrie

    def find_matches(self, tokens: RaggedArray) -> pl.DataFrame:
        """The match is leftmost-longest, so that "not a scam" masks "scam"."""
        matches = self.trie.find_matches(tokens).unique()
        return self.phrases[matches["pattern"]].insert_column(0, matches["index"])


def find_phrases(normalized: pl.Series, settings: PhraseSettings) -> pl.DataFrame:
    """Return a row for each phrase in each text: `index`, `kind`, `phrase` and `is_homophone`.

    `is_homophone` is true if a Chinese phrase occurs only as a homophone.
    """
    literal_index, phonetic_index = _build_indexes(settings)
    code_points = decode_code_points(normalized)
    literal_matches = literal_index.find_matches(code_points)
    phonetic_matches = phonetic_index.find_matches(hash_phonetic_tokens(code_points))
    # A phrase in another script needs letters in the text: 打听 (da ting) is not "dating".
    has_letters = normalized[phonetic_matches["index"]].str.contains("[^一-鿿0-9 ]{3}")
    is_chinese = pl.col("is_chinese")
    phonetic_matches = phonetic_matches.filter(is_chinese | has_letters).join(
        literal_matches, on=["index", "phrase"], how="anti"
    )

    matches = pl.concat(
        [
            literal_matches.with_columns(is_homophone=False),
            phonetic_matches.with_columns(is_homophone=is_chinese),
        ]
    )
    return matches.filter(pl.col("kind") != "denial").drop("is_chinese")


@cache
def load_built_in_phrases() -> dict[str, list[str]]:
    """Return the contents of `phrases.toml`, by kind."""
    return tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))


@lru_cache(maxsize=8)
def _build_indexes(settings: PhraseSettings) -> tuple[_PhraseIndex, _PhraseIndex]:
    """Return the phrases to find by their characters, and those to find by their sounds."""
    phrases, is_chinese = _load_phrases(settings), pl.col("is_chinese")
    # Only spam is disguised with homophones. Phrases in other scripts always use the phonetic
    # search, because it matches whole words and resolves homoglyphs.
    allows_homophones = pl.col("kind").is_in(SELLING_KINDS) & (
        pl.col("normalized").str.len_chars() >= _MIN_HOMOPHONE_LENGTH
    )
    literal, phonetic = phrases.filter(is_chinese), phrases.filter(~is_chinese | allows_homophones)
    characters = decode_code_points(literal["normalized"])
    sounds = hash_phonetic_tokens(decode_code_points(phonetic["normalized"]))
    return (
        _PhraseIndex(literal.drop("normalized"), PatternTrie.from_patterns(characters)),
        _PhraseIndex(phonetic.drop("normalized"), PatternTrie.from_patterns(sounds)),
    )


def _load_phrases(settings: PhraseSettings) -> pl.DataFrame:
    """Return the site's and the built-in phrases: `kind`, `phrase`, `normalized`, `is_chinese`."""
    built_in = load_built_in_phrases()
    rows = [("soliciting", phrase) for phrase in settings.phrases]
    rows += [(kind, phrase) for kind, phrases in built_in.items() for phrase in phrases]
    phrases = pl.DataFrame(rows, schema=["kind", "phrase"], orient="row")
    ignored = normalize_texts(pl.Series(settings.ignore_phrases, dtype=pl.String))
    return (
        phrases.with_columns(normalized=normalize_texts(phrases["phrase"]))
        .filter(pl.col("normalized") != "", ~pl.col("normalized").is_in(ignored.implode()))
        .unique("normalized", keep="first", maintain_order=True)
        .with_columns(is_chinese=pl.col("normalized").str.contains("[一-鿿]"))
    )
