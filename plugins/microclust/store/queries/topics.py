"""Topic runs and their topics."""

from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection, select

from microclust.errors import NotFoundError
from microclust.store.queries.comments import Comment, read_comments
from microclust.store.queries.rows import (
    CountedRows,
    RowRange,
    read_counted_rows,
    read_first_row,
    read_rows,
    select_fields,
)
from microclust.store.tables import current_topic_runs, topic_examples, topic_runs, topics
from microclust.store.topic_sql import select_flagged_comments
from microclust.store.views import FLAGGED_SCORE, moderation_queue, topic_summary


class TopicRun(NamedTuple):
    """A row of `topic_runs`."""

    run_id: int
    day: date
    settings: str
    comments: int
    rounds: int
    converged: bool


class Topic(NamedTuple):
    """A row of `topic_summary`. `flagged` and `spam_share` need a nightly run of its dump."""

    topic_id: int
    size: int
    keywords: str
    sample_text: str
    samples: str
    flagged: int | None
    spam_share: float | None


class TopicExample(NamedTuple):
    """A row of `topic_examples`."""

    comment_id: str
    author: str | None
    text: str
    comments: int
    """The size of the family that this text represents."""


class TopicHeading(NamedTuple):
    topic_id: int
    run_id: int
    keywords: str
    day: date


def get_topic_run(connection: Connection, run_id: int) -> TopicRun:
    query = select_fields(TopicRun, topic_runs).where(topic_runs.c.run_id == run_id)
    run = read_first_row(connection, TopicRun, query)
    if run is None:
        raise NotFoundError(f"There is no topic run {run_id}.")
    return run


def list_current_topic_runs(connection: Connection) -> list[TopicRun]:
    """List each day's current topic run, latest day first."""
    query = select_fields(TopicRun, topic_runs).join(current_topic_runs)
    return read_rows(connection, TopicRun, query.order_by(topic_runs.c.day.desc()))


def list_topics(connection: Connection, run: TopicRun) -> list[Topic]:
    """List the topics of `run`, largest first. A run that is not current has none."""
    columns = topic_summary.c
    # The view aggregates by day, so the condition on `day` excludes other days' comments early.
    query = select_fields(Topic, topic_summary).where(
        columns.day == run.day, columns.run_id == run.run_id
    )
    return read_rows(connection, Topic, query.order_by(columns.topic_id))


def find_current_topic(connection: Connection, topic_id: int) -> TopicHeading | None:
    query = select(*topics.c["topic_id", "run_id", "keywords"], current_topic_runs.c.day).where(
        topics.c.topic_id == topic_id, topics.c.run_id == current_topic_runs.c.run_id
    )
    return read_first_row(connection, TopicHeading, query)


def list_flagged_comments(
    connection: Connection, topic: TopicHeading, nightly_run_id: int, row_range: RowRange
) -> CountedRows[Comment]:
    """List the comments that the topic's `flagged` counts."""
    flagged = select_flagged_comments(moderation_queue, FLAGGED_SCORE).subquery().c
    query = select(flagged.record).where(
        flagged.day == topic.day, flagged.topic_id == topic.topic_id
    )
    records = read_counted_rows(connection, int, query.order_by(flagged.record), row_range)
    return CountedRows(read_comments(connection, nightly_run_id, records.rows), records.total_count)


def list_topic_examples(
    connection: Connection, topic: TopicHeading, keyword: str
) -> list[TopicExample]:
    query = select_fields(TopicExample, topic_examples).filter_by(
        run_id=topic.run_id, topic_id=topic.topic_id, keyword=keyword
    )
    return read_rows(connection, TopicExample, query.order_by(topic_examples.c.number))


def read_keywords_with_examples(connection: Connection, run: TopicRun) -> set[tuple[int, str]]:
    """Return each topic_id and keyword that has an example. Erasure can remove the last one."""
    query = select(*topic_examples.c["topic_id", "keyword"]).filter_by(run_id=run.run_id)
    return {(row.topic_id, row.keyword) for row in connection.execute(query.distinct())}
