"""Store the description of a judged flood, so that its later comments inherit the verdict."""

import sqlalchemy as sa

from microclust.store.column_types import LongText
from microclust.store.migrations.operations import alter_table

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    with alter_table("verdict_targets") as batch:
        batch.add_column(sa.Column("flood", LongText))
