"""The size, keywords and sample texts of each topic."""

import numpy as np
import polars as pl

from microclust.runtime.array_types import Array
from microclust.topics.vocabulary import Vocabulary

MAX_KEYWORDS = 10
MAX_SAMPLES = 5
MAX_EXAMPLES_PER_KEYWORD = 10
SINGLE_CHARACTER_WEIGHT = 0.25
"""A single character is rarely meaningful as a keyword."""
LOG_RATIO_OFFSET = 0.01
"""Ranks words by frequency if one topic contains all texts, which makes every log ratio 0."""


def summarize_topics(representatives: pl.DataFrame, vocabulary: Vocabulary) -> pl.DataFrame:
    """Return topic, size, variants, samples and keywords for each topic, largest first.

    `representatives` has topic, centroid_similarity, text, words (encoded), size and variants.
    """
    return (
        representatives.group_by("topic")
        .agg(
            pl.col("size", "variants").sum(),
            samples=pl.col("text")
            .sort_by("centroid_similarity", descending=True, maintain_order=True)
            .head(MAX_SAMPLES),
        )
        .join(_select_keywords(representatives, vocabulary), on="topic")
        .sort("size", "topic", descending=[True, False])
    )


def select_keyword_examples(
    representatives: pl.DataFrame, topics: pl.DataFrame, vocabulary: Vocabulary
) -> pl.DataFrame:
    """Return, with a column `keyword`, each keyword's largest `representatives` in its topic.

    `topics` is the result of `summarize_topics`, so every keyword has at least one.
    """
    word_ids = pl.DataFrame({"keyword": vocabulary.words}).with_row_index("word_id")
    keywords = (
        topics.select("topic", keyword=pl.col("keywords").str.split(" "))
        .explode("keyword")
        .join(word_ids.cast({"word_id": pl.UInt16}), on="keyword")
    )
    occurrences = (
        representatives.select("topic", "size", "centroid_similarity", word_id="words")
        .with_row_index("index")
        .explode("word_id")
        .join(keywords, on=["topic", "word_id"])
        .unique(["index", "word_id"])
        .sort("size", "centroid_similarity", "index", "word_id", descending=True)
        .filter(pl.int_range(pl.len()).over("topic", "word_id") < MAX_EXAMPLES_PER_KEYWORD)
    )
    return representatives[occurrences["index"]].with_columns(occurrences["keyword"])


def _select_keywords(representatives: pl.DataFrame, vocabulary: Vocabulary) -> pl.DataFrame:
    """Return the words that are frequent in each topic and much less frequent overall."""
    overall_frequencies = _compute_document_frequencies(representatives["words"], vocabulary)
    word_weights = np.where(vocabulary.words.str.len_chars() > 1, 1, SINGLE_CHARACTER_WEIGHT)
    keywords = {}
    for (topic,), texts in representatives.select("topic", "words").group_by("topic"):
        frequencies = _compute_document_frequencies(texts["words"], vocabulary)
        word_ids = np.flatnonzero(frequencies)
        log_ratios = np.log(frequencies[word_ids] / overall_frequencies[word_ids])
        scores = word_weights[word_ids] * frequencies[word_ids] * (log_ratios + LOG_RATIO_OFFSET)
        keyword_ids = word_ids[np.argsort(-scores, stable=True)[:MAX_KEYWORDS]]
        keywords[topic] = " ".join(vocabulary.words.gather(keyword_ids))
    schema = {"topic": pl.Int64, "keywords": pl.String}
    return pl.DataFrame(list(keywords.items()), schema, orient="row")


def _compute_document_frequencies(encoded_texts: pl.Series, vocabulary: Vocabulary) -> Array:
    """Return the fraction of `encoded_texts` that contain each word."""
    word_ids = vocabulary.count_words(encoded_texts).indices
    return np.bincount(word_ids, minlength=len(vocabulary.words)) / max(len(encoded_texts), 1)
