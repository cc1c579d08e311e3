"""Links a day's topics to the comments that its current nightly run stores.

The two runs read their dumps separately, and an id alone may be a row number or be reused. So a
link needs the same id and the same text, and runs of different dumps get no links at all.
"""

from datetime import date

import polars as pl
from sqlalchemy import Connection, select

from microclust.moderation.comment_identity import hash_texts
from microclust.store.bulk_io import insert_frame, read_frame
from microclust.store.tables import (
    comments,
    current_runs,
    current_topic_runs,
    runs,
    topic_comments,
    topic_links,
    topic_runs,
)

MIN_DUMP_COVERAGE = 0.9
"""A nightly run of fewer comments, as a fraction of the topics run's, would understate spam."""

_IDENTITY = ["comment_id", "text_hash"]


def link_topics(connection: Connection, day: date) -> None:
    """Call this when either current run of `day` changes. The caller holds the writer lock."""
    query = select(topic_runs).join(current_topic_runs).where(topic_runs.c.day == day)
    topic_run = connection.execute(query).first()
    run = connection.execute(select(runs).join(current_runs).where(runs.c.day == day)).first()
    if topic_run is None or run is None:
        return
    day_run_ids = select(topic_runs.c.run_id).where(topic_runs.c.day == day)
    connection.execute(topic_links.delete().where(topic_links.c.run_id.in_(day_run_ids)))
    if run.clustered + run.alone + run.set_aside < MIN_DUMP_COVERAGE * topic_run.comments:
        return
    stored_query = select(*comments.c["record", "comment_id", "id_source", "text"])
    stored = read_frame(connection, stored_query.where(comments.c.run_id == run.run_id))
    members = read_frame(connection, select(topic_comments).filter_by(run_id=topic_run.run_id))
    links = _match_comments(stored.with_columns(hash_texts(stored["text"])), members)
    insert_frame(connection, topic_links, links.sort("record"))


def _match_comments(stored: pl.DataFrame, members: pl.DataFrame) -> pl.DataFrame:
    """Join rows of `comments` to rows of `topic_comments`, unless their dumps differ."""
    # Rows with equal id and text are interchangeable, so they are paired in order.
    occurrence = pl.int_range(pl.len()).over(_IDENTITY).alias("occurrence")
    members = members.join(stored, on="comment_id", how="semi").sort("dump_row")
    links = stored.sort("record").with_columns(occurrence)
    links = links.join(members.with_columns(occurrence), on=[*_IDENTITY, "occurrence"])
    conflicts = stored.join(members, on="comment_id", how="semi")
    conflicts = conflicts.join(links, on="comment_id", how="anti")
    # A site's id survives an edit of the text. A row number that differs means that rows moved.
    has_moved_rows = conflicts["id_source"].is_not_null().any()
    return links.clear() if has_moved_rows or len(conflicts) >= len(links) else links
