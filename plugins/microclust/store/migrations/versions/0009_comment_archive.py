"""Add the archive of deleted comments."""

import sqlalchemy as sa
from alembic import op

from microclust.store.column_types import IdType, IndexedText, LongText

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "archived_comments",
        sa.Column("action_id", IdType, primary_key=True, autoincrement=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("comment_id", IndexedText, nullable=False),
        sa.Column("verdict_id", IdType, nullable=False),
        sa.Column("verdict_source", sa.String(16)),
        sa.Column("is_spam", sa.Boolean(), nullable=False),
        sa.Column("role", sa.String(16)),
        sa.Column("author", IndexedText),
        sa.Column("post", LongText),
        sa.Column("text", LongText, nullable=False),
    )
    for column in "comment_id", "verdict_id", "is_spam", "author":
        op.create_index(f"ix_archived_comments_{column}", "archived_comments", [column])
    op.create_table(
        "archived_contacts",
        sa.Column("action_id", IdType, primary_key=True, autoincrement=False),
        sa.Column("value", IndexedText, primary_key=True),
    )
    op.create_index("ix_archived_contacts_value", "archived_contacts", ["value"])
