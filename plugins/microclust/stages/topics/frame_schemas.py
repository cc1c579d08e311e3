"""The schemas of the intermediate frames. A bare `pl.Array` has the embedding's width."""

import polars as pl

COMMENTS_SCHEMA = pl.Schema(
    {"row": pl.UInt32, "comment_id": pl.String, "text_hash": pl.Int64, "family": pl.UInt32}
)
REPRESENTATIVES_SCHEMA = pl.Schema(
    {
        "family": pl.UInt32(),
        "size": pl.UInt32(),
        "variants": pl.UInt32(),
        "comment_id": pl.String(),
        "author": pl.String(),
        "text": pl.String(),
        "words": pl.List(pl.UInt16),
    }
)
VOCABULARY_SCHEMA = pl.Schema({"word": pl.String, "weight": pl.Float32})
SAMPLE_SCHEMA = pl.Schema({"vector": pl.Array}, check_dtypes=False)
VECTORS_SCHEMA = pl.Schema(
    {"representative_index": pl.UInt32, "vector": pl.Array}, check_dtypes=False
)
CANOPIES_SCHEMA = pl.Schema(
    {"centroid": pl.Array, "size": pl.Int64, "split_key": pl.UInt32}, check_dtypes=False
)
SUMS_SCHEMA = pl.Schema(
    {"count": pl.Int64, "sum": pl.Array, "sum_of_squares": pl.Array}, check_dtypes=False
)
CENTROIDS_SCHEMA = pl.Schema(
    {
        "means": pl.List(pl.Array),
        "weights": pl.List(pl.Array),
        "objectives": pl.List(pl.Float64),
        "sigma": pl.Float64(),
    },
    check_dtypes=False,
)
