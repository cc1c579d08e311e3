"""The audit and the report.

These rows outlive their run, so they hold no text, author or contact.
"""

from sqlalchemy import (
    BigInteger,
    Column,
    Date,
    Integer,
    Table,
)

from microclust.store.column_types import IdType, IndexedText
from microclust.store.tables.base import Label, metadata

audit_comments = Table(
    "audit_comments",
    metadata,
    Column("run_id", IdType, primary_key=True),
    Column("record", BigInteger, primary_key=True),
    Column("population", Label, nullable=False),
    Column("population_size", BigInteger, nullable=False),
    Column("position", Integer, nullable=False),
    Column("comment_id", IndexedText, nullable=False),
    Column("text_hash", BigInteger, nullable=False),
)

published_days = Table(
    "published_days",
    metadata,
    Column("day", Date, primary_key=True),
    Column("comments", BigInteger, nullable=False),
    # See `runs.audit_storage.choose_audit_run`.
    Column("audit_run_id", IdType, nullable=False),
)

# The comments of each day's current run, by their verdict. See `moderation.verdict_counts`.
verdict_counts = Table(
    "verdict_counts",
    metadata,
    Column("verdict_id", IdType, primary_key=True),
    Column("day", Date, primary_key=True),
    Column("verdict_source", Label, primary_key=True),
    Column("comments", BigInteger, nullable=False),
)
