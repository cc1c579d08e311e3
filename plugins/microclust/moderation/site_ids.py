"""How the site knows a comment: by an id of its own, which is unique at least within a day."""

import polars as pl
from sqlalchemy import Connection, false

from microclust.store.bulk_io import read_frame
from microclust.store.column_types import Query

SITE_KEY = ["day", "comment_id"]

_MAX_BOUND_IDS = 5_000
"""For more ids, it is faster to read the whole day than to bind each one."""
_VERSION_WITHOUT_ID_SOURCE = "0.1.0"


def build_site_id_filter(run_version: str, record_count: int) -> pl.Expr:
    """Whether a stored comment's `comment_id` is certainly the site's, and not a row number."""
    has_site_id = pl.col("id_source").is_null()
    if run_version == _VERSION_WITHOUT_ID_SOURCE:
        number = pl.col("comment_id").cast(pl.Int64, strict=False)
        return has_site_id & ~number.is_between(1, record_count).fill_null(False)
    return has_site_id


def read_by_site_key(connection: Connection, query: Query, keys: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of `query` whose `SITE_KEY` is in `keys`."""
    columns = query.selected_columns
    frames = [read_frame(connection, query.where(false()))]
    for (day,), day_keys in keys.group_by("day"):
        day_query = query.where(columns.day == day)
        if len(day_keys) <= _MAX_BOUND_IDS:
            day_query = day_query.where(columns.comment_id.in_(day_keys["comment_id"]))
        frames.append(read_frame(connection, day_query))
    return pl.concat(frames).join(keys, on=SITE_KEY, how="semi")
