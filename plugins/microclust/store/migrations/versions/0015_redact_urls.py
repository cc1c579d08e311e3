"""Mask the passwords and query strings in the URLs that earlier runs stored."""

import sqlalchemy as sa
from alembic import op

from microclust.redaction import redact_url, redact_urls

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    connection = op.get_bind()
    for table_name, column_name, redact in (
        ("runs", "dump", redact_url),
        ("topic_runs", "dump", redact_url),
        ("training_imports", "dump", redact_url),
        ("timings", "note", redact_urls),
    ):
        column = sa.column(column_name, sa.Text)
        table = sa.table(table_name, column)
        values = connection.scalars(sa.select(column).where(column.contains("://")).distinct())
        for value in values.all():
            connection.execute(
                table.update().where(column == value).values({column: redact(value)})
            )
