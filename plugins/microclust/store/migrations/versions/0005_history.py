"""Add each run's contact scores and posting history."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from microclust.store.column_types import IdType, IndexedText, LongText

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    def create_key(name: str, column_type: Any = IdType) -> sa.Column[Any]:
        return sa.Column(name, column_type, primary_key=True, autoincrement=False)

    counts = ("comments", "authors", "days", "score")
    op.create_table(
        "contact_scores",
        create_key("run_id"),
        create_key("kind", sa.String(16)),
        create_key("value", IndexedText),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in counts),
        sa.Column("reasons", LongText),
        sa.Column("evidence", LongText),
    )
    op.create_table(
        "posting_histories",
        create_key("run_id"),
        create_key("part", sa.Integer()),
        sa.Column("content", sa.LargeBinary(4_000_000), nullable=False),
    )
