"""Add the flag of a published run whose asset event is still to be emitted."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column(
        "runs",
        sa.Column("is_event_pending", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
