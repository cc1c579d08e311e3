"""Add each cluster's score by the rules alone, by which runs are compared."""

import sqlalchemy as sa

from microclust.store.migrations.operations import alter_table

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    with alter_table("clusters") as batch:
        batch.add_column(sa.Column("rule_score", sa.Integer))
