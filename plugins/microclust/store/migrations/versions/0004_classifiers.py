"""Add each run's classifier, imported examples, the texts of comment verdicts and cluster kinds."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from microclust.store.column_types import IdType, LongText, UtcDateTime, UtcNow
from microclust.store.migrations.operations import alter_table

revision = "0004"
down_revision = "0003"

Label = sa.String(16)
_COUNT_COLUMNS = (
    "judged_spam",
    "judged_ok",
    "imported_spam",
    "imported_ok",
    "rule_hits",
    "unlabelled",
)


def upgrade() -> None:
    def create_key(name: str, column_type: Any = IdType) -> sa.Column[Any]:
        return sa.Column(name, column_type, primary_key=True, autoincrement=False)

    with alter_table("clusters") as batch:
        batch.add_column(sa.Column("kind", Label))
    op.create_table(
        "classifiers",
        create_key("run_id"),
        sa.Column("is_trained", sa.Boolean(), nullable=False),
        sa.Column("rule_trust", sa.Double(), nullable=False),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in _COUNT_COLUMNS),
        sa.Column("content", sa.LargeBinary(4_000_000), nullable=False),
    )
    op.create_table(
        "training_imports",
        sa.Column("import_id", IdType, primary_key=True),
        sa.Column("dump", LongText, nullable=False),
        sa.Column("label_column", LongText, nullable=False),
        sa.Column("spam_texts", sa.Integer(), nullable=False),
        sa.Column("ok_texts", sa.Integer(), nullable=False),
        sa.Column("imported_at", UtcDateTime, nullable=False, server_default=UtcNow()),
        sa.Column("withdrawn_at", UtcDateTime),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "imported_examples",
        create_key("import_id"),
        create_key("text_hash", sa.BigInteger()),
        sa.Column("is_spam", sa.Boolean(), nullable=False),
        sa.Column("text", LongText, nullable=False),
    )
    op.create_table(
        "verdict_comment_texts",
        create_key("verdict_id"),
        sa.Column("role", Label),
        sa.Column("text", LongText, nullable=False),
    )
