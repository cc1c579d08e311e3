"""The action feed, which outlives pruning, and its delivery.

See `moderation.action_feed` and `delivery`.
"""

from sqlalchemy import (
    Boolean,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    Table,
)

from microclust.store.column_types import IdType, IndexedText, LongText, UtcDateTime, UtcNow
from microclust.store.tables.base import Label, metadata

actions = Table(
    "actions",
    metadata,
    Column("action_id", IdType, primary_key=True),
    Column("action", Label, nullable=False),
    Column("day", Date, nullable=False),
    Column("comment_id", IndexedText, nullable=False),
    # Erasure sets these three to NULL.
    Column("author", IndexedText),
    Column("post", LongText),
    Column("text", LongText),
    Column("verdict_id", IdType, nullable=False),
    Column("verdict_source", Label),
    Column("created_at", UtcDateTime, nullable=False, server_default=UtcNow()),
    Index("ix_actions_comment", "day", "comment_id"),
    Index("ix_actions_action", "action", "day"),
    sqlite_autoincrement=True,
)

archived_comments = Table(
    "archived_comments",
    metadata,
    # The `delete` that was in effect when the comment was archived.
    Column("action_id", IdType, primary_key=True, autoincrement=False),
    Column("day", Date, nullable=False),
    Column("comment_id", IndexedText, nullable=False, index=True),
    # If `verdict_source` is NULL, no verdict applies, and this is the last one that did.
    Column("verdict_id", IdType, nullable=False, index=True),
    Column("verdict_source", Label),
    Column("is_spam", Boolean, nullable=False, index=True),
    Column("role", Label),
    Column("author", IndexedText, index=True),
    Column("post", LongText),
    Column("text", LongText, nullable=False),
)

archived_contacts = Table(
    "archived_contacts",
    metadata,
    Column("action_id", IdType, primary_key=True, autoincrement=False),
    Column("value", IndexedText, primary_key=True, index=True),
)

destinations = Table(
    "destinations",
    metadata,
    Column("destination", IndexedText, primary_key=True),
    # The cursor: `deliveries` has a row for each action up to this one.
    Column("last_action_id", IdType, nullable=False, server_default="0"),
    Column("checked_at", UtcDateTime, nullable=False, server_default=UtcNow()),
    Column("error", IndexedText),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column(
        "destination",
        IndexedText,
        ForeignKey(destinations.c.destination, ondelete="CASCADE"),
        primary_key=True,
    ),
    Column("action_id", IdType, primary_key=True),
    Column("state", Label, nullable=False, server_default="pending"),
    Column("attempts", Integer, nullable=False, server_default="0"),
    # A status code, never the site's message, which may quote the comment.
    Column("reason", IndexedText),
    Column("decided_by", IndexedText),
    Column("updated_at", UtcDateTime, nullable=False, server_default=UtcNow()),
    Index("ix_deliveries_state", "state"),
    sqlite_with_rowid=False,
)
