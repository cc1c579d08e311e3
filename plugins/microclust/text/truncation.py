"""Bounds the length of texts. An advert is usually at one end of its padding."""

import polars as pl


def truncate_texts(texts: pl.Series, max_length: int) -> pl.Series:
    """Replace the middle of each text that has more than `max_length` characters by a space."""
    rows = (texts.str.len_bytes() > max_length).arg_true()
    rows = rows.filter(texts[rows].str.len_chars() > max_length)
    if rows.is_empty():
        return texts
    ends = texts[rows].str.head(max_length // 2) + " " + texts[rows].str.tail(max_length // 2)
    return texts.clone().scatter(rows, ends)
