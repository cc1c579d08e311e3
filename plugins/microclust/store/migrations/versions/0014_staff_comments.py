"""Mark the comments by staff, whose contacts are not ranked."""

import sqlalchemy as sa

from microclust.store.migrations.operations import alter_table

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    with alter_table("comments") as batch:
        batch.add_column(sa.Column("is_staff", sa.Boolean()))
