"""Writes a topics run to the database."""

import json
import logging
from dataclasses import dataclass

import polars as pl
from sqlalchemy import Connection, Engine

from microclust.runs.run_rows import insert_run, set_current_run
from microclust.runs.topic_links import link_topics
from microclust.store import bulk_io, database, tables
from microclust.topics.settings import TopicSettings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TopicRun:
    key: str
    """The idempotency key: a retried load does not store the run twice."""
    dump: str
    settings: TopicSettings
    """With the day and the thresholds that were used filled in."""
    comments_read: int
    rounds: int
    converged: bool
    topics: pl.DataFrame
    """topic, size, variants, keywords and samples, largest first."""
    comments: pl.DataFrame
    """row, comment_id, text_hash and topic, for the comments that have one."""
    examples: pl.DataFrame
    """topic, keyword, size, comment_id, author and text, in the order to show."""


def load_topic_run(engine: Engine, run: TopicRun) -> int:
    """Store the run in one transaction and return its id.

    It becomes its day's current topics, unless it has none.
    """
    day = run.settings.get_day()
    with database.open_transaction(engine) as connection:
        run_id, is_new = insert_run(
            connection,
            tables.topic_runs,
            run.key,
            day=day,
            dump=run.dump,
            settings=run.settings.model_dump_json(),
            comments=run.comments_read,
            rounds=run.rounds,
            converged=run.converged,
        )
        if run.topics.is_empty():
            log.warning("load: no comment has a topic, so the topics of %s are unchanged", day)
        elif is_new:
            _insert_topics(connection, run_id, run)
            database.acquire_writer_lock(connection)
            set_current_run(connection, tables.current_topic_runs, day, run_id)
            link_topics(connection, day)
    return run_id


def _insert_topics(connection: Connection, run_id: int, run: TopicRun) -> None:
    topics = _assign_topic_ids(run.topics, run_id)
    topic_ids = topics.select("topic", "topic_id")
    comments = run.comments.rename({"row": "dump_row"}).join(topic_ids, on="topic")
    examples = run.examples.rename({"size": "comments"}).with_row_index("number", 1)
    for table, frame in [
        (tables.topics, topics),
        # In the order of the table's key, which inserts much faster.
        (tables.topic_comments, comments.sort("comment_id", "dump_row")),
        (tables.topic_examples, examples.join(topic_ids, on="topic")),
    ]:
        bulk_io.insert_frame(connection, table, frame, run_id=run_id)


def _assign_topic_ids(topics: pl.DataFrame, run_id: int) -> pl.DataFrame:
    samples = [json.dumps(texts, ensure_ascii=False) for texts in topics["samples"].to_list()]
    return topics.with_columns(
        topic_id=pl.int_range(1, pl.len() + 1) + run_id * tables.IDS_PER_RUN,
        sample_text=pl.col("samples").list.first(),
        samples=pl.Series(samples, dtype=pl.String),
    )
