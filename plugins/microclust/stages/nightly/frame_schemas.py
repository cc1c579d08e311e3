"""The schemas of the intermediate frames. `row` is a record's number in the dump."""

import polars as pl

from microclust.clustering.frame_schemas import (
    ASSIGNMENT_SCHEMA,
    EDGE_SCHEMA,
    FAMILY_SCHEMA,
    FLOOD_MEMBER_SCHEMA,
    SKETCH_SCHEMA,
    VARIANT_SCHEMA,
)
from microclust.clustering.index_entries import INDEX_ENTRY_SCHEMA
from microclust.schemas import CONTACT_SCHEMA, MATCH_SCHEMA, PREDICTION_SCHEMA
from microclust.scoring.content_features import CONTENT_FEATURE_SCHEMA

SPLIT_TEXTS_SCHEMA = pl.Schema({"row": pl.UInt32(), "text": pl.String()})
SPLIT_METADATA_SCHEMA = pl.Schema(
    {
        "comment_id": pl.String(),
        "author": pl.String(),
        "post": pl.String(),
        "posted_at": pl.Datetime("us", "UTC"),
        "nickname": pl.String(),
        "link": pl.String(),
        "staff": pl.String(),
        "has_site_id": pl.Boolean(),
    }
)
FEATURE_ORDER_SCHEMA = pl.Schema({"rank": pl.UInt32})

ANNOTATION_SCHEMA = pl.Schema({**VARIANT_SCHEMA, **PREDICTION_SCHEMA, **FLOOD_MEMBER_SCHEMA})
"""What the prepare stage finds about each comment of a split. `flood` is null for most."""

FAMILY_TEXTS_SCHEMA = pl.Schema({**FAMILY_SCHEMA, **FLOOD_MEMBER_SCHEMA, **SPLIT_TEXTS_SCHEMA})
"""The input of the link stage. With `merge=exact`, a `family` may be several true families."""

REPRESENTATIVE_SCHEMA = pl.Schema({**CONTENT_FEATURE_SCHEMA, "text_role": pl.String()})
"""`cluster` is the row of the representative, since clusters are not numbered yet."""

FRAME_SCHEMAS = {
    "contacts": CONTACT_SCHEMA,
    "matches": MATCH_SCHEMA,
    "sketches": SKETCH_SCHEMA,
    "edges": EDGE_SCHEMA,
    "assignments": ASSIGNMENT_SCHEMA,
    "representatives": REPRESENTATIVE_SCHEMA,
    "index_entries": INDEX_ENTRY_SCHEMA,
}
"""By the first word of a frame's name."""
