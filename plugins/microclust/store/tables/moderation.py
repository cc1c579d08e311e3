"""Campaigns, verdicts, and snapshots of what the verdicts judged."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Date,
    ForeignKey,
    Index,
    Integer,
    Table,
    false,
)

from microclust.store.column_types import IdType, IndexedText, LongText, UtcDateTime, UtcNow
from microclust.store.tables.base import Label, metadata

campaigns = Table(
    "campaigns",
    metadata,
    Column("campaign_id", IdType, primary_key=True, autoincrement=False),
    # NULL for a campaign from schema 0001, until a cluster continues it.
    Column("role", Label),
)

campaign_variants = Table(
    "campaign_variants",
    metadata,
    Column("variant", BigInteger, primary_key=True),
    Column("campaign_id", IdType, primary_key=True),
    sqlite_with_rowid=False,
)

# One row. It prevents the reuse of ids after pruning, and serves as the writer lock.
campaign_counter = Table(
    "campaign_counter",
    metadata,
    Column("counter_id", Integer, primary_key=True, autoincrement=False),
    Column("last_campaign_id", IdType, nullable=False),
)

SUBJECT_COLUMNS = ("campaign_id", "author", "comment_id", "contact")

verdicts = Table(
    "verdicts",
    metadata,
    Column("verdict_id", IdType, primary_key=True),
    Column("campaign_id", IdType, ForeignKey(campaigns.c.campaign_id)),
    # The cluster that the moderator saw. The default is the campaign's on `day`, or its latest.
    Column("cluster_id", IdType),
    # If set, the verdict extends from that cluster to its family.
    Column("family_id", IdType),
    Column("author", IndexedText),
    Column("comment_id", IndexedText),
    Column("contact", IndexedText),
    Column("day", Date),
    Column("verdict", IndexedText, nullable=False),
    Column("category", IndexedText),
    Column("moderator", IndexedText),
    Column("note", LongText),
    Column("judged_at", UtcDateTime, nullable=False, server_default=UtcNow()),
    Column("undone_at", UtcDateTime),
    Column("undone_by", IndexedText),
    Column("superseded_by", IdType),
    # False until a writer has filled the tables below. Such a verdict is called pending.
    Column("has_snapshot", Boolean, nullable=False, server_default=false()),
    CheckConstraint("verdict IN ('spam', 'ok', 'none')", name="spam_ok_or_none"),
    CheckConstraint(
        " + ".join(f"CASE WHEN {name} IS NULL THEN 0 ELSE 1 END" for name in SUBJECT_COLUMNS)
        + " = 1",
        name="exactly_one_subject",
    ),
    Index("ix_verdicts_campaign", "campaign_id"),
    Index("ix_verdicts_author", "author"),
    Index("ix_verdicts_comment", "comment_id"),
    Index("ix_verdicts_contact", "contact"),
    # With an index on `has_snapshot` alone, SQLite reads every pending verdict for each comment.
    *(Index(f"ix_verdicts_pending_{name}", "has_snapshot", name) for name in SUBJECT_COLUMNS),
    sqlite_autoincrement=True,
)

# One row for each judged cluster.
verdict_targets = Table(
    "verdict_targets",
    metadata,
    Column("verdict_id", IdType, primary_key=True),
    Column("campaign_id", IdType, primary_key=True),
    Column("cluster_id", IdType),
    Column("day", Date, nullable=False),
    Column("role", Label),
    Column("has_payload", Boolean, nullable=False),
    # If true, `spam` is inherited only by the cluster's own accounts and contacts.
    Column("is_restricted", Boolean, nullable=False),
    Column("superseded_by", IdType),
    Column("is_withdrawn", Boolean, nullable=False, server_default=false()),
    Column("text_hash", BigInteger, nullable=False),
    Column("text", LongText, nullable=False),
    Column("settings", LongText, nullable=False),
    # `clustering.floods.description.Flood` as JSON, if the cluster is a flood.
    Column("flood", LongText),
    Index("ix_verdict_targets_campaign", "campaign_id"),
)

verdict_comments = Table(
    "verdict_comments",
    metadata,
    Column("verdict_id", IdType, primary_key=True),
    Column("number", BigInteger, primary_key=True),
    # NULL if the comment was judged alone.
    Column("campaign_id", IdType),
    Column("day", Date, nullable=False),
    Column("text_hash", BigInteger, nullable=False),
    Column("comment_id", IndexedText, nullable=False),
    Column("author", IndexedText),
    Index("ix_verdict_comments_verdict", "text_hash", "day", "verdict_id"),
    sqlite_with_rowid=False,
)

verdict_contacts = Table(
    "verdict_contacts",
    metadata,
    Column("verdict_id", IdType, primary_key=True),
    Column("campaign_id", IdType, primary_key=True),
    Column("kind", Label, primary_key=True),
    Column("value", IndexedText, primary_key=True),
)

verdict_authors = Table(
    "verdict_authors",
    metadata,
    Column("verdict_id", IdType, primary_key=True),
    Column("campaign_id", IdType, primary_key=True),
    Column("author", IndexedText, primary_key=True),
    sqlite_with_rowid=False,
)

verdict_comment_texts = Table(
    "verdict_comment_texts",
    metadata,
    Column("verdict_id", IdType, primary_key=True, autoincrement=False),
    Column("role", Label),
    Column("text", LongText, nullable=False),
)
