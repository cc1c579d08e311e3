"""Operations for revisions to use."""

from contextlib import AbstractContextManager

from alembic import op
from alembic.operations import BatchOperations
from sqlalchemy import text


def alter_table(name: str) -> AbstractContextManager[BatchOperations]:
    """Return `op.batch_alter_table(name)`, with the options that a SQLite rebuild would lose."""
    connection = op.get_bind()
    if connection.dialect.name != "sqlite":
        return op.batch_alter_table(name)
    query = text("SELECT sql FROM sqlite_master WHERE type = 'table' AND name = :name")
    definition = connection.execute(query, {"name": name}).scalar_one()
    options = {
        "sqlite_autoincrement": "AUTOINCREMENT" in definition,
        "sqlite_with_rowid": "WITHOUT ROWID" not in definition,
    }
    return op.batch_alter_table(name, table_kwargs=options)
