"""Keywords and word rarity, from jieba's inverse document frequencies (IDF)."""

from functools import cache
from importlib.metadata import distribution

import polars as pl

from microclust.scoring import weights
from microclust.settings import VocabularySettings
from microclust.text.word_segmentation import segment_words

MAX_KEYWORDS = 5
MIN_KEYWORD_LENGTH = 2
MAX_KEYWORD_LENGTH = 24
# Only a prefix of each text is segmented. Other scripts need about three times the characters.
CHINESE_PREFIX_LENGTH = 50
OTHER_PREFIX_LENGTH = 150
# IDFs are summed as integers, so that the sum does not depend on the order of the threads.
IDF_SCALE = 10


def compute_word_features(texts: pl.DataFrame, vocabulary: VocabularySettings) -> pl.DataFrame:
    """Return keywords and idf_sum for each row of `texts`, which has cluster and normalized_text.

    Each distinct word counts once, so 哈哈哈哈 is no rarer than 哈哈.
    """
    words = _extract_words(texts, vocabulary)
    keywords = (
        words.filter(
            pl.col("word").str.len_chars().is_between(MIN_KEYWORD_LENGTH, MAX_KEYWORD_LENGTH),
            pl.col("word").str.contains("[^0-9]"),
        )
        .sort("scaled_idf", descending=True, maintain_order=True)
        .group_by("cluster")
        .agg(keywords="word")
        .with_columns(pl.col("keywords").list.head(MAX_KEYWORDS).list.join(" "))
    )
    idf_sums = words.group_by("cluster").agg(idf_sum=pl.col("scaled_idf").sum() / IDF_SCALE)
    return idf_sums.join(keywords, on="cluster", how="left")


def _extract_words(texts: pl.DataFrame, vocabulary: VocabularySettings) -> pl.DataFrame:
    """Return cluster, word and scaled_idf for the distinct words of each prefix, in text order."""
    text, word = pl.col("normalized_text"), pl.col("word")
    prefix_length = (
        pl.when(_is_chinese(text)).then(CHINESE_PREFIX_LENGTH).otherwise(OTHER_PREFIX_LENGTH)
    )
    prefixes = texts.select(text.str.head(prefix_length)).to_series()
    default_idf = (
        pl.when(word.str.len_chars() == 1)
        .then(weights.UNKNOWN_CHARACTER_IDF)
        .when(_is_chinese(word))
        .then(weights.UNKNOWN_CHINESE_WORD_IDF)
        .otherwise(weights.UNKNOWN_OTHER_WORD_IDF)
    )
    scaled_idf = (IDF_SCALE * pl.col("idf").fill_null(default_idf)).cast(pl.Int16)
    return (
        texts.select(
            "cluster", word=segment_words(prefixes, vocabulary).list.unique(maintain_order=True)
        )
        .explode("word")
        .drop_nulls()
        .with_columns(word_hash=word.hash())
        .join(_load_idf_table(), on="word_hash", how="left", maintain_order="left")
        .select("cluster", "word", scaled_idf=scaled_idf)
    )


@cache
def _load_idf_table() -> pl.DataFrame:
    """Read jieba's data file directly, because importing jieba takes longer than scoring."""
    path = distribution("jieba").locate_file("jieba/analyse/idf.txt")
    return pl.read_csv(
        str(path),
        separator=" ",
        has_header=False,
        quote_char=None,
        schema={"word": pl.String, "idf": pl.Float32},
    ).select("idf", word_hash=pl.col("word").hash())


def _is_chinese(text: pl.Expr) -> pl.Expr:
    """Return whether `text` is mostly Chinese, whose characters take three bytes in UTF-8."""
    return text.str.len_bytes() > 2 * text.str.len_chars()
