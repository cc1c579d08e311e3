"""Dictionary encoding, so that a function of a text runs once for each distinct text."""

import polars as pl


def factorize_texts(texts: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Return the distinct `texts`, and each text's index among them."""
    frame = texts.to_frame("text")
    distinct = frame.unique(maintain_order=True).with_row_index()
    return distinct["text"], frame.join(distinct, on="text", how="left", maintain_order="left")[
        "index"
    ]
