"""Keeps judged spam in the delete list when its day's run is replaced.

A run stores every comment that has a verdict when it starts. It cannot know of later verdicts, so
a trial with a higher threshold may lack comments that have since been judged in the current run.
"""

import polars as pl
from sqlalchemy import Connection, func, select

from microclust.moderation.site_ids import build_site_id_filter
from microclust.moderation.text_index import delete_indexes
from microclust.store.bulk_io import insert_frame, read_frame
from microclust.store.search_index import rebuild_search_index
from microclust.store.tables import comments, contacts, runs, verdicts

_IDENTITY = ["site_id", "author", "text"]
_CLUSTER_COLUMNS = ("cluster_id", "similarity")


def carry_over_spam(
    connection: Connection, source_run_id: int, run_id: int, last_verdict_id: int
) -> None:
    """Copy the source run's comments that `run_id` lacks and that a later verdict made spam."""
    later_spam_ids = select(verdicts.c.verdict_id).where(
        verdicts.c.verdict_id > last_verdict_id, verdicts.c.verdict == "spam"
    )
    if connection.scalar(later_spam_ids.limit(1)) is None:
        return
    is_spam = (comments.c.run_id == source_run_id) & comments.c.verdict_id.in_(later_spam_ids)
    spam = read_frame(connection, select(comments).where(is_spam))
    if spam.is_empty():
        return
    is_in_run = comments.c.run_id == run_id
    query = select(*comments.c["comment_id", "id_source", "author", "text"]).where(is_in_run)
    site_id = pl.when(pl.col("id_source").is_null()).then("comment_id").alias("site_id")
    stored = read_frame(connection, query).with_columns(site_id)
    missing = spam.with_columns(site_id).join(stored, on=_IDENTITY, how="anti", nulls_equal=True)
    if missing.is_empty():
        return

    last_record = connection.scalar(select(func.max(comments.c.record)).where(is_in_run)) or 0
    missing = missing.rename({"record": "source_record"}).with_row_index("record", last_record + 1)
    source_contacts = select(
        contacts.c.record.label("source_record"), *contacts.c["kind", "value", "is_offered"]
    ).where(contacts.c.run_id == source_run_id)
    missing_contacts = read_frame(connection, source_contacts).join(
        missing.select("source_record", "record"), on="source_record"
    )
    source_run = connection.execute(select(runs).where(runs.c.run_id == source_run_id)).one()
    # In the new run, a row number from schema 0001 would pass for an id of the site's.
    is_site_id = build_site_id_filter(source_run.version, source_run.records)
    unclustered = missing.drop(_CLUSTER_COLUMNS).with_columns(
        pl.col("id_source").fill_null(pl.when(~is_site_id).then(pl.lit("row"))),
        is_representative=False,
        set_aside=False,
    )
    insert_frame(connection, comments, unclustered, run_id=run_id)
    insert_frame(connection, contacts, missing_contacts, run_id=run_id)
    delete_indexes(connection, run_id)
    rebuild_search_index(connection, run_id)
