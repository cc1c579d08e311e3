"""Add destinations and their delivery log."""

import sqlalchemy as sa
from alembic import op

from microclust.store.column_types import IdType, IndexedText, UtcDateTime, UtcNow

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table(
        "destinations",
        sa.Column("destination", IndexedText, primary_key=True),
        sa.Column("last_action_id", IdType, nullable=False, server_default="0"),
        sa.Column("checked_at", UtcDateTime, nullable=False, server_default=UtcNow()),
        sa.Column("error", IndexedText),
    )
    op.create_table(
        "deliveries",
        sa.Column(
            "destination",
            IndexedText,
            sa.ForeignKey("destinations.destination", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("action_id", IdType, primary_key=True),
        sa.Column("state", sa.String(16), nullable=False, server_default="pending"),
        sa.Column("attempts", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("reason", IndexedText),
        sa.Column("decided_by", IndexedText),
        sa.Column("updated_at", UtcDateTime, nullable=False, server_default=UtcNow()),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_deliveries_state", "deliveries", ["state"])
