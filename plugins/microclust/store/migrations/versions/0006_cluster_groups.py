"""Add each cluster's group, and the contact or theme that the group shares."""

import sqlalchemy as sa

from microclust.store.column_types import IdType, LongText
from microclust.store.migrations.operations import alter_table

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    with alter_table("clusters") as batch:
        batch.add_column(sa.Column("group_id", IdType))
        batch.add_column(sa.Column("group_key", LongText))
