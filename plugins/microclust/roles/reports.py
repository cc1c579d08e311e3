"""Recognizes a report: a hashtag or a mention that objects to a text or calls for a moderator."""

import polars as pl

from microclust.roles.word_lists import WORD_LISTS, build_word_pattern
from microclust.text.markup import extract_hashtags, extract_mentions
from microclust.text.normalization import normalize_texts
from microclust.text.phrase_matching import load_built_in_phrases
from microclust.text.quotations import strip_quotations


def has_report(texts: pl.Series) -> pl.Series:
    """Return whether the hashtags or mentions of each raw text report it.

    Any other hashtag or mention is noise, since adverts add them to be seen.
    """
    if texts.is_empty():
        return pl.Series(dtype=pl.Boolean)
    words = extract_hashtags(texts) + " " + extract_mentions(strip_quotations(texts))
    # A single character may be part of another word, as 假 is of 暑假.
    objections = (word for word in WORD_LISTS["objections"] if len(word) > 1)
    whole_word = build_word_pattern(
        *objections, *load_built_in_phrases()["warning"], *WORD_LISTS["authority_words"]
    )
    word_parts = [*WORD_LISTS["authority_word_parts"], *WORD_LISTS["complaint_word_parts"]]
    return normalize_texts(words).str.contains("|".join([whole_word, *word_parts]))
