"""A tokenization of normalized texts, into words or phonetic tokens."""

from typing import NamedTuple, Self

import numpy as np
import polars as pl
import pyarrow as pa

from microclust.runtime.array_types import Array
from microclust.runtime.jit import kernel
from microclust.runtime.ragged_array import RaggedArray
from microclust.text.character_tables import SPACE
from microclust.text.code_points import encode_code_points
from microclust.text.hash_table import extend_hash, get_value


class Tokens(NamedTuple):
    code_points: RaggedArray
    boundaries: Array
    """True at the first code point of each token, and at one sentinel after the last text."""

    @classmethod
    def allocate(cls, code_points: RaggedArray) -> Self:
        """Return an instance in which a tokenizer has yet to mark the boundaries."""
        boundaries = np.zeros(len(code_points.values) + 1, np.bool_)
        boundaries[-1] = True
        return cls(code_points, boundaries)

    def to_hashes(self, character_values: Array, ignored_tokens: Array) -> RaggedArray:
        """Hash each token's `character_values`, omitting those in the hash set `ignored_tokens`."""
        hashes = RaggedArray.allocate(self.code_points.row_count, len(self.boundaries), np.uint64)
        _hash_tokens(self.code_points, self.boundaries, character_values, ignored_tokens, hashes)
        return hashes.trim_capacity()

    def to_strings(self) -> pl.Series:
        """Return each text's tokens as a list of strings, omitting spaces."""
        values, offsets = self.code_points
        is_not_space = np.append(values != SPACE, True)
        token_offsets = np.flatnonzero(self.boundaries[is_not_space])
        tokens = encode_code_points(RaggedArray(values[is_not_space[:-1]], token_offsets))
        list_offsets = np.searchsorted(np.flatnonzero(self.boundaries & is_not_space), offsets)
        return pl.Series(pa.LargeListArray.from_arrays(list_offsets, tokens.rechunk().to_arrow()))


@kernel
def _hash_tokens(
    texts: RaggedArray,
    boundaries: Array,
    character_values: Array,
    ignored_tokens: Array,
    hashes: RaggedArray,
) -> None:
    """Write the current token's partial hash at `end`, and advance `end` when the token ends."""
    end = 0
    for row in range(len(texts.offsets) - 1):
        start = end
        token = np.uint64(0)
        # Token boundaries are unpredictable, so this loop is branch-free.
        for index in range(texts.offsets[row], texts.offsets[row + 1]):
            character = texts.values[index]
            prefix = token * np.uint64(not boundaries[index])
            token = extend_hash(prefix, character_values[character])
            hashes.values[end] = token
            end += boundaries[index + 1] & (character != SPACE)
        if len(ignored_tokens) > 1:  # An empty hash set has one slot.
            row_tokens, end = hashes.values[start:end], start
            for token in row_tokens:
                hashes.values[end] = token
                end += get_value(ignored_tokens, token) == 0
        hashes.offsets[row + 1] = end
