"""Record whether a comment offers each of its contacts, and index comments by verdict."""

import sqlalchemy as sa
from alembic import op

from microclust.store.migrations.operations import alter_table

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    with alter_table("contacts") as batch:
        batch.add_column(sa.Column("is_offered", sa.Boolean))
    op.drop_index("ix_verdict_comments_text", "verdict_comments")
    op.create_index(
        "ix_verdict_comments_verdict", "verdict_comments", ["text_hash", "day", "verdict_id"]
    )
    has_verdict = sa.text("verdict_id IS NOT NULL")
    op.create_index(
        "ix_comments_verdict",
        "comments",
        ["run_id", "verdict_id"],
        postgresql_where=has_verdict,
        sqlite_where=has_verdict,
    )
