"""Topic runs, and their links to the comments of nightly runs."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    Table,
)

from microclust.store.column_types import IdType, IndexedText, LongText, UtcDateTime, UtcNow
from microclust.store.tables.base import metadata

topic_runs = Table(
    "topic_runs",
    metadata,
    Column("run_id", IdType, primary_key=True),
    Column("run_key", IndexedText, nullable=False, unique=True),
    Column("day", Date, nullable=False),
    Column("dump", LongText, nullable=False),
    Column("settings", LongText, nullable=False),
    Column("loaded_at", UtcDateTime, nullable=False, server_default=UtcNow()),
    Column("comments", BigInteger, nullable=False),
    Column("rounds", Integer, nullable=False),
    Column("converged", Boolean, nullable=False),
    sqlite_autoincrement=True,
)

current_topic_runs = Table(
    "current_topic_runs",
    metadata,
    Column("day", Date, primary_key=True),
    Column("run_id", IdType, ForeignKey(topic_runs.c.run_id), nullable=False, unique=True),
)

topics = Table(
    "topics",
    metadata,
    Column("topic_id", IdType, primary_key=True, autoincrement=False),
    Column("run_id", IdType, nullable=False),
    Column("size", Integer, nullable=False),
    Column("variants", Integer, nullable=False),
    Column("keywords", LongText, nullable=False),
    Column("sample_text", LongText, nullable=False),
    Column("samples", LongText, nullable=False),
    Index("ix_topics_run", "run_id"),
)

topic_comments = Table(
    "topic_comments",
    metadata,
    Column("run_id", IdType, primary_key=True),
    Column("comment_id", IndexedText, primary_key=True),
    Column("dump_row", BigInteger, primary_key=True),
    Column("topic_id", IdType, nullable=False),
    # NULL in a run from schema 0001.
    Column("text_hash", BigInteger),
    sqlite_with_rowid=False,
)

# `run_id` is the topic run's, and `record` is in its day's current nightly run.
topic_links = Table(
    "topic_links",
    metadata,
    Column("run_id", IdType, primary_key=True),
    Column("record", BigInteger, primary_key=True),
    Column("dump_row", BigInteger, nullable=False),
    Column("topic_id", IdType, nullable=False),
    Index("ix_topic_links_row", "run_id", "dump_row"),
    sqlite_with_rowid=False,
)

# Texts that have a topic's keyword. The nightly run may store none of them.
topic_examples = Table(
    "topic_examples",
    metadata,
    Column("run_id", IdType, primary_key=True),
    Column("number", BigInteger, primary_key=True),
    Column("topic_id", IdType, nullable=False),
    Column("keyword", LongText, nullable=False),
    Column("comments", Integer, nullable=False),
    Column("comment_id", IndexedText, nullable=False),
    Column("author", IndexedText),
    Column("text", LongText, nullable=False),
)
