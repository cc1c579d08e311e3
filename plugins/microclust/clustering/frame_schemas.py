"""The schemas of the frames that clustering returns. `row` identifies a comment."""

import polars as pl

from microclust.similarity.feature_sets import SIGNATURE_WORD_COUNT

# `variant` is the hash of the normalized text.
VARIANT_SCHEMA = pl.Schema({"row": pl.UInt32, "variant": pl.UInt64})

# The edges of a spanning forest: `root` is a row of the same family, no greater than `row`.
# `set_aside` marks a text that had no match yet when its comparison budget was exhausted.
EDGE_SCHEMA = pl.Schema({"row": pl.UInt32, "root": pl.UInt32, "set_aside": pl.Boolean})

# `family` is the lowest row in the comment's connected component.
FAMILY_SCHEMA = pl.Schema(
    {"row": pl.UInt32, "variant": pl.UInt64, "family": pl.UInt32, "set_aside": pl.Boolean}
)

# What the filters of the join need of a set: see `clustering.sketches`.
SKETCH_SCHEMA = pl.Schema(
    {
        "row": pl.UInt32(),
        "size": pl.UInt32(),
        "signature": pl.Array(pl.UInt64, SIGNATURE_WORD_COUNT),
        "wide_signature": pl.List(pl.UInt64),
        "prefix": pl.List(pl.UInt64),
    }
)

# A comment's cluster before `min_size` applies, identified by the row of its representative.
ASSIGNMENT_SCHEMA = pl.Schema(
    {
        "row": pl.UInt32,
        "family": pl.UInt32,
        "set_aside": pl.Boolean,
        "representative_id": pl.UInt32,
        "similarity": pl.Float64,
        "is_separated": pl.Boolean,
        "is_commentary": pl.Boolean,
    }
)

# `core` and `bigrams` are hashes. See `clustering.floods`.
FLOOD_SCHEMA = pl.Schema(
    {
        "core": pl.List(pl.UInt64),
        "bigrams": pl.List(pl.UInt64),
        "noise_alphabet": pl.String(),
        "min_noise_length": pl.UInt32(),
        "max_noise_length": pl.UInt32(),
        "has_payload": pl.Boolean(),
    }
)

# `flood` is an index into the run's floods.
FLOOD_MEMBER_SCHEMA = pl.Schema({"row": pl.UInt32, "flood": pl.UInt16})
