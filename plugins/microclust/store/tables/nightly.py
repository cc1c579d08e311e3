"""Nightly runs, and what each one loads.

Bulk-loaded tables have no foreign keys, which would be checked row by row. Their indexes start
with `run_id`, so a load only appends to them. PostgreSQL also needs an index on `run_id` alone to
see that a run's rows are contiguous.
"""

from dataclasses import fields

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    false,
    text,
)

from microclust.schemas import RowCounts
from microclust.store.column_types import IdType, IndexedText, LongText, UtcDateTime, UtcNow
from microclust.store.tables.base import MAX_BLOB_BYTES, Label, metadata

runs = Table(
    "runs",
    metadata,
    Column("run_id", IdType, primary_key=True),
    Column("run_key", IndexedText, nullable=False, unique=True),
    Column("day", Date, nullable=False),
    Column("dump", LongText, nullable=False),
    Column("settings", LongText, nullable=False),
    Column("version", IndexedText, nullable=False),
    Column("loaded_at", UtcDateTime, nullable=False, server_default=UtcNow()),
    Column("published_at", UtcDateTime),
    # The newest verdict in the snapshot that the run started from.
    Column("last_verdict_id", IdType, nullable=False, server_default="0"),
    # Set by a migration. The next writer resolves the run's verdicts again.
    Column("is_stale", Boolean, nullable=False, server_default=false()),
    # See `runs.publication_outbox`.
    Column("is_event_pending", Boolean, nullable=False, server_default=false()),
    Column("clusters", BigInteger, nullable=False),
    Column("flagged", BigInteger, nullable=False),
    Column("bad_bytes", BigInteger, nullable=False),
    Column("records", BigInteger, nullable=False),
    *(Column(field.name, BigInteger, nullable=False) for field in fields(RowCounts)[1:]),
    sqlite_autoincrement=True,
)

current_runs = Table(
    "current_runs",
    metadata,
    Column("day", Date, primary_key=True),
    Column("run_id", IdType, ForeignKey(runs.c.run_id), nullable=False, unique=True),
)

timings = Table(
    "timings",
    metadata,
    Column("run_id", IdType, primary_key=True),
    Column("step", Integer, primary_key=True),
    Column("stage", IndexedText, nullable=False),
    Column("machine", IndexedText, nullable=False),
    Column("seconds", Double, nullable=False),
    Column("cpu_seconds", Double, nullable=False),
    Column("transfer_seconds", Double, nullable=False),
    Column("note", LongText),
)

rejects = Table(
    "rejects",
    metadata,
    Column("run_id", IdType, primary_key=True),
    Column("number", BigInteger, primary_key=True),
    Column("place", LongText, nullable=False),
    Column("reason", LongText, nullable=False),
    Column("excerpt", LongText),
)

clusters = Table(
    "clusters",
    metadata,
    Column("cluster_id", IdType, primary_key=True, autoincrement=False),
    Column("run_id", IdType, nullable=False),
    Column("family_id", IdType, nullable=False),
    Column("campaign_id", IdType),
    Column("score", Integer, nullable=False),
    Column("size", Integer, nullable=False),
    Column("variants", Integer, nullable=False),
    Column("authors", Integer),
    Column("posts", Integer),
    Column("role", Label),
    Column("kind", Label),
    Column("group_id", IdType),
    Column("group_key", LongText),
    # The score without verdicts or the classifier. NULL in a run from schema 0001.
    Column("rule_score", Integer),
    # Derived from the cluster's comments by `moderation.verdict_refresh`.
    Column("verdict_id", IdType),
    Column("verdict_source", Label),
    Column("uncovered", Integer),
    Column("sample_text", LongText, nullable=False),
    Column("keywords", LongText),
    Column("reasons", LongText),
    Column("evidence", LongText),
    Index("ix_clusters_score", "run_id", "score", "size"),
    Index("ix_clusters_run", "run_id").ddl_if(dialect="postgresql"),
    Index("ix_clusters_family", "family_id"),
    Index("ix_clusters_campaign", "campaign_id"),
    Index("ix_clusters_verdict", "verdict_id"),
)

comments = Table(
    "comments",
    metadata,
    Column("run_id", IdType, primary_key=True),
    # Numbers a run's comments in cluster order, so that a cluster's rows are contiguous.
    Column("record", BigInteger, primary_key=True),
    Column("cluster_id", IdType),
    Column("variant", BigInteger),
    Column("similarity", Double),
    Column("is_representative", Boolean, nullable=False),
    Column("set_aside", Boolean, nullable=False),
    # NULL stands for the common value, `plain` or `site`, which makes a load faster.
    Column("role", Label),
    Column("id_source", Label),
    # True if only the audit needs the comment, and otherwise NULL.
    Column("is_audit_only", Boolean),
    Column("is_staff", Boolean),  # NULL stands for false.
    # Only for a comment without a site id, which is found by its text.
    Column("text_hash", BigInteger),
    # Derived by `moderation.verdict_refresh`.
    Column("verdict_id", IdType),
    Column("verdict_source", Label),
    Column("exclusion", Label),
    Column("comment_id", IndexedText, nullable=False),
    Column("author", IndexedText),
    Column("post", LongText),
    Column("posted_at", UtcDateTime),
    Column("text", LongText, nullable=False),
    Index("ix_comments_cluster", "cluster_id"),
    Index(
        "ix_comments_verdict",
        "run_id",
        "verdict_id",
        postgresql_where=text("verdict_id IS NOT NULL"),
        sqlite_where=text("verdict_id IS NOT NULL"),
    ),
    Index("ix_comments_run", "run_id").ddl_if(dialect="postgresql"),
    # SQLite scans a night in less time than a page may take, and this would double its load.
    Index("ix_comments_author", "run_id", "author").ddl_if(dialect=("postgresql", "mysql")),  # type: ignore[arg-type]
    sqlite_with_rowid=False,
)

contacts = Table(
    "contacts",
    metadata,
    Column("run_id", IdType, primary_key=True),
    Column("record", BigInteger, primary_key=True),
    Column("kind", Label, primary_key=True),
    Column("value", IndexedText, primary_key=True),
    Column("cluster_id", IdType),
    # See `roles.contact_offers`. NULL in a run that was stored before this column existed.
    Column("is_offered", Boolean),
    Index("ix_contacts_value", "run_id", "value"),
    Index("ix_contacts_cluster", "cluster_id"),
    sqlite_with_rowid=False,
)

accounts = Table(
    "accounts",
    metadata,
    Column("run_id", IdType, primary_key=True),
    Column("author", IndexedText, primary_key=True),
    Column("comments", Integer, nullable=False),
    Column("clusters", Integer, nullable=False),
    Column("score", Integer, nullable=False),
    Column("reasons", LongText),
    Column("evidence", LongText),
)

# The run's contacts, with their use over the four weeks that end on its day.
contact_scores = Table(
    "contact_scores",
    metadata,
    Column("run_id", IdType, primary_key=True),
    Column("kind", Label, primary_key=True),
    Column("value", IndexedText, primary_key=True),
    Column("comments", Integer, nullable=False),
    Column("authors", Integer, nullable=False),
    Column("days", Integer, nullable=False),
    Column("score", Integer, nullable=False),
    Column("reasons", LongText),
    Column("evidence", LongText),
)

# Hashes of who posted which long text, in a blob for each run. See `runs.history_storage`.
posting_histories = Table(
    "posting_histories",
    metadata,
    Column("run_id", IdType, primary_key=True),
    Column("part", Integer, primary_key=True),
    Column("content", LargeBinary(MAX_BLOB_BYTES), nullable=False),
)

# A cache: each run's search index, and its `SignatureIndex` for each set of feature settings.
text_indexes = Table(
    "text_indexes",
    metadata,
    Column("run_id", IdType, primary_key=True),
    Column("index_key", Label, primary_key=True),
    Column("part", Integer, primary_key=True),
    Column("content", LargeBinary(MAX_BLOB_BYTES), nullable=False),
)

# The stored names that many people share, so that the views can ignore a verdict on one.
anonymous_authors = Table(
    "anonymous_authors", metadata, Column("author", IndexedText, primary_key=True)
)
