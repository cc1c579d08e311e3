"""Create the tables."""

import sqlalchemy as sa
from alembic import op

from microclust.store.column_types import IdType, IndexedText, LongText, UtcDateTime, UtcNow

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("run_id", IdType, nullable=False),
        sa.Column("author", IndexedText, nullable=False),
        sa.Column("comments", sa.Integer(), nullable=False),
        sa.Column("clusters", sa.Integer(), nullable=False),
        sa.Column("score", sa.Integer(), nullable=False),
        sa.Column("reasons", LongText),
        sa.Column("evidence", LongText),
        sa.PrimaryKeyConstraint("run_id", "author"),
    )
    op.create_table(
        "campaign_counter",
        sa.Column("counter_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("last_campaign_id", IdType, nullable=False),
        sa.PrimaryKeyConstraint("counter_id"),
    )
    op.create_table(
        "campaign_variants",
        sa.Column("variant", sa.BigInteger(), nullable=False),
        sa.Column("campaign_id", IdType, nullable=False),
        sa.PrimaryKeyConstraint("variant", "campaign_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "campaigns",
        sa.Column("campaign_id", IdType, autoincrement=False, nullable=False),
        sa.Column("first_day", sa.Date(), nullable=False),
        sa.PrimaryKeyConstraint("campaign_id"),
    )
    op.create_table(
        "clusters",
        sa.Column("cluster_id", IdType, autoincrement=False, nullable=False),
        sa.Column("run_id", IdType, nullable=False),
        sa.Column("family_id", IdType, nullable=False),
        sa.Column("campaign_id", IdType),
        sa.Column("score", sa.Integer(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("variants", sa.Integer(), nullable=False),
        sa.Column("authors", sa.Integer()),
        sa.Column("posts", sa.Integer()),
        sa.Column("digest", sa.BigInteger(), nullable=False),
        sa.Column("wording", sa.BigInteger(), nullable=False),
        sa.Column("contacts", sa.BigInteger()),
        sa.Column("is_short", sa.Boolean(), nullable=False),
        sa.Column("direct_verdict_id", IdType),
        sa.Column("verdict_id", IdType),
        sa.Column("uncovered", sa.Integer()),
        sa.Column("sample_text", LongText, nullable=False),
        sa.Column("keywords", LongText),
        sa.Column("reasons", LongText),
        sa.Column("evidence", LongText),
        sa.PrimaryKeyConstraint("cluster_id"),
    )
    op.create_index("ix_clusters_campaign", "clusters", ["campaign_id"])
    op.create_index("ix_clusters_family", "clusters", ["family_id"])
    if op.get_bind().dialect.name == "postgresql":
        op.create_index("ix_clusters_run", "clusters", ["run_id"])
    op.create_index("ix_clusters_score", "clusters", ["run_id", "score", "size"])
    op.create_table(
        "comments",
        sa.Column("run_id", IdType, nullable=False),
        sa.Column("record", sa.BigInteger(), nullable=False),
        sa.Column("cluster_id", IdType),
        sa.Column("variant", sa.BigInteger()),
        sa.Column("similarity", sa.Double()),
        sa.Column("is_representative", sa.Boolean(), nullable=False),
        sa.Column("set_aside", sa.Boolean(), nullable=False),
        sa.Column("verdict_id", IdType),
        sa.Column("comment_id", IndexedText, nullable=False),
        sa.Column("author", IndexedText),
        sa.Column("post", LongText),
        sa.Column("posted_at", UtcDateTime),
        sa.Column("text", LongText, nullable=False),
        sa.PrimaryKeyConstraint("run_id", "record"),
        sqlite_with_rowid=False,
    )
    if op.get_bind().dialect.name != "sqlite":
        op.create_index("ix_comments_author", "comments", ["run_id", "author"])
    op.create_index("ix_comments_cluster", "comments", ["cluster_id"])
    if op.get_bind().dialect.name == "postgresql":
        op.create_index("ix_comments_run", "comments", ["run_id"])
    op.create_table(
        "contacts",
        sa.Column("run_id", IdType, nullable=False),
        sa.Column("record", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.String(length=16), nullable=False),
        sa.Column("value", IndexedText, nullable=False),
        sa.Column("cluster_id", IdType),
        sa.PrimaryKeyConstraint("run_id", "record", "kind", "value"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_contacts_cluster", "contacts", ["cluster_id"])
    op.create_index("ix_contacts_value", "contacts", ["run_id", "value"])
    op.create_table(
        "judged_authors",
        sa.Column("verdict_id", IdType, nullable=False),
        sa.Column("author", IndexedText, nullable=False),
        sa.PrimaryKeyConstraint("verdict_id", "author"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "judged_clusters",
        sa.Column("digest", sa.BigInteger(), nullable=False),
        sa.Column("verdict_id", IdType, nullable=False),
        sa.PrimaryKeyConstraint("digest", "verdict_id"),
    )
    op.create_table(
        "judged_contacts",
        sa.Column("verdict_id", IdType, nullable=False),
        sa.Column("kind", sa.String(length=16), nullable=False),
        sa.Column("value", IndexedText, nullable=False),
        sa.PrimaryKeyConstraint("verdict_id", "kind", "value"),
    )
    op.create_table(
        "rejects",
        sa.Column("run_id", IdType, nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("place", LongText, nullable=False),
        sa.Column("reason", LongText, nullable=False),
        sa.Column("excerpt", LongText),
        sa.PrimaryKeyConstraint("run_id", "number"),
    )
    op.create_table(
        "runs",
        sa.Column("run_id", IdType, nullable=False),
        sa.Column("run_key", IndexedText, nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("dump", LongText, nullable=False),
        sa.Column("settings", LongText, nullable=False),
        sa.Column("version", IndexedText, nullable=False),
        sa.Column("loaded_at", UtcDateTime, server_default=UtcNow(), nullable=False),
        sa.Column("published_at", UtcDateTime),
        sa.Column("verdicts_seen", IndexedText, nullable=False),
        sa.Column("clusters", sa.BigInteger(), nullable=False),
        sa.Column("flagged", sa.BigInteger(), nullable=False),
        sa.Column("bad_bytes", sa.BigInteger(), nullable=False),
        sa.Column("records", sa.BigInteger(), nullable=False),
        sa.Column("clustered", sa.BigInteger(), nullable=False),
        sa.Column("alone", sa.BigInteger(), nullable=False),
        sa.Column("set_aside", sa.BigInteger(), nullable=False),
        sa.Column("blank", sa.BigInteger(), nullable=False),
        sa.Column("repeated", sa.BigInteger(), nullable=False),
        sa.Column("rejected", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("run_id"),
        sa.UniqueConstraint("run_key"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "timings",
        sa.Column("run_id", IdType, nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("stage", IndexedText, nullable=False),
        sa.Column("machine", IndexedText, nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("cpu_seconds", sa.Double(), nullable=False),
        sa.Column("transfer_seconds", sa.Double(), nullable=False),
        sa.Column("note", LongText),
        sa.PrimaryKeyConstraint("run_id", "step"),
    )
    op.create_table(
        "topic_comments",
        sa.Column("run_id", IdType, nullable=False),
        sa.Column("comment_id", IndexedText, nullable=False),
        sa.Column("record", sa.BigInteger(), nullable=False),
        sa.Column("topic_id", IdType, nullable=False),
        sa.PrimaryKeyConstraint("run_id", "comment_id", "record"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "topic_runs",
        sa.Column("run_id", IdType, nullable=False),
        sa.Column("run_key", IndexedText, nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("dump", LongText, nullable=False),
        sa.Column("settings", LongText, nullable=False),
        sa.Column("loaded_at", UtcDateTime, server_default=UtcNow(), nullable=False),
        sa.Column("comments", sa.BigInteger(), nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=False),
        sa.Column("converged", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("run_id"),
        sa.UniqueConstraint("run_key"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "topics",
        sa.Column("topic_id", IdType, autoincrement=False, nullable=False),
        sa.Column("run_id", IdType, nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("variants", sa.Integer(), nullable=False),
        sa.Column("keywords", LongText, nullable=False),
        sa.Column("sample_text", LongText, nullable=False),
        sa.Column("samples", LongText, nullable=False),
        sa.PrimaryKeyConstraint("topic_id"),
    )
    op.create_index("ix_topics_run", "topics", ["run_id"])
    op.create_table(
        "current_runs",
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("run_id", IdType, nullable=False),
        sa.ForeignKeyConstraint(
            ["run_id"],
            ["runs.run_id"],
        ),
        sa.PrimaryKeyConstraint("day"),
        sa.UniqueConstraint("run_id"),
    )
    op.create_table(
        "current_topic_runs",
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("run_id", IdType, nullable=False),
        sa.ForeignKeyConstraint(
            ["run_id"],
            ["topic_runs.run_id"],
        ),
        sa.PrimaryKeyConstraint("day"),
        sa.UniqueConstraint("run_id"),
    )
    op.create_table(
        "verdicts",
        sa.Column("verdict_id", IdType, nullable=False),
        sa.Column("campaign_id", IdType),
        sa.Column("cluster_id", IdType),
        sa.Column("author", IndexedText),
        sa.Column("verdict", IndexedText, nullable=False),
        sa.Column("moderator", IndexedText),
        sa.Column("note", LongText),
        sa.Column("judged_at", UtcDateTime, server_default=UtcNow(), nullable=False),
        sa.Column("undone_at", UtcDateTime),
        sa.Column("undone_by", IndexedText),
        sa.Column("sealed", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.CheckConstraint("verdict IN ('spam', 'ok', 'none')", name="spam_ok_or_none"),
        sa.CheckConstraint("(campaign_id IS NULL) <> (author IS NULL)", name="campaign_or_author"),
        sa.ForeignKeyConstraint(
            ["campaign_id"],
            ["campaigns.campaign_id"],
        ),
        sa.PrimaryKeyConstraint("verdict_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_verdicts_author", "verdicts", ["author"])
    op.create_index("ix_verdicts_campaign", "verdicts", ["campaign_id"])
    op.create_index("ix_verdicts_sealed", "verdicts", ["sealed"])
    op.create_table(
        "judged_texts",
        sa.Column("verdict_id", IdType, nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("is_short", sa.Boolean(), nullable=False),
        sa.Column("text", LongText, nullable=False),
        sa.Column("settings", LongText, nullable=False),
        sa.ForeignKeyConstraint(
            ["verdict_id"],
            ["verdicts.verdict_id"],
        ),
        sa.PrimaryKeyConstraint("verdict_id"),
    )
    op.execute("INSERT INTO campaign_counter VALUES (1, 0)")
