"""Add the action feed."""

import sqlalchemy as sa
from alembic import op

from microclust.store.column_types import IdType, IndexedText, LongText, UtcDateTime, UtcNow

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "actions",
        sa.Column("action_id", IdType, primary_key=True),
        sa.Column("action", sa.String(16), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("comment_id", IndexedText, nullable=False),
        sa.Column("author", IndexedText),
        sa.Column("post", LongText),
        sa.Column("text", LongText),
        sa.Column("verdict_id", IdType, nullable=False),
        sa.Column("verdict_source", sa.String(16)),
        sa.Column("created_at", UtcDateTime, nullable=False, server_default=UtcNow()),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_actions_comment", "actions", ["day", "comment_id"])
