"""Add the audit's samples, and the totals that the report reads."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from microclust.store.column_types import IdType, IndexedText
from microclust.store.migrations.operations import alter_table

revision = "0010"
down_revision = "0009"

Label = sa.String(16)


def upgrade() -> None:
    def create_key(name: str, column_type: Any = IdType) -> sa.Column[Any]:
        return sa.Column(name, column_type, primary_key=True, autoincrement=False)

    with alter_table("comments") as batch:
        batch.add_column(sa.Column("is_audit_only", sa.Boolean()))
    op.create_table(
        "audit_comments",
        create_key("run_id"),
        create_key("record", sa.BigInteger()),
        sa.Column("population", Label, nullable=False),
        sa.Column("population_size", sa.BigInteger(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("comment_id", IndexedText, nullable=False),
        sa.Column("text_hash", sa.BigInteger(), nullable=False),
    )
    op.create_table(
        "published_days",
        create_key("day", sa.Date()),
        sa.Column("comments", sa.BigInteger(), nullable=False),
        sa.Column("audit_run_id", IdType, nullable=False),
    )
    op.create_table(
        "verdict_counts",
        create_key("verdict_id"),
        create_key("day", sa.Date()),
        create_key("verdict_source", Label),
        sa.Column("comments", sa.BigInteger(), nullable=False),
    )
    op.create_index("ix_actions_action", "actions", ["action", "day"])

    op.execute("""
        INSERT INTO published_days (day, comments, audit_run_id)
        SELECT runs.day, clustered + alone + set_aside, runs.run_id
        FROM current_runs JOIN runs ON runs.run_id = current_runs.run_id
    """)
    op.execute("""
        INSERT INTO verdict_counts (verdict_id, day, verdict_source, comments)
        SELECT verdict_id, day, verdict_source, COUNT(*)
        FROM current_runs JOIN comments ON comments.run_id = current_runs.run_id
        WHERE verdict_id IS NOT NULL
        GROUP BY verdict_id, day, verdict_source
    """)
