"""The identity of a comment across runs: its day, its id and a hash of its text.

Where the site gave no id, the row number would shift between exports, so a verdict on a cluster
follows the author instead.
"""

import numpy as np
import polars as pl
from xxhash import xxh3_64_intdigest

from microclust.store.bulk_io import truncate_indexed_text
from microclust.text.factorization import factorize_texts


def hash_texts(texts: pl.Series) -> pl.Series:
    """Return `text_hash`: XXH3, which unlike Polars' hash is the same in every release."""
    distinct, indices = factorize_texts(texts)
    digests = map(xxh3_64_intdigest, distinct.cast(pl.Binary).to_list())
    hashes = pl.Series(np.fromiter(digests, np.uint64, len(distinct)).view(np.int64))
    return hashes.gather(indices).alias("text_hash")


def join_judged_comments(comments: pl.DataFrame, judged: pl.DataFrame) -> pl.DataFrame:
    """Return row, verdict_id, verdict and verdict_source for each verdict on one of `comments`.

    `comments` has row, day, comment_id, id_source, author and text. `judged` is
    `VerdictSnapshot.comments`.
    """
    comments = comments.filter(pl.col("day").is_in(judged["day"].unique().implode()))
    comments = comments.with_columns(
        hash_texts(comments["text"]), truncate_indexed_text(comments["comment_id"])
    )
    has_site_id, is_direct = pl.col("id_source") == "site", pl.col("verdict_source") == "direct"
    direct_by_author = judged.filter(is_direct).drop("comment_id").unique()
    columns = ["row", "verdict_id", "verdict", "verdict_source"]
    return pl.concat(
        [
            comments.join(judged, on=["day", "text_hash", "comment_id"])
            .filter(has_site_id | ~is_direct)
            .select(columns),
            comments.filter(~has_site_id)
            .join(direct_by_author, on=["day", "text_hash", "author"], nulls_equal=True)
            .select(columns),
        ]
    )
