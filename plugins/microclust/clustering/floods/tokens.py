"""The tokens that describe a flood: words, and single characters of scripts without spaces.

A verdict stores token hashes, so changing them would end its inheritance.
"""

from typing import NamedTuple, Self

import numpy as np
import polars as pl

from microclust.runtime.array_types import Array
from microclust.runtime.hashing import GOLDEN_RATIO
from microclust.runtime.jit import kernel
from microclust.runtime.ragged_array import RaggedArray
from microclust.text.character_tables import SPACE
from microclust.text.clause_splitting import split_clauses
from microclust.text.code_points import encode_code_points
from microclust.text.hash_table import extend_hash
from microclust.text.markup import strip_markup
from microclust.text.normalization import normalize_to_code_points

MIN_IDENTIFIER_LENGTH = 6

_COLON = r"：|:\s|[\x{3400}-\x{9fff}]:"
_IDENTIFIER_BIT = np.uint64(1 << 63)
_ZERO, _NINE, _LAST_CYRILLIC_LETTER = map(ord, "09ԯ")

IS_IDENTIFIER = pl.col("hash") >= int(_IDENTIFIER_BIT)
"""Whether a token is a long word with a digit, such as a QQ number."""


class TokenizedTexts(NamedTuple):
    clauses: pl.Series
    """The normalized clauses of all the texts."""
    tokens: pl.DataFrame
    """In order: the text's `index`, `clause`, `start` and `stop` within it, `hash` and `bigram`."""

    @classmethod
    def from_texts(cls, texts: pl.Series) -> Self:
        clauses = (
            pl.select(text=split_clauses(pl.lit(strip_markup(texts)), _COLON))
            .with_row_index()
            .explode("text")
        )
        characters = normalize_to_code_points(clauses["text"])
        tokens = hash_tokens(characters).rename({"index": "clause"})
        tokens = tokens.with_columns(clauses["index"].gather(tokens["clause"]))
        return cls(encode_code_points(characters), tokens.with_columns(bigram=hash_ngrams(2)))

    def filter_texts(self, indices: pl.Series) -> Self:
        """Keep the tokens of the texts with `indices`."""
        return self._replace(tokens=self.tokens.filter(pl.col("index").is_in(indices.implode())))

    def find_uncovered_spans(self, bigrams: list[int]) -> pl.DataFrame:
        """Return index, text and token count (`length`) of each run of tokens outside `bigrams`.

        A run ends with its clause.
        """
        starts_bigram = is_in_hashes("bigram", bigrams).fill_null(False)
        position, clause = pl.col("position"), pl.col("clause")
        is_first = (position.diff() != 1) | (clause.diff() != 0)
        uncovered = (
            self.tokens.with_row_index("position")
            .filter(~(starts_bigram | starts_bigram.shift(fill_value=False)))
            .with_columns(is_first=is_first.fill_null(True))
        )
        first = uncovered.filter("is_first")
        last = uncovered.filter(pl.col("is_first").shift(-1, fill_value=True))
        text = pl.lit(self.clauses[first["clause"]]).str.slice(
            "start", pl.lit(last["stop"]) - pl.col("start")
        )
        length = pl.lit(last["position"]) - position + 1
        return first.select("index", text=text, length=length.cast(pl.Int32))


def hash_tokens(normalized: RaggedArray) -> pl.DataFrame:
    """Return index, start, stop and hash of each token. A character's hash is its code point."""
    capacity = len(normalized.values)
    indices, starts, stops = np.empty((3, capacity), np.uint32)
    hashes = np.empty(capacity, np.uint64)
    token_count = _write_tokens(normalized, indices, starts, stops, hashes)
    columns: dict[str, Array] = {"index": indices, "start": starts, "stop": stops, "hash": hashes}
    return pl.DataFrame({name: values[:token_count] for name, values in columns.items()})


def hash_ngrams(length: int) -> pl.Expr:
    """Hash the `length` tokens that start at each token. The result is null past a text's end."""
    ngram = pl.col("hash")
    for offset in range(1, length):
        ngram = ngram * pl.lit(GOLDEN_RATIO) + pl.col("hash").shift(-offset)
    return pl.when(pl.col("index") == pl.col("index").shift(1 - length)).then(ngram)


def is_in_hashes(column: str, hashes: list[int]) -> pl.Expr:
    return pl.col(column).is_in(pl.Series(hashes, dtype=pl.UInt64).implode())


@kernel
def _write_tokens(
    texts: RaggedArray, indices: Array, starts: Array, stops: Array, hashes: Array
) -> int:
    """Write the tokens in order, and return their count. Each non-space character is in one."""
    token_count = 0
    for index in range(len(texts.offsets) - 1):
        text = texts.values[texts.offsets[index] : texts.offsets[index + 1]]
        start = 0
        while start < len(text):
            stop = start + 1
            while stop < len(text) and _is_in_word(text[start]) and _is_in_word(text[stop]):
                stop += 1
            if text[start] != SPACE:
                indices[token_count], starts[token_count], stops[token_count] = index, start, stop
                hashes[token_count] = _hash_token(text[start:stop])
                token_count += 1
            start = stop
    return token_count


@kernel
def _is_in_word(character: int) -> bool:
    """Return whether the normalized `character` is a digit, or Latin, Greek or Cyrillic."""
    return SPACE < character <= _LAST_CYRILLIC_LETTER


@kernel
def _hash_token(token: Array) -> np.uint64:
    """Return a hash that has `_IDENTIFIER_BIT` if and only if `token` is an identifier."""
    token_hash, has_digit = np.uint64(0), False
    for character in token:
        token_hash = extend_hash(token_hash, character)
        has_digit |= _ZERO <= character <= _NINE
    if has_digit and len(token) >= MIN_IDENTIFIER_LENGTH:
        return token_hash | _IDENTIFIER_BIT
    return token_hash & ~_IDENTIFIER_BIT
