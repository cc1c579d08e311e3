"""The vocabulary of the topic model, and TF-IDF matrices over it."""

from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from scipy import sparse

from microclust.runtime.array_types import Array

MAX_WORDS = 20_000
FUNCTION_WORDS_PATH = Path(__file__).with_name("function_words.txt")
# Numbers, URLs and repetitions of one letter (xxxx, wwww) are independent of the topic.
_REPEATED_LETTER = "|".join(f"{letter}+" for letter in ascii_lowercase)
NOISE_WORD_PATTERN = rf"\d|^(?:http.*|{_REPEATED_LETTER})$"


class Vocabulary(NamedTuple):
    """Words and their weights. A word's id is its index."""

    words: pl.Series
    weights: Array
    """The inverse document frequency, multiplied by a factor for the word's length."""

    @classmethod
    def from_word_lists(cls, word_lists: pl.Series) -> Self:
        """Select the `MAX_WORDS` content words that occur in the most `word_lists`."""
        function_words = FUNCTION_WORDS_PATH.read_text("utf-8").split()
        word = pl.col("word")
        frequencies = (
            word_lists.list.unique()
            .explode()
            .alias("word")
            .value_counts()
            .filter(~word.is_in(function_words), ~word.str.contains(NOISE_WORD_PATTERN))
            .sort("count", "word", descending=[True, False])
            .head(MAX_WORDS)
        )
        # One Chinese character is ambiguous, whereas four are nearly always a name or a term.
        # A word in another script counts as two characters.
        lengths = frequencies["word"].str.count_matches(r"\p{Han}").replace(0, 2).clip(1, 4)
        idf = np.log((len(word_lists) + 1) / frequencies["count"].to_numpy())
        return cls(frequencies["word"], (idf * np.sqrt(lengths.to_numpy())).astype(np.float32))

    def encode_words(self, word_lists: pl.Series) -> pl.Series:
        """Convert lists of words to lists of word ids, omitting unknown words."""
        word_id = pl.element().cast(pl.Enum(self.words), strict=False).to_physical().cast(pl.UInt16)
        return word_lists.list.eval(word_id).list.drop_nulls()

    def count_words(self, encoded_texts: pl.Series) -> sparse.csr_array:
        """Return the word counts, with one row per text and one column per word."""
        word_ids = encoded_texts.explode().drop_nulls().to_numpy().astype(np.int32)
        offsets = np.append(0, encoded_texts.list.len().cum_sum()).astype(np.int32)
        shape = (len(encoded_texts), len(self.words))
        counts = sparse.csr_array((np.ones(len(word_ids), np.float32), word_ids, offsets), shape)
        counts.sum_duplicates()
        return counts

    def compute_tfidf(self, encoded_texts: pl.Series) -> sparse.csr_array:
        """Return the TF-IDF matrix, with sublinear term frequencies."""
        matrix = self.count_words(encoded_texts)
        matrix.data = (1 + np.log(matrix.data)) * self.weights[matrix.indices]
        return matrix
