"""Alembic's entry point. It runs in the transaction that `migrate` opened."""

from alembic import context

from microclust.store.schema_version import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
