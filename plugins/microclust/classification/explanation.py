"""The words of a text that the classifier associates most with spam."""

import polars as pl

from microclust.classification.features import MAX_TEXT_LENGTH, extract_features
from microclust.classification.model import Classifier
from microclust.scoring.content_features import normalize_for_scoring
from microclust.settings import VocabularySettings
from microclust.text.truncation import truncate_texts
from microclust.text.word_segmentation import segment_words

MAX_DISPLAYED_WORDS = 4
MIN_WORD_LENGTH, MAX_WORD_LENGTH = 2, 24
MIN_WORD_MARGIN = 0.2


def find_spam_words(
    texts: pl.Series, classifier: Classifier, vocabulary: VocabularySettings
) -> pl.Series:
    """Return each text's words of highest weight, separated by commas, or null if it has none."""
    spam_words = pl.repeat(None, len(texts), dtype=pl.String, eager=True)
    if not classifier.is_trained or texts.is_empty():
        return spam_words
    normalized = truncate_texts(normalize_for_scoring(texts), MAX_TEXT_LENGTH)
    word = pl.col("word")
    words = (
        segment_words(normalized, vocabulary)
        .list.unique()
        .to_frame("word")
        .with_row_index()
        .explode("word")
        .filter(word.str.len_chars().is_between(MIN_WORD_LENGTH, MAX_WORD_LENGTH))
        .filter(word.str.contains("[^0-9]"))
    )
    distinct = words["word"].unique()
    margins = classifier.compute_margins(extract_features(distinct, distinct))
    top_words = (
        words.join(distinct.to_frame().with_columns(margin=margins - classifier.intercept), "word")
        .filter(pl.col("margin") >= MIN_WORD_MARGIN)
        .sort("margin", "word", descending=[True, False])
        .group_by("index")
        .agg(word.head(MAX_DISPLAYED_WORDS).str.join(", "))
    )
    return spam_words.scatter(top_words["index"], top_words["word"])
